import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { init } from '../../src/install/init.ts';
import { setupAt } from '../../src/install/setup.ts';

export const ALL = 'claude,codex,gemini,cursor,copilot';

export const LOCAL_FILES = {
  claude: '.claude/settings.local.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  cursor: '.cursor/hooks.json',
  copilot: '.github/hooks/gatehook.local.json',
};

/** The handlers that a settings file has for an event, each with its matcher. */
export const handlersIn = (home, file, event) =>
  JSON.parse(home.read(file)).hooks[event].flatMap(({ hooks, ...entry }) =>
    (hooks ?? [entry]).map((handler) => ({ matcher: entry.matcher, ...handler })),
  );

/** Runs a registered command as an agent does. */
export const fire = (home, { command, bash }, payload, { shell = '/bin/sh', ...options } = {}) =>
  home.run(shell, ['-c', command ?? bash], {
    input: typeof payload === 'string' ? payload : JSON.stringify(payload),
    ...options,
  });

/** Every file and folder under `root`, but for git's objects and index, with its content. */
export const snapshot = (root) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true, withFileTypes: true })
      .map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }))
      .filter(({ path }) => !/\.git\/(?!info)/.test(path))
      .map(({ entry, path }) => [relative(root, path), entry.isFile() ? readFileSync(path, 'latin1') : null]),
  );

/** Runs `init` for a person at a terminal, who says yes to the questions that match `agrees`. */
export async function initAtTerminal(home, agrees) {
  const questions: string[] = [];
  const confirm = (question) => {
    questions.push(question);
    return Promise.resolve(agrees.test(question));
  };
  const dialogue = { print() {}, warn() {}, confirm, isInteractive: true };
  await init(setupAt(home.project, home.env), { agents: ['claude'], scope: 'project' }, dialogue);
  return questions;
}
