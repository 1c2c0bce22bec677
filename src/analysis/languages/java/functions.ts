import type * as IR from '../../ir/nodes.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder, ClassScope } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { generatedBody } from './generated.ts';
import { lowerStatement } from './statements.ts';
import { arrayOf, hasModifier, listOf, lowerAnnotations, lowerType, withNullability } from './types.ts';

/** The member by which `this(…)` finds a class's constructors. */
export const CONSTRUCTOR = '<init>';
/** The name of the methods that stand for a class's initialiser blocks. */
export const BLOCK = '<block>';

export const returning = (value: IR.Expression): IR.Statement => ({
  kind: 'return',
  start: value.start,
  end: value.end,
  value,
  synthetic: true,
});

/** A function that the source only implies. */
export function madeFunction(
  builder: Builder,
  key: string,
  { start, end }: IR.Span,
  parts: Pick<IR.FunctionIR, 'parameters' | 'body'> & Partial<IR.FunctionIR>,
): IR.FunctionIR {
  const locals = [...(parts.receiver ? [parts.receiver] : []), ...parts.parameters.map(({ name }) => name)];
  const made = { start, end, key, name: '', locals, ...parts };
  builder.functions.push(made);
  return made;
}

export function noteTypeVariables(builder: Builder, node: SyntaxNode): void {
  for (const variable of fieldOf(node, 'type_parameters')?.children ?? []) {
    const name = builder.textOf(childOfType(variable, 'type_identifier'));
    builder.typeVariables.set(name, childOfType(variable, 'type_bound')?.children[0]);
  }
}

function lowerParameter(builder: Builder, node: SyntaxNode): IR.Parameter {
  const isRest = node.type === 'spread_parameter';
  const written = isRest ? node.children.at(-1) : (fieldOf(node, 'name') ?? node);
  const declared = isRest
    ? listOf(lowerType(builder, node.children.at(-2)))
    : arrayOf(builder, fieldOf(node, 'type'), fieldOf(node, 'dimensions'));
  const { name } = builder.declare(builder.textOf(written), node, declared);
  const [type, decorators] = [withNullability(builder, node, declared), lowerAnnotations(builder, node)];
  return { start: node.start, end: node.end, name, type, decorators, rest: isRest ? 'list' : undefined };
}

function lowerParameters(builder: Builder, list: SyntaxNode | undefined): IR.Parameter[] {
  const written = list?.type === 'identifier' ? [list] : (list?.children ?? []);
  return written.filter(({ type }) => type !== 'receiver_parameter').map((node) => lowerParameter(builder, node));
}

export function lowerLambda(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const key = builder.key('()');
  const lowered = builder.inFunction(key, () => {
    const parameters = lowerParameters(builder, fieldOf(node, 'parameters'));
    const written = fieldOf(node, 'body');
    const body =
      written?.type === 'block' ? lowerStatement(builder, written) : [returning(lowerExpression(builder, written))];
    return madeFunction(builder, key, node, { parameters, body, locals: [...builder.scope.locals] });
  });
  return { kind: 'function', start, end, function: lowered };
}

/** A method, a constructor, or an initialiser block, which is a method with a made-up name. */
export function lowerMethod(builder: Builder, owner: ClassScope, node: SyntaxNode, components?: SyntaxNode): IR.Method {
  const isConstructor = node.type.endsWith('constructor_declaration');
  const isStatic = node.type === 'static_initializer' || hasModifier(node, 'static');
  const name = builder.textOf(fieldOf(node, 'name')) || (isStatic ? '<static>' : BLOCK);
  const key = builder.uniqueKey(`${owner.key}.${name}`);
  noteTypeVariables(builder, node);
  const decorators = lowerAnnotations(builder, node);
  const declared = arrayOf(builder, fieldOf(node, 'type'), fieldOf(node, 'dimensions'));
  const written =
    node.type === 'block' ? node : node.type === 'static_initializer' ? node.children[0] : fieldOf(node, 'body');
  const receiver = isStatic ? undefined : owner.receiver;

  const lowered = builder.inFunction(key, () => {
    if (receiver) builder.scope.locals.add(receiver);
    const parameters = lowerParameters(builder, fieldOf(node, 'parameters') ?? components);
    const generated = written ? undefined : generatedBody(builder, node, parameters);
    const body = written ? lowerStatement(builder, written) : (generated ?? []);
    return madeFunction(builder, key, node, {
      name,
      parameters,
      receiver,
      locals: [...builder.scope.locals],
      body,
      decorators,
      returnType: withNullability(builder, node, declared),
      abstract: !written && !generated,
    });
  });
  return isConstructor
    ? { name: CONSTRUCTOR, role: 'constructor', function: lowered }
    : { name, role: 'method', static: isStatic, function: lowered };
}
