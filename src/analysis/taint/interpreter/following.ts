import { type FunctionIR, MAIN } from '../../ir/nodes.ts';
import { freeVariables } from '../../ir/variables.ts';
import type { ClassObj, FunctionObj, Invocation } from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { argumentsOf, redirected, codeOf } from './calls.ts';
import { follow } from './frames.ts';
import * as heap from './heap.ts';
import { lineageOf } from './lineage.ts';
import { type Frame, type Machine, refKey } from './machine.ts';
import { meetsData } from './readers.ts';

type Value = V.Value;

const MOST_DEPTH = 32;
/** Calls without untrusted data are followed, to learn types, only this deep and for this many steps. */
const MOST_DETOURS = 4;
export const DETOUR_STEPS = 80;
/** No detour starts after this many steps of the top level, where an application is wired together, or of a function. */
const WIRING_STEPS = 15_000;
const FUNCTION_STEPS = 800;
/** The same in a summary, for each of its levels: the further from an entry point, the less its details matter. */
export const SUMMARY_STEPS = 12;
const MOST_WIRINGS = 6;
export const COSTLY_STEPS = 4000;

/** Whether a callee may do something with the value that its summary, made without arguments, cannot tell. */
function isTelling(machine: Machine, value: Value, isConstruction: boolean, depth = 0): boolean {
  if (value.names.some((name) => name.includes('(') && machine.library.knows(name))) return true;
  return value.objects.some((item) => {
    if (item.kind === 'function' || item.kind === 'native' || item.kind === 'schema' || item.kind === 'regex')
      return true;
    if (item.kind === 'instance' || item.kind === 'class' || item.kind === 'module') return isConstruction;
    return depth === 0 && heap.slotsOf(machine, item).some(([, inner]) => isTelling(machine, inner, isConstruction, 1));
  });
}

function maySeeShared(machine: Machine, target: FunctionObj | ClassObj): boolean {
  return machine.sharedData.some(({ path, name }) => {
    const code = path !== target.path && target.kind === 'function' ? codeOf(machine, target) : undefined;
    return code ? freeVariables(code).has(name) : path === target.path;
  });
}

/** A mixin's summary does not know that its receiver is a framework's view, which holds the request. */
function isMixedIn(machine: Machine, target: FunctionObj | ClassObj, { receiver }: Invocation): boolean {
  const [self] = receiver?.objects ?? [];
  if (target.kind !== 'function' || !target.owner || self?.kind !== 'instance' || self.class === target.owner)
    return false;
  const holdsRequest = (item: ClassObj) =>
    lineageOf(machine, item).libraries.some((base) => machine.library.holdsRequest(`${base}()`));
  return holdsRequest(self.class) && !holdsRequest(target.owner);
}

export type Reason = 'data' | 'callback' | 'detour';

/** A call is followed when untrusted data goes into it, or when it is a cheap way to learn what things are. */
export function reasonToFollow(
  machine: Machine,
  target: FunctionObj | ClassObj,
  invocation: Invocation,
  isConstruction = false,
): Reason | undefined {
  const values = argumentsOf(invocation);
  const { frame, observations, steps } = machine;
  if (machine.hasData) {
    const inputs = [...values, invocation.receiver, target.scope && V.object(target)];
    if (
      maySeeShared(machine, target) ||
      isMixedIn(machine, target, invocation) ||
      inputs.some((value) => heap.carriesData(machine, value))
    )
      return 'data';
  }
  // What it reads itself may come back through a pointer, which no summary tells.
  if (machine.language.semantics.pointers && machine.seesSources && meetsData(machine, target)) return 'data';
  // The file's own inner functions have to be run once anyway.
  const inner =
    observations && target.kind === 'function' && target.scope?.code && target.path === machine.path && target.code;
  if (inner && frame.detours === 0 && !machine.entered.has(inner)) return 'callback';
  const allowed = machine.hasData || machine.entry.ref.key === MAIN ? WIRING_STEPS : FUNCTION_STEPS;
  const hasStepsLeft =
    steps < (frame.detours > 0 ? machine.detourEnd : observations ? allowed : SUMMARY_STEPS * (machine.level + 1));
  if (!hasStepsLeft || frame.detours >= MOST_DETOURS || !machine.seesSources) return undefined;
  // The top level is where an application is wired together.
  // Beside untrusted data, what a call links an object to decides where later writes show.
  const isLinking = machine.hasData && machine.language.semantics.typesAreEnforced && frame.depth <= 1;
  const isWiring = isConstruction || isLinking || frame.code === undefined;
  // A plain function that is used as a constructor leaves its work on the receiver, which no summary holds.
  if (target.scope || invocation.construct || values.some((value) => isTelling(machine, value, false))) return 'detour';
  if (!isWiring || !values.some((value) => isTelling(machine, value, true))) return undefined;
  // Parts are wired once or twice. What is built over and over, such as a table's columns, is only data.
  const count = machine.wirings.in(target.path).get(target.key) ?? 0;
  machine.wirings.in(target.path).set(target.key, count + 1);
  return count < MOST_WIRINGS ? 'detour' : undefined;
}

/** The entry point has taken many steps, or an earlier one of the file has and this call is made by a callee. */
const isCostly = ({ steps, lastingResults, frame }: Machine): boolean =>
  steps >= COSTLY_STEPS || (lastingResults.size > 0 && frame.depth > 1);

export function isTooDeep(machine: Machine, code: FunctionIR, reason: Reason): boolean {
  let repeats = 0;
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.parent) if (frame.code === code) repeats++;
  return repeats >= (reason === 'data' && !isCostly(machine) ? 2 : 1) || machine.frame.depth >= MOST_DEPTH;
}

/** Follows a call, unless the entry point has become costly and has made this call with data as harmful before. */
export function followOnce(
  machine: Machine,
  target: FunctionObj,
  code: FunctionIR,
  given: Invocation,
  reason: Reason,
): Value {
  // The last level of a recursion that is followed stands for all the deeper ones.
  const invocation =
    machine.frame.code === code
      ? redirected(
          given,
          given.receiver,
          given.positional.map((value) => (typeof value.constants[0] === 'number' ? V.doubted(value, V.OPEN) : value)),
        )
      : given;
  if (!isCostly(machine) || reason !== 'data') return follow(machine, target, code, invocation, { reason });
  const harm = (value: Value) => heap.deepTaints(machine, value).reduce((all, { cleared }) => all & cleared, -1);
  const id = `${machine.frame.path} ${invocation.end} ${refKey(target)} ${argumentsOf(invocation).map(harm).join()}`;
  const known = machine.results.get(id) ?? machine.lastingResults.get(id);
  if (known) return known;
  const { checks } = machine.state;
  const result = follow(machine, target, code, invocation, { reason });
  // What a call has checked holds only for this entry point's data.
  const isLasting = machine.state.checks === checks && !result.ifTrue?.size && !result.ifFalse?.size;
  if (!machine.state.dead) (isLasting ? machine.lastingResults : machine.results).set(id, result);
  return result;
}
