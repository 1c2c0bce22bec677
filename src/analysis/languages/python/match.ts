import { assign, literal, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { fieldOf, fieldsOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { binary, unknown } from '../shorthand.ts';
import type { Builder } from './builder.ts';
import { logical, lowerExpression } from './expressions.ts';
import { lowerBlock } from './statements.ts';
import { unpack } from './targets.ts';

/** `undefined` always holds. */
type Test = IR.Expression | undefined;

const allOf = (tests: Test[]): Test =>
  tests.reduce((left, right) => (left && right ? logical('and', left, right) : (left ?? right)), undefined);

/** Turns a pattern into a test of its subject, and into the assignments of what it captures. */
class Matcher {
  readonly captures: IR.Statement[] = [];

  constructor(private readonly builder: Builder) {}

  sequence(parts: SyntaxNode[], subject: IR.Expression): Test {
    const inner = parts.map(
      (part) => (part.type === 'case_pattern' && !hasToken(part, '-') && part.children[0]) || part,
    );
    const shape = this.instance(subject, named('list', subject));
    return allOf([shape, ...unpack(inner, subject).map(([part, value]) => this.test(part, value))]);
  }

  test(node: SyntaxNode | undefined, subject: IR.Expression): Test {
    if (!node) return undefined;
    const [first, ...rest] = node.children;
    switch (node.type) {
      case 'case_pattern':
        return hasToken(node, '-') ? unknown(node) : this.test(first, subject);
      case 'identifier':
        this.captures.push(
          statementOf(assign(this.builder.bind(this.builder.textOf(node), node), subject, node), true),
        );
        return undefined;
      case 'dotted_name':
        return rest.length === 0 ? this.test(first, subject) : binary('==', subject, this.dotted(node), node);
      case 'as_pattern':
        return allOf(node.children.map((part) => this.test(part, subject)));
      case 'union_pattern':
        return node.children
          .map((part) => this.test(part, subject) ?? literal(true, part))
          .reduce((left, right) => logical('or', left, right));
      case 'list_pattern':
      case 'tuple_pattern': {
        const isGroup = rest.length === 0 && /^\(.*[^,\s]\s*\)$/s.test(this.builder.textOf(node));
        return isGroup ? this.test(first, subject) : this.sequence(node.children, subject);
      }
      case 'dict_pattern':
        return this.mapping(node, subject);
      case 'class_pattern':
        return allOf([
          first && this.instance(subject, this.dotted(first)),
          ...rest.map((part) => this.test(part, subject)),
        ]);
      case 'keyword_pattern':
        return this.test(rest[0], member(subject, this.builder.textOf(first), node));
      case 'splat_pattern':
        return this.test(first, subject);
      default:
        return binary('==', subject, lowerExpression(this.builder, node), node);
    }
  }

  private mapping({ start, end, children }: SyntaxNode, subject: IR.Expression): Test {
    const tests = children.map((part, position) => {
      if (part.field === 'key') return undefined;
      if (part.field !== 'value') return this.test(part, subject);
      const index = lowerExpression(this.builder, children[position - 1]);
      return this.test(part, { kind: 'index', start, end, object: subject, index });
    });
    return allOf([this.instance(subject, named('dict', subject)), ...tests]);
  }

  private instance(left: IR.Expression, right: IR.Expression): IR.Expression {
    return { kind: 'binary', start: right.start, end: right.end, operator: 'instance', left, right };
  }

  private dotted(node: SyntaxNode): IR.Expression {
    const [first, ...rest] = node.children;
    const { builder } = this;
    return rest.reduce((object, part) => member(object, builder.textOf(part), node), lowerExpression(builder, first));
  }
}

/** A `match` is a chain of `if`s. */
export function lowerMatch(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const values = fieldsOf(node, 'subject').map((subject) => lowerExpression(builder, subject));
  const tuple: IR.Expression = {
    kind: 'list',
    start,
    end,
    type: 'tuple',
    elements: values.map((value) => ({ value })),
  };
  const value = (values.length === 1 && values[0]) || tuple;
  // A variable is tested in place, so that what a case proves is known of the variable.
  const subject = value.kind === 'name' ? value : builder.temporary(value);
  const statements = subject === value ? [] : [statementOf(assign(subject, value, value), true)];

  let into = statements;
  for (const clause of fieldOf(node, 'body')?.children ?? []) {
    const matcher = new Matcher(builder);
    const patterns = clause.children.filter(({ type }) => type === 'case_pattern');
    const shape = patterns.length === 1 ? matcher.test(patterns[0], subject) : matcher.sequence(patterns, subject);
    const guard = fieldOf(clause, 'guard')?.children[0];
    const at = { start: clause.start, end: clause.end };
    const guarded: Test = guard && {
      kind: 'sequence',
      ...at,
      body: matcher.captures,
      result: lowerExpression(builder, guard),
    };
    const consequent = [...(guard ? [] : matcher.captures), ...lowerBlock(builder, fieldOf(clause, 'consequence'))];
    const test = allOf([shape, guarded]);
    if (!test) {
      into.push(...consequent);
      break;
    }
    const alternate: IR.Statement[] = [];
    into.push({ kind: 'if', ...at, test, consequent, alternate, synthetic: true });
    into = alternate;
  }
  return statements;
}
