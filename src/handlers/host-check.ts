import { createJiti } from 'jiti';
import { MOMENTS } from '../core/event.ts';
import * as api from './api.ts';
import { callCheck, momentsOf } from './call-check.ts';

export interface CheckRequest {
  path: string;
  input: api.CheckInput;
}

const CHECK_MOMENTS = MOMENTS.filter((moment) => moment !== 'session-end' && moment !== 'other');

/** A process has one check. */
let loaded: Promise<api.CheckDefinition> | undefined;

async function load(path: string): Promise<api.CheckDefinition> {
  // A check can import the package whether or not its project has it. A cache would lie where others can write.
  const jiti = createJiti(path, { fsCache: false, virtualModules: { gatehook: api } });
  const check = await jiti.import<api.CheckDefinition | undefined>(path, { default: true });
  if (typeof check?.run !== 'function')
    throw new Error('its default export is not a check. Use `defineCheck({ run })`');
  const unknown = momentsOf(check).find((moment) => !CHECK_MOMENTS.some((known) => known === moment));
  if (unknown) throw new Error(`"${unknown}" is not a moment. Known: ${CHECK_MOMENTS.join(', ')}`);
  return check;
}

export async function runCheck({ path, input }: CheckRequest, started: () => void) {
  const check = await (loaded ??= load(path));
  started();
  return { moments: momentsOf(check), result: await callCheck(check, input) };
}
