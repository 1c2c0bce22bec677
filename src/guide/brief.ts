import { extname } from 'node:path/posix';
import { isTest, isTestOrSample } from '../analysis/index/paths.ts';
import { languageOf } from '../analysis/languages/registry.ts';
import type { Environment } from '../core/event.ts';
import { listSome, plural } from '../core/text.ts';
import type { Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import type { Policy } from '../policy/policy.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { redactSecrets } from '../secrets/redact.ts';
import { frequentMistakes } from '../verify/history.ts';
import { isSource, sourcesOutsideGit } from '../verify/sources.ts';
import { git, GitMissingError, splitNul } from '../workspace/git.ts';
import { describeBoundary } from './boundaries.ts';
import { divide, folderName } from './folders.ts';

type Subject = Pick<CheckContext, 'project' | 'policy' | 'locations'> & { env: Environment };

export const MOST_BRIEF_TOKENS = 500;
/** In a project that takes longer to list, the brief goes without its shape. */
const LISTING_MILLISECONDS = 1000;
const MOST_FOLDERS = 8;
const MOST_MISTAKES = 4;

/** Errs on the high side: a token for each six letters of a word, each mark and each character outside ASCII. */
export const estimateTokens = (text: string): number =>
  text.match(/[A-Za-z]{1,6}|\d{1,3}|[^\w\s]{1,2}(?<=[!-~])|\S/gu)?.length ?? 0;

/** A line of the brief, which may be cut short after any of its items. */
interface Line {
  label: string;
  items: string[];
  separator?: string;
}

const write = ({ label, items, separator = '; ' }: Line, count: number) =>
  `${label}${items.slice(0, count).join(separator)}${count < items.length ? `${count > 0 ? separator : ''}(${items.length - count} more)` : ''}`;

/** Each line gets one more item in turn, so that a long list crowds out no other. */
function fit(lines: Line[], tokens: number): string[] {
  const open = lines.filter(({ items }) => items.length > 0).map((line) => ({ line, count: 0 }));
  const text = () => open.map(({ line, count }) => write(line, count));
  for (let isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (const each of open.filter(({ line, count }) => count < line.items.length)) {
      each.count++;
      if (estimateTokens(text().join('\n')) <= tokens) isGrowing = true;
      else each.count--;
    }
  }
  return text();
}

async function sourceFiles({ project, env }: Subject): Promise<string[]> {
  const signal = AbortSignal.timeout(LISTING_MILLISECONDS);
  const listing = project.git
    ? git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: project.root, env, signal }).then(
        splitNul,
      )
    : sourcesOutsideGit(project.root);
  const overdue = new Promise<string[]>((resolve) => signal.addEventListener('abort', () => resolve([])));
  return (await Promise.race([listing.catch(() => []), overdue])).filter(
    (path) => isSource(path) && !languageOf(path)?.isData,
  );
}

function shapeOf(paths: string[]): Line {
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(extname(path), (counts.get(extname(path)) ?? 0) + 1);
  const types = [...counts].sort(([, a], [, b]) => b - a).map(([extension]) => extension);
  const shipped = paths.filter((path) => !isTestOrSample(path));
  const parts = [...divide(shipped.length > 0 ? shipped : paths, 2 * MOST_FOLDERS)].slice(0, MOST_FOLDERS);
  const base = commonFolder(parts.map(([name]) => name));
  const tests = paths.filter(isTest).length;
  return {
    label: `${plural(paths.length, 'source file')} (${listSome(types, 4)}), ${tests} of them tests. Largest parts${base && ` of ${base}`}: `,
    items: parts.map(([name, { length }]) => `${folderName(name.slice(base.length))} ${length}`),
    separator: ', ',
  };
}

function commonFolder(names: string[]): string {
  let base = names.length > 1 ? (names[0] ?? '') : '';
  while (base && !names.every((name) => name !== base && name.startsWith(base))) base = base.replace(/[^/]+\/?$/, '');
  return base;
}

const gatesOf = (policy: Policy, moment: 'commit' | 'stop'): string[] =>
  ruleSetting(policy, { id: `${moment}-gate`, decision: 'deny' }) === 'off'
    ? []
    : policy.gates[moment].map(({ run }) => `\`${run}\``);

/** Reads the list of files and what is stored, and never the index. */
export async function briefFor(subject: Subject): Promise<string> {
  const { policy, project, locations, env } = subject;
  const { architecture, guide } = policy;
  const paths = await sourceFiles(subject);
  const opening =
    'gatehook guards this session. It stops calls that would lose work or expose secrets, and analyses each edit: ' +
    `a new finding of ${policy.analysis.blockAt} severity or more holds up commits and the end of your turn. ` +
    'When it objects, take the way that it suggests; do not work around it.';
  const closing = [
    paths.length > 0 &&
      "For a symbol's source, references, callers or subtypes, use its MCP tools (or `gatehook context`) before grep.",
    guide.guidelines.length > 0 &&
      `Before changing files, ask its \`guidelines\` tool: the team has ${plural(guide.guidelines.length, 'guideline')}.`,
  ].filter((sentence) => sentence !== false);
  const mistakes = frequentMistakes(locations, project.root).filter(
    ({ rule }) => ruleSetting(policy, { id: rule, decision: 'deny' }) !== 'off',
  );
  const lines: Line[] = [
    { label: 'Must pass before a commit: ', items: gatesOf(policy, 'commit'), separator: ', ' },
    { label: 'Must pass before your turn ends: ', items: gatesOf(policy, 'stop'), separator: ', ' },
    { label: 'Protected paths: ', items: policy.protect.paths, separator: ', ' },
    { label: 'Commands held back: ', items: policy.commands.map(({ match }) => `\`${match}\``), separator: ', ' },
    {
      label: 'Layers: ',
      items: architecture.layers.map(({ name, paths: globs }) => `${name} (${globs.join(', ')})`),
      separator: ', ',
    },
    {
      label: 'Imports: ',
      items: [...architecture.forbid.map(describeBoundary), ...(architecture.cycles === 'forbid' ? ['no cycles'] : [])],
    },
    shapeOf(paths),
    {
      label: 'Mistakes made here most: ',
      items: mistakes.slice(0, MOST_MISTAKES).map(({ rule, count }) => `${rule} (${count})`),
      separator: ', ',
    },
    {
      label: "Reminders from the project's policy:\n- ",
      items: guide.reminders.map((text) => text.replace(/\s+/g, ' ')),
      separator: '\n- ',
    },
  ];
  const brief = [
    opening,
    ...fit(lines, MOST_BRIEF_TOKENS - estimateTokens([opening, ...closing].join(' '))),
    closing.join(' '),
  ];
  return redactSecrets(brief.join('\n').trimEnd(), { root: project.root, env });
}

function whatIsLive(policy: Policy): string {
  const counts = {
    'commit gate': gatesOf(policy, 'commit').length,
    'stop gate': gatesOf(policy, 'stop').length,
    'protected path': policy.protect.paths.length,
    layer: policy.architecture.layers.length,
  };
  const own = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : []));
  const off = Object.values(policy.rules).filter((override) => override?.setting === 'off' && !override.floor).length;
  return `gatehook is on: ${['guard', 'secrets', 'analysis', ...own, ...(off > 0 ? [`${plural(off, 'rule')} off`] : [])].join(', ')}.`;
}

async function whatIsMissing({ event, project }: CheckContext): Promise<string> {
  const signal = AbortSignal.timeout(LISTING_MILLISECONDS);
  const failure = await git(['version'], { cwd: project.root, env: event.env, signal }).catch(
    (error: unknown) => error,
  );
  return failure instanceof GitMissingError
    ? ` But ${failure.message}. Until then there are no checkpoints, and all that needs the repository fails.`
    : '';
}

/** The brief for the model and, when a person has just started or resumed a session, one line for them. */
export async function greet(context: CheckContext): Promise<Verdict> {
  const { event, policy } = context;
  const isOpening = event.moment === 'session-start' && event.source !== 'compact';
  return {
    decision: 'pass',
    context: await briefFor({ ...context, env: event.env }),
    message: isOpening ? whatIsLive(policy) + (await whatIsMissing(context)) : undefined,
  };
}
