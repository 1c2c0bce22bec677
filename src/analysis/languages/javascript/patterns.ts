import type * as ES from 'oxc-parser';
import { assign, literal, member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression, lowerKey } from './expressions.ts';

export type Pattern = ES.BindingPattern | ES.AssignmentTargetMaybeDefault;

/** The names that a pattern binds. */
export function namesIn(pattern: ES.ParamPattern | ES.BindingPattern | ES.BindingRestElement | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'TSParameterProperty':
      return namesIn(pattern.parameter);
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return pattern.properties.flatMap((entry) => namesIn(entry.type === 'Property' ? entry.value : entry));
    default:
      return [];
  }
}

export function lowerTarget(builder: Builder, node: ES.Expression | ES.BindingIdentifier): IR.Target {
  if (node.type === 'Identifier') return builder.variable(node.name, node);
  let target = lowerExpression(builder, node);
  while (target.kind === 'cast') target = target.value;
  const isTarget = target.kind === 'name' || target.kind === 'member' || target.kind === 'index';
  return isTarget ? (target as IR.Target) : builder.temporary(node);
}

/** Assigns `value` to a pattern, as plain assignments. */
export function destructure(
  builder: Builder,
  pattern: Pattern,
  value: IR.Expression,
  declares?: IR.Assign['declares'],
): IR.Statement[] {
  const { start, end } = pattern;
  if (pattern.type === 'AssignmentPattern') {
    const right = lowerExpression(builder, pattern.right);
    const either: IR.Expression = { kind: 'logical', start, end, operator: 'coalesce', left: value, right };
    return destructure(builder, pattern.left, either, declares);
  }
  if (pattern.type !== 'ObjectPattern' && pattern.type !== 'ArrayPattern') {
    return [statementOf(assign(lowerTarget(builder, pattern), value, pattern, declares), true)];
  }

  // A variable is read in place, so that what rules know about it applies to each part.
  const whole = value.kind === 'name' ? value : builder.temporary(value);
  const statements = whole === value ? [] : [statementOf(assign(whole, value, value, 'constant'), true)];
  const bind = (part: Pattern, from: IR.Expression) => statements.push(...destructure(builder, part, from, declares));
  if (pattern.type === 'ArrayPattern') {
    for (const [position, element] of pattern.elements.entries()) {
      if (!element) continue;
      const [at, index] = [{ start: element.start, end: element.end }, literal(position, element)];
      if (element.type === 'RestElement') bind(element.argument, { kind: 'slice', ...at, object: whole, from: index });
      else bind(element, { kind: 'index', ...at, object: whole, index });
    }
    return statements;
  }

  const taken: string[] = [];
  for (const entry of pattern.properties) {
    const at = { start: entry.start, end: entry.end };
    if (entry.type === 'RestElement') {
      const entries = taken.map((name) => ({ key: literal(name, at), value: literal(undefined, at) }));
      bind(entry.argument, { kind: 'record', ...at, entries: [{ value: whole }, ...entries] });
      continue;
    }
    const key = lowerKey(builder, entry);
    if (key.kind === 'literal') {
      taken.push(String(key.value));
      bind(entry.value, member(whole, String(key.value), at));
    } else bind(entry.value, { kind: 'index', ...at, object: whole, index: key });
  }
  return statements;
}
