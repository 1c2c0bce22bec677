import { assign, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { sequence, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerConstructorCall } from './calls.ts';
import { lowerLocalClass } from './classes.ts';
import { lowerExpression, lowerUpdate } from './expressions.ts';
import { lowerSwitch, lowerYield } from './patterns.ts';
import { arrayOf, lowerClassName } from './types.ts';

export function lowerAll(builder: Builder, nodes: SyntaxNode[]): IR.Statement[] {
  const statements: IR.Statement[] = [];
  for (const node of nodes) for (const lowered of lowerStatement(builder, node)) statements.push(lowered);
  return statements;
}

const lowerBody = (builder: Builder, node: SyntaxNode | undefined) => (node ? lowerStatement(builder, node) : []);

const lowerEffect = (builder: Builder, node: SyntaxNode | undefined): IR.Expression =>
  node?.type === 'update_expression' ? lowerUpdate(builder, node, false) : lowerExpression(builder, node);

/** Declares the variable that `declarator` names, with the type that `declaration` has. */
function declare(builder: Builder, declaration: SyntaxNode, declarator = declaration) {
  const name = fieldOf(declarator, 'name');
  const type = arrayOf(builder, fieldOf(declaration, 'type'), fieldOf(declarator, 'dimensions'));
  return { variable: builder.declare(builder.textOf(name), name ?? declarator, type), type };
}

/** One without a value needs no statement, as the compiler proves that it is assigned before it is read. */
function lowerDeclarator(builder: Builder, declaration: SyntaxNode, declarator: SyntaxNode): IR.Assign | undefined {
  const written = fieldOf(declarator, 'value');
  const { variable, type } = declare(builder, declaration, declarator);
  return written && { ...assign(variable, lowerExpression(builder, written), declarator, 'variable'), type };
}

function lowerFor(builder: Builder, node: SyntaxNode, label?: string): IR.Statement[] {
  const { start, end } = node;
  const before = fieldsOf(node, 'init').flatMap((part) =>
    part.type === 'local_variable_declaration'
      ? lowerStatement(builder, part)
      : statementOf(lowerEffect(builder, part)),
  );
  const condition = fieldOf(node, 'condition');
  const test = condition && lowerExpression(builder, condition);
  const steps = fieldsOf(node, 'update').map((step) => lowerEffect(builder, step));
  const last = steps.pop();
  const earlier = steps.map((step) => statementOf(step, true));
  const update = last && sequence(earlier, last, last);
  return [
    ...before,
    { kind: 'loop', start, end, test, update, body: lowerBody(builder, fieldOf(node, 'body')), label },
  ];
}

function lowerEach(builder: Builder, node: SyntaxNode, label?: string): IR.Statement[] {
  const iterable = lowerExpression(builder, fieldOf(node, 'value'));
  const { variable, type } = declare(builder, node);
  const body = lowerBody(builder, fieldOf(node, 'body'));
  if (type && type.primitive !== 'text')
    body.unshift(statementOf({ ...assign(variable, { ...variable }, variable), type }, true));
  return [{ kind: 'each', start: node.start, end: node.end, iterable, over: 'values', variable, body, label }];
}

function lowerResources(builder: Builder, node: SyntaxNode, [first, ...rest]: SyntaxNode[]): IR.Statement[] {
  if (!first) return lowerBody(builder, fieldOf(node, 'body'));
  const opening = fieldOf(first, 'value') && lowerDeclarator(builder, first, first);
  const resource = opening ? { ...opening.target } : lowerExpression(builder, first.children[0]);
  const body = lowerResources(builder, node, rest);
  const using: IR.Statement = { kind: 'using', start: first.start, end: node.end, resource, body };
  return opening ? [statementOf(opening), using] : [using];
}

function lowerHandler(builder: Builder, clause: SyntaxNode): IR.Try['handlers'][number] {
  const [parameter = clause, block] = clause.children;
  const types = childOfType(parameter, 'catch_type')?.children.map((type) => lowerClassName(builder, type)) ?? [];
  return builder.inBlock(() => {
    const { variable } = declare(builder, parameter);
    return { start: clause.start, end: clause.end, types, variable, body: lowerBody(builder, block) };
  });
}

function lowerTry(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const body = builder.inBlock(() => lowerResources(builder, node, fieldOf(node, 'resources')?.children ?? []));
  const handlers = node.children
    .filter(({ type }) => type === 'catch_clause')
    .map((each) => lowerHandler(builder, each));
  const last = childOfType(node, 'finally_clause');
  if (handlers.length === 0 && !last) return body;
  const finalizer = last && lowerBody(builder, last.children[0]);
  return [{ kind: 'try', start: node.start, end: node.end, body, handlers, finalizer }];
}

function lowerLabelled(builder: Builder, { start, end, children: [name, inner] }: SyntaxNode): IR.Statement[] {
  const label = builder.textOf(name);
  if (inner && /^(?:for|enhanced_for|while|do)_statement$/.test(inner.type))
    return lowerStatement(builder, inner, label);
  return [{ kind: 'block', start, end, label, body: lowerBody(builder, inner) }];
}

export function lowerStatement(builder: Builder, node: SyntaxNode, label?: string): IR.Statement[] {
  const { start, end, children } = node;
  const first = children[0];
  switch (node.type) {
    case 'expression_statement':
      return first?.type === 'switch_expression'
        ? lowerSwitch(builder, first)
        : [statementOf(lowerEffect(builder, first))];
    case 'local_variable_declaration':
      return fieldsOf(node, 'declarator').flatMap((declarator) => {
        const assignment = lowerDeclarator(builder, node, declarator);
        return assignment ? statementOf(assignment) : [];
      });
    case 'block':
    case 'constructor_body':
      return builder.inBlock(() => lowerAll(builder, children));
    case 'if_statement': {
      const [test, consequent] = [lowerExpression(builder, first), lowerBody(builder, fieldOf(node, 'consequence'))];
      return [
        { kind: 'if', start, end, test, consequent, alternate: lowerBody(builder, fieldOf(node, 'alternative')) },
      ];
    }
    case 'return_statement':
      return [{ kind: 'return', start, end, value: first && lowerExpression(builder, first) }];
    case 'throw_statement':
      return [{ kind: 'throw', start, end, value: lowerExpression(builder, first) }];
    case 'for_statement':
      return builder.inBlock(() => lowerFor(builder, node, label));
    case 'enhanced_for_statement':
      return builder.inBlock(() => lowerEach(builder, node, label));
    case 'while_statement':
    case 'do_statement': {
      const condition = lowerExpression(builder, fieldOf(node, 'condition'));
      const test = condition.kind === 'literal' && condition.value === true ? undefined : condition;
      const body = lowerBody(builder, fieldOf(node, 'body'));
      return [{ kind: 'loop', start, end, test, body, bodyFirst: node.type === 'do_statement', label }];
    }
    case 'try_statement':
    case 'try_with_resources_statement':
      return lowerTry(builder, node);
    case 'switch_expression':
      return lowerSwitch(builder, node);
    case 'break_statement':
    case 'continue_statement':
      return [
        {
          kind: node.type === 'break_statement' ? 'break' : 'continue',
          start,
          end,
          label: first && builder.textOf(first),
        },
      ];
    case 'yield_statement':
      return lowerYield(builder, lowerExpression(builder, first));
    case 'synchronized_statement':
      return [statementOf(lowerExpression(builder, first), true), ...lowerBody(builder, children[1])];
    case 'labeled_statement':
      return lowerLabelled(builder, node);
    case 'assert_statement': {
      const test = lowerExpression(builder, first);
      const value = unknown(node, children[1] && [lowerExpression(builder, children[1])]);
      const failure: IR.Statement = { kind: 'throw', start, end, value, synthetic: true };
      return [{ kind: 'if', start, end, test, consequent: [], alternate: [failure], synthetic: true }];
    }
    case 'explicit_constructor_invocation':
      return [statementOf(lowerConstructorCall(builder, node, fieldOf(node, 'constructor') ?? node))];
    default:
      return fieldOf(node, 'body') ? [lowerLocalClass(builder, node)] : [];
  }
}
