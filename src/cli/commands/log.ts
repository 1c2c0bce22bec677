import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { LogReader } from '../../audit/log.ts';
import { isOfProject } from '../../audit/project.ts';
import type { AuditRecord } from '../../audit/record.ts';
import { subjectOf } from '../../audit/subject.ts';
import { AGENT_NAMES } from '../../core/event.ts';
import { plural } from '../../core/text.ts';
import { locate } from '../../state/locations.ts';
import { findProject } from '../../workspace/project.ts';
import { currentSetting } from '../setting.ts';
import { formatOption, positiveInteger, print, printJson } from '../terminal.ts';

interface Options {
  all?: boolean;
  agent?: string;
  session?: string;
  decision?: string;
  rule?: string;
  since?: number;
  grep?: string;
  limit?: number;
  follow?: boolean;
  replay?: boolean;
  format: string;
}

const FILTERS = ['agent', 'session', 'decision', 'rule', 'since', 'grep'] as const;

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

function parseSince(text: string): number {
  const [, count, unit = ''] = /^(\d+)([smhd])$/.exec(text) ?? [];
  const seconds = UNIT_SECONDS[unit];
  if (seconds) return Date.now() - Number(count) * seconds * 1000;
  // A bare date means the person's own midnight, where `Date` would take UTC's.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError('Give an age such as 30m, 2h or 7d, or a date such as 2026-01-31.');
  return time;
}

function oneLine(record: AuditRecord, decision: string, rule: string | undefined): string {
  // Swedish is the locale that writes local time in ISO order.
  const time = new Date(record.time).toLocaleString('sv-SE');
  const text = subjectOf(record).replaceAll('\n', ' ↵ ');
  const shown = text.length > 160 ? `${text.slice(0, 159)}…` : text;
  return `${time}  ${record.agent.padEnd(7)} ${record.moment.padEnd(13)} ${decision.padEnd(5)} ${rule ? `[${rule}] ` : ''}${shown}`;
}

function filterFrom({ all, agent, session, decision, rule, since, grep }: Options): (record: AuditRecord) => boolean {
  const { root } = findProject(process.cwd());
  return (record) =>
    (all === true || isOfProject(record, root)) &&
    (!agent || record.agent === agent) &&
    (!session || record.session.startsWith(session)) &&
    (!decision || record.decision === decision) &&
    (!rule || record.rule === rule) &&
    (!since || Date.parse(record.time) >= since) &&
    (!grep || subjectOf(record).includes(grep));
}

async function showReplay(records: AuditRecord[], format: string): Promise<void> {
  const { replay } = await import('../../engine/replay.ts');
  const { locations } = await currentSetting();
  const alterations = [];
  for await (const alteration of replay(records, locations, process.env)) alterations.push(alteration);
  if (format === 'json') return printJson(alterations);
  for (const { record, was, now, rule } of alterations) print(oneLine(record, `${was} -> ${now}`, rule));
  print(`Today's policy would alter ${alterations.length} of ${plural(records.length, 'decision')}.`);
}

async function run(options: Options): Promise<void> {
  const { format, follow } = options;
  const reader = new LogReader(locate(process.env));
  const wanted = filterFrom(options);
  if (options.replay) {
    const isCall = (record: AuditRecord) => record.moment === 'before-tool' && wanted(record);
    return showReplay(reader.latest(isCall, options.limit ?? 5000), format);
  }
  const show = (record: AuditRecord) =>
    format === 'json' ? printJson(record, 0) : print(oneLine(record, record.decision, record.rule));
  const records = reader.latest(wanted, options.limit ?? (format === 'json' && !follow ? Infinity : 50));
  if (format === 'json' && !follow) return printJson(records);
  records.forEach(show);
  if (records.length === 0 && !follow) {
    const isFiltered = FILTERS.some((name) => options[name] !== undefined);
    const none = isFiltered ? 'No matching records' : 'No records';
    print(options.all ? `${none}.` : `${none} for this project. --all shows every project.`);
  }
  while (follow) {
    await sleep(250);
    reader.added().filter(wanted).forEach(show);
  }
}

export function register(program: Command): void {
  program
    .command('log')
    .description("show this project's audit log")
    .option('--all', 'every project')
    .addOption(new Option('--agent <agent>', 'one agent').choices(AGENT_NAMES))
    .option('--session <id>', 'one session, by the start of its id')
    .addOption(new Option('--decision <decision>', 'one decision').choices(['pass', 'ask', 'defer', 'deny']))
    .option('--rule <id>', 'one rule')
    .option('--since <time>', 'an age (30m, 2h, 7d) or a date', parseSince)
    .option('--grep <text>', 'commands and paths that hold this text')
    .option('-n, --limit <n>', 'the last n records (default: 50; all for JSON; 5000 for --replay)', positiveInteger)
    .addOption(
      new Option('-f, --follow', 'keep printing new records; JSON is then one record a line').conflicts('replay'),
    )
    .option('--replay', "show which decisions today's policy would alter")
    .addOption(formatOption())
    .action(run);
}
