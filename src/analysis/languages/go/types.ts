import { assign, literal, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, list, unknown } from '../shorthand.ts';
import { fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerFunction } from './functions.ts';

const NUMBER = /^(?:u?int(?:8|16|32|64|ptr)?|float(?:32|64)|complex(?:64|128))$/;
/** A byte or a rune is a piece of text, and so is not harmless as other numbers are. */
const UNTELLING = /^(?:any|error|comparable|byte|rune)$/;
const NAMED = new Set(['type_identifier', 'identifier', 'qualified_type', 'selector_expression']);
/** Rules of go-playground/validator, and so of gin's binding, that admit only harmless text. */
const STRICT_TAG =
  /\b(?:binding|validate):"(?:[^"|]*,)?(?:oneof=|eq=|(?:uuid\w*|ulid|alpha|alphanum|numeric|number|boolean|hexadecimal|mongodb|e164|semver)[,"]|datetime=)/;

export const isPrimitiveName = (name: string): boolean =>
  name === 'string' || name === 'bool' || NUMBER.test(name) || UNTELLING.test(name);

/** Without parentheses and type arguments. */
export function plainType(node: SyntaxNode | undefined): SyntaxNode | undefined {
  const isWrapper = /^(?:parenthesized_\w+|generic_type|type_elem|type_instantiation_expression)$/.test(
    node?.type ?? '',
  );
  return isWrapper ? plainType(node?.children[0]) : node;
}

export const pointee = (node: SyntaxNode | undefined): SyntaxNode | undefined => {
  const plain = plainType(node);
  return plain?.type === 'pointer_type' ? pointee(plain.children[0]) : plain;
};

export const isSequence = (node: SyntaxNode | undefined): boolean => /^(?:slice|\w*array)_type$/.test(node?.type ?? '');

function lowerNamed(builder: Builder, node: SyntaxNode): IR.TypeRef {
  const [qualifier, last] = node.children;
  if (qualifier) {
    return { name: member(builder.variable(builder.textOf(qualifier), qualifier), builder.textOf(last), node) };
  }
  const name = builder.textOf(node);
  if (name === 'string') return { primitive: 'text' };
  if (name === 'bool') return { primitive: 'boolean' };
  if (NUMBER.test(name)) return { primitive: 'number' };
  return UNTELLING.test(name) || builder.noteOf(node) === 'type-parameter'
    ? {}
    : { name: builder.variable(name, node) };
}

export function lowerType(builder: Builder, written: SyntaxNode | undefined): IR.TypeRef | undefined {
  const node = pointee(written);
  if (!node) return undefined;
  if (NAMED.has(node.type)) return lowerNamed(builder, node);
  if (node.type === 'struct_type' && node.children[0]?.children.length) {
    return { name: defineLocalType(builder, 'struct', node) };
  }
  if (!isSequence(node) && node.type !== 'map_type' && node.type !== 'channel_type') return {};
  const element = fieldOf(node, 'element') ?? fieldOf(node, 'value');
  if (isSequence(node) && /^(?:byte|rune)$/.test(builder.textOf(element))) return { primitive: 'text' };
  return { primitive: 'list', arguments: [lowerType(builder, element) ?? {}] };
}

export const emptyMap = ({ start, end }: IR.Span): IR.Expression => ({ kind: 'record', start, end, entries: [] });

/** What a variable of the type starts as. A nil slice or map can be read, so it is an empty one. */
export function zeroOf(builder: Builder, written: SyntaxNode | undefined, at: IR.Span): IR.Expression {
  const node = plainType(written);
  if (node?.type === 'pointer_type' || builder.textOf(node) === 'error') return literal(null, at);
  if (node?.type === 'map_type') return emptyMap(at);
  if (isSequence(node)) return list([], at);
  const { name, primitive } = lowerType(builder, node) ?? {};
  if (name) return { ...call(name, [], at), construct: true };
  if (primitive === 'number') return literal(0, at);
  return primitive === 'text' ? literal('', at) : primitive === 'boolean' ? literal(false, at) : unknown(at);
}

function addField(builder: Builder, lowered: IR.ClassIR, node: SyntaxNode): void {
  const { start, end } = node;
  const written = fieldOf(node, 'type');
  const type = lowerType(builder, written) ?? {};
  const names = fieldsOf(node, 'name');
  const isStrict = STRICT_TAG.test(builder.textOf(fieldOf(node, 'tag')));
  for (const name of names) {
    lowered.fields.push({ start, end, name: builder.textOf(name), type: isStrict ? { primitive: 'choice' } : type });
  }
  if (names.length > 0 || !type.name) return;
  const plain = pointee(written);
  lowered.fields.push({ start, end, name: builder.textOf(plain?.children[1] ?? plain), type, embedded: true });
  lowered.bases.push(type.name);
}

function addRequirement(builder: Builder, lowered: IR.ClassIR, node: SyntaxNode): void {
  if (node.type === 'method_elem') {
    const name = builder.textOf(fieldOf(node, 'name'));
    lowered.methods.push({ name, role: 'method', function: lowerFunction(builder, node, name, lowered.key) });
    return;
  }
  const base = node.children.length === 1 ? lowerType(builder, node)?.name : undefined;
  if (base) lowered.bases.push(base);
}

export function newClass(builder: Builder, name: string, { start, end }: IR.Span): IR.ClassIR {
  const lowered: IR.ClassIR = {
    start,
    end,
    key: builder.uniqueKey(name),
    name,
    form: 'class',
    bases: [],
    methods: [],
    fields: [],
  };
  builder.classes.push(lowered);
  return lowered;
}

export function addDefinition(builder: Builder, variable: IR.Name, lowered: IR.ClassIR): void {
  const value: IR.Expression = { kind: 'class', start: lowered.start, end: lowered.end, class: lowered };
  builder.definitions.push(statementOf(assign(variable, value, lowered, 'constant'), true));
}

/** Fills in the class that stands for a type. */
export function describeType(builder: Builder, lowered: IR.ClassIR, written: SyntaxNode | undefined): void {
  const node = plainType(written);
  if (node?.type === 'struct_type') {
    for (const field of node.children[0]?.children ?? []) addField(builder, lowered, field);
  } else if (node?.type === 'interface_type') {
    lowered.form = 'interface';
    for (const element of node.children) addRequirement(builder, lowered, element);
  } else {
    lowered.underlying = lowerType(builder, node) ?? {};
  }
}

/** A type inside a function has no methods and captures nothing, so it is moved to the top level. */
export function defineLocalType(builder: Builder, name: string, node: SyntaxNode): IR.Name {
  return builder.atTopLevel(() => {
    const lowered = newClass(builder, `%${name}`, node);
    const variable = builder.declare(lowered.key, node);
    builder.bind(name, { local: variable.name });
    describeType(builder, lowered, node);
    addDefinition(builder, variable, lowered);
    return named(variable.name, node);
  });
}

export function declareTypeParameters(builder: Builder, list: SyntaxNode | undefined): void {
  for (const item of list?.children ?? []) {
    for (const name of item.type === 'type_elem' ? item.children : fieldsOf(item, 'name')) {
      builder.bind(builder.textOf(name), { local: builder.textOf(name), note: 'type-parameter' });
    }
  }
}
