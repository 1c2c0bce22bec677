// The cost of a hook on a read-only command, over `node -e 0` in the same run.
//   npm run build && node bench/hook.mjs [ROUNDS]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, median, milliseconds, quantile, withHome } from './support.mjs';

const rounds = Number(process.argv[2] ?? 200);
const call = { tool_name: 'Bash', tool_input: { command: 'git status --short && ls -la src | head -20' } };

await withHome(({ project, run, gatehook, payload, install, nodeStart }) => {
  writeFileSync(join(project, 'gatehook.yaml'), 'commands: [{ match: pnpm add, decision: ask }]\n');
  const fire = install();
  const daemon = () => JSON.parse(gatehook('daemon', 'status', '--format', 'json'))[0];

  function report(name, count, hook, prepare = () => {}) {
    const [node, times] = [[], []];
    for (let round = 0; round < count; round++) {
      prepare();
      node.push(nodeStart());
      times.push(
        milliseconds(() => {
          if (hook() !== '') throw new Error('the command did not pass in silence');
        }),
      );
    }
    const ratio = (q) => (quantile(times, q) / median(node)).toFixed(2);
    console.log(`${name}: median ${ratio(0.5)}x, 95th percentile ${ratio(0.95)}x of ${median(node).toFixed(1)} ms`);
  }

  fire('SessionStart', { source: 'startup' });
  daemon();
  report('installed hook', rounds, () => fire('PreToolUse', call));
  const { events, memoryBytes } = daemon();
  console.log(`daemon: ${Math.round(memoryBytes / 1e6)} MB resident after ${events} events`);
  report('gatehook hook claude', rounds / 4, () =>
    run(process.execPath, [BIN, 'hook', 'claude'], { input: payload('PreToolUse', call) }),
  );
  report(
    'installed hook, daemon down',
    rounds / 8,
    () => fire('PreToolUse', call),
    () => gatehook('daemon', 'stop'),
  );
});
