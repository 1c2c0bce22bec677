import { defineSection, glob } from '../section.ts';

export const secrets = defineSection({
  schema: (z) =>
    z.strictObject({
      allow: z
        .array(z.string().regex(/^s[0-9a-f]{11}$/, 'is not a fingerprint as `gatehook secrets` prints it'))
        .optional()
        .describe('Fingerprints of values that are no secret, as `gatehook secrets` prints them.'),
      allowPaths: z.array(glob(z)).optional().describe('Files that are not scanned for secrets.'),
    }),
  defaults: { allow: [] as string[], allowPaths: [] as string[] },
  apply: (current, { allow = [], allowPaths = [] }, trusted) =>
    trusted ? { allow: [...current.allow, ...allow], allowPaths: [...current.allowPaths, ...allowPaths] } : current,
});
