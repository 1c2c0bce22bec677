import { assign, literal, member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { call, isTarget, unknown } from '../shorthand.ts';
import type { Builder, Local } from './builder.ts';
import { lowerInitialiser, lowerTypeCall } from './calls.ts';
import { collectDeclarations } from './declarations.ts';
import { lowerExpression } from './expressions.ts';
import { lowerName } from './names.ts';
import { pointsIntoTemporary } from './standard-types.ts';
import * as T from './types.ts';

/** The branches of an `#if` may each declare the same variable. */
function variable(builder: Builder, name: string, at: IR.Span, note: Local): IR.Name {
  const known = builder.inThisBlock(name);
  if (!known) return builder.declare(name, at, note);
  builder.bind(name, { local: known.local, note: { type: note.type } });
  return { kind: 'name', ...at, name: known.local };
}

/** `auto [key, value] = pair` */
function unpack(builder: Builder, names: SyntaxNode, value: IR.Expression, at: IR.Span): IR.Statement[] {
  const whole = builder.temporary(at);
  const fields = builder.symbols.layoutOf(builder.typeOf(value))?.fields;
  const parts = names.children.map((name, position) => {
    const field = fields?.[position];
    const part: IR.Expression = field
      ? member(whole, field.name, at)
      : { kind: 'index', ...at, object: whole, index: literal(position, at) };
    return assign(
      variable(builder, builder.source.textOf(name), at, {
        type: field?.type ?? builder.typeOf(value).arguments?.[position] ?? T.NO_TYPE,
      }),
      part,
      at,
      'variable',
    );
  });
  return [assign(whole, value, at), ...parts].map((each) => statementOf(each, true));
}

/** Declares one local variable with its value. */
export function bindLocal(
  builder: Builder,
  declared: T.Declared,
  value: IR.Expression,
  at: IR.Span,
  isStatic = false,
): IR.Statement[] {
  if (!declared.name) return [statementOf(value, true)];
  if (declared.name.type === 'structured_binding_declarator') return unpack(builder, declared.name, value, at);
  const name = builder.source.textOf(declared.name);
  const given = builder.typeOf(value);
  const isInferred = !declared.type.name || declared.type.name === '__inferred';
  const inferred = given.length === undefined ? given : T.pointerTo(T.elementOf(given));
  let type = builder.symbols.resolved(isInferred && declared.type.length === undefined ? inferred : declared.type);
  if (type.length === 0 && value.kind === 'literal' && typeof value.value === 'string')
    type = { ...type, length: value.value.length + 1 };
  const isOwn = (node: IR.Expression): node is IR.Name => node.kind === 'name' && builder.isTaken(node.name);
  if (declared.type.isReference && isOwn(value)) {
    builder.bind(name, { local: value.name, note: { type } });
    return [];
  }
  const isFixed = !builder.routine.reassigned.has(name);
  const isAddress = value.kind === 'cast' && value.address && given.length === undefined;
  const note: Local = {
    type,
    constant:
      type.isConstant && T.isNumber(type) && value.kind === 'literal' && Number.isInteger(value.value)
        ? Number(value.value)
        : undefined,
    pointsTo: isFixed && isAddress && type.pointers > 1 && isOwn(value.value) ? value.value : undefined,
  };
  const byReference = declared.type.isReference && (isTarget(value) || value.kind === 'call');
  // An `int` may hold a character.
  if (T.isNumber(type) && T.isPlain(given) && T.isCharacter(given)) type = note.type = given;
  const target = variable(builder, name, builder.span(declared.name), note);
  const declaration = statementOf({
    ...assign(target, value, at, isStatic ? undefined : 'variable'),
    type: builder.typeRef(type, at),
    byReference,
  });
  if (type.pointers === 0 || !pointsIntoTemporary(builder, value)) return [declaration];
  return [declaration, statementOf(call(builder.outside('string::~string', at), [{ ...target }], at), true)];
}

/** The grammar takes `File file(path);` for the prototype of a function that takes a `path`. */
function constructedFromNames(
  builder: Builder,
  { type, parameters }: T.Declared,
  at: IR.Span,
): IR.Expression | undefined {
  const asValue = (parameter: SyntaxNode): IR.Expression | undefined => {
    const [name, rest] = parameter.children;
    // `Service service(std::make_unique<Store>());`
    const isMade = rest?.type === 'abstract_function_declarator' && rest.children[0]?.children.length === 0;
    if (name && isMade && /\bmake_(?:unique|shared)$/.test(T.nameOf(builder, name)))
      return lowerTypeCall(builder, name, undefined, at);
    if (!name || !name.type.endsWith('identifier') || builder.symbols.findType(T.nameOf(builder, name), builder.space))
      return undefined;
    const value = lowerName(builder, T.nameOf(builder, name), builder.span(name));
    if (!rest) return value;
    const [inner] = rest.children;
    if (rest.type === 'abstract_array_declarator')
      return { kind: 'index', ...at, object: value, index: lowerExpression(builder, inner) };
    const values = rest.type === 'abstract_function_declarator' ? inner?.children.map(asValue) : undefined;
    return (
      values &&
      call(
        value,
        values.map((each) => each ?? unknown(at)),
        at,
      )
    );
  };
  const written = builder.symbols.isCpp ? (parameters?.children ?? []) : [];
  const values = written.flatMap((parameter) => asValue(parameter) ?? []);
  if (values.length === 0 || values.length < written.length) return undefined;
  const resolved = builder.symbols.resolved(type);
  const isCopy = values.length === 1 && (T.isString(resolved) || T.isSmartPointer(resolved));
  const maker = T.isPlain(resolved) && !isCopy ? builder.makerOf(resolved, at) : undefined;
  if (T.isString(resolved) && isCopy) return call(builder.outside('string', at), values, at);
  return maker ? { ...call(maker, values, at), construct: true } : values[0];
}

/** A type or an alias that is declared inside a function. */
export function declareType(builder: Builder, node: SyntaxNode): void {
  const { source, symbols, path, space } = builder;
  collectDeclarations(source, node, symbols, path, space);
  if (T.isRecordSpecifier(node) && builder.classOf(T.specifiedType(builder, node)))
    builder.localClasses.push({ node, space });
}

/** A declaration inside a function. */
export function lowerDeclaration(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const specifier = fieldOf(node, 'type');
  if (specifier && fieldOf(specifier, 'body')) declareType(builder, specifier);
  if (T.hasWord(builder, node, /^extern$/)) return [];
  const [at, isStatic] = [builder.span(node), T.hasWord(builder, node, /^static$/)];
  return fieldsOf(node, 'declarator').flatMap((declarator) => {
    const declared = T.declared(builder, node, declarator);
    const type = builder.symbols.resolved(declared.type);
    const value = declared.parameters
      ? constructedFromNames(builder, declared, at)
      : lowerInitialiser(builder, declared.value ?? fieldOf(node, 'value'), type, at);
    if (!value) return [];
    // A static variable starts with what an earlier call left in it.
    const isLeftOver =
      isStatic &&
      !(type.isConstant && T.isPlain(type)) &&
      type.length === undefined &&
      /^(?:literal|record)$/.test(value.kind) &&
      !(value.kind === 'literal' && typeof value.value === 'string');
    const statements = bindLocal(builder, declared, isLeftOver ? unknown(at) : value, at, isStatic);
    return declared.value ? statements : statements.map((statement) => ({ ...statement, synthetic: true }));
  });
}
