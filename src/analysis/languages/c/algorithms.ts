/** Calls of C++'s library that mean what a plain loop, test or assignment does, and are lowered as that. */
import { assign, member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, index, isTarget, sequence, unknown } from '../shorthand.ts';
import type { Builder } from './builder.ts';
import * as T from './types.ts';

const not = (operand: IR.Expression): IR.Expression => ({
  kind: 'unary',
  start: operand.start,
  end: operand.end,
  operator: 'not',
  operand,
});

const functionOf = (node: IR.Expression | undefined): string =>
  node?.kind === 'call' && node.callee.kind === 'name' ? node.callee.name : '';

const operandsOf = (node: IR.Expression | undefined): IR.Expression[] =>
  node?.kind === 'call' ? node.arguments.map(({ value }) => value) : [];

/** The `items` of `items.begin()`, without the mark of its type. */
function receiverOf(node: IR.Expression | undefined, method: RegExp): IR.Expression | undefined {
  if (node?.kind !== 'call' || node.callee.kind !== 'member' || !method.test(node.callee.name)) return undefined;
  const { object } = node.callee;
  return object.kind === 'cast' && !object.address ? object.value : object;
}

/** Adds to `target` what `convert` makes of each element that passes `keeps`. */
function copyLoop(
  builder: Builder,
  [source, target]: [IR.Expression, IR.Expression],
  { keeps, convert }: Partial<Record<'keeps' | 'convert', (element: IR.Name) => IR.Expression>>,
  at: IR.Span,
): IR.Statement {
  const variable = builder.temporary(at);
  const added = call(member(target, 'push_back', at), [convert?.({ ...variable }) ?? { ...variable }], at);
  const consequent = [statementOf(added, true)];
  const body: IR.Statement[] = keeps
    ? [{ kind: 'if', ...at, test: keeps({ ...variable }), consequent, alternate: [], synthetic: true }]
    : consequent;
  return { kind: 'each', ...at, iterable: source, over: 'values', variable, body, synthetic: true };
}

/** Drops the characters of a string that pass a test. */
function erased(builder: Builder, text: IR.Expression | undefined, test: IR.Expression | undefined, at: IR.Span) {
  if (!text || !test || !isTarget(text) || !T.isString(builder.typeOf(text))) return undefined;
  const kept = builder.temporary(at);
  const start = statementOf(assign(kept, unknown(at), at, 'variable'), true);
  const loop = copyLoop(builder, [text, { ...kept }], { keeps: (element) => not(call(test, [element], at)) }, at);
  return sequence([start, loop], assign({ ...text }, { ...kept }, at), at);
}

/** `values` are the arguments, with a pair of iterators as one. */
export function lowerAlgorithm(
  builder: Builder,
  callee: IR.Expression,
  values: IR.Expression[],
  at: IR.Span,
): IR.Expression | undefined {
  const [first, second, third] = values;
  if (callee.kind === 'member' && callee.name === 'erase' && functionOf(first) === 'remove_if') {
    const [range, test] = operandsOf(first);
    return erased(builder, receiverOf(range, /^begin$/), test, at);
  }
  if (callee.kind !== 'name' || !first) return undefined;
  const { name } = callee;
  if (name === 'erase_if') return erased(builder, first, second, at);
  if (name.endsWith('none_of')) return not(call(builder.outside('any_of', callee), values, at));
  if (name === 'accumulate' && second && third)
    return call(builder.outside('ranges::fold', callee), [first, third, second], at);
  if (/^(?:boost::)?asio::buffer$/.test(name)) return first;
  if (/^regex_(?:match|search)$/.test(name) && second && third && isTarget(second))
    return builder.typeOf(second).name.endsWith('match')
      ? assign(second, call(callee, [first, third], at), at)
      : undefined;
  const source = receiverOf(first, /^c?begin$/);
  if (!source || !second || !/^(?:copy|copy_if|transform)$/.test(name)) return undefined;
  const [target] = functionOf(second) === 'back_inserter' ? operandsOf(second) : [];
  if (target) {
    const apply = third && ((element: IR.Name) => call(third, [element], at));
    const loop = copyLoop(builder, [source, target], name === 'transform' ? { convert: apply } : { keeps: apply }, at);
    return sequence([loop], unknown(at), at);
  }
  const range = first.kind === 'call' && first.callee.kind === 'member' ? first.callee.object : source;
  if (name !== 'copy' || !T.isString(builder.typeOf(source))) return undefined;
  const part = (method: string) => call(member(range, method, first), [], first);
  return call(builder.outside('memcpy', callee), [second, part('data'), part('size')], at);
}

/** `find_if(...) != items.end()` asks whether any element passes, and `text.rfind(start, 0) == 0` for a prefix. */
export function lowerSearchTest(
  builder: Builder,
  isEqual: boolean,
  left: IR.Expression,
  right: IR.Expression,
  at: IR.Span,
): IR.Expression | undefined {
  const isZero = (node: IR.Expression | undefined) => node?.kind === 'literal' && node.value === 0;
  const [prefix, from] = operandsOf(left);
  const method = left.kind === 'call' && left.callee.kind === 'member' ? left.callee : undefined;
  if (method?.name === 'rfind' && prefix && isZero(from) && isZero(right)) {
    const starts = call({ ...method, name: 'starts_with' }, [prefix], at);
    return isEqual ? starts : not(starts);
  }
  const name = functionOf(left);
  if (!/^find_if(?:_not)?$/.test(name) || !receiverOf(right, /^c?end$/)) return undefined;
  const isAny = name === 'find_if';
  const test = call(builder.outside(isAny ? 'any_of' : 'all_of', left), operandsOf(left), at);
  return isEqual === isAny ? not(test) : test;
}

/** `map.emplace(key, value)` and `map.insert({key, value})`, where the result is not used. */
export function lowerInsertion(builder: Builder, node: IR.Expression): IR.Expression {
  const map = receiverOf(node, /^(?:emplace|try_emplace|insert|insert_or_assign)$/);
  if (!map || node.kind !== 'call' || node.callee.kind !== 'member') return node;
  const given = operandsOf(node);
  const [only] = given;
  const [key, value, more] = only?.kind === 'list' ? only.elements.map((element) => element.value) : given;
  const isMap = /^(?:std::)?(?:unordered_)?map$/.test(builder.typeOf(map).name) && !node.callee.indirect;
  if (!isMap || !key || !value || more) return node;
  return assign(index(node.callee.object, key, node), value, node);
}
