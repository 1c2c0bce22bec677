import type { TestExpression } from 'unbash';
import type { Call } from '../call.ts';
import { globTest } from '../patterns.ts';
import { fillHoles, isKnown } from '../values.ts';
import type { Expander } from './expand.ts';

/** `undefined` when it could go either way. */
export type Truth = boolean | undefined;

export const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

export const any = (truths: readonly Truth[]): Truth =>
  truths.includes(true) || (truths.includes(undefined) ? undefined : false);

export const all = (truths: readonly Truth[]): Truth => not(any(truths.map(not)));

export const matchesPattern = (text: string, pattern: string): Truth =>
  pattern === '*' || (isKnown(text + pattern) ? globTest(pattern)(text) : undefined);

function testFile({ files, simulation }: Call, operator: string, path: string): Truth {
  const isLinkTest = operator === '-L' || operator === '-h';
  const type = files.type(path, !isLinkTest);
  if (type === 'unknown') return undefined;
  if (type === 'missing') return simulation.disturbed && path !== '' ? undefined : false;
  if (operator === '-e' || operator === '-a' || operator === '-r') return true;
  if (isLinkTest) return type === 'link';
  if (operator === '-f' || operator === '-d') return type === (operator === '-f' ? 'file' : 'folder');
  const size = operator === '-s' ? simulation.disk.entry(files.resolve(path) ?? path).size : undefined;
  return size === undefined ? undefined : size > 0;
}

function unary(call: Call, operator: string, operand: string): Truth {
  if (operator === '-z') return not(unary(call, '-n', operand));
  if (operator === '-n') return fillHoles(operand, '') !== '' || (operand === '' ? false : undefined);
  return /^-[a-hkprsuwxGLNOS]$/.test(operator) ? testFile(call, operator, operand) : undefined;
}

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  '-eq': (a, b) => a === b,
  '-ne': (a, b) => a !== b,
  '-lt': (a, b) => a < b,
  '-le': (a, b) => a <= b,
  '-gt': (a, b) => a > b,
  '-ge': (a, b) => a >= b,
};

function binary(left: string, operator: string, right: string): Truth {
  if (!isKnown(left + right)) return undefined;
  if (/^(?:==?|!=)$/.test(operator)) return (left === right) === (operator !== '!=');
  if (![left, right].every((side) => /^\s*-?\d+\s*$/.test(side))) return undefined;
  return COMPARISONS[operator]?.(Number(left), Number(right));
}

/** The arguments of `test` or `[`. */
export function testArguments(call: Call, args: readonly string[]): Truth {
  const [first = '', second = '', third = ''] = args;
  if (args.length > 64) return undefined;
  for (const [joiner, combine] of [
    ['-o', any],
    ['-a', all],
  ] as const) {
    const at = args.indexOf(joiner, 1);
    if (at > 0 && args.length > 2 && !args.includes('(')) {
      return combine([testArguments(call, args.slice(0, at)), testArguments(call, args.slice(at + 1))]);
    }
  }
  if (args.length <= 1) return unary(call, '-n', first);
  if (first === '!') return not(testArguments(call, args.slice(1)));
  if (args.length === 2) return unary(call, first, second);
  return args.length === 3 ? binary(first, second, third) : undefined;
}

/** The inside of `[[ … ]]`. */
export async function testExpression(call: Call, expander: Expander, node: TestExpression): Promise<Truth> {
  switch (node.type) {
    case 'TestGroup':
      return testExpression(call, expander, node.expression);
    case 'TestNot': {
      const truth = await testExpression(call, expander, node.operand);
      return node.negations.length % 2 === 1 ? not(truth) : truth;
    }
    case 'TestLogical': {
      const truths: Truth[] = [];
      for (const operand of node.operands) truths.push(await testExpression(call, expander, operand));
      return (node.operator === '&&' ? all : any)(truths);
    }
    case 'TestUnary':
      return unary(call, node.operator, await expander.text(node.operand));
    case 'TestBinary': {
      const left = await expander.text(node.left);
      if (!/^(?:==?|!=)$/.test(node.operator)) return binary(left, node.operator, await expander.text(node.right));
      const matches = matchesPattern(left, await expander.pattern(node.right));
      return node.operator === '!=' ? not(matches) : matches;
    }
  }
}
