import type { Finding, Location } from '../../core/finding.ts';
import { fingerprintOf, lineAt } from '../findings.ts';
import type { Program } from '../index/program.ts';
import { locate } from '../ir/positions.ts';
import { type CallStep, type Site, sourceOf, type Taint } from './domain/taints.ts';
import { type Flow, refKey } from './interpreter/machine.ts';
import { RULE_FOR_KIND } from './taint.rules.ts';

export interface FlowFinding extends Finding {
  /** The function that was taken for a handler. The finding is void where a registered handler leads to it. */
  guessedAt?: string;
}

const MOST_STEPS = 12;

function callsTo(last: CallStep | undefined): CallStep[] {
  return last ? [...callsTo(last.caller), last] : [];
}

/** The source, each call that the data went into and each place where it was put into a text, and the sink. */
function stepsOf({ taint, calls, sink, kind }: Flow): (Site & { note: string })[] {
  const chain: Taint[] = [];
  for (let step: Taint | undefined = taint; step; step = step.parent) if (step.site) chain.unshift(step);
  const stops = chain.map((step, position) => ({
    site: step.site ?? sink,
    calls: step.calls,
    note: position === 0 ? 'untrusted data enters' : 'put into a text',
  }));
  stops.push({ site: sink, calls, note: `used as ${RULE_FOR_KIND[kind].target}` });
  return stops.flatMap(({ site, calls: current, note }, position) => {
    const before = callsTo(position === 0 ? current : stops[position - 1]?.calls);
    const entered = callsTo(current).filter((call) => !before.includes(call));
    return [
      ...entered.map((call) => ({ ...call, note: `passed to ${call.callee || 'a callback'}` })),
      { ...site, note },
    ];
  });
}

function traceOf(program: Program, flow: Flow): (Location & { note: string })[] {
  const steps = stepsOf(flow).flatMap(({ path, offset, note }) => {
    const file = program.fileAt(path);
    return file ? { ...locate(file, offset), note } : [];
  });
  const isSameLine = (a: Location, b: Location | undefined) => a.path === b?.path && a.line === b.line;
  const isEnd = (position: number) => position === 0 || position === steps.length - 1;
  const shown = steps.filter(
    (step, position) => isEnd(position) || !(isSameLine(step, steps[position - 1]) || isSameLine(step, steps.at(-1))),
  );
  return shown.length > MOST_STEPS ? [...shown.slice(0, MOST_STEPS / 2), ...shown.slice(-MOST_STEPS / 2)] : shown;
}

/** One finding for each sink and entry point. */
export function findingsOfFlows(program: Program, flows: readonly Flow[]): FlowFinding[] {
  const findings = new Map<string, FlowFinding>();
  for (const flow of flows) {
    const { sink, kind, entry, guessed, taint } = flow;
    const key = `${kind} ${sink.path} ${sink.end} ${refKey(entry)} ${guessed}`;
    const source = sourceOf(taint).site ?? sink;
    const [sinkFile, sourceFile] = findings.has(key) ? [] : [program.fileAt(sink.path), program.fileAt(source.path)];
    if (!sinkFile || !sourceFile) continue;
    const { id, severity, cwe, fix, target } = RULE_FOR_KIND[kind];
    findings.set(key, {
      ...locate(sinkFile, sink.offset),
      rule: id,
      severity,
      cwe,
      message: `Untrusted data is used as ${target}.`,
      fix,
      trace: traceOf(program, flow),
      fingerprint: fingerprintOf(
        id,
        sink.path,
        lineAt(sinkFile, sink.offset),
        source.path,
        lineAt(sourceFile, source.offset),
      ),
      guessedAt: guessed ? refKey(entry) : undefined,
    });
  }
  return [...findings.values()];
}
