import { defineSection } from '../section.ts';

const MB = 1024 * 1024;

export const checkpoints = defineSection({
  schema: (z) =>
    z.strictObject({
      enabled: z.boolean().optional().describe('Whether files are recorded before each call that may change them.'),
      maxFileBytes: z.int().positive().optional().describe('A larger file is not recorded.'),
      maxNewBytes: z.int().positive().optional().describe('The most that one checkpoint adds.'),
      maxStoreBytes: z.int().positive().optional().describe("Past this, a project's oldest checkpoints are removed."),
      keepDays: z.int().positive().optional().describe('How long a checkpoint is kept.'),
    }),
  defaults: { enabled: true, maxFileBytes: 100 * MB, maxNewBytes: 2048 * MB, maxStoreBytes: 5120 * MB, keepDays: 7 },
  // Lower limits protect less, and higher ones fill the disk.
  apply: (current, written, trusted) =>
    trusted ? { ...current, ...written } : { ...current, enabled: current.enabled || written.enabled === true },
});
