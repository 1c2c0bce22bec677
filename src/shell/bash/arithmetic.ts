import { parse, type ArithmeticExpression, type WordPart } from 'unbash';
import { UNKNOWN } from '../values.ts';
import type { Shell } from './shell.ts';

export type ExpandParts = (parts: readonly WordPart[]) => Promise<string>;

const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '&&': (a, b) => a !== 0 && b !== 0,
  '||': (a, b) => a !== 0 || b !== 0,
  ',': (_, b) => b,
};

const toNumber = (text: string): number => (/^\s*(?:-?[1-9]\d*|0)?\s*$/.test(text) ? Number(text) : NaN);

function apply(operator: string, a: number, b: number): number {
  const result = Number.isNaN(a + b) ? NaN : Number(OPERATORS[operator]?.(a, b));
  return Number.isSafeInteger(result) ? result : NaN;
}

export const numberText = (value: number): string => (Number.isNaN(value) ? UNKNOWN : String(value));

/** The value of an arithmetic expression, or `NaN` when it is unknown. */
export async function calculate(
  shell: Shell,
  node: ArithmeticExpression | undefined,
  expand: ExpandParts,
): Promise<number> {
  await shell.simulation.step();
  const valueOf = (child?: ArithmeticExpression) => calculate(shell, child, expand);
  const store = (target: ArithmeticExpression, value: number) => {
    if (target.type === 'ArithmeticWord') shell.assign(target.value, numberText(value));
    return value;
  };
  switch (node?.type) {
    case undefined:
      return 0;
    case 'ArithmeticGroup':
      return valueOf(node.expression);
    case 'ArithmeticCommandExpansion':
      return toNumber(await expand([{ ...node, type: 'CommandExpansion', script: node.script }]));
    case 'ArithmeticWord': {
      const text = node.parts ? await expand(node.parts) : node.value;
      const name = /^(?:\$(?=.)|(?=[A-Za-z_]))(\w+|#)$/.exec(text)?.[1];
      return toNumber(name === undefined ? text : (shell.value(name) ?? ''));
    }
    case 'ArithmeticTernary': {
      const [test, yes, no] = [await valueOf(node.test), await valueOf(node.consequent), await valueOf(node.alternate)];
      return Number.isNaN(test) ? NaN : test ? yes : no;
    }
    case 'ArithmeticUnary': {
      const value = await valueOf(node.operand);
      if (node.operator === '!') return apply('==', value, 0);
      if (node.operator.length === 1) return apply(node.operator, 0, value);
      const next = store(node.operand, apply(node.operator.slice(1), value, 1));
      return node.prefix ? next : value;
    }
    case 'ArithmeticBinary': {
      const [left, right] = [await valueOf(node.left), await valueOf(node.right)];
      if (node.operator === '=') return store(node.left, right);
      const assigns = node.operator.endsWith('=') && !(node.operator in OPERATORS);
      return assigns
        ? store(node.left, apply(node.operator.slice(0, -1), left, right))
        : apply(node.operator, left, right);
    }
  }
}

export function calculateText(shell: Shell, text: string, expand: ExpandParts): Promise<number> {
  const command = parse(`((${text}))`).commands[0]?.command;
  return command?.type === 'ArithmeticCommand' ? calculate(shell, command.expression, expand) : Promise.resolve(NaN);
}
