import { isKnown, UNKNOWN } from '../values.ts';
import { captured, matches } from './library/builtins.ts';
import { contains } from './library/methods.ts';
import { joinPaths } from './library/paths.ts';
import type { Scene } from './scene.ts';
import { asValue, isPath, pathOf, plainOf, truthOf, type Value } from './values.ts';

const ARITHMETIC: Record<string, (a: number, b: number) => Value> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
};

function percentFormat(scene: Scene, format: string, values: Value): string {
  const pending = [values].flat();
  return isKnown(format)
    ? scene.join(
        format
          .split(/(%[sdr])/)
          .map((part, index) => (index % 2 === 0 ? part : scene.text(pending.shift() ?? UNKNOWN))),
      )
    : UNKNOWN;
}

export function operate(scene: Scene, operator: string, left: Value, right: Value): Value {
  if (operator === 'not') return asValue(truthOf(left) === undefined ? undefined : !truthOf(left));
  if (operator === '==' || operator === '!=') {
    const [a, b] = [plainOf(left), plainOf(right)];
    return a === undefined || b === undefined ? UNKNOWN : (String(a) === String(b)) === (operator === '==');
  }
  if (operator === 'in') return contains(right, left);
  if (operator === '=~') {
    scene.captured = captured(scene, right, scene.text(left));
    return matches(right, scene.text(left));
  }
  if (typeof left === 'number' && typeof right === 'number') return ARITHMETIC[operator]?.(left, right) ?? UNKNOWN;
  if ((operator === '/' && (isPath(left) || isPath(right))) || (operator === '+' && isPath(left)))
    return pathOf(joinPaths([scene.text(left), scene.text(right)]));
  if (operator === '/' && typeof right === 'string') return `${scene.text(left)}/${right}`;
  if (Array.isArray(left) && operator === '+') return left.concat(right).slice(0, 10_000);
  if (Array.isArray(left) && operator === '-') return left.filter((item) => contains(right, item) !== true);
  if (Array.isArray(left) && operator === '<<') return left.push(right) ? left : UNKNOWN;
  if (operator === '+' || operator === '.') return scene.join([scene.text(left), scene.text(right)]);
  return operator === '%' && typeof left === 'string' ? percentFormat(scene, left, right) : UNKNOWN;
}
