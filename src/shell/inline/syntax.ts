import { UNKNOWN } from '../values.ts';
import type { Value } from './values.ts';

/** What the four languages have in common. Every node has a value: a loop's is the list of its rounds' values. */
export type Node =
  | { type: 'value'; value: Value }
  | { type: 'name'; name: string }
  | { type: 'text' | 'list' | 'map' | 'block'; items: Node[] }
  /** An entry of a map, or an argument given by name. */
  | { type: 'pair'; key: Node; value: Node }
  | { type: 'spread'; of: Node }
  | { type: 'member'; of: Node; key: Node }
  | { type: 'call'; callee: Node; args: Node[] }
  | { type: 'operation'; operator: string; left: Node; right: Node }
  | { type: 'assign'; target: Node; value: Node; declares?: boolean }
  | { type: 'function'; parameters: Node[]; body: Node }
  | { type: 'if'; test: Node; yes: Node; no?: Node }
  | { type: 'for'; target: Node; over: Node; body: Node }
  | { type: 'jump'; to: 'return' | 'continue' | 'break'; value: Node };

export const literal = (value: Value): Node => ({ type: 'value', value });
export const named = (name: string): Node => ({ type: 'name', name });
export const group = (type: 'text' | 'list' | 'map' | 'block', items: Node[]): Node => ({ type, items });
export const member = (of: Node, key: string): Node => ({ type: 'member', of, key: literal(key) });
export const callOf = (callee: Node, ...args: Node[]): Node => ({ type: 'call', callee, args });
export const operation = (operator: string, left: Node, right: Node): Node => ({
  type: 'operation',
  operator,
  left,
  right,
});
export const assignment = (target: Node, value: Node): Node => ({ type: 'assign', target, value });

export const ANYTHING = literal(UNKNOWN);
export const NOTHING = literal(null);

export const negation = (node: Node): Node => operation('not', node, NOTHING);

/** Code that may or may not run. */
export const perhaps = (yes: Node): Node => ({ type: 'if', test: ANYTHING, yes });

/** The variable that Perl and Ruby work on where none is named. */
export const TOPIC = named('$_');
