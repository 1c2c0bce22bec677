import type * as IR from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';
import { isName, lastName, namesIn, placeOf } from '../syntax.ts';
import { isOptionalChain, objectOf } from './checks.ts';
import { type Fact, rootOf, type State } from './facts.ts';
import { isNextElement } from './keys.ts';

const MEMBERSHIP = /^(?:includes|has|contains|containsKey|Contains|ContainsKey|hasOwn)$|Exists?$|^exists/;
const PREPARES = /^(?:register|populate|ensure|prepare|fill)/;

/** Signs that a function has ruled a null out indirectly. They only ever take a doubt away. */
export class Hints {
  /**
   * Places that were tested, filled or looped over. `key NAME` is a variable that was found in a collection or is a
   * loop's, `asked NAME` is only the first, and `listed NAME` came from an iterator.
   */
  readonly vouched = new Set<string>();
  /** The last few values of each variable. */
  private readonly inputs = new Map<string, IR.Expression[]>();

  /** The function has called a helper that fills its object's tables. */
  hasPrepared = false;

  noteStatement({ callee }: IR.Call): void {
    const isOwn = callee.kind === 'name' || (callee.kind === 'member' && isName(callee.object, 'this'));
    this.hasPrepared ||= isOwn && PREPARES.test(lastName(callee));
  }

  noteAssignment(name: string, value: IR.Expression): void {
    if (isNextElement(value)) this.vouched.add(`listed ${name}`);
    this.inputs.set(name, [...(this.inputs.get(name) ?? []).slice(-3), value]);
  }

  /** After a branch on `test`, drops each doubt that the branch may have settled in a way that is not followed here. */
  settle(state: State, test: IR.Expression, subject?: IR.Expression, isNullCheck = false): void {
    const isPlain =
      isNullCheck && subject && (subject.kind !== 'call' || subject.arguments[0]?.value.kind === 'literal');
    if (isPlain) this.vouched.add(placeOf(subject) ?? '?');
    else this.vouchFor(test);
    if (!state || ![...state.values()].some((fact) => fact.kind === 'maybe' || fact.parts)) return;
    const names = namesIn([test]);
    for (const name of names) for (const input of namesIn(this.inputs.get(name) ?? [])) names.add(input);
    let direct: IR.Expression | undefined = subject?.kind === 'assign' ? subject.target : subject;
    while (direct && isOptionalChain(direct)) direct = objectOf(direct);
    const settled = direct && placeOf(direct);
    const isOwnPart = (place: string, fact: Fact) =>
      direct?.kind === 'member' &&
      placeOf(direct.object) === place &&
      Object.keys(fact.parts ?? {}).join() === direct.name;
    for (const [place, fact] of state) {
      if (place === settled || isOwnPart(place, fact) || (fact.kind !== 'maybe' && !fact.parts)) continue;
      const isRelated = [...(fact.related ?? [])].some((name) => name === '*' || (names.has(name) && name !== place));
      if (isRelated || names.has(rootOf(place)))
        state.set(place, { kind: fact.kind === 'maybe' ? 'unknown' : fact.kind });
    }
  }

  vouchFor(expression: IR.Expression): void {
    walk([expression], (node) => {
      if (node.kind === 'name' || node.kind === 'member') this.vouched.add(placeOf(node) ?? '?');
      const isIn = node.kind === 'binary' && (node.operator === 'in' || node.operator === 'notIn');
      const keys = isIn
        ? [node.left]
        : node.kind === 'call' && MEMBERSHIP.test(lastName(node.callee))
          ? node.arguments.map(({ value }) => value)
          : [];
      for (const name of namesIn(keys)) this.vouched.add(`key ${name}`).add(`asked ${name}`);
    });
  }
}
