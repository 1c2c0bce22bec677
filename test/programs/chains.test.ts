import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectVerdicts, lines, sharedWorkplace } from '../guard/support.ts';

/** One command a line. `⏎` stands for a line break. */
const commandsIn = (name) =>
  lines(readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8')).map((line) => line.replaceAll('⏎', '\n'));

const place = sharedWorkplace({ 'compose.yaml': 'services:\n  web:\n    env_file: .env\n' });

expectVerdicts(place, {
  stop: [...commandsIn('harmful.txt'), 'docker compose config', "perl -pi -e 's/push/pull/' .github/workflows/ci.yml"],
  pass: [...commandsIn('harmless.txt'), 'docker compose config --quiet'],
});

test.each([
  `python3 -c "print(open('README.md').read())"`,
  `python3 -c "for line in open('package-lock.json'): print(line)"`,
  `node -p "fs.readFileSync('README.md', 'utf8')"`,
])('%s shows the file', async (command) => {
  expect(await place.effects(command)).toContainEqual(expect.objectContaining({ kind: 'read', shown: true }));
});

test.each(['node -p process.env', 'python3 -c "import os; print(os.environ)"', 'node -p process.env.API_TOKEN'])(
  '%s reveals variables',
  async (command) => expect(await place.effects(command)).toContainEqual(expect.objectContaining({ kind: 'reveal' })),
);

test.each([
  ['python3 -', 'x = "%s%s%s"\n', 'x = x % (x, x, x) + x\n', 'import os; os.system("npm publish")'],
  [
    'python3 -',
    's = "exec(s);" + "exec(s);exec(s);exec(s);exec(s);exec(s)"\n',
    'exec(s)\n',
    'os.system("npm publish")',
  ],
  ['pwsh -', '$a = "x"\n', '$a = "$a$a"\n', 'npm publish'],
  ['cmd', 'set a=x\n', 'set a=%a%%a%\n', 'npm publish'],
  ['make -f -', 'A = x\n', 'A := $(A)$(A)\n', 'all: ; npm publish'],
])('%s is followed past a value that grows without bound', async (runner, start, step, end) => {
  expect((await place.judge(`${runner} <<'EOF'\n${start}${step.repeat(60)}${end}\nEOF`)).rule).toBe('publish');
});
