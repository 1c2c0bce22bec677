import { assign, literal, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';

const SEQUENCES = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'tuple', 'list', 'expression_list']);

const isStarred = (node: SyntaxNode) => node.type.startsWith('list_splat') || node.type === 'splat_pattern';

export function namesIn(builder: Builder, node: SyntaxNode): string[] {
  if (node.type === 'identifier') return [builder.textOf(node)];
  return SEQUENCES.has(node.type) || isStarred(node) ? node.children.flatMap((part) => namesIn(builder, part)) : [];
}

export function lowerTarget(builder: Builder, node: SyntaxNode): IR.Target {
  if (node.type === 'identifier') return builder.bind(builder.textOf(node), node);
  const target = lowerExpression(builder, node);
  if (target.kind === 'member' || target.kind === 'index') return target;
  if (target.kind !== 'slice') return builder.temporary(node);
  const { start, end, object } = target;
  return { kind: 'index', start, end, object, index: { kind: 'unknown', start, end, operands: [] } };
}

/** Pairs each part of a sequence pattern with what it takes from `whole`. */
export function unpack(parts: SyntaxNode[], whole: IR.Expression): [SyntaxNode | undefined, IR.Expression][] {
  const star = parts.findIndex(isStarred);
  return parts.map((part, position) => {
    const at = { start: part.start, end: part.end };
    const index = literal(star >= 0 && position > star ? position - parts.length : position, at);
    if (position !== star) return [part, { kind: 'index', ...at, object: whole, index }];
    const to = position < parts.length - 1 ? literal(position + 1 - parts.length, at) : undefined;
    return [part.children[0], { kind: 'slice', ...at, object: whole, from: index, to }];
  });
}

/** Assigns `value` to a target or to a sequence of targets, as plain assignments. */
export function destructure(
  builder: Builder,
  node: SyntaxNode,
  value: IR.Expression,
  at: IR.Span = node,
): IR.Statement[] {
  if (!SEQUENCES.has(node.type)) return [statementOf(assign(lowerTarget(builder, node), value, at), at === node)];
  const [only, other] = node.children;
  const isOnlyBracketed =
    only && !other && node.type === 'tuple_pattern' && !builder.text.slice(only.end, node.end).includes(',');
  if (isOnlyBracketed) return destructure(builder, only, value, at);
  const whole = builder.temporary(value);
  return [
    statementOf(assign(whole, value, at), true),
    ...unpack(node.children, whole).flatMap(([part, taken]) => (part ? destructure(builder, part, taken) : [])),
  ];
}

/** Binds a target from a plain variable, which a loop or a `with` can set. */
export function bindVariable(builder: Builder, node: SyntaxNode): [IR.Name, IR.Statement[]] {
  if (node.type === 'identifier') return [builder.bind(builder.textOf(node), node), []];
  const variable = builder.temporary(node);
  return [variable, destructure(builder, node, variable)];
}
