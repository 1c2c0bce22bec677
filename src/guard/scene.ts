import type { CheckContext } from '../policy/check.ts';
import { sessionFolder } from '../state/folders.ts';
import { localFacts, type Facts } from '../workspace/facts.ts';
import { Places } from '../workspace/places.ts';
import { Survey } from '../workspace/survey.ts';
import type { GuardRule } from './guard.rules.ts';
import { Ledger } from './ledger.ts';

/** An event, and all that can be found out about the ground it happens on. */
export interface Scene extends CheckContext {
  facts: Facts;
  places: Places;
  survey: Survey;
  ledger: Ledger;
}

/** Something that a rule has against a call. */
export interface Concern {
  rule: GuardRule;
  reason: string;
  instead: string;
}

export function sceneOf(context: CheckContext): Scene {
  const { event, project, locations, signal } = context;
  const facts = context.facts ?? localFacts(event.env, signal);
  const ledger = new Ledger(sessionFolder(locations, event), facts, { root: project.root, env: event.env });
  const places = new Places(facts, project, locations.home, event.env, ledger.book.startedIn);
  // V8 takes a slow path for a spread that is followed by new keys.
  return Object.assign({ facts, places, survey: new Survey(facts, places), ledger }, context, { facts });
}
