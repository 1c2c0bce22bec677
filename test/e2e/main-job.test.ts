import { describe, expect, test } from 'vitest';
import { expectGuardedAndGated, expectUnguarded } from './main-job.ts';
import { ALL_AGENTS } from './session.ts';

describe.each(ALL_AGENTS)('%s', (agent) => {
  test('is guarded and gated after `gatehook init`, and `doctor` has seen it fire', async () => {
    const home = await expectGuardedAndGated(agent);
    const [health] = JSON.parse(home.gatehook('doctor', '--agent', agent, '--format', 'json').stdout).agents;
    expect(health).toMatchObject({ probe: 'passed', problems: [], lastFired: expect.any(String) });
  });

  test('is neither without the hooks', () => expectUnguarded(agent));
});
