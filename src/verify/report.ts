import { join, resolve } from 'node:path';
import type { NotVerified } from '../analysis/api.ts';
import { Listing } from '../analysis/index/listing.ts';
import type { Environment } from '../core/event.ts';
import type { Finding } from '../core/finding.ts';
import type { Policy } from '../policy/policy.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { ProjectScanner } from '../secrets/findings.ts';
import { readScannable } from '../secrets/text.ts';
import type { Project } from '../workspace/project.ts';
import { keyOf, readBaseline } from './baseline.ts';
import { changeSets, introducedBy, type ChangeSet, type Selection } from './revisions.ts';
import { placesOf, type Judged, type Surveyor } from './survey.ts';

/** What `gatehook analyze` found. */
export interface Report {
  findings: Finding[];
  /** Accepted by a comment in the code. */
  suppressed: (Finding & { reason: string })[];
  /** Accepted by the baseline. */
  baselined: Finding[];
  notVerified: NotVerified[];
  /** How many files were analysed. */
  verified: number;
}

export interface Subject extends Selection {
  /** Stand in for the selection, for versions that are neither the working tree nor git's index. */
  sets?: ChangeSet[];
  project: Project;
  policy: Policy;
  env: Environment;
  /** Files and folders, relative to the project. The root is the empty path. */
  paths: string[];
  depth: 'standard' | 'deep';
}

export const isUnder = (path: string, named: readonly string[]): boolean =>
  named.some((each) => each === '' || path === each || path.startsWith(`${each}/`));

function secretFinder({ project: { root }, env, policy }: Subject) {
  const scanner = new ProjectScanner({ root, env }, policy.secrets);
  return (path: string, standIn?: string | null): Finding[] =>
    scanner
      .findings(path, standIn === undefined ? readScannable(join(root, path)) : (standIn ?? ''))
      .filter(({ rule }) => ruleSetting(policy, { id: rule, decision: 'deny' }) !== 'off');
}

/** A secret that its file held already, or that came along when a file was renamed, is not new. */
export function addedSecrets(subject: Subject, sets: readonly ChangeSet[]): Finding[] {
  const secretsOf = secretFinder(subject);
  const [first, ...others] = sets.map(({ paths, before, after }) => {
    const now = paths.flatMap((path) => secretsOf(path, after[path]));
    if (now.length === 0) return [];
    const old = paths.flatMap((path) => secretsOf(path, before[path]));
    const [oldKeys, keys] = [new Set(old.map(keyOf)), new Set(now.map(keyOf))];
    const moved = new Set(old.filter((each) => !keys.has(keyOf(each))).map(({ fingerprint }) => fingerprint));
    return now.filter((each) => !oldKeys.has(keyOf(each)) && !moved.has(each.fingerprint));
  });
  const alsoNew = others.map((findings) => new Set(findings.map(keyOf)));
  return (first ?? []).filter((finding) => alsoNew.every((keys) => keys.has(keyOf(finding))));
}

type Found = Pick<Report, 'notVerified' | 'verified'> & { sightings: Judged[]; secrets: Finding[] };

async function inPaths(subject: Subject, surveyor: Surveyor): Promise<Found> {
  const { project, paths, depth } = subject;
  const survey = await surveyor.survey({ paths: paths.includes('') ? undefined : paths, depth }, false);
  const secretsOf = secretFinder(subject);
  const files = new Listing(project.root).current().filter((path) => isUnder(path, paths));
  return { ...survey, secrets: files.flatMap((path) => secretsOf(path)) };
}

async function inChanges(subject: Subject, surveyor: Surveyor): Promise<Found> {
  const { project, env, paths, depth } = subject;
  // In a hook of `git commit -a`, what is committed is in an index of its own.
  const set = env['GIT_INDEX_FILE'] ? { GIT_INDEX_FILE: resolve(env['GIT_INDEX_FILE']) } : {};
  const sets = subject.sets ?? (await changeSets(project, subject, { cwd: project.root, env, set }));
  const { introduced, notVerified, verified } = await introducedBy(surveyor, sets, depth);
  const isWanted = ({ path }: { path: string }) => paths.length === 0 || isUnder(path, paths);
  return {
    sightings: introduced.filter(({ finding }) => placesOf(finding).some(isWanted)),
    secrets: addedSecrets(subject, sets).filter(isWanted),
    notVerified: notVerified.filter(isWanted),
    verified,
  };
}

const byPlace = (a: Finding, b: Finding) =>
  (a.path < b.path ? -1 : Number(a.path > b.path)) || a.line - b.line || a.column - b.column;

/** All the findings of named paths. With none, or with a selection, those that the changes introduced. */
export async function buildReport(subject: Subject, surveyor: Surveyor): Promise<Report> {
  const accepted = new Set(readBaseline(subject.project.root).map(keyOf));
  const isChangeSet = subject.paths.length === 0 || subject.staged || subject.base !== undefined;
  const { sightings, secrets, notVerified, verified } = await (isChangeSet ? inChanges : inPaths)(subject, surveyor);
  const open = [...sightings.flatMap(({ finding, suppressed }) => (suppressed ? [] : finding)), ...secrets].sort(
    byPlace,
  );
  return {
    findings: open.filter((finding) => !accepted.has(keyOf(finding))),
    suppressed: sightings.flatMap(({ finding, suppressed: reason }) => (reason ? { ...finding, reason } : [])),
    baselined: open.filter((finding) => accepted.has(keyOf(finding))),
    notVerified,
    verified,
  };
}
