import type * as IR from '../ir/nodes.ts';

export const unknown = ({ start, end }: IR.Span, operands: IR.Expression[] = []): IR.Expression => ({
  kind: 'unknown',
  start,
  end,
  operands,
});

export const call = (callee: IR.Expression, values: IR.Expression[], { start, end }: IR.Span): IR.Call => ({
  kind: 'call',
  start,
  end,
  callee,
  arguments: values.map((value) => ({ value })),
});

export const index = (object: IR.Expression, key: IR.Expression, { start, end }: IR.Span): IR.Index => ({
  kind: 'index',
  start,
  end,
  object,
  index: key,
});

export const list = (values: IR.Expression[], { start, end }: IR.Span): IR.List => ({
  kind: 'list',
  start,
  end,
  type: 'list',
  elements: values.map((value) => ({ value })),
});

export const sequence = (body: IR.Statement[], result: IR.Expression, { start, end }: IR.Span): IR.Expression =>
  body.length > 0 ? { kind: 'sequence', start, end, body, result } : result;

/** No two languages give one spelling different meanings. */
const OPERATORS: Record<string, IR.Binary['operator']> = {
  '+': 'plus',
  '-': 'minus',
  '*': 'times',
  '/': 'divide',
  '%': 'percent',
  '==': 'equal',
  '!=': 'notEqual',
  not_eq: 'notEqual',
  '===': 'same',
  is: 'same',
  '!==': 'notSame',
  'is not': 'notSame',
  '<': 'less',
  '<=': 'lessOrEqual',
  '>': 'greater',
  '>=': 'greaterOrEqual',
  in: 'in',
  'not in': 'notIn',
  instanceof: 'instance',
};
const LOGICAL: Record<string, 'and' | 'or' | 'coalesce'> = { '&&': 'and', '||': 'or', '??': 'coalesce' };

export const binary = (
  sign: string,
  left: IR.Expression,
  right: IR.Expression,
  { start, end }: IR.Span,
): IR.Binary => ({ kind: 'binary', start, end, operator: OPERATORS[sign] ?? 'other', left, right });

/** An operator between two operands, as the languages that descend from C spell it. */
export function combine(
  sign: string,
  left: IR.Expression,
  right: IR.Expression,
  { start, end }: IR.Span,
): IR.Expression {
  const logical = LOGICAL[sign];
  if (logical) return { kind: 'logical', start, end, operator: logical, left, right };
  return binary(sign, left, right, { start, end });
}

export const isTarget = (node: IR.Expression): node is IR.Target =>
  node.kind === 'name' || node.kind === 'member' || node.kind === 'index';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U00([\da-fA-F]{6})|([0-7]{1,3})|(.))/g;

/** Text with its backslash escapes worked out. */
export const unescaped = (written: string): string =>
  written.replaceAll(ESCAPE, (_, byte?: string, short?: string, long?: string, octal?: string, letter: string = '') => {
    const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? short ?? long ?? '', 16);
    return code <= 0x10_ff_ff ? String.fromCodePoint(code) : (ESCAPES[letter] ?? letter);
  });
