import { basename, dirname } from 'node:path';
import type { Effect } from '../../core/effect.ts';
import { listSome } from '../../core/text.ts';
import type { Verdict } from '../../core/verdict.ts';
import { envFileKind } from '../../secrets/env-files.ts';
import { isIgnored } from '../../secrets/files.ts';
import { findProject } from '../../workspace/project.ts';
import { IF_NO_SECRET, type Inquiry, listSecrets } from './inquiry.ts';
import { judgeMarkers, judgeWriteBack } from './markers.ts';
import { SECRET_WRITE } from './secrets.rules.ts';
import { secretsAmong } from './variables.ts';

/** Content that passes from files into another. */
export function flowsOf(effect: Effect): { from: string[]; to: string } | undefined {
  if (effect.kind === 'copy' || effect.kind === 'move') return { from: [effect.from], to: effect.to };
  return effect.kind === 'write' && effect.sources?.length ? { from: effect.sources, to: effect.path } : undefined;
}

async function mayBeCommitted(inquiry: Inquiry, path: string): Promise<boolean> {
  if (inquiry.isBlind) return false;
  const { root, git } = findProject(dirname(path));
  return git !== undefined && !(await isIgnored(path, inquiry.gitIn(root)));
}

async function judgeContent(inquiry: Inquiry, path: string, content: string): Promise<Verdict | undefined> {
  const secrets = inquiry.scanner.added(content, () => inquiry.textOf(path), inquiry.fromRoot(path));
  const isEnvFile = envFileKind(path) === 'values';
  if (secrets.length === 0 || (isEnvFile && !(await mayBeCommitted(inquiry, path)))) return undefined;
  return inquiry.object(
    SECRET_WRITE,
    `The new text for ${inquiry.word(path)} holds ${listSecrets(secrets)}.`,
    isEnvFile
      ? 'git does not ignore this env file. Add it to .gitignore first, or use one that is ignored.'
      : 'Keep the value in an env file that git ignores, and read it from the environment. In an example or a test, ' +
          `use a plain placeholder such as "your-token-here". ${IF_NO_SECRET}`,
  );
}

/** A secret moves from where git leaves it alone to where it does not. An env file's backup is stopped at the commit. */
async function judgeFlow(inquiry: Inquiry, from: string, to: string): Promise<Verdict | undefined> {
  if (envFileKind(to) === 'values' || inquiry.scanner.isAllowedPath(inquiry.fromRoot(to))) return undefined;
  const holding = inquiry.holding(from);
  if (holding.secrets.length === 0) return undefined;
  if (!(await mayBeCommitted(inquiry, to)) || (await mayBeCommitted(inquiry, from))) return undefined;
  return inquiry.object(
    SECRET_WRITE,
    `${inquiry.describe(holding)}. This call would put it in ${inquiry.word(to)}, which git does not ignore.`,
    `Use a path that git ignores. For a template, start from \`gatehook secrets --redact ${inquiry.word(from)}\`.`,
  );
}

async function judgeVariables(inquiry: Inquiry, path: string, names: string[]): Promise<Verdict | undefined> {
  if (inquiry.scanner.isAllowedPath(inquiry.fromRoot(path))) return undefined;
  const isLoose = !inquiry.context.project.git && inquiry.isInProject(path) && envFileKind(path) !== 'values';
  if (!isLoose && !(await mayBeCommitted(inquiry, path))) return undefined;
  return inquiry.object(
    SECRET_WRITE,
    `This call would put the value of ${listSome(names)} in ${inquiry.word(path)}, which git does not ignore.`,
    `Write it to an env file that git ignores. To name the variable instead, quote it: '$${names[0]}'.`,
  );
}

const EDITORS = /^(?:g?sed|sd|perl|g?awk|jq|yq|ed|python[\d.]*|node|ruby|php|echo|printf)$/;

/** Where the new text cannot be worked out, whatever a script such as `sed -i`'s spells out may end up in it. */
function scriptText(effects: readonly Effect[]): string {
  if (effects.some((effect) => effect.kind === 'write' && effect.content)) return '';
  const words = effects.flatMap((effect) =>
    effect.kind === 'exec' && EDITORS.test(basename(effect.argv[0] ?? '')) ? effect.argv : [],
  );
  return words.join('\n');
}

export async function judgeWrites(inquiry: Inquiry): Promise<Verdict | undefined> {
  const { effects } = inquiry.context;
  let script: string | undefined;
  /** The secret variables in each file that this call has written so far. */
  const carried = new Map<string, string[]>();
  for (const effect of effects) {
    let verdict: Verdict | undefined;
    if (effect.kind === 'write') {
      const { path, content = (script ??= scriptText(effects)) } = effect;
      verdict = judgeMarkers(inquiry, path, content) ?? (await judgeContent(inquiry, path, content));
    }
    const { from = [], to = '' } = flowsOf(effect) ?? {};
    for (const source of from) verdict ??= await judgeFlow(inquiry, source, to);
    const target = effect.kind === 'write' ? effect.path : to;
    const { variables = [], search } = effect.kind === 'write' ? effect : {};
    const names = new Set([
      ...variables.flatMap((name) => secretsAmong(inquiry, name, search)),
      ...from.flatMap((source) => carried.get(source) ?? []),
    ]);
    if (names.size > 0) {
      carried.set(target, [...names]);
      verdict ??= await judgeVariables(inquiry, target, [...names]);
    }
    const replaces = effect.kind === 'write' ? effect.mode === 'replace' : target !== '';
    if (replaces) verdict ??= judgeWriteBack(inquiry, effect, target, from);
    if (verdict) return verdict;
  }
  return undefined;
}
