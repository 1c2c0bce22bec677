export type RuleSetting = 'deny' | 'ask' | 'off';

/** A rule as `gatehook rules` and the reference show it. Each `NAME.rules.ts` exports a list of them as `rules`. */
export interface RuleInfo {
  id: string;
  area: 'guard' | 'secrets' | 'gates' | 'analysis';
  /** What happens unless the policy's `rules` says otherwise. */
  decision: Exclude<RuleSetting, 'off'>;
  /** One line. */
  summary: string;
  /** Why it matters, what passes, and how to go on. Markdown. */
  details: string;
  examples?: { language?: string; bad: string[]; good: string[] };
  /** The policy's `rules` cannot change it. */
  fixed?: boolean;
}
