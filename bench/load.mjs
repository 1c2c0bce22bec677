// Many agents at once through the installed hook: are verdicts their own project's, is the log whole, does memory level off?
//   npm run build && node bench/load.mjs [EVENTS]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quantile, withHome } from './support.mjs';

const total = Number(process.argv[2] ?? 100_000);
const [AGENTS, PROJECTS] = [32, 8];

await withHome(async ({ home, env, run, gatehook, install }) => {
  install();
  const { hooks } = JSON.parse(readFileSync(join(home, '.claude/settings.json'), 'utf8'));

  // Every second project is a worktree of the one before it. Each has a rule and an uncommitted file of its own.
  const projects = Array.from({ length: PROJECTS }, (_, number) => join(home, `project-${number}`));
  for (const [number, cwd] of projects.entries()) {
    if (number % 2) run('git', ['worktree', 'add', '-q', cwd], { cwd: projects[number - 1] });
    else {
      mkdirSync(cwd);
      for (const each of projects.keys()) writeFileSync(join(cwd, `notes-${each}.md`), 'committed\n');
      run('sh', ['-c', 'git init -q && git add . && git commit -qm start'], { cwd });
    }
    writeFileSync(join(cwd, 'gatehook.yaml'), `commands: [{ match: tool-${number}, decision: deny }]\n`);
    writeFileSync(join(cwd, `notes-${number}.md`), 'not committed\n');
  }

  const sent = new Map();
  const [wrong, times, memory] = [[], [], []];
  const daemon = () => JSON.parse(gatehook('daemon', 'status', '--format', 'json'))[0];

  async function fire(session, cwd, event, fields, expected) {
    const key = `${fields.tool_use_id ?? session} ${event}`;
    sent.set(key, { cwd, count: (sent.get(key)?.count ?? 0) + 1 });
    const started = performance.now();
    const child = spawn('/bin/sh', ['-c', hooks[event][0].hooks[0].command], { cwd, env });
    child.stdin.end(JSON.stringify({ session_id: session, cwd, hook_event_name: event, ...fields }));
    const [output, [status]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
    const rule = /gatehook \[([^\]]+)\]/.exec(output.join(''))?.[1];
    if (status !== 0 || rule !== expected) wrong.push(`${cwd} ${JSON.stringify(fields)}: ${output.join('')}`);
    times.push(performance.now() - started);
    if (times.length % Math.ceil(total / 10) === 0) memory.push(daemon());
  }

  /** Sessions of a few turns each, one after another. */
  async function agent(index) {
    const number = index % PROJECTS;
    const cwd = projects[number];
    for (let turn = 0; times.length < total; turn++) {
      const session = `agent-${index}-${Math.floor(turn / 10)}`;
      let calls = 0;
      async function call(tool_name, tool_input, expected, act) {
        const fields = { tool_name, tool_input, tool_use_id: `${index}-${turn}-${calls++}` };
        await fire(session, cwd, 'PreToolUse', fields, expected);
        act?.();
        if (!expected) await fire(session, cwd, 'PostToolUse', { ...fields, tool_response: {} });
      }
      if (turn % 10 === 0) await fire(session, cwd, 'SessionStart', { source: 'startup' });
      await fire(session, cwd, 'UserPromptSubmit', { prompt: `Task ${turn}` });
      for (const other of projects.keys()) {
        await call('Read', { file_path: join(cwd, `notes-${other}.md`) });
        await call('Bash', { command: `git log -${turn} | grep fix-${other}` });
      }
      const other = (number + 1 + (turn % (PROJECTS - 1))) % PROJECTS;
      await call('Bash', { command: `tool-${number} ${turn}` }, 'policy-command');
      await call('Bash', { command: `rm notes-${number}.md` }, 'data-loss');
      await call('Bash', { command: `tool-${other} ${turn} && rm notes-${other}.md` });
      const [file_path, content] = [join(cwd, `agent-${index}.js`), `export const turn = () => ${turn};\n`];
      await call('Write', { file_path, content }, undefined, () => writeFileSync(file_path, content));
      await fire(session, cwd, 'Stop', { stop_hook_active: false });
    }
  }
  await Promise.all(Array.from({ length: AGENTS }, (_, index) => agent(index)));

  const folder = join(home, '.local/state/gatehook/audit');
  const logs = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  const lines = logs.flatMap((name) => readFileSync(join(folder, name), 'utf8').trimEnd().split('\n'));
  let [torn, misfiled] = [0, 0];
  for (const line of lines) {
    try {
      const { call, session, event, project } = JSON.parse(line);
      const entry = sent.get(`${call ?? session} ${event}`);
      if (entry) entry.count--;
      if (entry && entry.cwd !== project) misfiled++;
    } catch {
      torn++;
    }
  }
  const unmatched = [...sent.values()].reduce((sum, { count }) => sum + Math.abs(count), 0);
  console.log(wrong.slice(0, 5).join('\n'));
  console.log(`${times.length} events, ${wrong.length} wrong verdicts`);
  console.log(`audit records: ${unmatched} lost or doubled, ${torn} torn, ${misfiled} under another project`);
  console.log(`daemon, MB at each tenth: ${memory.map(({ memoryBytes }) => Math.round(memoryBytes / 1e6)).join(' ')}`);
  console.log(`daemons used: ${new Set(memory.map(({ pid }) => pid)).size}`);
  console.log(
    `wait for a verdict: median ${quantile(times, 0.5).toFixed()} ms, worst ${quantile(times, 1).toFixed()} ms`,
  );
  process.exitCode = wrong.length + unmatched + torn + misfiled > 0 ? 1 : 0;
});
