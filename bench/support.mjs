// What the benchmarks share: a throw-away home with gatehook set up, and timing beside a bare start of Node.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../dist/gatehook.js', import.meta.url));

export const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.floor(q * (values.length - 1))];
export const median = (values) => quantile(values, 0.5);

export function milliseconds(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** Runs `use` in a home outside the temp folder, with an empty repository and an environment that is clean. */
export async function withHome(use) {
  mkdirSync(join(homedir(), '.cache'), { recursive: true });
  const home = realpathSync(mkdtempSync(join(homedir(), '.cache', 'gatehook-bench-')));
  const project = join(home, 'app');
  const env = { HOME: home, LANG: 'C.UTF-8', PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  const session = randomUUID();

  function run(file, args, options = {}) {
    const result = spawnSync(file, args, { cwd: project, env, encoding: 'utf8', maxBuffer: 1 << 28, ...options });
    if (![0, 51].includes(result.status))
      throw new Error(`${file} ${args.join(' ')}: ${result.error ?? result.stderr}`);
    return result.stdout;
  }
  const gatehook = (...args) => run(process.execPath, [BIN, ...args]);
  const payload = (event, fields) =>
    JSON.stringify({ session_id: session, cwd: project, hook_event_name: event, tool_use_id: randomUUID(), ...fields });

  /** Sets gatehook up for Claude Code, and returns a function that fires the installed hook as that agent does. */
  function install() {
    gatehook('init', '--agent', 'claude', '--global', '--yes');
    const { hooks } = JSON.parse(readFileSync(join(home, '.claude/settings.json'), 'utf8'));
    return (event, fields = {}) =>
      run('/bin/sh', ['-c', hooks[event][0].hooks[0].command], { input: payload(event, fields) });
  }

  mkdirSync(project);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
  run('git', ['init', '-q']);
  try {
    const nodeStart = () => milliseconds(() => run(process.execPath, ['-e', '0']));
    return await use({ home, project, env, run, gatehook, payload, install, nodeStart });
  } finally {
    gatehook('daemon', 'stop');
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}
