import { listSome } from '../../core/text.ts';
import { combine, type Verdict } from '../../core/verdict.ts';
import type { CheckContext } from '../../policy/check.ts';
import { ruleSetting } from '../../policy/sections/rules.ts';
import { checkpointFile, closeCheckpoint } from '../../workspace/checkpoints/checkpoint.ts';
import { Store } from '../../workspace/checkpoints/store.ts';
import { sceneOf } from '../scene.ts';
import { Authorship } from './authorship.ts';
import { WORK_LOST } from './checkpoints.rules.ts';
import type { Flight } from './in-flight.ts';
import { lostIn } from './loss.ts';

async function endCall(context: CheckContext, flight: Flight): Promise<Verdict | undefined> {
  const { event, policy, locations } = context;
  const store = new Store(locations, flight.root, event.env);
  const checkpoint = checkpointFile(store, flight).read();
  if (!checkpoint) return undefined;
  await closeCheckpoint(store, checkpoint, policy.checkpoints);
  // By a later moment the person may have been at work too, so nothing is laid at the call's door.
  if (event.moment !== 'after-tool') return undefined;
  const authorship = new Authorship(context, store);
  authorship.callEnded(checkpoint);
  if (!flight.mayLose) return undefined;

  const found = await Promise.all(checkpoint.areas.map((area) => lostIn(store, area, checkpoint.time, authorship)));
  const lost = found.flat();
  if (lost.length === 0) return undefined;
  checkpointFile(store, checkpoint).write({ ...checkpoint, precedesLoss: true });
  if (ruleSetting(policy, WORK_LOST) === 'off') return undefined;

  const { places } = sceneOf(context);
  const { id: rule } = WORK_LOST;
  const paths = listSome(
    lost.map((path) => places.describe(path)),
    5,
  );
  const news = `gatehook [${rule}]: \`${checkpoint.call}\` removed uncommitted work: ${paths}.`;
  const undo = `\`gatehook undo ${checkpoint.id}\``;
  return {
    decision: 'pass',
    rule,
    message: `${news} To bring it back: ${undo}`,
    context: `${news}\nUnless the person asked for that, stop and tell them that ${undo} brings it back. Do not recreate the files.`,
  };
}

/** Records how these calls left the files, and tells of any work that vanished. */
export async function endCalls(context: CheckContext, flights: readonly Flight[]): Promise<Verdict> {
  return combine(await Promise.all(flights.map((flight) => endCall(context, flight))));
}
