import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, UserError } from '../core/errors.ts';
import { buildId } from '../core/package.ts';
import { stringsOf } from '../core/strings.ts';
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
import { SourceSecrets } from '../secrets/source-secrets.ts';
import { strictText } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import { hasHidden } from '../state/markers.ts';
import { Stored } from '../state/stored.ts';
import { isInTeam, membershipFile, teamPolicyFile } from '../team/membership.ts';
import { POLICY_FILE, type Project } from '../workspace/project.ts';

export const LAST_GOOD_POLICY = 'The last good policy, or the defaults, stay in force.';

export interface LoadedPolicy {
  policy: Policy;
  /** Changes when what is in force does. */
  revision: string;
  /** The version of the team's policy, on a machine that has logged in. */
  teamPolicy?: number;
  /** Errors in policy files. For each such file, its last good version is in force. */
  problems: string[];
  /** The sections of the project's file that would do more if they were trusted. */
  waiting: SectionName[];
  /** The sections in which the team's policy keeps the user's or the project's from loosening. */
  overruled: SectionName[];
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

/** The stored reading is both the last good version and a cache that spares hooks the YAML parser. Its secrets stay in the file. */
async function readPolicy(
  name: string,
  locations: Locations,
  bytesOf: () => Uint8Array,
  parse: (text: string) => Promise<PolicyFile>,
  root?: string,
): Promise<Reading> {
  const stored = new Stored<Reading & { source: string }>(join(locations.state, 'policies', `${digest(name)}.json`), 1);
  const kept = stored.read();
  let last: Reading | undefined = kept;
  let reading: Reading;
  let source = '';
  let secrets = new SourceSecrets(name, { root, env: {} });
  try {
    const bytes = bytesOf();
    source = digest(buildId() + digest(bytes));
    // The last good version finds its secrets again even in a file that is not UTF-8.
    secrets = new SourceSecrets(`${name}\n${new TextDecoder().decode(bytes)}`, { root, env: {} });
    last = secrets.restore(last);
    if (last && kept?.source === source && !hasHidden(stringsOf(last))) return last;
    reading = { file: await parse(strictText(bytes, name).replace(/^\uFEFF/, '')) };
  } catch (error) {
    if (!(error instanceof UserError)) return { file: last?.file ?? {}, problem: `${name}: ${messageOf(error)}` };
    reading = { file: last?.file ?? {}, problem: error.message };
  }
  try {
    stored.write({ ...secrets.hide(reading), source });
  } catch {
    // The policy holds all the same. The audit log's failure tells the person about the state folder.
  }
  return reading;
}

async function readPolicyFile(path: string, project: Project, locations: Locations): Promise<Reading> {
  if (!existsSync(path)) {
    const misnamed = path.replace(/\.yaml$/, '.yml');
    return { file: {}, problem: existsSync(misnamed) ? `${misnamed} is not read. Name it ${POLICY_FILE}.` : undefined };
  }
  const validate = async (text: string) =>
    (await import('./validate-policy.ts')).validatePolicy(text, path, project, locations);
  return readPolicy(path, locations, () => readFileSync(path), validate, project.root);
}

/** From the copy that the last pull left. The server has checked its examples, which this disk has no say in. */
async function readTeamPolicy(locations: Locations) {
  const copy = teamPolicyFile(locations).read();
  const name = `the policy of ${(copy ?? membershipFile(locations).read())?.url ?? 'the team'}`;
  function bytesOf(): Uint8Array {
    if (!copy) throw new Error('its copy here is damaged. `gatehook sync` fetches another.');
    return Buffer.from(copy.text);
  }
  const parse = async (text: string) => (await import('../policy/parse.ts')).parsePolicy(text, name).file;
  const { file, problem } = await readPolicy(name, locations, bytesOf, parse);
  const { TeamLayer } = await import('../team/layer.ts');
  return { layer: new TeamLayer(file), version: copy?.version ?? 0, problem };
}

/**
 * The defaults, under the team's policy, the user's file and the project's. `asIfTrusted` previews what `gatehook
 * trust` would do, and `userDraft` stands in for the user's file.
 */
export async function loadPolicy(
  project: Project,
  locations: Locations,
  asIfTrusted = false,
  userDraft?: PolicyFile,
): Promise<LoadedPolicy> {
  const team = isInTeam(locations) ? await readTeamPolicy(locations) : undefined;
  const user = userDraft ? { file: userDraft } : await readPolicyFile(userPolicyPath(locations), project, locations);
  const own = await readPolicyFile(projectPolicyPath(project), project, locations);
  const trust = new Trust(project, locations);

  function lay(isTrusted: Trust['covers'], heedsTeam = true): Policy {
    const layer = heedsTeam ? team?.layer : undefined;
    const base = applyFile(team?.layer.policy ?? DEFAULT_POLICY, user.file, (name) => !layer?.locks(name));
    const laid = applyFile(base, own.file, (name, part) => !layer?.locks(name) && isTrusted(name, part));
    return layer?.holdIn(laid) ?? laid;
  }
  const whole = lay(() => true);
  const policy = asIfTrusted ? whole : lay((name, part) => trust.covers(name, part));
  return {
    policy,
    revision: digest(JSON.stringify(policy)).slice(0, 12),
    teamPolicy: team?.version,
    problems: [team?.problem, user.problem, own.problem].filter((problem) => problem !== undefined),
    waiting: await differingSections(policy, whole),
    overruled: team
      ? await differingSections(
          whole,
          lay(() => true, false),
        )
      : [],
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
