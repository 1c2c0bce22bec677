import { expect } from 'vitest';
import { BIN, testHome } from '../support/home.ts';
import { trustCodexHooks } from './rig/codex-trust.ts';
import { drive } from './rig/drive.ts';

/** The agents that can be run without an account. */
export const ALL_AGENTS = ['claude', 'codex', 'gemini', 'copilot'];

/** With `QUICK=1`, as in CI, the tests that are alike for every agent leave Copilot CLI out. */
export const QUICK = Boolean(process.env.QUICK);
export const AGENTS = QUICK ? ALL_AGENTS.slice(0, 3) : ALL_AGENTS;

/**
 * A throw-away home and a project in which `files` are committed, set up for `agent` as a person would: `gatehook
 * init`, `gatehook trust` when there is a policy, and Codex's own review. `hooks: false` is the control.
 */
export async function agentHome(agent, files = {}, { hooks = true, init = [], bin = BIN } = {}) {
  const home = testHome(files);
  const place = { agent, projectDir: home.project, home: home.home };

  const gatehook = (...args) => home.run(process.execPath, [bin, ...args]);

  /** Runs the real client through `steps`. `told(n)` is all that reached the model after the nth step. */
  async function play(steps, options = {}) {
    const run = await drive({ ...place, steps, ...options });
    expect(run, run.stderr).toMatchObject({ exitCode: 0, timedOut: false });
    const told = (step) =>
      run.transcript
        .filter((entry) => step === undefined || entry.turn === step)
        .map((entry) => entry.text)
        .join('\n');
    return { ...run, told };
  }

  if (hooks) {
    const commands = [['init', '--agent', agent, '--yes', ...init]];
    if ('gatehook.yaml' in files) commands.push(['trust', '--yes']);
    for (const args of commands) {
      const { status, stdout, stderr } = gatehook(...args);
      expect(status, stdout + stderr).toBe(0);
    }
    if (agent === 'codex') await trustCodexHooks(place);
  }
  return { ...home, gatehook, play };
}
