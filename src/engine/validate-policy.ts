import { CHECK_SECONDS } from '../core/limits.ts';
import { matchesAny } from '../guard/commands.pattern.ts';
import { didYouMean, parsePolicy } from '../policy/parse.ts';
import type { PolicyFile } from '../policy/policy.ts';
import { effectsOf } from '../shell/effects.ts';
import type { Locations } from '../state/locations.ts';
import type { Facts } from '../workspace/facts.ts';
import type { Project } from '../workspace/project.ts';
import { commandEvent } from './command-event.ts';
import { allRules } from './rule-catalogue.ts';

/** Parses a policy, and checks what its schema cannot: rule ids, and each command rule against its own examples. */
export async function validatePolicy(
  text: string,
  fileName: string,
  project: Project,
  locations: Locations,
  facts?: Facts,
): Promise<PolicyFile> {
  const parsed = parsePolicy(text, fileName);
  const { rules = {}, commands = [] } = parsed.file;

  for (const id of Object.keys(rules)) {
    const known = await allRules();
    const rule = known.find((candidate) => candidate.id === id);
    if (rule?.fixed) throw parsed.errorAt(['rules', id], 'this rule cannot be changed.');
    const ids = known.map((candidate) => candidate.id);
    if (!rule)
      throw parsed.errorAt(['rules', id], `unknown rule.${didYouMean(id, ids)} \`gatehook rules\` lists them.`);
  }

  const signal = AbortSignal.timeout(CHECK_SECONDS * 1000);
  const env = { HOME: locations.home, PATH: process.env['PATH'] };
  for (const [index, { match, examples }] of commands.entries()) {
    for (const kind of ['match', 'pass'] as const) {
      for (const [position, example] of (examples?.[kind] ?? []).entries()) {
        const effects = await effectsOf(commandEvent(example, project.root, env), { signal, facts });
        if (matchesAny(match, effects) === (kind === 'match')) continue;
        const problem = `"${match}" ${kind === 'match' ? 'does not match' : 'matches'} the example "${example}".`;
        throw parsed.errorAt(['commands', index, 'examples', kind, position], problem);
      }
    }
  }
  return parsed.file;
}
