import { literal } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, unescaped, unknown } from '../shorthand.ts';
import { fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { isSequence, lowerType, pointee } from './types.ts';

export const textValue = (written: string): string =>
  written.startsWith('`') ? written.slice(1, -1).replaceAll('\r', '') : unescaped(written.slice(1, -1));

export function lowerNumber(builder: Builder, node: SyntaxNode): IR.Expression {
  const value = Number(
    builder
      .textOf(node)
      .replaceAll('_', '')
      .replace(/^0(?=\d+$)/, '0o'),
  );
  return Number.isNaN(value) ? unknown(node) : literal(value, node);
}

interface Element {
  key?: SyntaxNode;
  value: SyntaxNode | undefined;
}

const elementOf = (node: SyntaxNode): Element =>
  node.type === 'keyed_element'
    ? { key: fieldOf(node, 'key')?.children[0], value: fieldOf(node, 'value')?.children[0] }
    : { value: node.children[0] };

/** `T{…}`. Inside another literal the type is left out, and is not known here when the outer one has a name. */
export function lowerComposite(
  builder: Builder,
  written: SyntaxNode | undefined,
  body: SyntaxNode,
  at: IR.Span,
): IR.Expression {
  const { start, end } = at;
  const type = pointee(written);
  const elements = body.children.map(elementOf);
  const declared = builder.underlying.get(builder.textOf(type)) ?? type;
  const inner = declared && (fieldOf(declared, 'element') ?? fieldOf(declared, 'value'));
  // An element's type that has no name is defined once for them all.
  const innerName = pointee(inner)?.type === 'struct_type' ? lowerType(builder, inner)?.name : undefined;
  const lower = (node: SyntaxNode | undefined, innerType = inner): IR.Expression => {
    if (node?.type !== 'literal_value') return lowerExpression(builder, node ?? body);
    return innerName && innerType === inner
      ? construct(builder, innerName, node, node)
      : lowerComposite(builder, innerType, node, node);
  };

  const isKeyed = elements.some(({ key }) => key);
  const hasFields = isKeyed && elements.every(({ key }) => key?.type === 'identifier');
  const isCollection = isSequence(declared) || declared?.type === 'map_type' || (isKeyed && !hasFields);
  const name = isSequence(type) || type?.type === 'map_type' ? undefined : lowerType(builder, type)?.name;
  if (name && !isCollection) return construct(builder, name, body, at);

  const keyOf = (key: SyntaxNode | undefined, position: number) => {
    if (!key) return literal(position, body);
    // A record keeps its members apart from its keys.
    return isCollection ? lower(key, declared && fieldOf(declared, 'key')) : literal(`.${builder.textOf(key)}`, key);
  };
  const collection: IR.Expression =
    isKeyed || declared?.type === 'map_type'
      ? {
          kind: 'record',
          start,
          end,
          entries: elements.map(({ key, value }, position) => ({ key: keyOf(key, position), value: lower(value) })),
        }
      : { kind: 'list', start, end, type: 'list', elements: elements.map(({ value }) => ({ value: lower(value) })) };
  return name?.kind === 'name' ? call(name, [collection], at) : collection;
}

function construct(builder: Builder, callee: IR.Expression, body: SyntaxNode, { start, end }: IR.Span): IR.Call {
  const given = body.children.map(elementOf).map(({ key, value }) => ({
    name: key && builder.textOf(key),
    value:
      value?.type === 'literal_value'
        ? lowerComposite(builder, undefined, value, value)
        : lowerExpression(builder, value ?? body),
  }));
  for (const { name, value } of given) {
    const isFunction =
      value.kind === 'function' ||
      ((value.kind === 'name' || value.kind === 'member') && builder.ownFunctions.has(value.name));
    if (!name || !isFunction || (callee.kind !== 'name' && callee.kind !== 'member')) continue;
    const place = `${callee.name}.${name}`;
    builder.storedFunctions.set(place, [...(builder.storedFunctions.get(place) ?? []), { ...value }]);
  }
  return { kind: 'call', start, end, callee, arguments: given, construct: true };
}
