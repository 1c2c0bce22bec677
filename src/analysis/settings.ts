import { join } from 'node:path';
import type { Environment } from '../core/event.ts';
import type { Policy } from '../policy/policy.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { secretVariables } from '../secrets/own-values.ts';
import { projectFolder } from '../state/folders.ts';
import type { Locations } from '../state/locations.ts';
import type { AnalysisSettings } from './api.ts';

/** For threads that analyse. Following calls through deeply nested code takes more than the default. */
export const STACK_MEGABYTES = 16;

export function analysisSettings(policy: Policy, env: Environment = process.env): AnalysisSettings {
  const disabled = Object.keys(policy.rules).filter((id) => ruleSetting(policy, { id, decision: 'deny' }) === 'off');
  const { exclude, models } = policy.analysis;
  const secrets = secretVariables(env).map(({ value }) => value);
  return { exclude, models, disabled, architecture: policy.architecture, secrets };
}

export const indexFolder = (locations: Locations, root: string): string =>
  join(projectFolder(locations, root), 'index');
