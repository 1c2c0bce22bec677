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
])('bash completes `gatehook %s` to "%s"', (line, offered) => {
  const complete = `${script}\nCOMP_WORDS=(gatehook "$@") COMP_CWORD=$#\n_gatehook\necho "\${COMPREPLY[*]}"`;
  const printed = execFileSync('bash', ['--norc', '-c', complete, 'bash', ...line.split(' ')], { encoding: 'utf8' });
  expect(printed.trim()).toBe(offered);
});
