import { defineSection } from '../section.ts';

export const secrets = defineSection({
  schema: (z) => z.strictObject({}),
  defaults: {},
  apply: (current) => current,
});
