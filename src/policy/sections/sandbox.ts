import { defineSection } from '../section.ts';

export const sandbox = defineSection({
  schema: (z) => z.strictObject({}),
  defaults: {},
  apply: (current) => current,
});
