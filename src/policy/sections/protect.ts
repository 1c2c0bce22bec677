import { defineSection, glob } from '../section.ts';

export const protect = defineSection({
  schema: (z) =>
    z.strictObject({
      paths: z.array(glob(z)).optional().describe('Paths that no tool may change unasked, added to the defaults.'),
      maxWriteBytes: z.int().positive().optional().describe('The most that one call may write to one file.'),
    }),
  defaults: { paths: [] as string[], maxWriteBytes: 5_000_000 },
  apply: (current, { paths = [], maxWriteBytes = current.maxWriteBytes }, trusted) => ({
    paths: [...current.paths, ...paths],
    maxWriteBytes: trusted ? maxWriteBytes : Math.min(maxWriteBytes, current.maxWriteBytes),
  }),
});
