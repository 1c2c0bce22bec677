import { GATE_SECONDS } from '../../core/limits.ts';
import { defineSection, glob, type Zod } from '../section.ts';

export interface Gate {
  run: string;
  /** In seconds. */
  timeout: number;
}

const command = (z: Zod) => z.string().trim().min(1).describe('A shell command, run at the root of the project.');
export const timeout = (z: Zod) => z.number().positive().max(GATE_SECONDS.most).optional().describe('In seconds.');
const gateList = (z: Zod) =>
  z.array(z.union([command(z), z.strictObject({ run: command(z), timeout: timeout(z) })])).optional();

function toGate(written: string | { run: string; timeout?: number }): Gate {
  const { run, timeout = GATE_SECONDS.gate } = typeof written === 'string' ? { run: written } : written;
  return { run, timeout };
}

export const gates = defineSection({
  schema: (z) =>
    z.strictObject({
      commit: gateList(z).describe('Must pass before the agent commits.'),
      stop: gateList(z).describe('Must pass before a turn that changed files may end.'),
      stopTries: z.int().min(1).max(7).optional().describe('How often one turn is sent back before it may end.'),
    }),
  defaults: { commit: [] as Gate[], stop: [] as Gate[], stopTries: 3 },
  parts: ({ commit = [], stop = [], stopTries }) => [
    ...commit.map((gate) => ({ commit: [gate] })),
    ...stop.map((gate) => ({ stop: [gate] })),
    { stopTries },
  ],
  apply(current, { commit = [], stop = [], stopTries = current.stopTries }, trusted) {
    if (!trusted) return { ...current, stopTries: Math.max(stopTries, current.stopTries) };
    return {
      commit: [...current.commit, ...commit.map(toGate)],
      stop: [...current.stop, ...stop.map(toGate)],
      stopTries,
    };
  },
});

export const afterEdit = defineSection({
  schema: (z) =>
    z
      .array(
        z.strictObject({
          files: z.union([glob(z), z.array(glob(z))]),
          run: command(z),
          timeout: timeout(z),
          passFile: z
            .boolean()
            .optional()
            .describe('Set to false for a command that takes no file, such as a Maven goal.'),
        }),
      )
      .describe('Formatters and checkers, run on each file that the agent edits.'),
  defaults: [] as (Gate & { files: string[]; passFile: boolean })[],
  parts: (written) => written.map((entry) => [entry]),
  apply(current, written, trusted) {
    if (!trusted) return current;
    const added = written.map(({ files, run, timeout = GATE_SECONDS.afterEdit, passFile = true }) => ({
      files: [files].flat(),
      run,
      timeout,
      passFile,
    }));
    return [...current, ...added];
  },
});
