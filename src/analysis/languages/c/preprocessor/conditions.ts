import { calculate, numberOf } from '../arithmetic.ts';
import { Expander, type FindMacro } from './macros.ts';
import { closingOf, isWord, madeToken, type Token } from './tokens.ts';

export interface Condition {
  /** On a plain Linux build, where what is not defined in the project is not defined at all. */
  holds: boolean;
  /** No way of building can change it, as with `#if 0` and `#ifdef __cplusplus`. */
  isFixed: boolean;
  /** The same for `#ifdef A` and `#if !defined(A)`, one of which is `negated`. */
  subject: string;
  negated: boolean;
}

const LEVELS = [
  ['||'],
  ['&&'],
  ['|'],
  ['^'],
  ['&'],
  ['==', '!='],
  ['<', '<=', '>', '>='],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
];
const PRECEDENCE = new Map(LEVELS.flatMap((operators, level) => operators.map((operator) => [operator, level])));

function apply(operator: string, a: number, b: number): number {
  const tests: Record<string, unknown> = {
    '||': a || b,
    '&&': a && b,
    '==': a === b,
    '!=': a !== b,
    '<': a < b,
    '<=': a <= b,
    '>': a > b,
    '>=': a >= b,
  };
  return operator in tests ? Number(Boolean(tests[operator])) : (calculate(operator, a, b) ?? 0);
}

function valueOf(tokens: readonly Token[]): number {
  let at = 0;
  function operand(): number {
    const token = tokens[at++];
    const text = token?.text ?? '0';
    if (text === '!') return Number(!operand());
    if (text === '-') return -operand();
    if (text === '(') {
      const inner = expression(0);
      at++;
      return inner;
    }
    at = Math.max(at, closingOf(tokens, at) + 1);
    return isWord(token) ? Number(text === 'true') : numberOf(text) || 0;
  }
  function expression(least: number): number {
    let value = operand();
    for (let level; (level = PRECEDENCE.get(tokens[at]?.text ?? '') ?? -1) >= least;) {
      value = apply(tokens[at++]?.text ?? '', value, expression(level + 1));
    }
    return value;
  }
  return expression(0);
}

/** Of `#if`, `#elif`, `#else` and the forms that end in `def`. */
export function conditionOf(directive: Token, find: FindMacro): Condition {
  const operands = directive.operands ?? [];
  if (directive.text === '#else') return { holds: true, isFixed: true, subject: '', negated: false };
  const prefix = directive.text.endsWith('ndef') ? ['!', 'defined'] : directive.text.endsWith('def') ? ['defined'] : [];
  const tokens = [...prefix.map((text) => madeToken(text, directive)), ...operands];
  const answered: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? directive;
    if (token.text !== 'defined') answered.push(token);
    else {
      const hasParentheses = tokens[at + 1]?.text === '(';
      answered.push(madeToken(find(tokens[at + (hasParentheses ? 2 : 1)]?.text ?? '') ? '1' : '0', token));
      at += hasParentheses ? 3 : 1;
    }
  }
  const words = tokens.map(({ text }) => text).filter((text) => !/^(defined|[()])$/.test(text));
  const negated = words.length === 2 && words[0] === '!';
  const isOff = words[0] === '0' && !words.includes('||');
  return {
    holds: valueOf(new Expander(find).expand(answered)) !== 0,
    isFixed: isOff || words.every((text) => text === '__cplusplus' || !/^[A-Za-z_]/.test(text)),
    subject: words.slice(Number(negated)).join(''),
    negated,
  };
}
