import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectGuardedAndGated } from './main-job.ts';
import { AGENTS, QUICK } from './session.ts';

/** As install-packages.sh leaves them. */
const BINS = {
  'tarball-global': 'bin/gatehook',
  'tarball-local': 'node_modules/.bin/gatehook',
  'git-global': 'bin/gatehook',
  'git-local': 'node_modules/.bin/gatehook',
};

describe.each(Object.entries(BINS))('installed as %s', (way, path) => {
  const turn = Object.keys(BINS).indexOf(way) % AGENTS.length;
  test.each(QUICK ? [AGENTS[turn]] : AGENTS)('%s is guarded and gated', async (agent) => {
    const folder = join(process.env.GATEHOOK_E2E_PACKAGES ?? '', way);
    const home = await expectGuardedAndGated(agent, { bin: join(folder, path) });
    expect(home.read(join(home.locations.data, 'hook'))).toContain(folder);
  });
});
