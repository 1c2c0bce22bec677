import { defineSection } from '../section.ts';

export const guide = defineSection({ schema: (z) => z.strictObject({}), defaults: {}, apply: (current) => current });
