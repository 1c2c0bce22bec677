import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { UserError } from '../../core/errors.ts';
import { HOOK_TIMEOUT_SECONDS } from '../../core/limits.ts';
import { readText } from '../../state/files.ts';
import { realPath } from '../../workspace/project.ts';
import { codexTools } from '../codex.ts';
import { mainCheckout, shellProbe, toolPattern, valueAt } from './settings.ts';
import type { AgentSettings, Hook, PlacedHook, Site } from './settings.ts';

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'Stop',
  'SubagentStart',
  'SubagentStop',
];

const userFolder = ({ home, env }: Site) => resolve(env['CODEX_HOME'] || join(home, '.codex'));

function readConfig(folder: string): unknown {
  const file = join(folder, 'config.toml');
  const text = readText(file) ?? '';
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The parser's message quotes the file, which may hold tokens.
    throw new UserError(`${file} is not valid TOML${error instanceof TomlError ? ` (line ${error.line})` : ''}.`);
  }
}

/** Codex files a hook's review under its place, with a hash of its settings as JSON with sorted keys. */
function isReviewed(config: unknown, { file, position, event, matcher, handler }: PlacedHook): boolean {
  const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  const settings = Object.entries({ async: false, ...handler }).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const identity = JSON.stringify({ event_name: name, hooks: [Object.fromEntries(settings)], matcher });
  const hash = `sha256:${createHash('sha256').update(identity).digest('hex')}`;
  return [file, realPath(file)]
    .map((path) => valueAt(config, 'hooks', 'state', [path, name, ...position].join(':')))
    .some((review) => valueAt(review, 'trusted_hash') === hash && valueAt(review, 'enabled') !== false);
}

const TOOLS = toolPattern(codexTools, 'mcp__.*');

/** The most that Codex waits at these two events. It hashes the timeout that it uses, not the one that is written. */
const TIMEOUTS: Record<string, number> = { SessionEnd: 3, Interrupt: 3 };

const hook = (event: string, command: string, matcher?: string): Hook => ({
  event,
  matcher,
  handler: {
    type: 'command',
    command,
    timeout: TIMEOUTS[event] ?? HOOK_TIMEOUT_SECONDS,
    ...(event === 'PreToolUse' && matcher === TOOLS && { onFailure: 'block' }),
  },
});

export const codex: AgentSettings = {
  title: 'Codex',
  programs: ['codex'],
  folders: (site) => [userFolder(site), join(site.project.root, '.codex')],
  // In a worktree, Codex reads the main checkout's hooks and never the worktree's own.
  checkout: mainCheckout,
  files: (site) => ({
    user: join(userFolder(site), 'hooks.json'),
    project: '.codex/hooks.json',
    shared: '.codex/hooks.json',
  }),
  layout: 'grouped',
  tolerates: { comments: false, byteOrderMark: false },
  hooks: (commandFor) =>
    EVENTS.map((event) => hook(event, commandFor(event), event.endsWith('ToolUse') ? TOOLS : undefined)),
  hook,
  // Codex has no lookahead. No other tool starts with the same letter as one of `TOOLS`, or as `Edit` or `Write`.
  otherTools: '^[^BEWamv]',
  probe: shellProbe('PreToolUse', 'Bash'),
  trust(site, hooks) {
    const config = readConfig(userFolder(site));
    const { root } = site.project;
    const loadsProject =
      existsSync(join(root, '.codex')) &&
      [root, mainCheckout(site.project)].some((path) => valueAt(config, 'projects', path, 'trust_level') === 'trusted');
    const isLoaded = (hook: PlacedHook) => loadsProject || hook.file === join(userFolder(site), 'hooks.json');
    const purpose = ({ event, matcher }: Hook) => `${event} ${matcher}`;
    const running = new Set(hooks.filter((hook) => isLoaded(hook) && isReviewed(config, hook)).map(purpose));
    const skipped = new Set(hooks.filter((hook) => !running.has(purpose(hook))).map(({ event }) => event));
    if (skipped.size === 0) return { state: 'trusted' };
    const which = running.size > 0 ? ` for ${[...skipped].join(', ')}` : '';
    const start = hooks.some(isLoaded) ? 'Start Codex' : 'Start Codex here, trust the project';
    return {
      state: 'untrusted',
      step: `${start} and approve gatehook's hooks${which} in /hooks. Until then Codex skips them without a word.`,
    };
  },
  switchedOff: (site) =>
    [userFolder(site), join(site.project.root, '.codex')]
      .filter((folder) => valueAt(readConfig(folder), 'features', 'hooks') === false)
      .map((folder) => `${join(folder, 'config.toml')} sets features.hooks to false.`),
  worktreeMarker: '.codex',
  uncovered: 'other worktrees, unless they have a .codex folder',
};
