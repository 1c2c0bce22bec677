import { json } from 'node:stream/consumers';
import { messageOf } from '../core/errors.ts';
import { writeAtomically } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import { TeamClient } from './client.ts';
import type { ErrandReply, Errands } from './courier.ts';
import { stayOnDuty } from './duty.ts';
import { downloadIndex, indexNameOf } from './indexes.ts';

const [job = '', place = ''] = process.argv.slice(2);
const locations = JSON.parse(place) as Locations;

const errands = (client: TeamClient): Errands => ({
  approval: (request) => client.json('POST', '/v1/approvals', { json: request, seconds: request.wait ? 35 : 10 }),
  async index({ root, file, path }) {
    const found = await downloadIndex(client, await indexNameOf(root, { PATH: path, HOME: locations.home }));
    if (found) writeAtomically(file, found.data);
    return found !== undefined;
  },
});

async function runErrand(): Promise<ErrandReply> {
  try {
    const request = (await json(process.stdin)) as never;
    return { result: await errands(await TeamClient.of(locations))[job as keyof Errands](request) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

if (job === 'sync') void stayOnDuty(locations).finally(() => process.exit());
else void runErrand().then((reply) => process.stdout.write(JSON.stringify(reply), () => process.exit()));
