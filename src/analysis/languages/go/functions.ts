import { assign, literal, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { unknown } from '../shorthand.ts';
import { fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, type Context, newContext, type Note } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { lowerStatements } from './statements.ts';
import { declareTypeParameters, isSequence, lowerType, plainType, pointee, zeroOf } from './types.ts';

interface Slot {
  name?: SyntaxNode;
  type: SyntaxNode | undefined;
  declaration: SyntaxNode;
}

/** One for each name, as `a, b string` declares two. */
function slotsOf(list: SyntaxNode | undefined): Slot[] {
  if (list && list.type !== 'parameter_list') return [{ type: list, declaration: list }];
  return (list?.children ?? []).flatMap((declaration) => {
    const [names, type] = [fieldsOf(declaration, 'name'), fieldOf(declaration, 'type')];
    return names.length > 0 ? names.map((name) => ({ name, type, declaration })) : { type, declaration };
  });
}

export const noteForType = (type: SyntaxNode | undefined): Note | undefined =>
  type?.type === 'channel_type' ? 'channel' : undefined;

/** The name of the type that a method belongs to. */
export const receiverTypeOf = (builder: Builder, method: SyntaxNode): string =>
  builder.textOf(pointee(slotsOf(fieldOf(method, 'receiver'))[0]?.type));

const declareSlot = (builder: Builder, { name, type, declaration }: Slot): IR.Name =>
  name && builder.textOf(name) !== '_'
    ? builder.declare(builder.textOf(name), name, noteForType(type))
    : builder.temporary(declaration);

function lowerParameters(builder: Builder, slots: Slot[]): IR.Parameter[] {
  // Types first, as in `store *store.Store`.
  const types = slots.map(({ type }) => lowerType(builder, type));
  return slots.map((slot, position) => {
    const isRest = slot.declaration.type === 'variadic_parameter_declaration';
    const { start, end, name } = declareSlot(builder, slot);
    const type = types[position];
    return isRest
      ? { start, end, name, rest: 'list', type: { primitive: 'list', arguments: [type ?? {}] } }
      : { start, end, name, type, out: slot.type?.type === 'pointer_type' };
  });
}

/** A declaration, a method, a literal, or what an interface requires. */
export function lowerFunction(builder: Builder, node: SyntaxNode, name: string, owner?: string): IR.FunctionIR {
  const key = owner ? builder.uniqueKey(`${owner}.${name}`) : builder.key(name || '()');
  const context = newContext(node, builder.context.panic);
  const written = fieldOf(node, 'body');
  const lower = () => {
    const [own] = slotsOf(fieldOf(node, 'receiver'));
    const ownType = own?.type?.type === 'pointer_type' ? own.type.children[0] : own?.type;
    declareTypeParameters(builder, fieldOf(node, 'type_parameters') ?? (ownType && fieldOf(ownType, 'type_arguments')));
    const results = slotsOf(fieldOf(node, 'result'));
    const returnType = lowerType(builder, results[0]?.type);
    const zeros = results.map((slot) => slot.name && zeroOf(builder, slot.type, slot.name));
    const parameters = lowerParameters(builder, slotsOf(fieldOf(node, 'parameters')));
    const receiver = own && declareSlot(builder, own).name;
    context.results = results.map((slot) => ({ type: slot.type, variable: slot.name && declareSlot(builder, slot) }));
    const start = context.results.flatMap(({ variable }, position) =>
      variable ? statementOf(assign(variable, zeros[position] ?? unknown(variable), variable, 'variable'), true) : [],
    );
    const body = written ? [...start, ...lowerStatements(builder, written)] : [];
    return builder.addFunction({
      start: node.start,
      end: node.end,
      name,
      parameters,
      receiver,
      body,
      returnType,
      abstract: !written,
    });
  };
  return builder.inFunction(key, () => builder.within(context, lower));
}

/** Whether an error is certainly one, so that a caller's `err == nil` shows that another way was taken. */
function isFailure(builder: Builder, node: SyntaxNode, { present }: Context): boolean {
  if (node.type === 'composite_literal' || node.type === 'unary_expression') return true;
  const text = builder.textOf(fieldOf(node, 'function') ?? node);
  if (node.type === 'call_expression')
    return /(?:^|\.)(?:[Nn]ew\w*|Errorf?|\w+Error|[Ee]rr[A-Z]\w*)$|^errors\.Wrap/.test(text);
  return present.includes(text) || /^(?:\w+\.)?(?:Err[A-Z]\w*|EOF)$|^err[A-Z]/.test(text);
}

function lowerResult(
  builder: Builder,
  node: SyntaxNode,
  written: SyntaxNode | undefined,
  hasOthers: boolean,
): IR.Expression {
  const { start, end } = node;
  const type = plainType(written);
  if (node.type === 'nil' && (isSequence(type) || type?.type === 'map_type')) return zeroOf(builder, type, node);
  // A type with a name may be a slice or a map, whose nil can be read.
  if (node.type === 'nil' && type?.type !== 'pointer_type' && builder.textOf(type) !== 'error')
    return { kind: 'cast', start, end, value: literal(null, node) };
  const value = lowerExpression(builder, node);
  if (value.kind === 'literal') return value;
  if (/error$/i.test(builder.textOf(type)) && isFailure(builder, node, builder.context)) {
    return { kind: 'cast', start, end, value, failure: true };
  }
  const declared = hasOthers && type?.type !== 'struct_type' ? lowerType(builder, type) : undefined;
  return declared?.name || declared?.primitive ? { kind: 'cast', start, end, value, type: declared } : value;
}

export function lowerReturn(builder: Builder, node: SyntaxNode): IR.Statement {
  const { start, end } = node;
  const { results } = builder.context;
  const written = node.children[0]?.children;
  const values = written
    ? written.map((value, position) => lowerResult(builder, value, results[position]?.type, written.length > 1))
    : results.flatMap(({ variable }) => (variable ? { ...variable, start, end } : []));
  const several: IR.Expression = {
    kind: 'list',
    start,
    end,
    type: 'results',
    elements: values.map((value) => ({ value })),
  };
  return { kind: 'return', start, end, value: values.length > 1 ? several : values[0] };
}
