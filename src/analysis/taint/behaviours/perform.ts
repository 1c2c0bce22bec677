import type { Action, Entry } from '../../models/library.ts';
import type { Behaviour } from '../../models/model.ts';
import type { Invocation } from '../domain/objects.ts';
import { UNKNOWN, type Value } from '../domain/values.ts';
import { taskIn } from '../interpreter/classes.ts';
import type { Machine } from '../interpreter/machine.ts';
import { cStringBehaviours } from './c-strings.ts';
import { callbackBehaviours } from './callbacks.ts';
import { collectionBehaviours } from './collections.ts';
import { schemaBehaviours } from './schemas.ts';
import { testBehaviours } from './tests.ts';
import { textBehaviours } from './text.ts';

/** A call as a behaviour sees it. For a plain function, `subject` is its first argument. */
export interface Use {
  machine: Machine;
  subject: Value;
  /** The arguments besides the subject. */
  others: Value[];
  invocation: Invocation;
  isFunction: boolean;
}

/** Gives `undefined` when the call is not what its name suggested, as `User.find({})` is no search of a list. */
export type Behaviours = Partial<Record<Behaviour, (use: Use) => Value | undefined>>;

let behaviours: Required<Behaviours> | undefined;

export function perform(
  machine: Machine,
  { behaviour, isFunction }: Action,
  given: Invocation,
  order?: Entry['operands'],
): Value | undefined {
  // Gathered on first use, because these modules and the interpreter import one another.
  behaviours ??= {
    ...collectionBehaviours,
    ...callbackBehaviours,
    ...textBehaviours,
    ...testBehaviours,
    ...schemaBehaviours,
    ...cStringBehaviours,
  };
  const takesTasks = machine.language.semantics.typesAreEnforced && behaviour in callbackBehaviours;
  const invocation = takesTasks
    ? { ...given, positional: given.positional.map((value) => taskIn(machine, value, given)) }
    : given;
  const { receiver, positional, extra } = invocation;
  const usual = isFunction ? positional : [receiver, ...positional];
  const [subject = extra ?? UNKNOWN, ...rest] =
    order?.map((at) => (at === 'receiver' ? receiver : positional[at])) ?? usual;
  const others = rest.filter((value) => value !== undefined);
  return behaviours[behaviour]({ machine, subject, others, invocation, isFunction });
}
