import { defineSection } from '../section.ts';

export interface CommandRule {
  match: string;
  /** `defer` is a team's `ask`. */
  decision: 'ask' | 'defer' | 'deny';
  reason?: string;
  examples?: { match?: string[]; pass?: string[] };
}

const OPERATOR = /(?:^|\s)(?:\|\|?|&&?|[<>]+)(?:\s|$)|;(?:\s|$)/;
const NO_OPERATORS = 'holds a shell operator, but a rule matches one program and its words. Write a rule for each';

export const commands = defineSection({
  schema: (z) =>
    z.array(
      z.strictObject({
        match: z
          .string()
          .trim()
          .min(1)
          .refine((text) => !OPERATOR.test(text), NO_OPERATORS)
          .describe('A program and the words that must follow it.'),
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
