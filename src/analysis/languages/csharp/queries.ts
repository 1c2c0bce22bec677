import { assign, member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, list, sequence, unknown } from '../shorthand.ts';
import { childOfType, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { lowerFunction } from './functions.ts';

const onlyKeyOf = (clause: SyntaxNode | undefined): SyntaxNode | undefined =>
  clause?.type === 'order_by_clause' && clause.children.length === 1 && !hasToken(clause, 'descending')
    ? clause.children[0]
    : undefined;

function sortedBy(builder: Builder, source: IR.Expression, variable: SyntaxNode, key: SyntaxNode): IR.Expression {
  const code = lowerFunction(builder, key, {
    key: builder.key('orderby'),
    name: '',
    parameters: [variable],
    body: key,
  });
  return call(
    member(source, 'OrderBy', key),
    [{ kind: 'function', start: key.start, end: key.end, function: code }],
    key,
  );
}

/** A query is the loops that it stands for, which add to a list. */
export function lowerQuery(builder: Builder, node: SyntaxNode): IR.Expression {
  const before: IR.Statement[] = [];
  const result = builder.held(list([], node), before);
  let isSorted = false;
  const lowerClauses = ([clause, ...rest]: SyntaxNode[]): IR.Statement[] => {
    if (!clause) return [];
    const { start, end } = clause;
    const [first = clause, second = clause] = clause.children.filter(({ field }) => field !== 'type');
    const declare = (name: SyntaxNode) => builder.declare(builder.nameOf(name), name);
    switch (clause.type) {
      case 'from_clause':
      case 'join_clause': {
        const key = onlyKeyOf(rest[0]);
        const source = lowerExpression(builder, second);
        const iterable = key ? sortedBy(builder, source, first, key) : source;
        const group = childOfType(clause, 'join_into_clause')?.children[0];
        if (group) return [statementOf(assign(declare(group), iterable, clause), true), ...lowerClauses(rest)];
        return [
          {
            kind: 'each',
            start,
            end,
            iterable,
            over: 'values',
            variable: declare(first),
            body: lowerClauses(key ? rest.slice(1) : rest),
            synthetic: true,
          },
        ];
      }
      case 'let_clause': {
        const value = lowerExpression(builder, second);
        return [statementOf(assign(declare(first), value, clause), true), ...lowerClauses(rest)];
      }
      case 'where_clause':
        return [
          {
            kind: 'if',
            start,
            end,
            test: lowerExpression(builder, first),
            consequent: lowerClauses(rest),
            alternate: [],
            synthetic: true,
          },
        ];
      case 'select_clause':
      case 'group_clause':
        // `into` goes on with what was chosen.
        if (rest[0]?.type === 'identifier') {
          const value = lowerExpression(builder, first);
          const chosen = clause.type === 'group_clause' ? unknown(clause, [value]) : value;
          return [statementOf(assign(declare(rest[0]), chosen, clause), true), ...lowerClauses(rest)];
        }
        return [
          statementOf(call(member({ ...result }, 'Add', clause), [lowerExpression(builder, first)], clause), true),
        ];
      case 'order_by_clause':
        isSorted = true;
        return lowerClauses(rest);
      default:
        return lowerClauses(rest);
    }
  };
  const loops = builder.inBlock(() => lowerClauses(node.children));
  const sorting = isSorted ? [statementOf(call(member({ ...result }, 'Sort', node), [], node), true)] : [];
  return sequence([...before, ...loops, ...sorting], result, node);
}
