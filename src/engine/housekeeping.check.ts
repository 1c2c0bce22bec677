import { join } from 'node:path';
import type { Check } from '../policy/check.ts';
import { pruneFolder } from '../state/prune.ts';

const HOUR = 3_600_000;

export const checks: Check[] = [
  {
    name: 'housekeeping',
    stage: 'record',
    moments: ['session-start', 'stop'],
    async run({ event, locations }) {
      await pruneFolder(join(locations.state, 'arrivals'), HOUR / 2);
      if (event.moment === 'stop') return undefined;
      await pruneFolder(join(locations.state, 'approvals'), 24 * HOUR);
      await pruneFolder(join(locations.state, 'code'), 30 * 24 * HOUR);
      await pruneFolder(join(locations.state, 'sessions'), 30 * 24 * HOUR);
      return undefined;
    },
  },
];
