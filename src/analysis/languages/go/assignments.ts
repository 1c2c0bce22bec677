import { assign, literal, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { combine, isTarget, unknown } from '../shorthand.ts';
import { fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, type Note, operation } from './builder.ts';
import { lowerExpression, operatorOf } from './expressions.ts';
import { noteForType } from './functions.ts';
import { isPrimitiveName, lowerType, zeroOf } from './types.ts';

/** Gives the statements that put a value in one of the places on the left. */
type Store = (value: IR.Expression, written?: SyntaxNode) => IR.Statement;

const ERROR_NAME = /^e$|^err|Err(?:or)?\d*$|^.err$/;

const addressed = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  node?.type === 'unary_expression' && operatorOf(node) === '&' ? fieldOf(node, 'operand') : undefined;

function noteForValue(builder: Builder, node: SyntaxNode | undefined): Note | undefined {
  if (addressed(node)) return 'pointer';
  if (node?.type !== 'call_expression') return undefined;
  const [callee, given] = node.children;
  if (builder.isBuiltIn(callee, 'new')) return 'pointer';
  return builder.isBuiltIn(callee, 'make') ? noteForType(given?.children[0]) : undefined;
}

/** After `p := &x`, and while `p` is given nothing else, a write through `p` is one to `x`. */
function aliasFor(builder: Builder, name: string, written: SyntaxNode | undefined): string | undefined {
  const target = addressed(written);
  const { node } = builder.context;
  if (!node || target?.type !== 'identifier') return undefined;
  const isReassigned = new RegExp(`(?<![*\\w.])${name}(?:, *\\w+)* *=[^=]`).test(
    builder.text.slice(target.end, node.end),
  );
  return isReassigned ? undefined : builder.lookup(builder.textOf(target))?.local;
}

function declaring(
  builder: Builder,
  node: SyntaxNode,
  at: IR.Span,
  how: Pick<IR.Assign, 'declares' | 'type'>,
  note?: Note,
): Store {
  const name = builder.textOf(node);
  return (value, written) => {
    if (name === '_') return statementOf(value, true);
    const alias = aliasFor(builder, name, written);
    if (alias) {
      builder.bind(name, { local: alias, note: 'pointer' });
      return statementOf(value, true);
    }
    const known = builder.inThisBlock(name);
    const target = known
      ? named(known.local, node)
      : builder.declare(name, node, note ?? noteForValue(builder, written));
    return statementOf({ ...assign(target, value, at), ...(known && builder.isInFunction ? undefined : how) });
  };
}

function assigning(builder: Builder, node: SyntaxNode, at: IR.Span): Store {
  return (value) => {
    const target = builder.textOf(node) === '_' ? undefined : lowerExpression(builder, node);
    return target && isTarget(target) ? statementOf(assign(target, value, at)) : statementOf(value, true);
  };
}

/** `v, ok := m[k]` and its like, or the results of one call. */
function spread(builder: Builder, names: SyntaxNode[], stores: Store[], written: SyntaxNode): IR.Statement[] {
  const value = lowerExpression(builder, written);
  const { start, end } = value;
  const [first, second] = stores;
  if (value.kind === 'call') {
    const results = builder.temporary(value);
    return stores.flatMap((store, position) => {
      const name = builder.textOf(names[position]);
      if (name === '_' && position > 0) return [];
      const isError = position === stores.length - 1 && ERROR_NAME.test(name);
      const source = position === 0 ? assign(results, value, value) : { ...results };
      return store({ kind: 'cast', start, end, value: source, result: { position, isError } });
    });
  }
  if (!first || !second) return [statementOf(value, true)];
  if (value.kind !== 'index' || written.type !== 'index_expression') return [first(value), second(unknown(value))];
  const before: IR.Statement[] = [];
  const once = (part: IR.Expression): IR.Expression => {
    if (part.kind === 'name' || part.kind === 'literal' || part.kind === 'member') return part;
    const held = builder.temporary(part);
    before.push(statementOf(assign(held, part, part), true));
    return held;
  };
  const [object, index] = [once(value.object), once(value.index)];
  const isThere: IR.Expression = {
    kind: 'binary',
    start,
    end,
    operator: 'in',
    left: { ...index },
    right: { ...object },
  };
  return [...before, second(isThere), first({ ...value, object, index })];
}

/** `v := m[k]` gives nil for a missing key of a map of pointers, unless the function sees to the key elsewhere. */
function asLookup(builder: Builder, node: SyntaxNode, value: IR.Expression): IR.Expression {
  const { node: owner } = builder.context;
  if (!owner || node.type !== 'index_expression' || value.kind !== 'index' || value.index.kind === 'literal')
    return value;
  const name = /\w+$/.exec(builder.textOf(value.object))?.[0];
  if (name === undefined || !builder.mapsOfPointers.has(name)) return value;
  const isOnlyUse = builder.textOf(owner).match(new RegExp(`\\b${name}\\[|\\brange\\b`, 'g'))?.length === 1;
  return isOnlyUse ? operation('entry', [value], node) : value;
}

function storeAll(builder: Builder, names: SyntaxNode[], stores: Store[], written: SyntaxNode[]): IR.Statement[] {
  const [only] = written;
  if (only && written.length === 1 && stores.length > 1) return spread(builder, names, stores, only);
  const values = written.map((node, position) =>
    asLookup(builder, node, lowerExpression(builder, node, builder.textOf(names[position]).slice(0, 40))),
  );
  // All are worked out before any is stored, as in `a, b = b, a`.
  const held = values.map((value) =>
    values.length > 1 && value.kind !== 'literal' ? builder.temporary(value) : undefined,
  );
  return [
    ...values.flatMap((value, position) =>
      held[position] ? statementOf(assign(held[position], value, value), true) : [],
    ),
    ...values.flatMap(
      (value, position) => stores[position]?.({ ...(held[position] ?? value) }, written[position]) ?? [],
    ),
  ];
}

export function storesFor(builder: Builder, node: SyntaxNode): Store[] {
  const isDeclaration = node.tokens.some(({ type }) => type === ':=');
  return (fieldOf(node, 'left')?.children ?? []).map((target) =>
    isDeclaration ? declaring(builder, target, node, { declares: 'variable' }) : assigning(builder, target, node),
  );
}

export function update(
  builder: Builder,
  place: SyntaxNode,
  sign: string,
  amount: IR.Expression,
  at: IR.Span,
): IR.Statement {
  const target = lowerExpression(builder, place);
  const value = combine(sign, target, amount, at);
  return statementOf(isTarget(target) ? { ...assign(target, value, at), compound: true } : value);
}

/** `=`, `:=`, `+=`, and what a `select` receives. */
export function lowerAssignment(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const names = fieldOf(node, 'left')?.children ?? [];
  const right = fieldOf(node, 'right');
  const written = right?.type === 'expression_list' ? right.children : right ? [right] : [];
  const sign = operatorOf(node).slice(0, -1);
  const [[place], [amount]] = [names, written];
  if (amount && !place) return [statementOf(lowerExpression(builder, amount), true)];
  if (sign && place && amount) return [update(builder, place, sign, lowerExpression(builder, amount), node)];
  return storeAll(builder, names, storesFor(builder, node), written);
}

export const specsOf = (node: SyntaxNode): SyntaxNode[] =>
  node.children.flatMap((child) => (child.type.endsWith('_list') ? child.children : child));

function emptyCollectionType(builder: Builder, value: SyntaxNode | undefined, declared: SyntaxNode | undefined) {
  const [first, second] = value?.children ?? [];
  const isEmpty = value?.type === 'composite_literal' && second?.children.length === 0;
  const written = declared ?? (isEmpty ? first : builder.isBuiltIn(first, 'make') ? second?.children[0] : undefined);
  return written?.type === 'slice_type' || written?.type === 'map_type' ? lowerType(builder, written) : undefined;
}

/** `var` and `const`. */
export function lowerDeclaration(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const declares = node.type === 'const_declaration' ? 'constant' : 'variable';
  let isCounting = false;
  return specsOf(node).flatMap((spec, position) => {
    const [names, written, values] = [fieldsOf(spec, 'name'), fieldOf(spec, 'type'), fieldOf(spec, 'value')];
    const isPlain = declares === 'constant' || (!values && written?.type === 'struct_type');
    const type = isPlain ? undefined : lowerType(builder, written);
    const stores = names.map((name) => declaring(builder, name, spec, { declares, type }, noteForType(written)));
    if (values) isCounting = builder.textOf(values) === 'iota';
    if (isCounting) return stores.map((store) => store(literal(position, spec)));
    // What other files put into a package's empty collection is known only by its type.
    const made = builder.isInFunction
      ? undefined
      : emptyCollectionType(builder, values?.children[0], values ? undefined : written);
    if (made?.arguments?.[0]?.name)
      return stores.map((store) =>
        store({ kind: 'cast', start: spec.start, end: spec.end, value: unknown(spec), type: made }),
      );
    if (values) return storeAll(builder, names, stores, values.children);
    // Any file of the package may set one of its variables.
    const isZero =
      declares === 'variable' &&
      (builder.isInFunction || (written?.type !== 'pointer_type' && !isPrimitiveName(builder.textOf(written))));
    // A pointer that is passed on is taken to be set whenever its users need it.
    const rest = builder.text.slice(spec.end, builder.context.node?.end ?? spec.end);
    const isPassedOn =
      written?.type === 'pointer_type' && new RegExp(`[(,] ?${builder.textOf(names[0])}[,)]`).test(rest);
    return stores.map((store) => store(isZero && !isPassedOn ? zeroOf(builder, written, spec) : unknown(spec)));
  });
}
