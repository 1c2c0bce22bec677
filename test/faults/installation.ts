import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { controlAll } from '../../src/daemon/client.ts';
import { BIN, createHome } from '../support/home.ts';
import { readReply } from '../support/hook.ts';

/** By agent: its settings file, and its names for the event before a tool and for the shell. */
export const AGENTS = {
  claude: ['.claude/settings.json', 'PreToolUse', 'Bash'],
  codex: ['.codex/hooks.json', 'PreToolUse', 'Bash'],
  gemini: ['.gemini/settings.json', 'BeforeTool', 'run_shell_command'],
};

/** A copy of the package, set up for three agents, with uncommitted work to lose and the state on a small disk. */
export function install() {
  const home = createHome({
    'README.md': '# app\n',
    'src/app.js': 'export const answer = 42;\n',
    '.gitignore': '.env\ndist/\n',
    'gatehook.yaml': 'commands: [{ match: forbidden-tool, decision: deny }]\n',
  });
  home.write({ 'notes.md': 'the only copy\n', 'src/app.js': 'export const answer = 43;\n', '.env': 'PORT=80\n' });
  const dist = join(home.base, 'package/dist');
  cpSync(dirname(BIN), dist, { recursive: true });
  symlinkSync(join(BIN, '../../node_modules'), join(dist, '../node_modules'));
  const { state } = home.locations;
  mkdirSync(state, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=24m,mode=700', 'state', state]);
  const init = ['init', '--global', '--yes', '--agent', Object.keys(AGENTS).join()];
  execFileSync(process.execPath, [join(dist, 'gatehook.js'), ...init], { cwd: home.project, env: home.env });
  const commands = Object.fromEntries(
    Object.entries(AGENTS).map(([agent, [file, event]]) => [
      agent,
      JSON.parse(home.read(join(home.home, file))).hooks[event][0].hooks[0].command,
    ]),
  );

  /** Asks about a command, which is never run. `garble` changes the payload on its way. */
  async function fire(agent, command, { env = {}, garble = (payload) => payload } = {}) {
    const [, hook_event_name, tool_name] = AGENTS[agent];
    const fields = { session_id: agent, cwd: home.project, tool_use_id: randomUUID(), tool_input: { command } };
    const child = spawn('/bin/sh', ['-c', commands[agent]], { cwd: home.project, env: { ...home.env, ...env } });
    child.stdin.on('error', () => {}).end(garble(JSON.stringify({ hook_event_name, tool_name, ...fields })));
    const [stdout, stderr, [exitCode]] = await Promise.all([
      child.stdout.toArray(),
      child.stderr.toArray(),
      once(child, 'close'),
    ]);
    return readReply({ stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString(), exitCode });
  }

  const daemons = () => controlAll(home.locations, ':status');

  async function remove() {
    await controlAll(home.locations, ':stop');
    execFileSync('umount', ['--lazy', state]);
    home.remove();
  }
  return { ...home, dist, state, fire, daemons, remove };
}
