import { resolve } from 'node:path';
import { plural } from '../core/text.ts';
import { inspect, type Inspection } from '../inspect/inspect.ts';
import { locate } from '../state/locations.ts';
import { EXIT } from './exit-codes.ts';
import { print, printJson } from './terminal.ts';

/** Text from the repository cannot pass for a line of ours, nor push its end off the screen. */
const oneLine = (text: string) =>
  text
    .trim()
    .replace(/\s*\n\s*/g, ' ⏎ ')
    .replace(/\s+/g, ' ');

function describeRuns(runs: Inspection['runs']): string[] {
  return [...new Set(runs.map(({ file }) => file))].flatMap((file) => {
    const own = runs.filter((run) => run.file === file);
    const ours = new Set(
      own
        .filter(({ gatehook }) => gatehook)
        .map(({ kind, when }) => (kind === 'mcp' ? 'MCP server' : when.split(' ')[0])),
    );
    return [
      `${oneLine(file)} (${own[0]?.agent})`,
      ...own.filter(({ gatehook }) => !gatehook).map(({ when, what }) => `  ${oneLine(when)}: ${oneLine(what)}`),
      ...(ours.size > 0 ? [`  ${[...ours].join(', ')}: gatehook`] : []),
    ];
  });
}

export const describeFindings = (findings: Inspection['findings']): string[] =>
  findings.map(({ file, line, kind, rule, message }) => oneLine(`${file}:${line}: ${kind} [${rule}]: ${message}`));

export async function showInspection(folder: string, format: string): Promise<void> {
  const { runs, findings } = await inspect(resolve(folder), locate(process.env), process.env);
  if (findings.length > 0) process.exitCode = EXIT.findings;
  if (format === 'json') return printJson({ runs, findings });
  print(runs.length > 0 ? describeRuns(runs).join('\n') : 'No agent is told to run anything here.');
  if (findings.length === 0) return;
  const count = (kind: string) => plural(findings.filter((finding) => finding.kind === kind).length, kind);
  print(['', ...describeFindings(findings), '', `${count('risk')}, ${count('mistake')}.`].join('\n'));
}
