import { defineSection } from '../section.ts';

export const notify = defineSection({ schema: (z) => z.strictObject({}), defaults: {}, apply: (current) => current });
