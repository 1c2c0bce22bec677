import type * as IR from '../../ir/nodes.ts';
import type { Meanings } from '../../rule.ts';
import type { Knowledge } from '../knowledge.ts';
import { isCallTo } from '../names.ts';
import { isNull, unwrapped } from '../syntax.ts';
import type { Fact } from './facts.ts';

/** A test whose outcome `isPresentIf` shows that its subject is not null. `absent` is what the other outcome shows. */
interface Check {
  subject: IR.Expression;
  isPresentIf: boolean;
  absent?: 'null' | 'falsy';
  /** It tests for one of two kinds of null. */
  only?: Fact['gives'];
}

export const isOptionalChain = (node: IR.Expression): boolean =>
  (node.kind === 'member' || node.kind === 'index' || node.kind === 'call') &&
  (node.optional === true || isOptionalChain(node.kind === 'call' ? node.callee : node.object));

export const objectOf = (node: IR.Expression): IR.Expression | undefined =>
  node.kind === 'call' ? node.callee : node.kind === 'member' || node.kind === 'index' ? node.object : undefined;

export function checkIn(context: Meanings, nulls: NonNullable<Knowledge['nulls']>, test: IR.Expression): Check {
  if (test.kind === 'call') {
    const subject = test.arguments[0]?.value;
    if (subject && isCallTo(context, test, nulls.presentIf)) return { subject, isPresentIf: true };
    if (subject && isCallTo(context, test, nulls.absentIf)) return { subject, isPresentIf: false };
  }
  if (test.kind !== 'binary') return { subject: unwrapped(test), isPresentIf: true, absent: 'falsy' };
  const [left, right] = test.left.kind === 'literal' ? [test.right, test.left] : [test.left, test.right];
  const isEqual = test.operator === 'equal' || test.operator === 'same';
  const isUnequal = test.operator === 'notEqual' || test.operator === 'notSame';
  const isTypeOf = left.kind === 'unary' && left.operator === 'typeof';
  const subject = isTypeOf ? left.operand : left;
  if ((isEqual || isUnequal) && right.kind === 'literal' && (isTypeOf ? right.value === 'undefined' : isNull(right))) {
    const isStrict = test.operator === 'same' || test.operator === 'notSame';
    const only = isStrict ? (right.value === null ? 'null' : 'undefined') : undefined;
    return { subject, isPresentIf: isUnequal, absent: 'null', only };
  }
  return { subject, isPresentIf: !isUnequal && test.operator !== 'notIn' };
}
