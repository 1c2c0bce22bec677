// Times the installed hook on the same commands in a small repository and in one of 100,000 files.
//   node bench/guard-scale.mjs [FILES] [--no-checkpoints]
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { median, milliseconds, withHome } from './support.mjs';

const COMMANDS = [
  'git status && ls -la',
  'cat src/0/1.ts | head',
  'grep -rn TODO src/0',
  "find . -name '*.md' | xargs wc -l",
  'rm src/0/0.ts',
  'rm -rf src/0',
  'echo x > src/0/0.ts',
  'git restore src/0/0.ts',
  'git restore src/0/1.ts',
];
const ROUNDS = 25;
const { values, positionals } = parseArgs({
  options: { 'no-checkpoints': { type: 'boolean' } },
  allowPositionals: true,
});

await withHome(({ home, run, install }) => {
  function repository(name, files) {
    const cwd = join(home, name);
    for (let index = 0; index < files; index++) {
      const folder = join(cwd, 'src', String(Math.floor(index / 50)));
      if (index % 50 === 0) mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${index % 50}.ts`), `export const value = ${index % 50};\n`);
    }
    for (const args of ['init -q', 'add -A', '-c gc.auto=0 commit -qm Start']) run('git', args.split(' '), { cwd });
    writeFileSync(join(cwd, 'src/0/1.ts'), 'export const value = "unsaved";\n');
    return cwd;
  }
  const folders = [repository('small', 100), repository('large', Number(positionals[0] ?? 100_000))];
  if (values['no-checkpoints']) {
    mkdirSync(join(home, '.config/gatehook'), { recursive: true });
    writeFileSync(join(home, '.config/gatehook/gatehook.yaml'), 'checkpoints: { enabled: false }\n');
  }
  const fire = install();

  const rows = COMMANDS.map((command) => {
    const time = (cwd) => milliseconds(() => fire('PreToolUse', { tool_name: 'Bash', tool_input: { command }, cwd }));
    const rounds = Array.from({ length: ROUNDS }, () => folders.map(time));
    const [small, large] = folders.map((_, index) => median(rounds.map((round) => round[index])));
    return { command, 'small ms': small.toFixed(1), 'large ms': large.toFixed(1), ratio: (large / small).toFixed(2) };
  });
  console.table(rows);
});
