import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN } from '../support/home.ts';

const script = execFileSync(process.execPath, [BIN, 'completion', 'bash'], { encoding: 'utf8' });

test.each([
  ['un', 'undo uninstall'],
  ['daemon st', 'status stop'],
  ['init --yes --gl', '--global'],
  ['analyze src --format s', 'sarif'],
  ['completion ', 'bash zsh fish'],
  ['analyze --base ', ''],
  ['init --agent c', 'claude codex cursor copilot'],
  ['doctor --agent claude,ge', 'claude,gemini'],
  ['rules sql-inj', 'sql-injection'],
  ['log --rule data-l', 'data-loss'],
  ['analyze --format =', 'text json sarif'],
  ['analyze --format = s', 'sarif'],
  ['analyze --format=s', '--format=sarif'],
  ['init --p', ''],
])('bash completes `gatehook %s` to "%s"', (line, offered) => {
  const complete = `${script}\nCOMP_WORDS=(gatehook "$@") COMP_CWORD=$#\n_gatehook\necho "\${COMPREPLY[*]}"`;
  const printed = execFileSync('bash', ['--norc', '-c', complete, 'bash', ...line.split(' ')], { encoding: 'utf8' });
  expect(printed.trim()).toBe(offered);
});

test('fish gets the same values, and nothing hidden', () => {
  const fish = execFileSync(process.execPath, [BIN, 'completion', 'fish'], { encoding: 'utf8' });
  expect(fish).toMatch(/from init' -l agent -x -a 'claude codex /);
  expect(fish).toMatch(/from rules;.* -f -a '.* sql-injection /);
  expect(fish).not.toContain('-l plugin');
});
