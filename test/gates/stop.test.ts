import { expect, test } from 'vitest';
import { handle } from '../../src/engine/handle.ts';
import { testHome } from '../support/home.ts';
import { playAgent, setPolicy, SILENT } from '../support/hook.ts';

async function setUp(options = {}) {
  const home = testHome({ 'a.txt': 'good\n' }, options);
  await setPolicy(home, { gates: { stop: ['echo >> ../runs; ! grep BAD a.txt'], stopTries: 2 } });
  const agent = playAgent(home);
  await agent.start();
  await agent.prompt();
  return { home, agent };
}

test.each([true, false])('the agent is sent back until it passes (in git: %s)', async (git) => {
  const { home, agent } = await setUp({ git });
  expect(await agent.stop()).toMatchObject(SILENT);
  expect(home.exists('../runs')).toBe(false);
  await agent.prompt();
  home.write({ 'a.txt': 'BAD line\n' });
  await agent.start('compact');
  expect(await agent.stop()).toMatchObject({
    decision: 'deny',
    rule: 'stop-gate',
    text: expect.stringContaining('BAD line'),
  });
  home.write({ 'a.txt': 'mended\n' });
  expect(await agent.stop()).toMatchObject(SILENT);
});

test('a change that the turn committed counts', async () => {
  const { home, agent } = await setUp();
  home.write({ 'gatehook.yaml': home.read('gatehook.yaml'), 'a.txt': 'BAD\n' });
  home.commit();
  expect((await agent.stop()).decision).toBe('deny');
});

test('it gives up after its tries, tells the person, and then only reports the known failure', async () => {
  const { home, agent } = await setUp();
  home.write({ 'a.txt': 'BAD\n' });
  expect([(await agent.stop()).decision, (await agent.stop()).decision]).toEqual(['deny', 'deny']);
  expect(await agent.stop()).toMatchObject({ decision: 'pass', text: '', message: expect.stringContaining('2 times') });

  await agent.prompt();
  home.write({ 'b.txt': 'unrelated\n' });
  expect(await agent.stop()).toMatchObject({
    decision: 'pass',
    text: '',
    message: expect.stringContaining('before the turn'),
  });

  // The person mends it between turns, so the next failure is the agent's again.
  home.write({ 'a.txt': 'mended\n' });
  await agent.prompt();
  home.write({ 'a.txt': 'BAD again\n' });
  expect((await agent.stop()).decision).toBe('deny');
});

test('Gemini CLI handing the refusal back as a prompt neither starts a turn nor resets the count', async () => {
  const { home } = await setUp();
  async function fire(hook_event_name, prompt) {
    const payload = JSON.stringify({
      session_id: 's',
      cwd: home.project,
      hook_event_name,
      prompt,
      stop_hook_active: false,
    });
    const { stdout } = await handle({ agent: 'gemini', payload, cwd: home.project, env: home.env }, home.locations);
    return JSON.parse(stdout || '{}');
  }
  await fire('BeforeAgent', 'Do the task.');
  home.write({ 'a.txt': 'BAD\n' });
  const decisions = [];
  for (let round = 0; round < 3; round++) {
    const { decision, reason } = await fire('AfterAgent', 'Do the task.');
    decisions.push(decision !== undefined);
    if (reason) await fire('BeforeAgent', reason);
  }
  expect(decisions).toEqual([true, true, false]);
});
