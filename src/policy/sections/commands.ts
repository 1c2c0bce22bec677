import { defineSection } from '../section.ts';

export interface CommandRule {
  match: string;
  decision: 'ask' | 'deny';
  reason?: string;
  examples?: { match?: string[]; pass?: string[] };
}

export const commands = defineSection({
  schema: (z) =>
    z.array(
      z.strictObject({
        match: z.string().trim().min(1).describe('A program and the words that must follow it.'),
        decision: z.enum(['ask', 'deny']),
        reason: z.string().optional().describe('Shown to the agent. Say what to do instead.'),
        examples: z
          .strictObject({ match: z.array(z.string()).optional(), pass: z.array(z.string()).optional() })
          .optional()
          .describe('Commands that the rule must and must not match. Checked when the policy loads.'),
      }),
    ),
  defaults: [] as CommandRule[],
  apply: (current, written) => [...current, ...written],
});
