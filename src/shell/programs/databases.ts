import { words } from '../../core/text.ts';
import type { Call } from '../call.ts';
import type { McpModel, Program } from '../program.ts';
import { erases, tool, withSwitch, type Subcommand } from '../subcommands.ts';

const SQL_CLIENTS = words(`psql pgcli createdb dropdb pg_dump pg_restore mysql mariadb mycli mysqladmin mariadb-admin
  sqlite3 sqlite litecli duckdb sqlcmd cqlsh cockroach trino usql clickhouse clickhouse-client snowsql`);

/** A subcommand that sends SQL from its operands, from one of the `inline` or `files` options, or from its input. */
export const sendsSql =
  (inline = '', files = ''): Subcommand =>
  async (call) => {
    const [{ sqlGiven }, { runSql }] = await Promise.all([import('./sql/clients.ts'), import('./sql/connection.ts')]);
    const options = call.options({ values: `${inline} ${files}` });
    const given = inline ? options.values(...words(inline)) : options.operands.filter((word) => /\s/.test(word));
    call.unknown();
    await runSql(call, { dialect: 'postgres' }, await sqlGiven(call, given, options.values(...words(files))));
  };

/** Whether keys come from a listing of all, or of a pattern that is not plainly a cache. */
function comeFromSweep(call: Call, keys: readonly string[]): boolean {
  return call.originsOf(keys.join('')).some((origin) => {
    const line = origin.kind === 'output' ? origin.argv.join(' ') : '';
    const pattern = /^\w+-cli .*?(?:keys|--scan)\b(.*)/i.exec(line)?.[1];
    return pattern !== undefined && !/cache|test|te?mp/i.test(pattern);
  });
}

function redisLoss(call: Call, [command = '', ...args]: readonly string[]): string | undefined {
  const verb = command.toUpperCase();
  const script = verb === 'EVAL' ? (args[0] ?? '') : '';
  const calls = (name: string) => new RegExp(String.raw`call\(\s*["'](?:${name})["']`, 'i').test(script);
  if (verb === 'FLUSHALL' || calls('flushall')) return 'erase every key of every database on the server';
  if (verb === 'FLUSHDB' || calls('flushdb')) return 'erase every key of the database';
  if (verb === 'SHUTDOWN' && /nosave/i.test(args[0] ?? '')) return 'stop the server and drop all that it has not saved';
  const sweeps = /^(?:DEL|UNLINK)$/.test(verb) ? comeFromSweep(call, args) : calls('keys') && calls('del|unlink');
  return sweeps ? 'delete every key that a pattern matches' : undefined;
}

async function redis(call: Call): Promise<void> {
  const values = '-h -p -a -u -n -s -r -i -d -t --user --pass --pattern --cacert --cert --key --sni --cluster';
  const options = call.options({ values, stopAtOperand: true });
  if (options.has('--help')) return;
  const given = options.operands.slice(options.has('--cluster') ? 1 : 0);
  const commands = given.length > 0 ? [given] : (await call.text(call.stdin)).split('\n').map(words);
  const loss = commands.map((command) => redisLoss(call, command)).find(Boolean);
  if (loss) await erases(loss, 'Delete the keys that are meant by name')(call, options);
  else if (options.has('--rdb')) call.unknown();
}

export const programs: Program[] = [
  { names: SQL_CLIENTS, run: async (call) => (await import('./sql/clients.ts')).sqlClient(call) },
  { names: ['redis-cli', 'valkey-cli', 'keydb-cli'], run: redis },
  tool('mongorestore mongoimport', {
    '': withSwitch('--drop', erases('drop each collection before loading it', 'Leave out `--drop`')),
  }),
  tool('pg_dropcluster pg_resetwal', { '': erases('destroy data of a whole PostgreSQL cluster') }),
  tool('kafka-topics kafka-topics.sh', { '': withSwitch('--delete', erases('delete a topic with its messages')) }),
  tool('bq', { rm: erases('delete a BigQuery dataset or table'), query: sendsSql() }, { rehearsal: '--dry_run' }),
  tool('turso', { 'db|group destroy': erases('destroy a hosted database'), 'db shell': sendsSql() }),
  tool('neon neonctl pscale', {
    'projects?|databases?|branch|branches delete|reset': erases('delete a hosted database or branch'),
  }),
];

export const mcpModels: McpModel[] = [
  async (action, call) => (await import('./sql/mcp.ts')).databaseTool(action, call),
];
