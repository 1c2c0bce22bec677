import type { Command } from 'commander';
import type { RuleInfo } from '../../core/rule.ts';
import { allRules, ruleById } from '../../engine/rule-catalogue.ts';
import { explainRule } from '../../engine/rule-reference.ts';
import { ruleSetting } from '../../policy/sections/rules.ts';
import { currentSetting } from '../setting.ts';
import { formatOption, print, printJson } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('rules')
    .description('list every rule with its setting in this project, or explain one')
    .argument('[id]')
    .addOption(formatOption())
    .action(async (id: string | undefined, { format }: { format: string }) => {
      const { policy } = await currentSetting();
      const withSetting = (rule: RuleInfo) => ({ ...rule, setting: ruleSetting(policy, rule) });
      if (id === undefined) {
        const rules = (await allRules()).map(withSetting);
        if (format === 'json') return printJson(rules);
        const width = Math.max(...rules.map((rule) => rule.id.length));
        for (const rule of rules)
          print(`${rule.id.padEnd(width)}  ${rule.area.padEnd(8)}  ${rule.setting.padEnd(4)}  ${rule.summary}`);
        return;
      }
      const rule = withSetting(await ruleById(id));
      if (format === 'json') return printJson(rule);
      print(`${rule.id}: ${rule.setting} here, ${rule.decision} by default\n\n${explainRule(rule)}`);
    });
}
