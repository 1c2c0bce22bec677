import { setFlagsFromString } from 'node:v8';

/**
 * The engine meets new shapes of code for a long time, so V8 optimises each of its functions six to twelve times over,
 * which takes as much CPU as the analysis. Later and smaller optimisations save a third of a large index's time.
 *
 * It holds for the whole process, and V8 then rejects cached code, so it is only for work that lasts.
 */
export function optimiseSparingly(): void {
  setFlagsFromString('--max-inlined-bytecode-size=100');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  // V8 complains aloud of a flag that it lacks, and this one went with Node 20.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=600000');
}
