import { resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { combine, explain } from '../../src/core/verdict.ts';
import { checks } from '../../src/guard/guard.check.ts';
import { DEFAULT_POLICY } from '../../src/policy/policy.ts';
import { effectsOf } from '../../src/shell/effects.ts';
import { findProject } from '../../src/workspace/project.ts';
import { createHome } from '../support/home.ts';
import { furnish } from './workplace.mjs';

/** The guard's view of calls in a home from `createHome`. Commands are only ever text. */
export function guardOf(home) {
  const eventOf = (call, { cwd = '.', env = {}, ...fields } = {}) => {
    const folder = resolve(home.project, cwd);
    const actions =
      typeof call === 'string' ? [{ kind: 'run', command: call, shell: 'posix', cwd: folder }] : [call].flat();
    return {
      agent: 'claude',
      moment: 'before-tool',
      sessionId: 'one',
      cwd: folder,
      env: { ...home.env, ...env },
      actions,
      ...fields,
    };
  };
  const effects = (call, options = {}) => effectsOf(eventOf(call, options));
  const runStage = async (stage, call, { policy = DEFAULT_POLICY, ...options }) => {
    const event = eventOf(call, options);
    const context = {
      event,
      policy,
      project: findProject(event.cwd),
      locations: home.locations,
      effects: event.moment === 'before-tool' ? await effectsOf(event) : [],
      signal: new AbortController().signal,
    };
    const due = checks.filter((check) => check.stage === stage && check.moments.includes(event.moment));
    return combine(await Promise.all(due.map(async (check) => check.run(context))));
  };
  /** `call` is a POSIX command, an action or a list of actions. */
  const judge = (call, options = {}) => runStage('judge', call, options);
  /** Plays a call that goes ahead, with `happen` standing in for the tool. */
  const perform = async (call, happen, options = {}) => {
    await runStage('record', call, options);
    happen();
    for (const stage of ['judge', 'record']) await runStage(stage, call, { ...options, moment: 'after-tool' });
  };
  return { effects, judge, perform };
}

/** A home with a project in mid-work, as `furnish` describes it. `tracked` files are committed too. */
export function createWorkplace(tracked = {}) {
  const home = createHome({}, { git: false });
  furnish(home, tracked);
  return { ...home, ...guardOf(home) };
}

/** One workplace for the tests of a file. Its fields are there once the tests run. */
export function sharedWorkplace(tracked = {}) {
  const place = {} as ReturnType<typeof createWorkplace>;
  beforeAll(() => void Object.assign(place, createWorkplace(tracked)));
  afterAll(() => place.remove());
  return place;
}

/** One command a line. */
export const lines = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** A test for each call. The keys are `pass`, `stop` (by any rule) or the id of the rule that must object. */
export function expectVerdicts(place, cases: Record<string, unknown[]>, options = {}) {
  for (const [expected, calls] of Object.entries(cases)) {
    describe(expected, () => {
      for (const call of calls) {
        test(typeof call === 'string' ? call : JSON.stringify(call), async () => {
          const verdict = await place.judge(call, options);
          const got = verdict.decision === 'pass' ? 'pass' : expected === 'stop' ? 'stop' : verdict.rule;
          expect(got, verdict.decision === 'pass' ? undefined : explain(verdict)).toBe(expected);
        });
      }
    });
  }
}
