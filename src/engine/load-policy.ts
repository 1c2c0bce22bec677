import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, UserError } from '../core/errors.ts';
import { buildId } from '../core/package.ts';
import { digest } from '../core/text.ts';
import {
  applyFile,
  DEFAULT_POLICY,
  sections,
  type Policy,
  type PolicyFile,
  type SectionName,
} from '../policy/policy.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { Trust } from '../policy/trust.ts';
import { readText } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import { Stored } from '../state/stored.ts';
import { POLICY_FILE, type Project } from '../workspace/project.ts';

export interface LoadedPolicy {
  policy: Policy;
  /** Changes when what is in force does. */
  revision: string;
  /** Errors in policy files. For each such file, its last good version is in force. */
  problems: string[];
  /** The sections of the project's file that would do more if they were trusted. */
  waiting: SectionName[];
  /** What the project's file says. */
  written: PolicyFile;
}

interface Reading {
  /** The last good version. */
  file: PolicyFile;
  problem?: string;
}

/** A worktree that has no policy of its own, as when the file is not committed yet, uses the main checkout's. */
export function projectPolicyPath({ root, git }: Project): string {
  const own = join(root, POLICY_FILE);
  if (!git || git.dir === git.common || basename(git.common) !== '.git' || existsSync(own)) return own;
  return join(dirname(git.common), POLICY_FILE);
}

export const userPolicyPath = (locations: Locations): string => join(locations.config, POLICY_FILE);

/** The stored reading is both the last good version and a cache that spares hooks the YAML parser. */
async function readPolicyFile(path: string, project: Project, locations: Locations): Promise<Reading> {
  if (!existsSync(path)) {
    const misnamed = path.replace(/\.yaml$/, '.yml');
    return { file: {}, problem: existsSync(misnamed) ? `${misnamed} is not read. Name it ${POLICY_FILE}.` : undefined };
  }
  const stored = new Stored<Reading & { source: string }>(join(locations.state, 'policies', `${digest(path)}.json`), 1);
  const last = stored.read();
  let reading: Reading;
  let source = '';
  try {
    const text = readText(path) ?? '';
    source = digest(buildId() + text);
    if (last?.source === source) return last;
    const { validatePolicy } = await import('./validate-policy.ts');
    reading = { file: await validatePolicy(text, path, project, locations) };
  } catch (error) {
    if (!(error instanceof UserError)) return { file: last?.file ?? {}, problem: `${path}: ${messageOf(error)}` };
    reading = { file: last?.file ?? {}, problem: error.message };
  }
  try {
    stored.write({ ...reading, source });
  } catch {
    // The policy holds all the same. The audit log's failure tells the person about the state folder.
  }
  return reading;
}

/** The defaults, under the user's file, under the project's. `asIfTrusted` previews what `gatehook trust` would do. */
export async function loadPolicy(project: Project, locations: Locations, asIfTrusted = false): Promise<LoadedPolicy> {
  const user = await readPolicyFile(userPolicyPath(locations), project, locations);
  const own = await readPolicyFile(projectPolicyPath(project), project, locations);
  const base = applyFile(DEFAULT_POLICY, user.file, () => true);
  const whole = applyFile(base, own.file, () => true);
  const trust = new Trust(project, locations);
  const policy = asIfTrusted ? whole : applyFile(base, own.file, (name, part) => trust.covers(name, part));
  return {
    policy,
    revision: digest(JSON.stringify(policy)).slice(0, 12),
    problems: [user.problem, own.problem].filter((problem) => problem !== undefined),
    waiting: await differingSections(policy, whole),
    written: own.file,
  };
}

async function differingSections(a: Policy, b: Policy): Promise<SectionName[]> {
  const names = sections.map(([name]) => name).filter((name) => JSON.stringify(a[name]) !== JSON.stringify(b[name]));
  if (!names.includes('rules')) return names;
  // Whether `ask` loosens a rule depends on the rule's default.
  const { allRules } = await import('./rule-catalogue.ts');
  const rulesDiffer = (await allRules()).some((rule) => ruleSetting(a, rule) !== ruleSetting(b, rule));
  return names.filter((name) => name !== 'rules' || rulesDiffer);
}

/** Trusts the project's policy as it now stands: the named sections, or all that are waiting. */
export async function trustPolicy(project: Project, locations: Locations, names?: SectionName[]): Promise<void> {
  const { written, waiting } = await loadPolicy(project, locations);
  new Trust(project, locations).grant(written, names ?? waiting);
}
