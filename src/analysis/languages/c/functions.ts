import { assign, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { Jumps } from '../jumps.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { call, isTarget, sequence, unknown } from '../shorthand.ts';
import type { Builder } from './builder.ts';
import { construct } from './calls.ts';
import { lowerExpression } from './expressions.ts';
import { memberOf, receiver } from './names.ts';
import { lowerBlock } from './statements.ts';
import type { TypeSymbol } from './symbols.ts';
import * as T from './types.ts';
import { bindLocal } from './variables.ts';

/** Also tells whether the parser failed anywhere inside. */
function survey(builder: Builder, node: SyntaxNode, reassigned: Set<string>): boolean {
  const [left] = node.children;
  if (node.type === 'assignment_expression' && left?.type === 'identifier' && node.tokens[0]?.type === '=')
    reassigned.add(builder.source.textOf(left));
  let isBroken = node.type === 'ERROR';
  for (const child of node.children) isBroken = survey(builder, child, reassigned) || isBroken;
  return isBroken;
}

function lowerParameters(builder: Builder, list: SyntaxNode | undefined): IR.Parameter[] {
  const written = (list?.children ?? []).filter(
    (node) => builder.source.textOf(node) !== 'void' && node.type !== 'variadic_parameter',
  );
  const parameters = written.map((node, position): IR.Parameter => {
    const at = builder.span(node);
    // An old-style definition lists only names.
    const declared = node.type === 'identifier' ? { name: node, type: T.NO_TYPE } : T.declared(builder, node);
    const resolved = builder.symbols.resolved(declared.type);
    const type = resolved.length === undefined ? resolved : T.pointerTo(T.elementOf(resolved));
    const name = builder.source.textOf(declared.name) || `%unnamed${position}`;
    const fallback = fieldOf(node, 'default_value');
    const isWritable = type.isReference ?? (type.pointers > 0 && !builder.routine.reassigned.has(name));
    return {
      ...at,
      name: builder.declare(name, at, { type }).name,
      type: builder.typeRef(type, at),
      default: fallback && lowerExpression(builder, fallback),
      out: isWritable && (!type.isConstant || type.pointers > (type.isReference ? 0 : 1)),
      byReference: type.isReference,
      rest: node.type === 'variadic_parameter_declaration' ? 'list' : undefined,
    };
  });
  if (!list || !builder.source.textOf(list).endsWith('... )')) return parameters;
  const at = builder.span(list);
  return [...parameters, { ...at, name: builder.declare('...', at, { type: T.NO_TYPE }).name, rest: 'list' }];
}

/** `: Base(size), name_(name)` */
function lowerMemberInitialisers(builder: Builder, node: SyntaxNode): IR.Statement[] {
  return (childOfType(node, 'field_initializer_list')?.children ?? []).map((initialiser) => {
    const at = builder.span(initialiser);
    const [name, list] = [T.nameOf(builder, initialiser.children[0]), initialiser.children.at(-1)];
    const field = builder.routine.owner?.layout?.fields.find((candidate) => candidate.name === name);
    const target = field && memberOf(builder, receiver(builder, at), name, true, at);
    if (field && target)
      return statementOf(
        isTarget(target) ? assign(target, construct(builder, field.type, list, at), at) : unknown(at),
        true,
      );
    const values = (list?.children ?? []).map((value) => lowerExpression(builder, value));
    return statementOf(call({ kind: 'super', ...at }, values, at), true);
  });
}

export interface FunctionOptions {
  key: string;
  name: string;
  declared: T.Declared;
  owner?: TypeSymbol;
  hasReceiver?: boolean;
}

/** A function with a syntax error in it is lowered as one whose body is not known. */
export function lowerFunction(builder: Builder, node: SyntaxNode, options: FunctionOptions): IR.FunctionIR {
  const { key, name, declared, owner, hasReceiver } = options;
  const at = builder.span(node);
  const [outer, pending] = [builder.routine, builder.pending.splice(0)];
  const reassigned = new Set<string>();
  const { faultAt = -1 } = builder;
  const isBroken = survey(builder, node, reassigned) || (node.start <= faultAt && faultAt <= node.end);
  const written = isBroken ? undefined : (fieldOf(node, 'body') ?? childOfType(node, 'try_statement'));
  builder.routine = { jumps: new Jumps(), owner, returns: builder.symbols.resolved(declared.type), reassigned };
  const lowered = builder.inFunction(key, () => {
    if (hasReceiver) builder.declare('this', at);
    const parameters = lowerParameters(builder, declared.parameters);
    // A parameter that may have been handed on is not destroyed here.
    const keepsParameters = builder.symbols.isCpp && !/\b(?:move|forward|swap)\s*[(<]/.test(builder.textOf(at));
    const given = keepsParameters ? parameters.map((parameter) => named(parameter.name, parameter)) : [];
    return builder.addFunction({
      ...at,
      name,
      parameters,
      receiver: hasReceiver ? 'this' : undefined,
      returnType: builder.typeRef(declared.type, at),
      body: written ? [...lowerMemberInitialisers(builder, node), ...lowerBlock(builder, written, given)] : [],
      abstract: !written,
      directives: declared.type.isReference ? ['reference'] : undefined,
    });
  });
  builder.routine = outer;
  builder.pending.splice(0, Infinity, ...pending);
  return lowered;
}

export function lowerLambda(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Expression {
  const declared = { ...T.declared(builder, node), type: T.NO_TYPE };
  const options = { key: builder.key('()'), name: '', declared, owner: builder.routine.owner };
  return builder.inBlock(() => {
    // `[name = value]`
    const captures = (fieldOf(node, 'captures')?.children ?? []).flatMap((capture) => {
      const [name, value] = capture.type === 'lambda_capture_initializer' ? capture.children : [];
      return value
        ? bindLocal(builder, { name, type: T.NO_TYPE }, lowerExpression(builder, value), builder.span(capture))
        : [];
    });
    return sequence(captures, { kind: 'function', ...at, function: lowerFunction(builder, node, options) }, at);
  });
}
