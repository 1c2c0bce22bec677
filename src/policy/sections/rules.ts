import type { RuleInfo, RuleSetting } from '../../core/rule.ts';
import { defineSection } from '../section.ts';

/** `defer` waits for one of the team's approvers. It is what `ask` means in a team's policy. */
export type SettingInForce = RuleSetting | 'defer';

/** What the layers set for one rule. An untrusted file only sets a `floor`, since a rule's default may be stricter. */
interface Override {
  setting?: SettingInForce;
  floor?: SettingInForce;
}

const SETTINGS = ['off', 'ask', 'deny'] as const;
const MILDEST_FIRST: SettingInForce[] = ['off', 'ask', 'defer', 'deny'];

const stricter = (a: SettingInForce, b: SettingInForce = 'off') =>
  MILDEST_FIRST.indexOf(a) > MILDEST_FIRST.indexOf(b) ? a : b;

export const rules = defineSection({
  schema: (z) => z.record(z.string(), z.enum(SETTINGS)).describe('Sets any rule, by id, to deny, ask or off.'),
  defaults: {} as Record<string, Override | undefined>,
  apply(current, written, trusted) {
    const next = { ...current };
    for (const [id, setting] of Object.entries(written)) {
      if (trusted || setting === 'deny') next[id] = { setting };
      else if (setting === 'ask') next[id] = { ...current[id], floor: setting };
    }
    return next;
  },
});

/** The setting in force for a rule. */
export function ruleSetting(
  policy: { rules: typeof rules.defaults },
  rule: Pick<RuleInfo, 'id' | 'decision' | 'fixed'>,
): SettingInForce {
  const override = rule.fixed ? undefined : policy.rules[rule.id];
  return stricter(override?.setting ?? rule.decision, override?.floor);
}
