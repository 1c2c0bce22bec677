import { join } from 'node:path';
import type { Environment } from '../core/event.ts';
import type { Policy } from '../policy/policy.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { secretVariables } from '../secrets/own-values.ts';
import { projectFolder } from '../state/folders.ts';
import type { Locations } from '../state/locations.ts';
import type { AnalysisSettings } from './api.ts';

/**
 * For threads that analyse. Following calls through deeply nested code takes more stack than the default. Most of what
 * they make dies with its file's analysis, and with the default young generation it would be copied first.
 */
export const THREAD_LIMITS = { stackSizeMb: 16, maxYoungGenerationSizeMb: 192 };

export function analysisSettings(policy: Policy, env: Environment = process.env): AnalysisSettings {
  const disabled = Object.keys(policy.rules).filter((id) => ruleSetting(policy, { id, decision: 'deny' }) === 'off');
  const { exclude, models } = policy.analysis;
  const secrets = secretVariables(env).map(({ value }) => value);
  return { exclude, models, disabled, architecture: policy.architecture, secrets };
}

export const indexFolder = (locations: Locations, root: string): string =>
  join(projectFolder(locations, root), 'index');
