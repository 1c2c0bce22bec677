import { resolve } from 'node:path';
import { testHome } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';

/** A project in which a turn has begun. */
export async function turnIn(files, { git = true, ...options } = {}) {
  const home = testHome(files, { git });
  const agent = playAgent(home, options);
  await agent.prompt();
  const edit = (path, from, to) =>
    agent.call('Edit', { file_path: resolve(home.project, path), old_string: from, new_string: to }, () =>
      home.write({ [path]: home.read(path).replace(from, () => to) }),
    );
  /** A shell call for which `act` stands in. */
  const run = (command, act) => agent.call('Bash', { command }, act);
  /** A shell call of git, which really runs. */
  const runGit = (...args) => run(`git ${args.join(' ')}`, () => home.git(...args));
  return { home, agent: { ...agent, edit, run, git: runGit } };
}
