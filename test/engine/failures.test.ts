import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commandEvent } from '../../src/engine/command-event.ts';
import { decide } from '../../src/engine/decide.ts';
import { handle } from '../../src/engine/handle.ts';
import { DEFAULT_POLICY } from '../../src/policy/policy.ts';
import { testHome } from '../support/home.ts';
import { playAgent, readReply } from '../support/hook.ts';

function decideWith(stage, run, moment = 'before-tool') {
  const home = testHome();
  const event = { ...commandEvent('', home.project, home.env), actions: [], moment };
  const setting = { event, policy: DEFAULT_POLICY, project: { root: home.project }, locations: home.locations };
  return decide(setting, { checks: [{ name: 'faulty', stage, moments: [moment], run }] }).then(
    ({ verdict }) => verdict,
  );
}

const boom = () => Promise.reject(new Error('boom'));

test('a check that throws before a tool asks, naming the cause and the mend', async () => {
  expect(await decideWith('judge', boom)).toMatchObject({
    decision: 'ask',
    rule: 'internal-error',
    reason: expect.stringContaining('boom'),
    instead: expect.stringContaining('gatehook doctor'),
  });
});

test('a check that never answers meets the deadline', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const verdict = decideWith('judge', () => new Promise(() => {}));
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await verdict).toMatchObject({ decision: 'ask', reason: expect.stringContaining('more than 20 s') });
});

test.each([
  ['judge', 'stop'],
  ['gate', 'after-tool'],
  ['record', 'before-tool'],
])('a failure in the %s stage at %s holds nothing back, and is told', async (stage, moment) => {
  expect(await decideWith(stage, boom, moment)).toMatchObject({
    decision: 'pass',
    message: expect.stringContaining('boom'),
  });
});

test.each([
  ['', 'empty'],
  ['{"hook_event_name":"PreToolUse","tool_na', 'not valid JSON'],
  ['{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":7}}', 'command'],
  [`{"padding":"${'x'.repeat(33 * 2 ** 20)}"}`, 'limit of 32 MB'],
])('malformed payload %# is never a pass', async (payload, cause) => {
  const { project: cwd, env, locations, gatehook } = testHome();
  for (const [agent, decision] of Object.entries({ claude: 'ask', codex: 'deny' })) {
    const reply = readReply(await handle({ agent, payload, cwd, env }, locations));
    expect(reply).toMatchObject({ decision, rule: 'internal-error', text: expect.stringContaining(cause) });
  }
  expect(JSON.parse(gatehook('log', '--rule', 'internal-error', '--format', 'json').stdout)).toHaveLength(2);
});

test('with a state folder that cannot be made, verdicts hold and the person is told the mend', async () => {
  const home = testHome({ 'gatehook.yaml': 'commands: [{ match: tool, decision: ask }]' });
  mkdirSync(dirname(home.locations.state), { recursive: true });
  writeFileSync(home.locations.state, '');
  const agent = playAgent(home, { agent: 'codex' });
  expect(await agent.shell('ls')).toMatchObject({ decision: 'pass', message: expect.stringContaining('writable') });
  expect(await agent.shell('tool')).toMatchObject({ decision: 'deny', rule: 'policy-command' });
});
