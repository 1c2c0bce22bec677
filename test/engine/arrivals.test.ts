import { expect, test } from 'vitest';
import { testHome } from '../support/home.ts';
import { setPolicy } from '../support/hook.ts';
import { handle } from '../../src/engine/handle.ts';

async function setUp() {
  const home = testHome();
  await setPolicy(home, { gates: { commit: ['echo >> ../runs; test -e ../mended'] } });
  const payload = JSON.stringify({
    hook_event_name: 'preToolUse',
    cursor_version: '2.0',
    conversation_id: 'c',
    workspace_roots: [home.project],
    tool_name: 'Shell',
    tool_input: { command: 'git commit -m a' },
    tool_use_id: 'call',
  });
  const arrive = async (agent) =>
    JSON.parse((await handle({ agent, payload, cwd: home.project, env: home.env }, home.locations)).stdout).permission;
  const logged = () => JSON.parse(home.gatehook('log', '--format', 'json').stdout).length;
  return { home, arrive, logged, runs: () => home.read('../runs').length };
}

test('an event that arrives through two registrations at once is decided and logged once', async () => {
  const { arrive, runs, logged } = await setUp();
  expect(await Promise.all([arrive('claude'), arrive('cursor')])).toEqual(['deny', 'deny']);
  expect([runs(), logged()]).toEqual([1, 1]);
});

test('a later twin gets the same verdict, while a repeated call is judged afresh', async () => {
  const { home, arrive, runs } = await setUp();
  expect(await arrive('cursor')).toBe('deny');
  home.write({ '../mended': '' });
  expect([await arrive('claude'), runs()]).toEqual(['deny', 1]);
  expect([await arrive('claude'), await arrive('cursor'), runs()]).toEqual(['allow', 'allow', 2]);
  expect([await arrive('cursor'), runs()]).toEqual(['allow', 3]);
});
