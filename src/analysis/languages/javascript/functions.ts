import type * as ES from 'oxc-parser';
import { assign, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { destructure, namesIn } from './patterns.ts';
import { declareVariables, lowerBody } from './statements.ts';
import { lowerAnnotation } from './types.ts';

export function lowerDecorators(builder: Builder, decorators: ES.Decorator[] | undefined) {
  return decorators?.length ? decorators.map(({ expression }) => lowerExpression(builder, expression)) : undefined;
}

export const directivesIn = (body: (ES.Directive | ES.Statement)[]): string[] =>
  body.flatMap((statement) => ('directive' in statement && statement.directive ? [statement.directive] : []));

/** Adds to `prologue` whatever the parameter does besides taking its argument. */
function lowerParameter(builder: Builder, node: ES.ParamPattern, prologue: IR.Statement[]): IR.Parameter {
  const inner = node.type === 'TSParameterProperty' ? node.parameter : node;
  const defaulted = inner.type === 'AssignmentPattern' ? inner : undefined;
  const pattern = inner.type === 'RestElement' ? inner.argument : (defaulted?.left ?? inner);
  const annotated = inner.type === 'RestElement' ? inner : pattern;
  const variable = pattern.type === 'Identifier' ? named(pattern.name, pattern) : builder.temporary(pattern);
  if (pattern.type !== 'Identifier') prologue.push(...destructure(builder, pattern, variable, 'variable'));
  if (node.type === 'TSParameterProperty') {
    prologue.push(statementOf(assign(member(named('this', node), variable.name, node), variable, node), true));
  }
  return {
    start: node.start,
    end: node.end,
    name: variable.name,
    default: defaulted && lowerExpression(builder, defaulted.right),
    rest: inner.type === 'RestElement' ? 'list' : undefined,
    type: lowerAnnotation(builder, annotated.typeAnnotation, annotated.optional),
    decorators: lowerDecorators(builder, node.decorators),
  };
}

/** Makes `arguments` an ordinary list of the parameters. */
function collectArguments(builder: Builder, parameters: IR.Parameter[], { start, end }: IR.Span): IR.Statement {
  const at = { start, end };
  if (!parameters.at(-1)?.rest) parameters.push({ ...at, name: builder.temporary(at).name, rest: 'list' });
  const elements = parameters.map(({ name, rest }) => ({ value: named(name, at), spread: rest !== undefined }));
  const variable = named(builder.declare('arguments'), at);
  return statementOf(assign(variable, { kind: 'list', ...at, type: 'list', elements }, at, 'variable'), true);
}

/** `label` is the variable, key or call that the function is given to. `owner` is the key of its class. */
export function lowerFunction(
  builder: Builder,
  node: ES.Function | ES.ArrowFunctionExpression,
  label = '',
  owner?: string,
): IR.FunctionIR {
  const isArrow = node.type === 'ArrowFunctionExpression';
  const name = node.id?.name ?? (label.endsWith(')') ? '' : label);
  const key = owner === undefined ? builder.key(name || label || '()') : builder.memberKey(owner, name);
  return builder.inFunction(key, isArrow, () => {
    if (!isArrow) builder.declare('this');
    const written = node.params.filter((parameter) => parameter.type !== 'Identifier' || parameter.name !== 'this');
    for (const variable of written.flatMap(namesIn)) builder.declare(variable);
    const prologue: IR.Statement[] = [];
    const parameters = written.map((parameter) => lowerParameter(builder, parameter, prologue));
    const returnType = lowerAnnotation(builder, node.returnType);

    const block = node.body?.type === 'BlockStatement' ? node.body.body : [];
    declareVariables(builder, block);
    const body = lowerBody(builder, block);
    if (node.body && node.body.type !== 'BlockStatement') {
      const value = lowerExpression(builder, node.body);
      body.push({ kind: 'return', start: value.start, end: value.end, value, synthetic: true });
    }
    if (builder.usesArguments) prologue.unshift(collectArguments(builder, parameters, node));

    const lowered: IR.FunctionIR = {
      start: node.start,
      end: node.end,
      key,
      name,
      parameters,
      receiver: isArrow ? undefined : 'this',
      locals: builder.locals,
      body: [...prologue, ...body],
      decorators: undefined,
      returnType,
      async: node.async,
      generator: node.generator,
      abstract: !node.body,
      directives: directivesIn(block),
    };
    builder.functions.push(lowered);
    return lowered;
  });
}

/** A method of an interface. All that is kept is what it gives. */
export function lowerSignature(
  builder: Builder,
  node: ES.TSMethodSignature,
  name: string,
  owner: string,
): IR.FunctionIR {
  const { start, end, returnType: written } = node;
  const result = written?.typeAnnotation;
  const lowered: IR.FunctionIR = {
    start,
    end,
    key: builder.memberKey(owner, name),
    name,
    parameters: [{ start, end, name: 'arguments', rest: 'list' }],
    receiver: 'this',
    locals: ['this', 'arguments'],
    body: [],
    returnType: lowerAnnotation(builder, written),
    async: result?.type === 'TSTypeReference' && 'name' in result.typeName && result.typeName.name === 'Promise',
    abstract: true,
  };
  builder.functions.push(lowered);
  return lowered;
}
