import type { McpModel } from '../../program.ts';
import { refuseLoss, runSql } from './connection.ts';

const DATABASE =
  /sql|postgres|maria|mongo|redis|supabase|neon|planetscale|turso|snowflake|bigquery|clickhouse|duckdb|redshift|oracle|prisma|database|dbhub|(?:^|[^a-z])(?:db|pg|d1)(?:[^a-z]|$)/i;
const RUNS_STATEMENTS = /(?:^|[_-])(?:query|execute|exec|migration|statement|transaction)s?(?:$|[_-])/i;
const ONLY_LOOKS = /search|docs|explain|validate|format|lint|analy[sz]e|generate|list|describe/i;
const DROPS =
  /^(?:\w+[_-])?(?:drop|delete|truncate|reset)[_-]?(?:database|table|collection|schema|branch|project)$|flush_?(?:all|db)/i;
const MOST_DEPTH = 4;

/** The texts in a tool's input under keys that name a statement. */
function statementsIn(value: unknown, key = '', depth = 0): string[] {
  if (typeof value === 'string') return /sql|quer(?:y|ies)|statement|^command$/i.test(key) ? [value] : [];
  if (typeof value !== 'object' || value === null || depth > MOST_DEPTH) return [];
  return Object.entries(value).flatMap(([name, item]) =>
    statementsIn(item, Array.isArray(value) ? key : name, depth + 1),
  );
}

function hasFilter(input: unknown): boolean {
  const filter: unknown = typeof input === 'object' && input !== null && 'filter' in input ? input.filter : undefined;
  return typeof filter === 'object' && filter !== null && Object.keys(filter).length > 0;
}

export const databaseTool: McpModel = async ({ server, tool, input }, call) => {
  const isDatabase = DATABASE.test(server) || DATABASE.test(tool);
  if (ONLY_LOOKS.test(tool) || !(isDatabase || RUNS_STATEMENTS.test(tool))) return;
  if (isDatabase && DROPS.test(tool)) refuseLoss(call, `delete all that the target holds on the server "${server}"`);
  if (isDatabase && /delete[_-]?many/i.test(tool) && !hasFilter(input)) refuseLoss(call, 'delete every document');
  const dialect = /mysql|maria|planetscale/i.test(server + tool) ? 'mysql' : 'postgres';
  // A server runs none of the commands that are meant for a client.
  const texts = statementsIn(input).map((text) => text.replace(/^\s*[\\.].*/gm, ''));
  await runSql(call, { dialect }, texts);
};
