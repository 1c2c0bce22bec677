import { defineSection } from '../section.ts';

/** The sections in which a person or a project could loosen what a team has set. */
export const LOOSENING = [
  'rules',
  'protect',
  'secrets',
  'analysis',
  'architecture',
  'checkpoints',
  'sandbox',
  'audit',
] as const;

/** Claude Code gives a hook on a prompt 30 seconds. */
const MOST_WAIT_SECONDS = 25;

export const server = defineSection({
  schema: (z) =>
    z
      .strictObject({
        mayLoosen: z.array(z.enum(LOOSENING)).optional().describe('Sections that people and projects may loosen.'),
        approvalMinutes: z
          .number()
          .positive()
          .max(7 * 24 * 60)
          .optional()
          .describe('How long a request waits for an approver, and then how long the answer holds.'),
        waitSeconds: z
          .number()
          .min(0)
          .max(MOST_WAIT_SECONDS)
          .optional()
          .describe('How long a call that cannot be deferred waits for its answer.'),
      })
      .describe("Read only from a team's policy."),
  defaults: { mayLoosen: [] as (typeof LOOSENING)[number][], approvalMinutes: 60, waitSeconds: 15 },
  apply: (current, written, trusted) => (trusted ? { ...current, ...written } : current),
});
