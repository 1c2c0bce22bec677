import { defineSection } from '../section.ts';

export const checkpoints = defineSection({
  schema: (z) => z.strictObject({}),
  defaults: {},
  apply: (current) => current,
});
