import { redactAll } from './strings.ts';
import type { Objection, Verdict } from './verdict.ts';

export const lifted = ({ rule, context, message, input, findings }: Objection): Verdict => ({
  decision: 'pass',
  rule,
  context,
  message,
  input,
  findings,
});

export const refused = (objection: Objection, wayOut?: string): Objection => ({
  ...objection,
  decision: 'deny',
  instead: [objection.instead, wayOut].filter(Boolean).join('\n'),
});

export function withoutSecrets(verdict: Verdict, redact: (text: string) => string): Verdict {
  if (verdict.decision === 'pass' && !verdict.context && !verdict.message && !verdict.findings) return verdict;
  const entries = Object.entries(verdict).map(([key, value]: [string, unknown]) => {
    const isTold = ['reason', 'instead', 'context', 'message', 'findings'].includes(key);
    return [key, isTold ? redactAll(value, redact) : value];
  });
  return Object.fromEntries(entries) as Verdict;
}
