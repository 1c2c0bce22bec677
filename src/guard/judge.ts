import type { Effect, HazardEffect } from '../core/effect.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import type { Policy } from '../policy/policy.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { display } from '../shell/values.ts';
import { exposures } from './exposure.ts';
import { guardRule } from './guard.rules.ts';
import { landmarkConcern } from './landmarks.ts';
import { losses } from './losses.ts';
import { protectedPaths } from './protected-paths.ts';
import { sceneOf, type Concern, type Scene } from './scene.ts';

function verdictFor(policy: Policy, concerns: readonly Concern[]): Verdict {
  return combine(
    concerns.map((concern) => {
      const decision = ruleSetting(policy, guardRule(concern.rule));
      return decision === 'off' ? undefined : { decision, ...concern, reason: display(concern.reason) };
    }),
  );
}

function sizeConcern({ policy, places }: Scene, effect: Effect): Concern | undefined {
  const { maxWriteBytes } = policy.protect;
  if (effect.kind !== 'write' || Buffer.byteLength(effect.content ?? '') <= maxWriteBytes) return undefined;
  return {
    rule: 'write-size',
    reason: `This would write ${Buffer.byteLength(effect.content ?? '')} bytes to ${places.describe(effect.path)}, and the limit is ${maxWriteBytes}.`,
    instead: 'Split it into smaller files, or have a script generate it.',
  };
}

async function hazardConcern(
  { survey, ledger }: Scene,
  { rule, reason, instead, path }: HazardEffect,
): Promise<Concern[]> {
  if (path === undefined) return [{ rule, reason, instead }];
  const holdings = (await survey.holdings(path)).filter((holding) => !ledger.owns(holding.path));
  return (await survey.unsaved(holdings)).length > 0 ? [{ rule, reason, instead }] : [];
}

/** Judges a call by its effects. */
export async function judge(context: CheckContext): Promise<Verdict> {
  const { effects, policy } = context;
  const scene = sceneOf(context);
  const plain = effects.flatMap((effect) => landmarkConcern(scene, effect) ?? sizeConcern(scene, effect) ?? []);
  // Nothing is stricter, and what lies under the root or the home folder would take long to look through.
  const first = verdictFor(policy, plain);
  if (first.decision === 'deny') return first;
  const hazards = effects.flatMap((effect) => (effect.kind === 'hazard' ? hazardConcern(scene, effect) : []));
  const [stated, touched, exposed, lost] = await Promise.all([
    Promise.all(hazards),
    protectedPaths(scene),
    exposures(scene),
    losses(scene),
  ]);
  const isOwn = ({ rule }: Concern) => rule === 'self-protection';
  return verdictFor(policy, [...touched.filter(isOwn), ...plain, ...exposed, ...touched, ...lost, ...stated.flat()]);
}
