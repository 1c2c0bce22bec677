import { join } from 'node:path';
import { digest } from '../core/text.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import type { Check, CheckContext } from '../policy/check.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { sessionFolder } from '../state/folders.ts';
import { Stored } from '../state/stored.ts';
import { treeState } from '../workspace/tree-state.ts';
import { STOP_GATE } from './gates.rules.ts';
import { knownToFail, noteResult } from './history.ts';
import { describeFailure, gateRunner } from './runner.ts';

interface TurnStart {
  tree: string | undefined;
  /** The digests of the gates that are known to fail on that tree. */
  failing: string[];
}

const turnStart = ({ locations, event, project }: CheckContext) =>
  new Stored<TurnStart>(join(sessionFolder(locations, event), `turn-${digest(project.root)}.json`), 1);

const currentTree = ({ project, event, signal }: CheckContext) => treeState(project, { env: event.env, signal });

const isOn = ({ policy }: CheckContext) => policy.gates.stop.length > 0 && ruleSetting(policy, STOP_GATE) !== 'off';

async function beginTurn(context: CheckContext): Promise<undefined> {
  // A session also "starts" in mid-turn, after its context is compacted.
  if (!isOn(context) || (context.event.moment === 'session-start' && turnStart(context).read())) return;
  const tree = await currentTree(context);
  turnStart(context).write({ tree, failing: knownToFail(context, tree) });
}

async function endTurn(context: CheckContext): Promise<Verdict | undefined> {
  if (!isOn(context)) return undefined;
  const start = turnStart(context).read();
  if (start?.tree !== undefined && start.tree === (await currentTree(context))) return undefined;

  const { root } = context.project;
  const runGate = gateRunner(context);
  const verdicts: Verdict[] = [];
  const results = new Map<string, boolean>();
  for (const gate of context.policy.gates.stop) {
    const failure = await runGate(gate, { cwd: root });
    results.set(gate.run, failure !== undefined);
    if (!failure) continue;
    const reason = describeFailure(gate, failure);
    if (start?.failing.includes(digest(gate.run))) {
      const message = `gatehook [${STOP_GATE.id}]: this already failed before the turn. ${reason}`;
      verdicts.push({ decision: 'pass', rule: STOP_GATE.id, message });
      continue;
    }
    const instead = 'Mend the cause before you finish. If your changes did not cause it, say so to the person.';
    verdicts.push({ decision: 'deny', rule: STOP_GATE.id, reason, instead });
    break;
  }
  // Taken afterwards, since a gate may leave files behind.
  const tree = verdicts.length > 0 ? await currentTree(context) : undefined;
  for (const [command, failed] of results) noteResult(context, root, command, failed ? tree : undefined);
  return combine(verdicts);
}

export const checks: Check[] = [
  { name: 'turn-start', stage: 'record', moments: ['session-start', 'prompt'], run: beginTurn },
  { name: 'stop-gate', stage: 'gate', moments: ['stop'], run: endTurn },
];
