import type * as ES from 'oxc-parser';
import { assign, literal, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Builder } from './builder.ts';
import { lowerEnum, lowerInterface } from './classes.ts';
import { lowerExpression } from './expressions.ts';
import { destructure, namesIn, type Pattern } from './patterns.ts';
import { lowerAnnotation, lowerType } from './types.ts';

export type Body = readonly (ES.Statement | ES.Directive)[];

function nestedIn(node: ES.Statement): (ES.Statement | null | undefined)[] {
  switch (node.type) {
    case 'BlockStatement':
      return node.body;
    case 'IfStatement':
      return [node.consequent, node.alternate];
    case 'ForStatement':
      return [node.init?.type === 'VariableDeclaration' ? node.init : null, node.body];
    case 'ForInStatement':
    case 'ForOfStatement':
      return [node.left.type === 'VariableDeclaration' ? node.left : null, node.body];
    case 'WhileStatement':
    case 'DoWhileStatement':
    case 'LabeledStatement':
    case 'WithStatement':
      return [node.body];
    case 'TryStatement':
      return [node.block, node.handler?.body, node.finalizer];
    case 'SwitchStatement':
      return node.cases.flatMap(({ consequent }) => consequent);
    default:
      return [];
  }
}

/** Declares every `var` of a function, however deep its block. */
export function declareVariables(builder: Builder, body: readonly (ES.Statement | null | undefined)[]): void {
  for (const node of body) {
    if (!node) continue;
    if (node.type !== 'VariableDeclaration') declareVariables(builder, nestedIn(node));
    else if (node.kind === 'var' && !node.declare) for (const name of namesDeclaredBy(node)) builder.declare(name);
  }
}

export function namesDeclaredBy(node: ES.Statement): string[] {
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => namesIn(id));
  return 'id' in node && node.id?.type === 'Identifier' ? [node.id.name] : [];
}

const isType = (node: ES.Statement) => node.type === 'TSInterfaceDeclaration' || node.type === 'TSTypeAliasDeclaration';
const isAmbient = (node: ES.Statement) => node.type === 'TSDeclareFunction' || ('declare' in node && node.declare);

/** Declares a block's names, and returns what takes effect before its first statement: types and functions. */
function hoist(builder: Builder, body: Body): IR.Statement[] {
  for (const node of body) {
    const isVar = node.type === 'VariableDeclaration' && node.kind === 'var';
    if (!isVar && !isType(node) && !isAmbient(node)) for (const name of namesDeclaredBy(node)) builder.declare(name);
  }
  // A type that shares its name with a value gives way to it.
  const types = body.filter(isType).filter(({ id }) => !builder.isDeclaredHere(id.name) && builder.declare(id.name));
  const define = (id: ES.BindingIdentifier, value: IR.Expression, at: IR.Span) =>
    statementOf(assign(builder.variable(id.name, id), value, at, 'variable'), true);
  const hoisted = types.map((node) => define(node.id, lowerTypeDeclaration(builder, node), node));
  for (const node of body) {
    if (node.type === 'FunctionDeclaration' && node.id)
      hoisted.push(define(node.id, lowerExpression(builder, node), node));
  }
  return hoisted;
}

function lowerTypeDeclaration(
  builder: Builder,
  node: ES.TSInterfaceDeclaration | ES.TSTypeAliasDeclaration,
): IR.Expression {
  const { start, end, id } = node;
  if (node.type === 'TSInterfaceDeclaration') {
    return { kind: 'class', start, end, class: lowerInterface(builder, id.name, node, node.body.body, node.extends) };
  }
  if (node.typeAnnotation.type === 'TSTypeLiteral') {
    return {
      kind: 'class',
      start,
      end,
      class: lowerInterface(builder, id.name, node, node.typeAnnotation.members, []),
    };
  }
  return lowerType(builder, node.typeAnnotation)?.name ?? { kind: 'unknown', start, end, operands: [] };
}

/** Lowers statements in the current scope. */
export function lowerBody(builder: Builder, body: Body): IR.Statement[] {
  return [...hoist(builder, body), ...lowerStatements(builder, body)];
}

export const lowerBlock = (builder: Builder, body: Body): IR.Statement[] =>
  builder.inBlock(() => lowerBody(builder, body));

function lowerStatements(builder: Builder, body: Body): IR.Statement[] {
  const lowered: IR.Statement[] = [];
  let into = lowered;
  for (const node of body) {
    if (node.type !== 'VariableDeclaration' || !node.kind.endsWith('using')) {
      for (const statement of lowerStatement(builder, node)) into.push(statement);
      continue;
    }
    for (const { id, init, start, end } of node.declarations) {
      if (id.type !== 'Identifier' || !init) continue;
      const [resource, variable] = [lowerExpression(builder, init), builder.variable(id.name, id)];
      const rest: IR.Statement[] = [];
      into.push({ kind: 'using', start, end, resource, variable, body: rest });
      into = rest;
    }
  }
  return lowered;
}

const lowerBranch = (builder: Builder, node: ES.Statement | null): IR.Statement[] =>
  node ? lowerBlock(builder, node.type === 'BlockStatement' ? node.body : [node]) : [];

function lowerDeclaration(builder: Builder, node: ES.VariableDeclaration): IR.Statement[] {
  const declares = node.kind === 'const' ? 'constant' : 'variable';
  return node.declarations.flatMap((declarator) => {
    const { id, init } = declarator;
    // `var x;` again leaves `x` as it is.
    if (!init && node.kind === 'var') return [];
    const label = id.type === 'Identifier' ? id.name : undefined;
    const value = init ? lowerExpression(builder, init, label) : literal(undefined, declarator);
    if (id.type !== 'Identifier') {
      if (value.kind === 'import') noteImportedNames(builder, id);
      return destructure(builder, id, value, declares);
    }
    const type = lowerAnnotation(builder, id.typeAnnotation);
    return statementOf({ ...assign(builder.variable(id.name, id), value, declarator, declares), type });
  });
}

/** For `const { a, b } = require('./c')`. */
function noteImportedNames(builder: Builder, pattern: ES.BindingPattern): void {
  for (const entry of pattern.type === 'ObjectPattern' ? pattern.properties : []) {
    const isRequired = entry.type === 'Property' && !entry.computed && entry.value.type !== 'AssignmentPattern';
    if (isRequired && entry.key.type === 'Identifier') {
      builder.imports.at(-1)?.names.push({ start: entry.start, end: entry.end, name: entry.key.name });
    }
  }
}

/** Binds a pattern from a plain variable, which a loop or a handler can set. */
function bindVariable(builder: Builder, pattern: Pattern, declares?: 'variable'): [IR.Name, IR.Statement[]] {
  if (pattern.type === 'Identifier') return [builder.variable(pattern.name, pattern), []];
  const variable = builder.temporary(pattern);
  return [variable, destructure(builder, pattern, variable, declares)];
}

function lowerEach(builder: Builder, node: ES.ForInStatement | ES.ForOfStatement, label?: string): IR.Statement {
  const iterable = lowerExpression(builder, node.right);
  return builder.inBlock(() => {
    const { left, start, end } = node;
    const isDeclared = left.type === 'VariableDeclaration';
    if (isDeclared) hoist(builder, [left]);
    const pattern = isDeclared ? left.declarations[0]?.id : left;
    const [variable, prologue] = pattern
      ? bindVariable(builder, pattern, isDeclared ? 'variable' : undefined)
      : [builder.temporary(left), []];
    const body = [...prologue, ...lowerBranch(builder, node.body)];
    const over = node.type === 'ForInStatement' ? 'keys' : 'values';
    return { kind: 'each', start, end, iterable, over, variable, body, label };
  });
}

function lowerFor(builder: Builder, node: ES.ForStatement, label?: string): IR.Statement[] {
  return builder.inBlock(() => {
    const { start, end, init } = node;
    const lower = (part: ES.Expression | null) => (part ? lowerExpression(builder, part) : undefined);
    const before: IR.Statement[] = [];
    if (init?.type === 'VariableDeclaration') before.push(...lowerBody(builder, [init]));
    else if (init) before.push(statementOf(lowerExpression(builder, init)));
    const [test, update] = [lower(node.test), lower(node.update)];
    return [...before, { kind: 'loop', start, end, test, body: lowerBranch(builder, node.body), update, label }];
  });
}

function lowerSwitch(builder: Builder, node: ES.SwitchStatement, label?: string): IR.Statement[] {
  const subject = lowerExpression(builder, node.discriminant);
  return builder.inBlock(() => {
    const hoisted = hoist(builder, nestedIn(node) as ES.Statement[]);
    const cases = node.cases.map(({ start, end, test, consequent }) => ({
      start,
      end,
      tests: test ? [lowerExpression(builder, test)] : [],
      body: lowerStatements(builder, consequent),
    }));
    return [...hoisted, { kind: 'switch', start: node.start, end: node.end, subject, cases, label }];
  });
}

function lowerTry(builder: Builder, { start, end, block, handler, finalizer }: ES.TryStatement): IR.Statement {
  builder.tryDepth++;
  const body = lowerBranch(builder, block);
  builder.tryDepth--;
  const lowerHandler = (clause: ES.CatchClause) => {
    for (const name of namesIn(clause.param)) builder.declare(name);
    const [variable, prologue] = clause.param ? bindVariable(builder, clause.param, 'variable') : [undefined, []];
    const statements = [...prologue, ...lowerBranch(builder, clause.body)];
    return { start: clause.start, end: clause.end, types: [], variable, body: statements };
  };
  const handlers = handler ? [builder.inBlock(() => lowerHandler(handler))] : [];
  return {
    kind: 'try',
    start,
    end,
    body,
    handlers,
    finalizer: finalizer ? lowerBranch(builder, finalizer) : undefined,
  };
}

/** A namespace is an object of what it declares. */
function lowerNamespace(builder: Builder, node: ES.TSModuleDeclaration | ES.TSGlobalDeclaration): IR.Statement[] {
  const { start, end, id } = node;
  if (id.type !== 'Identifier' || node.body?.type !== 'TSModuleBlock') return [];
  const target = builder.variable(id.name, id);
  const inner = node.body.body.flatMap((part) =>
    part.type === 'ExportNamedDeclaration' ? (part.declaration ?? []) : part,
  );
  return builder.inBlock(() => {
    const body = lowerBody(builder, inner);
    const names = [...new Set(inner.flatMap(namesDeclaredBy))];
    const entries = names.map((name) => ({ key: literal(name, id), value: builder.variable(name, id) }));
    // It may merge with a function or class of its name, which then stays what the name means.
    const right: IR.Expression = { kind: 'record', start, end, entries };
    const value: IR.Expression = { kind: 'logical', start, end, operator: 'coalesce', left: target, right };
    return [...body, statementOf({ ...assign(target, value, node), compound: true }, true)];
  });
}

function lowerStatement(builder: Builder, node: ES.Statement | ES.Directive, label?: string): IR.Statement[] {
  if (isAmbient(node)) return [];
  const { start, end } = node;
  const lower = (expression: ES.Expression) => lowerExpression(builder, expression);
  const define = (id: ES.BindingIdentifier, value: IR.Expression) => [
    statementOf(assign(builder.variable(id.name, id), value, node, 'variable')),
  ];
  switch (node.type) {
    case 'ExpressionStatement':
      return 'directive' in node && node.directive ? [] : [statementOf(lower(node.expression))];
    case 'VariableDeclaration':
      return lowerDeclaration(builder, node);
    case 'ReturnStatement':
      return [{ kind: 'return', start, end, value: node.argument ? lower(node.argument) : undefined }];
    case 'IfStatement': {
      const [test, consequent] = [lower(node.test), lowerBranch(builder, node.consequent)];
      return [{ kind: 'if', start, end, test, consequent, alternate: lowerBranch(builder, node.alternate) }];
    }
    case 'ThrowStatement':
      return [{ kind: 'throw', start, end, value: lower(node.argument) }];
    case 'BreakStatement':
      return [{ kind: 'break', start, end, label: node.label?.name }];
    case 'ContinueStatement':
      return [{ kind: 'continue', start, end, label: node.label?.name }];
    case 'BlockStatement': {
      const body = lowerBlock(builder, node.body);
      return label ? [{ kind: 'block', start, end, label, body }] : body;
    }
    case 'LabeledStatement': {
      const takesLabel = /^(For|While|DoWhile|Switch|Block)/.test(node.body.type);
      if (takesLabel) return lowerStatement(builder, node.body, node.label.name);
      return [{ kind: 'block', start, end, label: node.label.name, body: lowerBranch(builder, node.body) }];
    }
    case 'WhileStatement':
    case 'DoWhileStatement': {
      const bodyFirst = node.type === 'DoWhileStatement';
      return [
        { kind: 'loop', start, end, test: lower(node.test), body: lowerBranch(builder, node.body), bodyFirst, label },
      ];
    }
    case 'ForStatement':
      return lowerFor(builder, node, label);
    case 'ForInStatement':
    case 'ForOfStatement':
      return [lowerEach(builder, node, label)];
    case 'SwitchStatement':
      return lowerSwitch(builder, node, label);
    case 'TryStatement':
      return [lowerTry(builder, node)];
    case 'WithStatement':
      return [statementOf(lower(node.object), true), ...lowerBranch(builder, node.body)];
    case 'ClassDeclaration':
      return node.id ? define(node.id, lower(node)) : [];
    case 'TSEnumDeclaration':
      return define(node.id, { kind: 'class', start, end, class: lowerEnum(builder, node) });
    case 'TSModuleDeclaration':
      return lowerNamespace(builder, node);
    default:
      return [];
  }
}
