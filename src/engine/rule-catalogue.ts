import { UsageError } from '../core/errors.ts';
import type { RuleInfo } from '../core/rule.ts';

const lists = import.meta.glob<readonly RuleInfo[]>('../**/*.rules.ts', { import: 'rules' });

/** Every rule that the product has, by area and then by id. */
export async function allRules(): Promise<RuleInfo[]> {
  const rules = (await Promise.all(Object.values(lists).map((load) => load()))).flat();
  const areas: RuleInfo['area'][] = ['guard', 'secrets', 'gates', 'analysis'];
  return rules.sort((a, b) => areas.indexOf(a.area) - areas.indexOf(b.area) || a.id.localeCompare(b.id, 'en'));
}

export async function ruleById(id: string): Promise<RuleInfo> {
  const rules = await allRules();
  const found = rules.find((rule) => rule.id === id);
  if (found) return found;
  const { didYouMean } = await import('../policy/parse.ts');
  const ids = rules.map((rule) => rule.id);
  throw new UsageError(`there is no rule "${id}".${didYouMean(id, ids)}`);
}
