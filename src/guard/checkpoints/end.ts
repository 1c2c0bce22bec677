import { digest, listSome } from '../../core/text.ts';
import { combine, type Verdict } from '../../core/verdict.ts';
import type { CheckContext } from '../../policy/check.ts';
import { ruleSetting } from '../../policy/sections/rules.ts';
import { checkpointFile, closeCheckpoint } from '../../workspace/checkpoints/checkpoint.ts';
import { DamageError, Store } from '../../workspace/checkpoints/store.ts';
import { lineage } from '../../workspace/paths.ts';
import { sceneOf } from '../scene.ts';
import { Authorship } from './authorship.ts';
import { NO_CHECKPOINT, WORK_LOST } from './checkpoints.rules.ts';
import type { Flight } from './in-flight.ts';
import { lostIn } from './loss.ts';
import { lostLarge, lostRefs } from './unrecorded-loss.ts';

async function endCall(context: CheckContext, flight: Flight): Promise<Verdict | undefined> {
  const { event, policy, locations } = context;
  const store = Store.named(flight.store, locations, event.env);
  const checkpoint = store && checkpointFile(store, flight).read();
  if (!store || !checkpoint) return undefined;
  const isSeen = event.moment === 'after-tool';
  await closeCheckpoint(store, checkpoint, policy.checkpoints, isSeen);
  // By a later moment the person may have been at work too, so nothing is laid at the call's door.
  if (!isSeen) return undefined;
  const authorship = new Authorship(context, store);
  authorship.callEnded(checkpoint);
  if (!flight.mayLose) return undefined;

  const { areas, time } = checkpoint;
  const files = (await Promise.all(areas.map((area) => lostIn(store, area, time, authorship)))).flat();
  const large = (await Promise.all(areas.map((area) => lostLarge(store, area, authorship)))).flat();
  const refs = await lostRefs(store, checkpoint, (root) => flight.foreseen.refsOf.includes(digest(root)));
  if (files.length + large.length + refs.length === 0) return undefined;
  checkpointFile(store, checkpoint).write({ ...checkpoint, precedesLoss: true });
  if (ruleSetting(policy, WORK_LOST) === 'off') return undefined;

  const { places } = sceneOf(context);
  const { id: rule } = WORK_LOST;
  const named = (paths: string[]) => paths.map((path) => places.describe(path));
  const lost = listSome([...named(large), ...refs, ...named(files)], 5);
  const undo = `\`gatehook undo ${checkpoint.id}\``;
  const news = [
    `gatehook [${rule}]: \`${checkpoint.call}\` removed uncommitted work: ${lost}.`,
    large.length > 0 && `Too large for a checkpoint, so undo cannot bring it back: ${listSome(named(large))}.`,
    files.length + refs.length > 0 && `To bring ${large.length > 0 ? 'the rest' : 'it'} back: ${undo}`,
  ];
  const message = news.filter(Boolean).join(' ');
  const foreseen = new Set(flight.foreseen.paths);
  const isForeseen = (path: string) => [...lineage(path)].some((each) => foreseen.has(digest(each)));
  const advice =
    refs.length === 0 && [...files, ...large].every(isForeseen)
      ? 'The call named it and was allowed, so carry on.'
      : 'Unless the person asked for that, stop and tell them. Do not recreate it.';
  return { decision: 'pass', rule, message, context: `${message}\n${advice}` };
}

function tellOfDamage({ event, locations }: CheckContext, flight: Flight, error: unknown): Verdict {
  if (!(error instanceof DamageError)) throw error;
  Store.named(flight.store, locations, event.env)?.startAfresh();
  const { id: rule } = NO_CHECKPOINT;
  const message =
    `gatehook [${rule}]: checkpoint ${flight.id} cannot be read (${error.message}), so undo cannot take this call back. ` +
    'Check that it removed nothing that you need. The next checkpoint is recorded afresh.';
  return { decision: 'pass', rule, message };
}

/** Records how these calls left the files, and tells of any work that vanished. */
export async function endCalls(context: CheckContext, flights: readonly Flight[]): Promise<Verdict> {
  const end = (flight: Flight) => endCall(context, flight).catch((error) => tellOfDamage(context, flight, error));
  return combine(await Promise.all(flights.map(end)));
}
