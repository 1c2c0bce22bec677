import type { RuleInfo } from '../core/rule.ts';

function examples({ examples: { language = 'sh', bad = [], good = [] } = { bad: [], good: [] } }: RuleInfo): string[] {
  const block = (title: string, samples: string[]) => {
    const separator = samples.some((sample) => sample.includes('\n')) ? '\n\n' : '\n';
    const body = samples.map((sample) => sample.trim()).join(separator);
    return samples.length > 0 ? [`${title}:`, `\`\`\`${language}\n${body}\n\`\`\``] : [];
  };
  return [...block('Caught', bad), ...block('Fine', good)];
}

/** One rule in Markdown, for the terminal and for the reference page alike. */
export const explainRule = (rule: RuleInfo): string => [rule.summary, rule.details, ...examples(rule)].join('\n\n');

export function ruleReference(rules: readonly RuleInfo[]): string {
  const intro =
    'Generated from the same source as `gatehook rules`; `npm test -- -u` rewrites it. The `rules` section of the\n' +
    '[policy](policy.md) sets any rule that is not fixed to `deny`, `ask` or `off`.';
  const parts = [...new Set(rules.map(({ area }) => area))].flatMap((area) => [
    `## ${area.charAt(0).toUpperCase()}${area.slice(1)}`,
    ...rules
      .filter((rule) => rule.area === area)
      .map((rule) => `### ${rule.id}\n\n\`${rule.decision}\`${rule.fixed ? ', fixed' : ''}. ${explainRule(rule)}`),
  ]);
  return `${['# Rules', intro, ...parts].join('\n\n')}\n`;
}
