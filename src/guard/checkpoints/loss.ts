import { basename, join } from 'node:path';
import type { Area } from '../../workspace/checkpoints/checkpoint.ts';
import { changedFiles, lostRepositories, type FileChange } from '../../workspace/checkpoints/compare.ts';
import { isKeepsake } from '../../workspace/checkpoints/keepsakes.ts';
import { toText } from '../../workspace/checkpoints/raw-paths.ts';
import { readNotes } from '../../workspace/checkpoints/snapshot.ts';
import type { Store } from '../../workspace/checkpoints/store.ts';
import { hasDisposableName, isGeneratedName, isOutputFileName } from '../../workspace/disposable.ts';
import { ignoredAmong } from '../../workspace/git.ts';
import { slashed } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import { secretKind } from '../../workspace/secret-files.ts';
import type { Authorship } from './authorship.ts';
import { byProject, hasCommittedSince, possibleIds, resolveObjects } from './committed.ts';

interface Candidate extends FileChange {
  /** Absolute. */
  file: string;
  /** The id of the content that may be lost. */
  id: string;
}

const EMPTY_FILE = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';
/** Enough to tell whether anything is lost. Past this, a deleted file counts and a changed one does not. */
const MOST_READ = { files: 300, bytes: 32 * 1024 * 1024 };
/** An edit or a formatter leaves more of a text's words than this. */
const LEAST_SURVIVING = 0.1;
/** Programs rewrite and remove these in the course of their work. */
const MACHINE_KEPT = /(?:-(?:wal|shm|journal)|~|\.(?:lock|lockb|sw[op]|snap)|[-.]lock\.(?:json|yaml)|^go\.sum)$/;

function isWiped(before: Buffer, after: Buffer): boolean {
  if (after.length === 0) return true;
  if (before.includes(0) || before.length > 1024 * 1024 || after.length > 1024 * 1024) return false;
  const wordsOf = (content: Buffer) => new Set(content.toString().match(/[\p{L}\p{N}]+/gu));
  const [old, kept] = [wordsOf(before), wordsOf(after)];
  return [...old].filter((word) => kept.has(word)).length < old.size * LEAST_SURVIVING;
}

async function notInGit(store: Store, project: Project, candidates: Candidate[]): Promise<Candidate[]> {
  const ids = candidates.map(({ id }) => id);
  const held = await resolveObjects(project, ids, store.env);
  return candidates.filter(({ id }) => !held.has(id) && id !== EMPTY_FILE);
}

/** Output is no loss. Other ignored files, such as a local database, are there to be rewritten, but not to vanish. */
async function worthKeeping(store: Store, area: Area, project: Project, candidates: Candidate[]) {
  if (!project.git) return candidates.filter(({ path }) => !area.isProject || !hasDisposableName(path));
  const paths = candidates.map(({ file }) => slashed(project.root, file));
  const ignored = await ignoredAmong(paths, { cwd: project.root, env: store.env, evenIfTracked: true });
  return candidates.filter(({ file, after }, position) => {
    const path = paths[position] ?? '';
    if (!ignored.has(path) || secretKind(file) === 'env') return true;
    const isOutput = isOutputFileName(basename(file)) || (hasDisposableName(path) && !isKeepsake(path));
    return (!after || after === EMPTY_FILE) && !isOutput;
  });
}

async function readSome(store: Store, candidates: readonly Candidate[]): Promise<Map<string, Buffer>> {
  const ids = candidates.slice(0, MOST_READ.files).flatMap(({ id, after }) => (after ? [id, after] : [id]));
  if (ids.length === 0) return new Map();
  const sizes = await store.git(['cat-file', '--batch-check=%(objectsize)'], { input: `${ids.join('\n')}\n` });
  let room = MOST_READ.bytes;
  const lines = sizes.toString().split('\n');
  const fitting = ids.filter((_id, line) => Number(lines[line]) <= room && (room -= Number(lines[line])) >= 0);
  const contents = await store.contents(fitting);
  return new Map(contents.map((content, position) => [fitting[position] ?? '', content]));
}

/** Deleted, wiped or set back to the last commit, while no repository has the content in any form. */
async function vanished(store: Store, project: Project, candidates: Candidate[], time: number): Promise<Candidate[]> {
  const contents = await readSome(store, candidates);
  const forms = new Map([...contents].map(([id, content]) => [id, possibleIds(project, content)]));
  const inHead = ({ file }: Candidate) => `HEAD:${slashed(project.root, file)}`;
  const changed = (await hasCommittedSince(project, time, store.env)) ? [] : candidates.filter(({ after }) => after);
  const held = await resolveObjects(project, [...[...forms.values()].flat(), ...changed.map(inHead)], store.env);
  const isLost = (candidate: Candidate) => {
    const { id, after } = candidate;
    if (forms.get(id)?.some((form) => held.has(form))) return false;
    if (!after || after === EMPTY_FILE) return true;
    const [old, current] = [contents.get(id), contents.get(after)];
    const isSetBack = forms.get(after)?.includes(held.get(inHead(candidate)) ?? '');
    return isSetBack || (old !== undefined && current !== undefined && isWiped(old, current));
  };
  // When git has all that was read under another id, as with converted line ends, it has the rest too.
  const lost = candidates.filter(isLost);
  return forms.size === 0 || lost.some(({ id }) => forms.has(id)) ? lost : [];
}

/** The absolute paths of the person's uncommitted work, and of the repositories, that a call made vanish. */
export async function lostIn(store: Store, area: Area, time: number, authorship: Authorship): Promise<string[]> {
  const { root, before, after = before } = area;
  const absolute = (path: string) => join(root, toText(path));
  const repositories =
    before.notes === after.notes ? [] : lostRepositories(readNotes(store, before), readNotes(store, after));
  const lost = repositories.map(([path]) => absolute(path));

  const changes = await changedFiles(store, area, before, after);
  const moved = new Set(changes.map((change) => change.after));
  const replaced = changes.flatMap((change) => {
    const name = basename(change.path);
    const isAtRisk = change.before && !moved.has(change.before) && !isGeneratedName(name) && !MACHINE_KEPT.test(name);
    return isAtRisk ? [{ ...change, file: absolute(change.path), id: change.before ?? '' }] : [];
  });
  if (replaced.length === 0) return lost;

  const versions = area.isProject ? await authorship.personalVersions(before.tree) : new Map<string, undefined>();
  const personal = replaced.flatMap((each) => {
    const id = versions.has(each.path) ? versions.get(each.path) : each.id;
    return id && id !== each.after ? [{ ...each, id }] : [];
  });
  for (const [project, files] of byProject(personal)) {
    const atRisk = await worthKeeping(store, area, project, await notInGit(store, project, files));
    if (atRisk.length > 0) for (const { file } of await vanished(store, project, atRisk, time)) lost.push(file);
  }
  return lost;
}
