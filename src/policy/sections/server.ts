import { defineSection } from '../section.ts';

export const server = defineSection({ schema: (z) => z.strictObject({}), defaults: {}, apply: (current) => current });
