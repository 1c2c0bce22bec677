import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import type { Verdict } from '../core/verdict.ts';
import { decide } from '../engine/decide.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import type { Stage, Step } from '../policy/check.ts';
import { sessionFolder } from '../state/folders.ts';
import { locate } from '../state/locations.ts';
import { findProject } from '../workspace/project.ts';
import { EXIT } from './exit-codes.ts';
import { eventFrom, type EventOptions } from './made-up-event.ts';
import { print, printJson } from './terminal.ts';

export interface SimulateOptions extends EventOptions {
  gates?: boolean;
  format: string;
}

function summaryOf(verdict: Verdict | undefined) {
  const { decision = 'pass', rule, context, message, input, allow, endTurn } = verdict ?? {};
  const { reason, instead } =
    verdict && verdict.decision !== 'pass' ? verdict : { reason: undefined, instead: undefined };
  return {
    decision,
    rule,
    reason,
    instead,
    context,
    message,
    input,
    allow: (decision === 'pass' && allow) || undefined,
    endTurn: endTurn || undefined,
  };
}

function describe({ name, verdict, failure, milliseconds }: Step): string {
  const { decision, reason, context, message, input, allow, endTurn } = summaryOf(verdict);
  const details = failure
    ? [`It ${failure}`]
    : [
        reason,
        context && `For the model: ${context}`,
        message && `For you: ${message}`,
        input && `Rewrites the input: ${JSON.stringify(input)}`,
        endTurn && 'Ends the turn.',
      ];
  const word = failure && decision === 'pass' ? 'failed' : allow ? 'allow' : decision;
  const lines = details.flatMap((detail) => (detail ? detail.replace(/^/gm, ' '.repeat(21)) : []));
  return [`${word.padEnd(6)} ${milliseconds.toFixed(0).padStart(6)} ms   ${name}`, ...lines].join('\n');
}

export async function simulate(name: string | undefined, options: SimulateOptions): Promise<void> {
  const locations = locate(process.env);
  const given = await eventFrom(name, options, findProject(process.cwd()).root, locations);
  // A session of its own, so that nothing is booked to a real one.
  const event = { ...given, sessionId: `simulated-${randomUUID()}` };
  const project = findProject(event.cwd);
  const { policy, waiting, problems } = await loadPolicy(project, locations);
  const stages: Stage[] = options.gates ? ['handle', 'judge', 'gate'] : ['handle', 'judge'];
  const steps: Step[] = [];
  const { verdict } = await decide(
    { event, policy, project, locations },
    { stages, trace: (step) => steps.push(step) },
  );
  rmSync(sessionFolder(locations, event), { recursive: true, force: true });

  if (verdict.decision !== 'pass') process.exitCode = EXIT.findings;
  const result = summaryOf(verdict);
  if (options.format === 'json') {
    const answers = steps.map((step) => ({
      name: step.name,
      ms: Math.round(step.milliseconds),
      failure: step.failure,
      ...summaryOf(step.verdict),
    }));
    return printJson({ event: event.name, ...result, answers, waiting, problems });
  }
  const lines = [
    ...steps.map(describe),
    '',
    result.reason ? `${result.decision} [${result.rule}]: ${result.reason}` : result.allow ? 'allow' : 'pass',
    ...problems,
  ];
  if (waiting.length > 0) lines.push(`Not in force until \`gatehook trust\`: ${waiting.join(', ')}.`);
  print(lines.join('\n').trimStart());
}
