import type { Finding } from './finding.ts';

/** From the mildest to the strictest. */
const DECISIONS = ['pass', 'ask', 'defer', 'deny'] as const;
export type Decision = (typeof DECISIONS)[number];

/** What any verdict may carry beside its decision. */
interface Extras {
  /** For the model. */
  context?: string;
  /** For the person. */
  message?: string;
  /** Takes the place of the tool's input, in the tool's own shape. */
  input?: Record<string, unknown>;
  /** Applied to the tool's output, where `event.accepts.replacedOutput`. */
  output?: { from: string; to: string }[];
  /** What the analysis newly found, for the record. */
  findings?: Finding[];
  /** Ends the agent's turn. */
  endTurn?: boolean;
  /** With a pass, skips the agent's own permission prompt. Only a person's handler may say so. */
  allow?: boolean;
  /** What else a handler put in Claude Code's `hookSpecificOutput`. */
  fields?: Record<string, unknown>;
}

export interface Pass extends Extras {
  decision: 'pass';
  /** The rule that had something to say, for the record. */
  rule?: string;
}

/** Before a tool or a prompt, this holds it back. At a stop, `deny` sends the agent back to work. */
export interface Objection extends Extras {
  decision: Exclude<Decision, 'pass'>;
  rule: string;
  /** What is at stake, in whole sentences. */
  reason: string;
  /** A safer way forward, which gatehook would let through. */
  instead?: string;
}

export type Verdict = Pass | Objection;

export const PASS: Pass = Object.freeze({ decision: 'pass' });

/** The strictest decision wins, the earliest among equals. Everything said to the model or the person is kept. */
export function combine(verdicts: readonly (Verdict | undefined)[]): Verdict {
  const given = verdicts.filter((verdict) => verdict !== undefined);
  if (given.every((verdict) => verdict === PASS)) return PASS;
  const strictness = (verdict: Verdict) => DECISIONS.indexOf(verdict.decision);
  const combined = { ...given.reduce((best, next) => (strictness(next) > strictness(best) ? next : best), PASS) };
  for (const key of ['context', 'message'] as const) {
    const texts = new Set(given.flatMap((verdict) => verdict[key] || []));
    if (texts.size > 0) combined[key] = [...texts].join('\n\n');
  }
  const input = given.findLast((verdict) => verdict.input)?.input;
  const output = given.flatMap((verdict) => verdict.output ?? []);
  const rule = combined.rule ?? given.find((verdict) => verdict.rule)?.rule;
  if (rule) combined.rule = rule;
  if (input) combined.input = input;
  if (output.length > 0) combined.output = output;
  const findings = given.flatMap((verdict) => verdict.findings ?? []);
  if (findings.length > 0) combined.findings = findings;
  if (given.some((verdict) => verdict.endTurn)) combined.endTurn = true;
  if (given.some((verdict) => verdict.allow)) combined.allow = true;
  const fields = given.flatMap((verdict) => Object.entries(verdict.fields ?? {}));
  if (fields.length > 0) combined.fields = Object.fromEntries(fields);
  return combined;
}

/** An objection as the model and the person read it. */
export function explain({ rule, reason, instead }: Objection): string {
  return `gatehook [${rule}]: ${reason}${instead ? `\n${instead}` : ''}`;
}
