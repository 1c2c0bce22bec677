import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  { name: 'max-inlined-bytecode-size', sparing: 100, usual: 460 },
  { name: 'max-inlined-bytecode-size-cumulative', sparing: 150, usual: 920 },
  // V8 complains aloud of a flag that it lacks, and this one went with Node 20.
  ...(process.versions.node.startsWith('20.') ? [{ name: 'interrupt-budget', sparing: 600_000, usual: 67_584 }] : []),
];

function setFlags(to: 'sparing' | 'usual'): void {
  for (const flag of FLAGS) setFlagsFromString(`--${flag.name}=${flag[to]}`);
}

/**
 * The engine meets new shapes of code for a long time, so V8 optimises its functions six to twelve times over, in the
 * background. With no idle core for that, later and smaller optimisations save a third of a large index's time.
 * They make single edits slower, and the flags hold for the whole process, so they are put back.
 */
export async function optimisingSparingly<T>(work: () => Promise<T>): Promise<T> {
  setFlags('sparing');
  try {
    return await work();
  } finally {
    setFlags('usual');
  }
}
