import { expect, test } from 'vitest';
import { suppressionAt } from '../../src/verify/suppressions.ts';

test.each([
  ['run(); // gatehook-ignore a-rule: see http://example.com', 'see http://example.com'],
  ['run()  # gatehook-ignore other, a-rule: both', 'both'],
  ['/* gatehook-ignore a-rule: closed */ run();', 'closed'],
  ['{/* gatehook-ignore a-rule: in JSX */}\n<Run />', 'in JSX'],
  ['// gatehook-ignore a-rule: first\n// and more\nrun();', 'first'],
  ['run(); // gatehook-ignore a-rule', ''],
  ['run(); /* gatehook-ignore a-rule: ... */', ''],
  ['run(); // gatehook-ignore a-rule-too: another rule', undefined],
  ['run(); // gatehook-ignore: no rule', undefined],
  ['run("gatehook-ignore a-rule: no comment");', undefined],
  ['first(); // gatehook-ignore a-rule: for that line\nrun();', undefined],
  ['// gatehook-ignore a-rule: too far\n\nrun();', undefined],
])('%j', (text, reason) => {
  const lines = text.split('\n');
  expect(suppressionAt(lines, lines.length, 'a-rule')).toBe(reason);
});
