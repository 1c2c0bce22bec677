import type { RunGate } from '../core/command.ts';
import type { Effect } from '../core/effect.ts';
import type { Event, Moment } from '../core/event.ts';
import type { Verdict } from '../core/verdict.ts';
import type { Locations } from '../state/locations.ts';
import type { Facts } from '../workspace/facts.ts';
import type { Project } from '../workspace/project.ts';
import type { Policy } from './policy.ts';

/** What one check or handler answered. */
export interface Step {
  name: string;
  verdict: Verdict | undefined;
  /** How a handler failed. */
  failure?: string;
  milliseconds: number;
}

export interface CheckContext {
  event: Event;
  policy: Policy;
  project: Project;
  locations: Locations;
  /** What the call would do. Worked out before a tool runs; empty at every other moment. */
  effects: readonly Effect[];
  /** Set by the team server, which judges a call on another machine. No check may then touch this one's disk. */
  facts?: Facts;
  /** For a call that reaches into another project. */
  policyOf: (project: Project) => Promise<Policy>;
  /** Set for a sandboxed agent. Whatever the policy runs must run through it, since the agent can edit what that is. */
  runGate?: RunGate;
  /** When the time that the event's handlers and gates share is up, by `performance.now()`. */
  commandsEnd: number;
  /** Set in a simulation, to be told of each answer. */
  trace?: (step: Step) => void;
  /** Aborted when the stage's time is up. */
  signal: AbortSignal;
}

/**
 * The stages run in this order, each one's checks at the same time. A deny ends the event, except after a tool.
 * - `handle`: the person's own handlers and checks. They may rewrite a call, so `judge` always follows.
 * - `judge`: quick, and free of side effects before a tool, since `gatehook check` runs these too.
 * - `gate`: the project's own commands, which may take minutes and may rewrite files.
 * - `verify`: slow checks of our own, which see the files as the gates left them.
 * - `record`: bookkeeping for a call that may go ahead, or has just ended.
 */
export const STAGES = ['handle', 'judge', 'gate', 'verify', 'record'] as const;
export type Stage = (typeof STAGES)[number];

/**
 * Enforces one part of the policy. Each `NAME.check.ts` exports a list of them as `checks`.
 * At a stop, return `deny` for as long as something is wrong: the engine counts the tries.
 */
export interface Check {
  name: string;
  stage: Stage;
  moments: readonly Moment[];
  run(context: CheckContext): Verdict | undefined | Promise<Verdict | undefined>;
}
