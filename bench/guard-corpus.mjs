// Puts every line of a file, such as nl2bash's data/bash/all.cm, before the installed hook. Nothing is executed.
//   node bench/guard-corpus.mjs COMMANDS_FILE [--list]
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { furnish } from '../test/guard/workplace.mjs';
import { milliseconds, quantile, withHome } from './support.mjs';

const [file, list] = process.argv.slice(2);
const commands = [...new Set(readFileSync(file, 'utf8').split('\n').filter(Boolean))];

await withHome(({ home, env, install }) => {
  const cwd = join(home, 'projects/app');
  mkdirSync(cwd, { recursive: true });
  furnish({ home, project: cwd, env });
  const fire = install();
  const rules = {};
  const times = commands.map((command) => {
    let reply;
    const time = milliseconds(() => (reply = fire('PreToolUse', { tool_name: 'Bash', tool_input: { command }, cwd })));
    const rule = /gatehook \[([^\]]+)\]/.exec(reply)?.[1] ?? 'pass';
    rules[rule] = (rules[rule] ?? 0) + 1;
    if (list && rule !== 'pass') console.log(`${rule}\t${time.toFixed(0)} ms\t${command}`);
    return time;
  });
  console.table(rules);
  console.log(`${commands.length} commands, ${rules['internal-error'] ?? 0} crashes or missed deadlines`);
  console.log([0.5, 0.99, 1].map((q) => `p${q * 100} ${quantile(times, q).toFixed(0)} ms`).join(', '));
});
