import type * as IR from './nodes.ts';

export const named = (name: string, { start, end }: IR.Span): IR.Name => ({ kind: 'name', start, end, name });

export const literal = (value: IR.Constant, { start, end }: IR.Span): IR.Literal => ({
  kind: 'literal',
  start,
  end,
  value,
});

export const member = (object: IR.Expression, name: string, { start, end }: IR.Span): IR.Member => ({
  kind: 'member',
  start,
  end,
  object,
  name,
});

export const assign = (
  target: IR.Target,
  value: IR.Expression,
  { start, end }: IR.Span,
  declares?: IR.Assign['declares'],
): IR.Assign => ({ kind: 'assign', start, end, target, value, declares });

export const statementOf = (expression: IR.Expression, synthetic?: boolean): IR.Statement => ({
  kind: 'expression',
  start: expression.start,
  end: expression.end,
  expression,
  synthetic,
});
