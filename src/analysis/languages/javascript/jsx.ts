import type * as ES from 'oxc-parser';
import { literal, member, named } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';

/** A component is called as the function that it is. `<div>` calls `JSX.div`, which models can name. */
function lowerTag(builder: Builder, tag: ES.JSXElementName, isOuter = true): IR.Expression {
  if (tag.type === 'JSXMemberExpression') return member(lowerTag(builder, tag.object, false), tag.property.name, tag);
  const name = tag.type === 'JSXIdentifier' ? tag.name : tag.name.name;
  return isOuter && /^[a-z]/.test(name) ? member(named('JSX', tag), name, tag) : builder.variable(name, tag);
}

function lowerContent(builder: Builder, node: ES.JSXChild | ES.JSXAttributeValue): IR.Expression | undefined {
  if (node.type === 'JSXText') return undefined;
  if (node.type !== 'JSXExpressionContainer' && node.type !== 'JSXSpreadChild') return lowerExpression(builder, node);
  return node.expression.type === 'JSXEmptyExpression' ? undefined : lowerExpression(builder, node.expression);
}

export function lowerElement(builder: Builder, node: ES.JSXElement | ES.JSXFragment): IR.Expression {
  const { start, end } = node;
  const opening = node.type === 'JSXElement' ? node.openingElement : undefined;
  const callee = opening ? lowerTag(builder, opening.name) : member(named('JSX', node), 'fragment', node);
  const entries: IR.RecordLiteral['entries'] = (opening?.attributes ?? []).map((attribute) => {
    if (attribute.type === 'JSXSpreadAttribute') return { value: lowerExpression(builder, attribute.argument) };
    const { name, value } = attribute;
    const key = literal(name.type === 'JSXIdentifier' ? name.name : `${name.namespace.name}:${name.name.name}`, name);
    return { key, value: (value && lowerContent(builder, value)) ?? literal(true, attribute) };
  });
  const elements = node.children.flatMap((child) => lowerContent(builder, child) ?? []).map((value) => ({ value }));
  if (elements.length > 0) {
    entries.push({ key: literal('children', node), value: { kind: 'list', start, end, type: 'list', elements } });
  }
  const properties: IR.Expression = { kind: 'record', start, end, entries };
  return { kind: 'call', start, end, callee, arguments: [{ value: properties }], syntax: 'element' };
}
