import { assign, literal, member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, index, isTarget, list, sequence, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { classOf, elementTypeOf, lowerType, pathOf, typeArgumentsOf } from './types.ts';

/** `label` names the lambdas among them. */
export function lowerArguments(builder: Builder, written: SyntaxNode | undefined, label = ''): IR.Argument[] {
  return (written?.children ?? []).map((node) => {
    const [keyword, last = node] = [fieldOf(node, 'name'), node.children.at(-1)];
    const isOut = hasToken(node, 'out') || hasToken(node, 'ref');
    const value =
      isOut && builder.textOf(last) === '_'
        ? builder.temporary(last)
        : lowerExpression(builder, last, undefined, label);
    return { value, name: keyword && !isOut ? builder.nameOf(keyword) : undefined, out: isOut && isTarget(value) };
  });
}

/** Calls whose type argument is the type of what they give. */
const GIVES_ITS_TYPE =
  /^(?:Get(?:Required)?(?:Keyed)?Service|Resolve|Deserialize\w*|Read(?:FromJson|As)Async|CreateInstance|Map|Adapt)$/;

const isPlainText = (builder: Builder, node: SyntaxNode): boolean =>
  node.type === 'binary_expression' ||
  /^(?:var|[sS]tring)$/.test(builder.textOf(builder.lookup(builder.textOf(node))?.note?.type)) ||
  /^[sS]tring\.|\.ToString\(\)$/.test(builder.textOf(node));

/** Gives a lambda's parameter the type that the compiler would infer: a request's context, or the class of a job. */
function typeCallbacks(builder: Builder, method: string, callee: SyntaxNode, given: IR.Argument[]): void {
  for (const { value } of given) {
    const [parameter] = value.kind === 'function' ? value.function.parameters : [];
    if (!parameter || parameter.type) continue;
    if (/^(?:Use|Run|Map\w*)$/.test(method) && /^(?:ctx|(?:httpC|c)ontext)(?:#|$)/.test(parameter.name))
      parameter.type = { name: builder.libraryType('HttpContext', parameter) };
    else if (/^(?:Enqueue|Schedule|AddOrUpdate)$/.test(method))
      parameter.type = lowerType(builder, typeArgumentsOf(callee)[0]);
  }
}

export function lowerCall(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const [written = node, given] = node.children;
  const first = given?.children[0]?.children[0];
  if (builder.textOf(written) === 'nameof')
    return literal(pathOf(builder, first)?.at(-1) ?? builder.textOf(first), node);
  // These only make a result. As bare names, rules would take them for functions that throw.
  const isResult =
    /^(?:NotFound|Unauthorized)$/.test(builder.textOf(written)) &&
    builder.isInFunction &&
    !builder.lookup(builder.textOf(written));
  const callee = isResult
    ? member(builder.variable('this', written), builder.textOf(written), written)
    : lowerExpression(builder, written);
  const name = callee.kind === 'member' || callee.kind === 'name' ? callee.name : '';
  // It changes only where the code after an `await` runs.
  if (name === 'ConfigureAwait' && callee.kind === 'member') return callee.object;
  const route = first?.type === 'string_literal' ? builder.textOf(first).slice(1, -1).slice(0, 40) : '';
  const value = { ...call(callee, [], node), arguments: lowerArguments(builder, given, `${name}(${route})`) };
  typeCallbacks(builder, name, written, value.arguments);
  // Entity Framework 6 takes a text there, and its successor an interpolated string, whose holes become parameters.
  if (name === 'SqlQuery' && callee.kind === 'member' && first && isPlainText(builder, first))
    value.callee = { ...callee, name: 'SqlQueryRaw' };
  const type = GIVES_ITS_TYPE.test(name) ? typeArgumentsOf(written).at(-1) : undefined;
  return type ? { kind: 'cast', start, end, value, type: lowerType(builder, type) } : value;
}

/** What the braces after `new T` do to the object. */
function initialise(
  builder: Builder,
  object: IR.Expression,
  node: SyntaxNode,
  type: SyntaxNode | undefined,
): IR.Statement[] {
  const element = elementTypeOf(type);
  // Constants come first, as they may say what the other members mean: a content type, or a mode.
  const isSetting = (item: SyntaxNode) =>
    item.type === 'assignment_expression' &&
    item.children[0]?.type === 'identifier' &&
    item.children[1]?.type === 'string_literal';
  return node.children
    .toSorted((a, b) => Number(isSetting(b)) - Number(isSetting(a)))
    .flatMap((item) => {
      const [left, right] = item.children;
      if (item.type !== 'assignment_expression' && item.type !== 'with_initializer') {
        const values = item.type === 'initializer_expression' ? item.children : [item];
        const added = values.map((value) => lowerExpression(builder, value, element));
        return statementOf(
          call(member({ ...object }, 'Add', { start: item.start, end: item.start + 1 }), added, item),
          true,
        );
      }
      if (!left || !right) return [];
      const [key] = left.type === 'element_binding_expression' ? lowerArguments(builder, left) : [];
      const target = key ? index({ ...object }, key.value, left) : member({ ...object }, builder.nameOf(left), left);
      // The type of this `new()` is a library's, which is known by the member that it is put in.
      const isKnownByPlace =
        right.type === 'implicit_object_creation_expression' && builder.textOf(left) === 'StartInfo';
      const inner = isKnownByPlace ? childOfType(right, 'initializer_expression') : right;
      if (inner?.type === 'initializer_expression') return initialise(builder, target, inner, undefined);
      return statementOf(
        assign(target, lowerExpression(builder, right, key && element, builder.nameOf(left).slice(0, 40)), item),
        true,
      );
    });
}

function initialised(
  builder: Builder,
  made: IR.Expression,
  initializer: SyntaxNode,
  type: SyntaxNode | undefined,
  at: IR.Span,
): IR.Expression {
  const body: IR.Statement[] = [];
  const object = builder.held(made, body);
  return sequence([...body, ...initialise(builder, object, initializer, type)], object, at);
}

const PATH = /^[@$]*"|^[\w.]*(?:path|file(?:name)?)$/i;

/** `new T(…) {…}`, or `new(…)` where `expected` is the type. */
export function lowerCreation(builder: Builder, node: SyntaxNode, expected: SyntaxNode | undefined): IR.Expression {
  const { start, end } = node;
  const type = fieldOf(node, 'type') ?? expected;
  // Rules tell an exception by its plain name.
  const isException = type?.type === 'identifier' && builder.textOf(type).endsWith('Exception');
  const callee = isException ? lowerExpression(builder, type) : classOf(builder, type);
  const given = lowerArguments(builder, childOfType(node, 'argument_list'));
  // Given a path, it opens the file itself.
  const [source] = given;
  const isPath = (text: string) => PATH.test(text) || builder.textOf(builder.lookup(text)?.note?.type) === 'string';
  if (source && /Stream(?:Reader|Writer)$/.test(builder.textOf(type)) && isPath(builder.textOf(source.value))) {
    source.value = call(member(builder.libraryType('File', node), 'Open', source.value), [source.value], source.value);
  }
  const initializer = childOfType(node, 'initializer_expression');
  const sets = initializer?.children[0]?.type;
  const unnamed: IR.Expression =
    sets === 'assignment_expression' || sets === 'initializer_expression'
      ? { kind: 'record', start, end, entries: [] }
      : sets
        ? list([], node)
        : unknown(
            node,
            given.map(({ value }) => value),
          );
  const made = callee ? { ...call(callee, [], node), arguments: given, construct: true } : unnamed;
  return initializer?.children.length ? initialised(builder, made, initializer, type, node) : made;
}

/** A copy with some members changed, which stands for the original too. */
export function lowerWith(builder: Builder, node: SyntaxNode): IR.Expression {
  const [original = node, ...children] = node.children;
  return initialised(builder, lowerExpression(builder, original), { ...node, children }, undefined, node);
}

/** A record keeps its members apart from its keys, behind a dot. */
const memberKey = (name: string, at: IR.Span) => literal(`.${name}`, at);

export function lowerAnonymous(builder: Builder, node: SyntaxNode): IR.Expression {
  const entries: IR.RecordLiteral['entries'] = [];
  let name: string | undefined;
  for (const [position, child] of node.children.entries()) {
    const next = node.children[position + 1];
    if (next && node.tokens.some(({ type, start }) => type === '=' && start >= child.end && start < next.start)) {
      name = builder.nameOf(child);
      continue;
    }
    const value = lowerExpression(builder, child);
    entries.push({ key: memberKey(name ?? builder.nameOf(fieldOf(child, 'name') ?? child), child), value });
    name = undefined;
  }
  return { kind: 'record', start: node.start, end: node.end, entries };
}

/** Each element is there under its position, as `ItemN`, and under its name if it has one. */
export function lowerTuple(builder: Builder, node: SyntaxNode, expected: SyntaxNode | undefined): IR.Expression {
  const before: IR.Statement[] = [];
  const entries = lowerArguments(builder, node).flatMap(({ name, value }, position) => {
    const declared = expected?.type === 'tuple_type' ? expected.children[position] : undefined;
    const inferred = value.kind === 'name' || value.kind === 'member' ? value.name : undefined;
    const label = (declared && builder.nameOf(fieldOf(declared, 'name'))) || (name ?? inferred);
    const held = value.kind === 'literal' ? value : builder.held(value, before);
    const names = new Set([`Item${position + 1}`, ...(label ? [label] : [])]);
    const keys = [literal(position, value), ...[...names].map((each) => memberKey(each, value))];
    return keys.map((key) => ({ key, value: { ...held } }));
  });
  return sequence(before, { kind: 'record', start: node.start, end: node.end, entries }, node);
}

/** `[a, ..b]`, or the braces of an array. */
export function lowerCollection(builder: Builder, node: SyntaxNode, expected: SyntaxNode | undefined): IR.Expression {
  const { start, end } = node;
  if (node.children.length === 0 && /Dictionary/.test(builder.textOf(expected)))
    return { kind: 'record', start, end, entries: [] };
  const elements = node.children.map((item) => {
    const inner = item.type === 'collection_element' ? item.children[0] : undefined;
    const value = lowerExpression(builder, inner?.children[0] ?? item, elementTypeOf(expected));
    return { value, spread: inner?.type === 'spread_element' };
  });
  return { kind: 'list', start, end, type: 'list', elements };
}
