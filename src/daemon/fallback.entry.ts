// What the relay runs when no daemon answers: decides one event in process, and starts a daemon for the next.
import { handle } from '../engine/handle.ts';
import { locate } from '../state/locations.ts';
import { startDaemon } from './start.ts';
import { formatReply, readFields, toHookCall, withHeartbeat } from './wire.ts';

const [state = '', config = ''] = process.argv.slice(2);
const locations = { ...locate(process.env), state, config };
const fields = await readFields(process.stdin);
if (fields) {
  const relayGone = new AbortController();
  process.stdout.on('error', () => relayGone.abort());
  const reply = await withHeartbeat(process.stdout, handle(toHookCall(fields), locations, relayGone.signal));
  await startDaemon(locations);
  process.stdout.write(formatReply(reply), () => process.exit());
}
