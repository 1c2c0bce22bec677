import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_POLICY, sections, type Policy } from '../policy/policy.ts';
import type { Origin } from '../secrets/own-values.ts';
import { SourceSecrets } from '../secrets/source-secrets.ts';
import type { Locations } from '../state/locations.ts';
import { Stored } from '../state/stored.ts';

const stored = (locations: Locations, revision: string) =>
  new Stored<Partial<Policy>>(join(locations.state, 'revisions', `${revision}.json`), 1);

/** Keeps the policy that a record names, so that its decision can be explained and replayed later. */
export function keepRevision(locations: Locations, revision: string, policy: Policy, origin: Origin): void {
  const file = stored(locations, revision);
  if (!existsSync(file.path)) file.write(new SourceSecrets(JSON.stringify(policy), origin).hide(policy));
}

/** Settings that a later release added take their defaults. */
export function readRevision(locations: Locations, revision: string): Policy | undefined {
  const kept = stored(locations, revision).read();
  if (!kept) return undefined;
  const filled = sections.map(([name]) => {
    const defaults: object = DEFAULT_POLICY[name];
    const value: object = kept[name] ?? defaults;
    return [name, Array.isArray(value) ? value : { ...defaults, ...value }];
  });
  return Object.fromEntries(filled) as Policy;
}
