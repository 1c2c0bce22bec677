import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import type { Action } from '../../core/event.ts';
import { CHECK_SECONDS } from '../../core/limits.ts';
import { waitAtMost } from '../../core/patience.ts';
import { digest, listSome } from '../../core/text.ts';
import type { Verdict } from '../../core/verdict.ts';
import type { CheckContext } from '../../policy/check.ts';
import { ruleSetting } from '../../policy/sections/rules.ts';
import { redactSecrets } from '../../secrets/redact.ts';
import { writeAtomically } from '../../state/files.ts';
import { oncePerSession } from '../../state/once.ts';
import { takeCheckpoint } from '../../workspace/checkpoints/checkpoint.ts';
import { toText } from '../../workspace/checkpoints/raw-paths.ts';
import { Store } from '../../workspace/checkpoints/store.ts';
import { sceneOf, type Scene } from '../scene.ts';
import { Authorship } from './authorship.ts';
import { NO_CHECKPOINT } from './checkpoints.rules.ts';
import { CallsInFlight } from './in-flight.ts';
import { destroyedBy, isThrowaway, placesFor } from './reach.ts';
import { warnOfTooLarge } from './too-large.ts';

const MOST_CALL_CHARACTERS = 200;
/** Short of the stage's own limit, which would let any call pass. */
const PATIENCE_SECONDS = CHECK_SECONDS - 2;

function describe(action: Action, scene: Scene): string {
  if (action.kind === 'run') return action.command.trim().replace(/\s*\n.*/s, ' ...');
  if (action.kind === 'mcp') return `${action.server} ${action.tool}`;
  return `${action.kind} ${action.kind === 'fetch' ? action.url : scene.places.describe(action.path)}`;
}

function describeCall(scene: Scene): string {
  const { event, project } = scene;
  const text = listSome(event.actions.map((action) => describe(action, scene)));
  // Cut after it is redacted, so that a cut cannot leave most of a secret unrecognised.
  const redacted = redactSecrets(text.slice(0, 50 * MOST_CALL_CHARACTERS), { root: project.root, env: event.env });
  return redacted.length > MOST_CALL_CHARACTERS ? `${redacted.slice(0, MOST_CALL_CHARACTERS)} ...` : redacted;
}

/** The work goes on when patience runs out, so that a later call finds it done. */
const TOO_SLOW = `recording the files takes more than ${PATIENCE_SECONDS} s, and goes on`;

/** Once for each path in the life of a project: a large file is an ordinary thing to have. */
async function tellOfTooLarge(scene: Scene, store: Store, paths: string[]): Promise<Verdict | undefined> {
  const marker = (path: string) => store.path('told', digest(path));
  const news = paths.filter((path) => !existsSync(marker(path)));
  for (const path of news) writeAtomically(marker(path), '');
  if (news.length === 0 || (await warnOfTooLarge(scene))) return undefined;
  const names = listSome(news.map((path) => scene.places.describe(path)));
  return { decision: 'pass', message: `gatehook: checkpoints leave out what is too large to record: ${names}.` };
}

function isDestructive(scene: Scene): boolean {
  const matters = (path: string) => existsSync(path) && !isThrowaway(path, scene);
  return scene.effects.some(({ kind }) => kind === 'drop-ref') || destroyedBy(scene.effects).some(matters);
}

function failed(scene: Scene, error: unknown): Verdict {
  const { id: rule } = NO_CHECKPOINT;
  const decision = ruleSetting(scene.policy, NO_CHECKPOINT);
  const cause = messageOf(error);
  if (decision !== 'off' && isDestructive(scene)) {
    const reason = `This call deletes or replaces something, and no checkpoint could be taken before it (${cause}).`;
    return {
      decision,
      rule,
      reason,
      instead: 'Ask the person to mend that (`gatehook doctor` helps), or to approve the call without one.',
    };
  }
  const notice = `gatehook [${rule}]: a checkpoint failed, so undo cannot take every call back`;
  const isNews = oncePerSession(scene.locations, scene.event, notice) !== undefined;
  return { decision: 'pass', rule, message: isNews ? `${notice} (${cause}).` : undefined };
}

/** Takes the checkpoint before a call. */
export async function beginCall(context: CheckContext): Promise<Verdict | undefined> {
  const scene = sceneOf(context);
  const { event, effects, policy, project, locations } = scene;
  const places = placesFor(scene);
  const repositories = [...new Set(effects.flatMap((effect) => (effect.kind === 'drop-ref' ? effect.root : [])))];
  if (places.length + repositories.length === 0) return undefined;
  try {
    const store = new Store(locations, project.root, event.env);
    const isOpaque = effects.some(({ kind }) => kind === 'unknown');
    const request = { call: describeCall(scene), event, places, repositories, isOpaque };
    const taking = takeCheckpoint(store, request, policy.checkpoints);
    const { checkpoint, tooLarge } = await waitAtMost(PATIENCE_SECONDS, taking, TOO_SLOW);
    const mayLose = event.actions.some(({ kind }) => kind !== 'write' && kind !== 'edit');
    const foreseen = { paths: destroyedBy(effects).map(digest), refsOf: repositories.map(digest) };
    new CallsInFlight(scene).add({ store: store.name, id: checkpoint.id, time: checkpoint.time, mayLose, foreseen });
    new Authorship(scene, store).callBegan(checkpoint);
    const paths = tooLarge.map(([root, path]) => join(root, toText(path)));
    return await tellOfTooLarge(scene, store, paths);
  } catch (error) {
    return failed(scene, error);
  }
}
