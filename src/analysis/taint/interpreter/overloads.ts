import type { Parameter } from '../../ir/nodes.ts';
import { type FunctionObj, type Invocation, type Obj, ofKind } from '../domain/objects.ts';
import type { Value } from '../domain/values.ts';
import { codeOf } from './calls.ts';
import { evaluate } from './expressions.ts';
import { lineageOf } from './lineage.ts';
import type { Machine } from './machine.ts';

const [CLASHES, MAY_FIT, FITS] = [-4, 0, 1];

function primitiveOf({ text, constants, objects }: Value): string | undefined {
  if (text !== undefined || typeof constants[0] === 'string') return 'text';
  if (objects[0]?.kind === 'list') return 'list';
  return typeof constants[0] === 'number' || typeof constants[0] === 'boolean' ? typeof constants[0] : undefined;
}

function fitOf(machine: Machine, target: FunctionObj, parameter: Parameter | undefined, value: Value): number {
  const { primitive, name } = (parameter?.rest ? undefined : parameter?.type) ?? {};
  const given = primitiveOf(value);
  if (primitive) {
    if (given) return given === primitive ? FITS : CLASHES;
    return value.objects.length > 0 ? CLASHES : MAY_FIT;
  }
  if (!name) return MAY_FIT;
  const wanted = machine.beside(target, () => evaluate(machine, name));
  const classes = ofKind(value, 'instance').flatMap((item) => lineageOf(machine, item.class).classes);
  const isSame =
    ofKind(wanted, 'class').some((item) => classes.includes(item)) ||
    wanted.names.some((type) => value.names.includes(machine.library.resultName(type) ?? ''));
  if (isSame) return FITS;
  return given && wanted.objects.length > 0 ? CLASHES : MAY_FIT;
}

/** In `((IReader)file).Read()`, the method that implements that interface explicitly. */
function throughCast<T extends Obj>(machine: Machine, targets: T[], { node }: Invocation): T[] {
  const receiver = node?.callee.kind === 'member' ? node.callee.object : undefined;
  const type = receiver?.kind === 'cast' ? receiver.type?.name : undefined;
  const [wanted] = type ? ofKind(evaluate(machine, type), 'class') : [];
  if (!wanted) return targets;
  const own = targets.filter(
    (target) => target.kind === 'function' && codeOf(machine, target)?.through === wanted.name,
  );
  return own.length > 0 ? own : targets;
}

/** Of overloads, those that take the arguments of this call: by their number, then best by their types. */
export function fitting<T extends Obj>(machine: Machine, candidates: T[], invocation: Invocation): T[] {
  const { positional, named } = invocation;
  const targets = throughCast(machine, candidates, invocation);
  const count = positional.length + (named?.size ?? 0);
  const parametersOf = (target: Obj) =>
    target.kind === 'function' && target.overloaded ? codeOf(machine, target)?.parameters : undefined;
  const counted = targets.filter((target) => {
    const parameters = parametersOf(target);
    if (!parameters) return true;
    const required = parameters.filter((parameter) => !parameter.default && !parameter.rest).length;
    return count >= required && (count <= parameters.length || parameters.some(({ rest }) => rest));
  });
  if (counted.length < 2) return counted.length > 0 ? counted : targets;
  const scores = counted.map((target) => {
    const parameters = parametersOf(target);
    if (!parameters || target.kind !== 'function') return undefined;
    return positional.reduce((sum, value, position) => sum + fitOf(machine, target, parameters[position], value), 0);
  });
  const best = Math.max(...scores.filter((score) => score !== undefined));
  return counted.filter((_, position) => (scores[position] ?? best) === best);
}
