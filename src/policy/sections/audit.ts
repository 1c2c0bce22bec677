import { defineSection } from '../section.ts';

const EXTRAS = ['prompts', 'contents', 'output'] as const;

export const audit = defineSection({
  schema: (z) =>
    z.strictObject({
      include: z.array(z.enum(EXTRAS)).describe('What the audit log holds beside commands and paths.'),
    }),
  defaults: { include: [] as (typeof EXTRAS)[number][] },
  apply: (current, written, trusted) => (trusted ? written : current),
});
