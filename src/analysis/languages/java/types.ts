import { member } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { childOfType, fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { isCapitalised } from './type-names.ts';

const TEXT: IR.TypeRef = { primitive: 'text' };
const NUMBER: IR.TypeRef = { primitive: 'number' };
const BOOLEAN: IR.TypeRef = { primitive: 'boolean' };

const BUILT_IN = new Map<string, IR.TypeRef | undefined>([
  ['String', TEXT],
  ['CharSequence', TEXT],
  ['Boolean', BOOLEAN],
  ...['Integer', 'Long', 'Short', 'Byte', 'Double', 'Float', 'Number'].map((name) => [name, NUMBER] as const),
  ['Object', undefined],
  ['var', undefined],
]);

/** An `Optional` is a list of at most one element. */
const LISTS =
  /^(?:(?:Array|Linked)?List|(?:Hash|LinkedHash|Tree|Sorted)?Set|Collection|Iterable|Iterator|Enumeration|Queue|(?:Array)?Deque|Stream|Optional)$/;
/** So is what hands out an injected object. */
const PROVIDERS = /^(?:ObjectProvider|ObjectFactory|Provider|Instance)$/;
const MAPS = /^(?:Hash|LinkedHash|Tree|Sorted|Concurrent|ConcurrentHash)?Map$/;
/** These say nothing about what the code does. */
const COMPILER_NOTE = /^(?:Override|SuppressWarnings|Deprecated|SafeVarargs|FunctionalInterface)$/;

function partsOf(builder: Builder, node: SyntaxNode): string[] {
  if (node.type === 'generic_type') return partsOf(builder, node.children[0] ?? node);
  if (node.type.endsWith('annotation')) return [];
  return node.children.length > 0 ? node.children.flatMap((part) => partsOf(builder, part)) : [builder.textOf(node)];
}

/** A class, by any form of its name. */
export function lowerClassName(builder: Builder, node: SyntaxNode): IR.Expression {
  const parts = partsOf(builder, node);
  const [first = '', ...rest] = parts;
  if (rest.length > 0 && !isCapitalised(first) && !builder.ownClass(first)) return builder.types.qualified(parts, node);
  let own = builder.ownClass(first);
  for (const name of rest) own = own?.nested.get(name);
  if (own && rest.length > 0) return builder.holderOf(own, true, node);
  return rest.reduce((outer, name) => member(outer, name, node), builder.className(first, node));
}

export const listOf = (element: IR.TypeRef | undefined): IR.TypeRef => ({
  primitive: 'list',
  arguments: [element ?? {}],
});

function lowerNamed(builder: Builder, node: SyntaxNode): IR.TypeRef | undefined {
  const parts = partsOf(builder, node);
  const name = parts.at(-1) ?? '';
  if (builder.typeVariables.has(name)) {
    // All that is known of a type variable is its bound.
    const bound = builder.typeVariables.get(name);
    return bound && !builder.typeVariables.has(builder.textOf(bound))
      ? { name: lowerClassName(builder, bound) }
      : undefined;
  }
  if (
    PROVIDERS.test(name) &&
    !builder.ownClass(name) &&
    /^(?:org|javax|jakarta|com\.google)\b/.test(builder.types.packageOf(name) ?? parts[0] ?? '')
  )
    return listOf(lowerType(builder, childOfType(node, 'type_arguments')?.children[0]));
  const from = parts.length > 1 ? parts[0] : builder.ownClass(name) ? '' : (builder.types.packageOf(name) ?? 'java');
  if (from === 'java' || from?.startsWith('java.')) {
    if (BUILT_IN.has(name)) return BUILT_IN.get(name);
    if (MAPS.test(name)) return { values: lowerType(builder, childOfType(node, 'type_arguments')?.children[1]) ?? {} };
    if (LISTS.test(name)) return listOf(lowerType(builder, childOfType(node, 'type_arguments')?.children[0]));
  }
  return { name: lowerClassName(builder, node) };
}

/** `undefined` for a type that says nothing of its values. */
export function lowerType(builder: Builder, node: SyntaxNode | undefined): IR.TypeRef | undefined {
  switch (node?.type) {
    case 'type_identifier':
    case 'scoped_type_identifier':
    case 'generic_type':
      return lowerNamed(builder, node);
    case 'integral_type':
    case 'floating_point_type':
      return NUMBER;
    case 'boolean_type':
      return BOOLEAN;
    case 'array_type':
      return arrayOf(builder, fieldOf(node, 'element'), fieldOf(node, 'dimensions'));
    case 'annotated_type':
    case 'wildcard':
      return lowerType(builder, node.children.at(-1));
    default:
      return undefined;
  }
}

/** The type of `element name[]`, which is that of the element when there are no brackets. */
export function arrayOf(
  builder: Builder,
  element: SyntaxNode | undefined,
  brackets: SyntaxNode | undefined,
): IR.TypeRef | undefined {
  let type = lowerType(builder, element);
  if (!brackets) return type;
  const depth = builder.textOf(brackets).split('[').length - 1;
  type = /^(?:byte|char)$/.test(builder.textOf(element)) ? TEXT : listOf(type);
  for (let level = 1; level < depth; level++) type = listOf(type);
  return type;
}

const modifiersOf = (node: SyntaxNode): SyntaxNode | undefined =>
  node.children[0]?.type === 'modifiers' ? node.children[0] : undefined;

export function hasModifier(node: SyntaxNode, modifier: string): boolean {
  const modifiers = modifiersOf(node);
  return modifiers !== undefined && hasToken(modifiers, modifier);
}

/** The simple names of a declaration's annotations. */
export const annotationNames = (builder: Builder, node: SyntaxNode): string[] =>
  modifiersOf(node)?.children.map((each) => builder.textOf(fieldOf(each, 'name')).replace(/.*\./s, '')) ?? [];

/** An annotation is a call, in which `value` is the first argument. */
export function lowerAnnotation(builder: Builder, node: SyntaxNode): IR.Expression {
  const callee = lowerClassName(builder, fieldOf(node, 'name') ?? node);
  const given = (fieldOf(node, 'arguments')?.children ?? []).map((argument): IR.Argument => {
    if (argument.type !== 'element_value_pair') return { value: lowerExpression(builder, argument) };
    const [name, value] = [builder.textOf(argument.children[0]), lowerExpression(builder, argument.children[1])];
    return name === 'value' ? { value } : { name, value };
  });
  return { kind: 'call', start: node.start, end: node.end, callee, arguments: given };
}

export function lowerAnnotations(builder: Builder, node: SyntaxNode): IR.Expression[] | undefined {
  const kept = modifiersOf(node)?.children.filter((each) => !COMPILER_NOTE.test(builder.textOf(each.children[0])));
  return kept?.length ? kept.map((each) => lowerAnnotation(builder, each)) : undefined;
}

const OPTIONAL = /@(?:[\w.]+\.)?(?:Nullable|CheckForNull)\b|\brequired\s*=\s*false\b/;

/** Adds what a declaration's annotations say about null. */
export function withNullability(builder: Builder, node: SyntaxNode, type?: IR.TypeRef): IR.TypeRef | undefined {
  const modifiers = modifiersOf(node);
  const written = modifiers?.children.length ? builder.textOf(modifiers) : '';
  const isFilledIn = written.includes('defaultValue') || builder.textOf(fieldOf(node, 'type')).startsWith('Optional');
  return OPTIONAL.test(written) && !isFilledIn ? { ...type, nullable: true } : type;
}
