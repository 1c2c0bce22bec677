import { assign, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, newContext } from './builder.ts';
import { lowerArguments } from './calls.ts';
import { lowerExpression } from './expressions.ts';
import { lowerBlock } from './statements.ts';
import { awaited, declareTypeParameters, lowerType, pathOf } from './types.ts';

export const modifiersOf = (builder: Builder, node: SyntaxNode): string[] =>
  node.children.flatMap((child) => (child.type === 'modifier' ? builder.textOf(child) : []));

/** Each is a call, by its simple name without `Attribute`. */
export function lowerAttributes(builder: Builder, node: SyntaxNode): IR.Call[] | undefined {
  const written = node.children.flatMap((child) => (child.type === 'attribute_list' ? child.children : []));
  const attributes = written.flatMap((attribute) => {
    const name = pathOf(builder, fieldOf(attribute, 'name'))
      ?.at(-1)
      ?.replace(/(?<=.)Attribute$/, '');
    if (name === undefined) return [];
    const given = lowerArguments(builder, childOfType(attribute, 'attribute_argument_list'));
    // Like Bean Validation's, its pattern must match the whole value.
    if (name === 'RegularExpression' && given[0]) given[0].name = 'regexp';
    return { ...call(builder.libraryType(name, attribute), [], attribute), arguments: given };
  });
  return attributes.length > 0 ? attributes : undefined;
}

export const hasAttribute = (attributes: IR.Call[] | undefined, name: string): IR.Call | undefined =>
  attributes?.find(({ callee }) => callee.kind === 'name' && callee.name.endsWith(`.${name}`));

/** The nodes that have a parameter's `name` and `type`. For one with `params`, that is the list itself. */
export function parametersIn(list: SyntaxNode | undefined): SyntaxNode[] {
  if (list?.type === 'implicit_parameter') return [list];
  const plain = list?.children.filter(({ type }) => type === 'parameter') ?? [];
  return list && hasToken(list, 'params') ? [...plain, list] : plain;
}

function lowerParameter(builder: Builder, node: SyntaxNode): IR.Parameter {
  const [written, declared] = [fieldOf(node, 'name') ?? node, fieldOf(node, 'type')];
  const fallback = hasToken(node, '=') ? node.children.at(-1) : undefined;
  const [type, decorators] = [lowerType(builder, declared), lowerAttributes(builder, node)];
  return {
    start: written.start,
    end: written.end,
    default: fallback && lowerExpression(builder, fallback),
    name: builder.declare(builder.nameOf(written), written, { type: declared }).name,
    type,
    decorators,
    rest: hasToken(node, 'params') ? 'list' : undefined,
    out: modifiersOf(builder, node).some((modifier) => modifier === 'out' || modifier === 'ref'),
  };
}

export interface Shape {
  key: string;
  name: string;
  receiver?: string;
  parameters?: SyntaxNode[];
  /** The type of the `value` that a setter is given, after any other parameters. */
  sets?: SyntaxNode;
  returns?: SyntaxNode;
  body?: SyntaxNode;
  /** What runs before the body, lowered once the parameters are declared. */
  prologue?: (parameters: IR.Parameter[]) => IR.Statement[];
  directives?: string[];
}

function lowerBody(builder: Builder, written: SyntaxNode | undefined, givesValue: boolean): IR.Statement[] {
  if (!written || written.type === 'block') return lowerBlock(builder, written);
  const node = written.type === 'arrow_expression_clause' ? (written.children[0] ?? written) : written;
  const value = lowerExpression(builder, node, builder.context.returns);
  if (node.type === 'throw_expression' && value.kind === 'sequence') return value.body;
  return [
    givesValue
      ? { kind: 'return', start: node.start, end: node.end, value, synthetic: true }
      : statementOf(value, true),
  ];
}

export function lowerFunction(builder: Builder, node: SyntaxNode, shape: Shape): IR.FunctionIR {
  const { start, end } = node;
  const { name, receiver, sets, returns, prologue, directives } = shape;
  const decorators = lowerAttributes(builder, node);
  const context = newContext(awaited(builder, returns));
  const lower = () => {
    declareTypeParameters(builder, node);
    const parameters = (shape.parameters ?? []).map((parameter) => lowerParameter(builder, parameter));
    if (sets)
      parameters.push({ start, end, name: builder.declare('value', node).name, type: lowerType(builder, sets) });
    const givesValue = !sets && !prologue && builder.textOf(returns) !== 'void';
    const body = [...(prologue?.(parameters) ?? []), ...lowerBody(builder, shape.body, givesValue)];
    // The compiler writes this one's body.
    const pattern = hasAttribute(decorators, 'GeneratedRegex')?.arguments[0]?.value;
    if (pattern)
      body.push({
        kind: 'return',
        start,
        end,
        value: call(builder.libraryType('Regex', node), [pattern], node),
        synthetic: true,
      });
    const lowered = builder.addFunction({
      start,
      end,
      name,
      parameters,
      receiver,
      body,
      decorators,
      directives,
      returnType: lowerType(builder, returns),
      async: modifiersOf(builder, node).includes('async'),
      generator: context.yields,
      abstract: !shape.body && !prologue && !pattern,
    });
    if (receiver) lowered.locals.push(receiver);
    return lowered;
  };
  return builder.inFunction(shape.key, () => builder.within(context, lower));
}

/** A lambda, an anonymous method or a local function. */
export function lowerClosure(builder: Builder, node: SyntaxNode, name: string): IR.Expression {
  const lowered = lowerFunction(builder, node, {
    key: builder.key(name || '()'),
    name,
    parameters: parametersIn(node.children.find(({ field, type }) => field === 'parameters' && type !== 'modifier')),
    returns: fieldOf(node, 'type'),
    body: fieldOf(node, 'body') ?? childOfType(node, 'block'),
  });
  return { kind: 'function', start: node.start, end: node.end, function: lowered };
}

export const setField = (name: string, value: IR.Expression | undefined, at: IR.Span): IR.Statement =>
  statementOf(assign(member(named('this', at), name, at), value ?? unknown(at), at), true);
