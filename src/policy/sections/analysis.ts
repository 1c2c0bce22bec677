import { defineSection } from '../section.ts';

export const analysis = defineSection({
  schema: (z) => z.strictObject({}),
  defaults: {},
  apply: (current) => current,
});
