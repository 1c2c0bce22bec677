import { expect, test } from 'vitest';
import { testHome } from '../support/home.ts';
import { playAgent, setPolicy, SILENT } from '../support/hook.ts';

async function setUp(afterEdit, options = {}) {
  const home = testHome({ 'check.sh': '#!/bin/sh\necho "$#:$1" >> ../seen\n! grep BAD "$1"\n' });
  await setPolicy(home, { afterEdit });
  return { home, agent: playAgent(home, options) };
}

test('a failure goes back to the model as context, and a mended file is silent', async () => {
  const { home, agent } = await setUp([{ files: '*.txt', run: './check.sh' }]);
  const reply = await agent.write('src/a.txt', 'BAD line\n');
  expect(reply).toMatchObject({ decision: 'pass', rule: 'after-edit' });
  expect(reply.text).toContain('on src/a.txt.\nBAD line');
  expect(await agent.write('src/a.txt', 'good\n')).toMatchObject(SILENT);
  expect(await agent.write('other.md', 'BAD\n')).toMatchObject(SILENT);
  expect(await agent.write(`${home.home}/outside.txt`, 'BAD\n')).toMatchObject(SILENT);
});

test.each(['./check.sh', './check.sh "$1" && true'])('with %s, a file name stays one argument', async (run) => {
  const { home, agent } = await setUp([{ files: '**', run }]);
  const name = `-a b'"; touch canary; $(touch canary) é.txt`;
  await agent.write(name, 'good\n');
  expect(home.read('../seen')).toBe(`1:${home.project}/${name}\n`);
  expect(home.exists('canary')).toBe(false);
});

test('each file of a patch is checked, and a command that takes no file runs once', async () => {
  const gates = [
    { files: '*.txt', run: './check.sh' },
    { files: '*.txt', run: 'echo whole >> ../seen', passFile: false },
  ];
  const { home, agent } = await setUp(gates, { agent: 'codex' });
  const command = '*** Begin Patch\n*** Add File: a.txt\n+a\n*** Add File: b.txt\n+b\n*** End Patch\n';
  await agent.call('apply_patch', { command }, () => home.write({ 'a.txt': 'a\n', 'b.txt': 'b\n' }), 'Exit code: 0');
  expect(home.read('../seen')).toBe(`1:${home.project}/a.txt\n1:${home.project}/b.txt\nwhole\n`);
});
