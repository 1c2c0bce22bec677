import { assign, literal, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { call, isTarget, unknown } from '../shorthand.ts';
import { lowerAlgorithm } from './algorithms.ts';
import type { Builder } from './builder.ts';
import { converted, lowerExpression } from './expressions.ts';
import { GIVES_ELEMENT, lowerOwnership, markedReceiver, withRanges } from './standard-types.ts';
import { lastPart, scopeOf } from './symbols.ts';
import * as T from './types.ts';

/** The name of a destructor. */
export const DESTRUCTOR = '~';

const lowerAll = (builder: Builder, list: SyntaxNode | undefined) =>
  (list?.children ?? []).map((child) => lowerExpression(builder, child));

/** A struct's value, from `{ first, .name = second }`. */
function recordOf(builder: Builder, list: SyntaxNode | undefined, type: T.CType, at: IR.Span): IR.Expression {
  const fields = builder.symbols.layoutOf(type)?.fields ?? [];
  let position = 0;
  const entries = (list?.children ?? []).map((element) => {
    const isNamed = element.type === 'initializer_pair';
    const path = isNamed
      ? element.children.slice(0, -1).map((part) => builder.source.textOf(part).replace(/^\. /, ''))
      : [];
    if (isNamed) position = fields.findIndex(({ name }) => name === path[0]);
    const field = fields[position++];
    const span = builder.span(element);
    const value = lowerInitialiser(
      builder,
      isNamed ? element.children.at(-1) : element,
      field?.type ?? T.NO_TYPE,
      span,
    );
    return { key: literal(path.join('.') || (field?.name ?? `%${position}`), span), value };
  });
  return { kind: 'record', ...at, entries };
}

/** A value of a type, made from a list in braces or parentheses, or from nothing. */
export function construct(
  builder: Builder,
  written: T.CType,
  list: SyntaxNode | undefined,
  at: IR.Span,
): IR.Expression {
  const type = builder.symbols.resolved(written);
  const elements = list?.children ?? [];
  const isBraced = list?.type === 'initializer_list';
  const listOf = (element: T.CType): IR.Expression => ({
    kind: 'list',
    ...at,
    type: 'list',
    elements: elements.map((child) => ({
      value: lowerInitialiser(
        builder,
        child.type === 'initializer_pair' ? child.children.at(-1) : child,
        element,
        builder.span(child),
      ),
    })),
  });
  if (type.length !== undefined)
    return T.isCharacter(type) && type.pointers === 0 ? unknown(at) : listOf(T.elementOf(type));
  const layout = type.pointers === 0 ? builder.symbols.layoutOf(type) : undefined;
  const isDesignated = elements[0]?.type === 'initializer_pair';
  const isUnknownStruct = !builder.symbols.isCpp && isBraced && type.pointers === 0;
  if (isDesignated || isUnknownStruct || (layout && !layout.isClass && (isBraced || elements.length !== 1)))
    return builder.typed(recordOf(builder, list, type, at), type);
  if (T.isSmartPointer(type) && elements.length === 0) return builder.typed(literal(null, at), type);
  const maker = type.pointers === 0 ? builder.makerOf(type, at) : undefined;
  const isWrapper = T.isSmartPointer(type) || T.isString(type);
  if (!maker || (isWrapper && elements.length === 1)) {
    if (elements.length === 1) return builder.typed(lowerInitialiser(builder, elements[0], type, at), type);
    return elements.length > 1 ? listOf(T.NO_TYPE) : unknown(at);
  }
  const isCollection = isBraced && !layout && /(?:vector|array|list|deque|set|map)$/.test(type.name);
  const values = isCollection
    ? [listOf(type.name.endsWith('map') ? T.NO_TYPE : T.elementOf(type))]
    : lowerAll(builder, list);
  return builder.typed({ ...call(maker, values, at), construct: true }, type);
}

/** An expression or a list in braces, as a value of the given type. */
export function lowerInitialiser(
  builder: Builder,
  node: SyntaxNode | undefined,
  type: T.CType,
  at: IR.Span,
): IR.Expression {
  if (!node) return construct(builder, type, undefined, at);
  if (node.type === 'initializer_list' || node.type === 'argument_list')
    return construct(builder, type, node, builder.span(node));
  const value = lowerExpression(builder, node);
  // A pointer that becomes a string, or another object, is copied from.
  const given = builder.typeOf(value);
  const isConverted =
    builder.symbols.isCpp &&
    T.isPlain(type) &&
    !T.isPlain(given) &&
    type.name &&
    !T.isSmartPointer(type) &&
    !T.isIterator(type) &&
    !T.isNumber(type);
  const mayBePointer = T.isString(type) && !given.name && value.kind === 'call' && value.callee.kind === 'name';
  if ((isConverted && !type.isReference) || mayBePointer)
    return builder.typed(call(builder.outside('string', value), [value], value), type);
  const isNull = value.kind === 'literal' && value.value === 0 && type.length === undefined && type.pointers > 0;
  return isNull ? literal(null, value) : value;
}

function allocated(builder: Builder, name: string, value: IR.Expression, type: T.CType, at: IR.Span): IR.Expression {
  return builder.typed(call(builder.outside(name, at), [value], at), type);
}

export function lowerNew(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Expression {
  const type = T.specifiedType(builder, fieldOf(node, 'type'));
  const [length, placement] = [fieldOf(node, 'declarator')?.children[0], fieldOf(node, 'placement')];
  const value = length ? lowerExpression(builder, length) : construct(builder, type, fieldOf(node, 'arguments'), at);
  if (placement && !builder.source.textOf(placement).includes('nothrow'))
    return builder.typed(unknown(at, [...lowerAll(builder, placement), value]), T.pointerTo(type));
  if (!length) return allocated(builder, 'operator new', value, T.pointerTo(type), at);
  return allocated(builder, 'operator new[]', T.isByte(type) ? value : unknown(value, [value]), T.pointerTo(type), at);
}

/** The call of an object's destructor, if its class has one. */
export function destruction(builder: Builder, object: IR.Expression, type: T.CType, at: IR.Span): IR.Statement[] {
  if (T.isUniquePointer(type)) {
    const freed = statementOf(call(builder.outside('operator delete', at), [object], at), true);
    return [...destruction(builder, object, T.pointerTo(T.elementOf(type)), at), freed];
  }
  if (T.isSmartPointer(type)) return [];
  const { methods = [] } = builder.classOf(type)?.layout ?? {};
  if (!methods.some(({ name }) => name.startsWith(DESTRUCTOR))) return [];
  return [statementOf(call({ ...member(object, DESTRUCTOR, at), indirect: type.pointers > 0 }, [], at), true)];
}

export function lowerDelete(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Expression {
  const operand = lowerExpression(builder, node.children[0]);
  const result = call(builder.outside('operator delete', at), [operand], at);
  const isArray = /^(?::: )?delete \[/.test(builder.source.textOf(node));
  const body =
    isTarget(operand) && !isArray && hasToken(node, 'delete')
      ? destruction(builder, operand, builder.typeOf(operand), at)
      : [];
  return body.length > 0 ? { kind: 'sequence', ...at, body, result } : result;
}

/** Calls that are C++'s way of writing a cast, a constructor or `new`. */
export function lowerTypeCall(
  builder: Builder,
  callee: SyntaxNode,
  list: SyntaxNode | undefined,
  at: IR.Span,
): IR.Expression | undefined {
  const { symbols, space } = builder;
  if (callee.type === 'primitive_type')
    return converted(builder, lowerExpression(builder, list?.children[0]), T.specifiedType(builder, callee), at);
  const name = /identifier|template_(?:function|type)/.test(callee.type) ? T.nameOf(builder, callee) : '';
  if (!name || builder.lookup(name)) return undefined;
  const [argument] = T.templateArgumentsOf(builder, callee) ?? [];
  if (argument && /^(?:static|const|reinterpret)_cast$/.test(name))
    return converted(builder, lowerExpression(builder, list?.children[0]), argument, at);
  if (argument?.pointers && name === 'dynamic_cast')
    return converted(builder, call(builder.outside(name, at), lowerAll(builder, list), at), argument, at);
  if (argument && symbols.libraryName(name) === 'dynamic_pointer_cast') {
    const type = { name: 'shared_ptr', pointers: 0, arguments: [argument] };
    return builder.typed(call(builder.outside('dynamic_cast', at), lowerAll(builder, list), at), type);
  }
  const maker = /^make_(unique|shared)$/.exec(symbols.libraryName(name));
  if (argument && maker) {
    const value =
      argument.length === undefined ? construct(builder, argument, list, at) : unknown(at, lowerAll(builder, list));
    return allocated(
      builder,
      'operator new',
      value,
      { name: `${maker[1]}_ptr`, pointers: 0, arguments: [argument] },
      at,
    );
  }
  const type = T.specifiedType(builder, callee);
  const isMethod =
    symbols.memberOf(builder.routine.owner, name) && name !== lastPart(builder.routine.owner?.name ?? '');
  const isType = symbols.findType(name, space) && !symbols.findValue(name, space) && !isMethod;
  return isType || T.isString(type) || T.isSmartPointer(type) ? construct(builder, type, list, at) : undefined;
}

/** What the standard containers' and smart pointers' methods give. */
function resultOfLibrary(builder: Builder, callee: IR.Expression): T.CType | undefined {
  if (callee.kind === 'name' && /^(?:getchar|f?getc)$/.test(callee.name)) return { name: 'char', pointers: 0 };
  if (callee.kind !== 'member') return undefined;
  const element = T.elementOf(builder.typeOf(callee.object));
  if (/^(?:find|c?begin|erase)$/.test(callee.name) && !T.isString(builder.typeOf(callee.object)))
    return T.pointerTo(T.itemOf(builder.typeOf(callee.object)));
  if (/^(?:size|length|count)$/.test(callee.name)) return T.NUMBER;
  if (GIVES_ELEMENT.test(callee.name)) return element;
  const { name } = builder.typeOf(callee.object);
  if ((callee.name === 'substr' && name.endsWith('string')) || (callee.name === 'str' && name.endsWith('stream')))
    return T.STRING;
  return /^(?:get|release|data|c_str)$/.test(callee.name) ? T.pointerTo(element) : undefined;
}

/** The struct that a list in braces makes, as this argument of a call. */
function structTaken(builder: Builder, callee: IR.Expression, position: number): T.CType | undefined {
  const { symbols, space } = builder;
  const holder = callee.kind === 'member' ? builder.typeOf(callee.object) : T.NO_TYPE;
  const isThrough = callee.kind === 'member' && callee.indirect && T.isPlain(holder);
  const owner = symbols.recordOf(isThrough ? T.elementOf(holder) : holder);
  const declared =
    callee.kind === 'member'
      ? symbols.memberOf(owner, callee.name)
      : symbols.findValue(callee.kind === 'name' ? callee.name : '', space);
  const name = declared?.parameters?.[position];
  const isAdded = !declared && callee.kind === 'member' && /^push(?:_back|_front)?$/.test(callee.name);
  const scope = owner?.name ?? scopeOf(declared?.name ?? '');
  const type = isAdded ? T.elementOf(holder) : { name: name ?? '', pointers: 0, scope };
  return symbols.layoutOf(type) ? type : undefined;
}

function lowerArguments(builder: Builder, callee: IR.Expression, list: SyntaxNode | undefined): IR.Expression[] {
  return (list?.children ?? []).map((child, position) => {
    const type = child.type === 'initializer_list' ? structTaken(builder, callee, position) : undefined;
    return type ? construct(builder, type, child, builder.span(child)) : lowerExpression(builder, child);
  });
}

export function lowerCall(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Expression {
  const [written = node, list] = node.children;
  const special = builder.symbols.isCpp ? lowerTypeCall(builder, written, list, at) : undefined;
  if (special) return special;
  const target = lowerExpression(builder, written);
  const values = withRanges(builder, lowerArguments(builder, target, list));
  // `(*callback)(value)`
  const callee = markedReceiver(builder, target.kind === 'index' && target.indirect ? target.object : target);
  const standard =
    builder.symbols.isCpp &&
    (lowerOwnership(builder, callee, values, at) ??
      (callee.kind === 'name' && builder.symbols.findValue(callee.name, '')
        ? undefined
        : lowerAlgorithm(builder, callee, values, at)));
  if (standard) return standard;
  const name = callee.kind === 'name' ? callee.name : '';
  const [only] = values;
  // The grammar takes `(size_t)(n)` for a call.
  if (only && written.type === 'parenthesized_expression' && builder.symbols.findType(name, builder.space)?.alias)
    return converted(builder, only, { name, pointers: 0, scope: builder.space }, at);
  // C's `getline` takes the address of a pointer, and C++'s a stream.
  if (name === 'getline' && only?.kind !== 'cast') return call(builder.outside('istream::getline', callee), values, at);
  // Given null, it goes on in the text that it was last given.
  if (name === 'strtok' && only?.kind !== 'literal') builder.routine.tokenized = only;
  else if (name === 'strtok' && builder.routine.tokenized) values.push(builder.routine.tokenized);
  // A descriptor is only a number, so a socket is told by its name, or by its file's accepting connections.
  if (
    name === 'read' &&
    only &&
    (/sock|client|conn|peer/i.test(builder.textOf(only)) || /\baccept4?\s*\(/.test(builder.text))
  )
    values.push(literal('socket', at));
  const rest = name === 'va_start' ? builder.lookup('...') : undefined;
  if (rest && only && isTarget(only)) return assign(only, named(rest.local, at), at);
  const references = builder.symbols.findValue(name, '')?.references;
  const isOut = (value: IR.Expression, position: number) =>
    (value.kind === 'cast' && value.address && builder.typeOf(value).length === undefined) ||
    references?.includes(position);
  const lowered: IR.Call = {
    kind: 'call',
    ...at,
    callee,
    arguments: values.map((value, position) => (isOut(value, position) ? { value, out: true } : { value })),
  };
  const declared = builder.typeOf(callee);
  if (only && (name === 'move' || name === 'forward')) return builder.typed(lowered, builder.typeOf(only));
  return builder.typed(lowered, declared.name ? declared : resultOfLibrary(builder, callee));
}
