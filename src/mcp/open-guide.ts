import type { Environment } from '../core/event.ts';
import { commandEvent } from '../engine/command-event.ts';
import { decide } from '../engine/decide.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import { allRules, ruleById } from '../engine/rule-catalogue.ts';
import { explainRule } from '../engine/rule-reference.ts';
import { type Answerer, Guide } from '../guide/guide.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { locate } from '../state/locations.ts';
import { findProject } from '../workspace/project.ts';

const rule: Answerer<'rule'> = async ({ id }, { policy }) => {
  const found = await ruleById(id);
  return { text: `${id} (${ruleSetting(policy, found)} here): ${explainRule(found)}` };
};

const checkCommand: Answerer<'check_command'> = async (
  { command, shell },
  { policy, project, locations, cwd, env },
) => {
  const event = commandEvent(command, cwd, env, shell);
  const { verdict, effects } = await decide({ event, policy, project, locations }, { stages: ['judge'] });
  if (verdict.decision !== 'pass') {
    return {
      text: [
        `${verdict.decision} [${verdict.rule}]: ${verdict.reason}`,
        ...(verdict.instead ? [verdict.instead] : []),
      ].join('\n'),
      objects: true,
    };
  }
  const gates = ['analysis', ...policy.gates.commit.map(({ run }) => run)].join('; ');
  return { text: effects.some(({ kind }) => kind === 'commit') ? `pass, once these have: ${gates}` : 'pass' };
};

/** The guide to the project around a folder. */
export function openGuide(cwd: string, env: Environment): Guide {
  const [project, locations] = [findProject(cwd), locate(env)];
  const policy = () => loadPolicy(project, locations);
  return new Guide({ project, locations, cwd, env }, { policy, rule, checkCommand, rules: allRules });
}
