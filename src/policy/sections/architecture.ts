import { defineSection } from '../section.ts';

export const architecture = defineSection({
  schema: (z) => z.strictObject({}),
  defaults: {},
  apply: (current) => current,
});
