import type { ClassIR, Expression, FunctionIR } from './nodes.ts';
import { type Node, walk } from './walk.ts';

export interface OuterWrite {
  value: Expression;
  /** The function that holds the assignment. */
  within: FunctionIR;
}

interface Usage {
  /** Variables of outer scopes that the function, or one inside it, uses. */
  free: Set<string>;
  outerWrites: Map<string, OuterWrite[]>;
  /** Its own variables that functions inside it assign. */
  innerWrites: Map<string, OuterWrite[]>;
}

const usages = new WeakMap<FunctionIR, Usage>();

const fieldValues = ({ bases, fields }: ClassIR): Node[] => [...bases, ...fields.flatMap(({ value }) => value ?? [])];

function usageOf(within: FunctionIR): Usage {
  const known = usages.get(within);
  if (known) return known;
  const locals = new Set(within.locals);
  const usage: Usage = { free: new Set(), outerWrites: new Map(), innerWrites: new Map() };
  const noteWrites = (name: string, writes: OuterWrite[]) => {
    const table = locals.has(name) ? usage.innerWrites : usage.outerWrites;
    const all = table.get(name) ?? [];
    for (const write of writes) all.push(write);
    table.set(name, all);
  };
  const include = (inner: FunctionIR) => {
    const { free, outerWrites } = usageOf(inner);
    for (const name of free) if (!locals.has(name)) usage.free.add(name);
    for (const [name, writes] of outerWrites) noteWrites(name, writes);
  };
  const visit = (node: Node): void => {
    if (node.kind === 'name' && !locals.has(node.name)) usage.free.add(node.name);
    else if (node.kind === 'function') include(node.function);
    else if (node.kind === 'class') {
      for (const method of node.class.methods) include(method.function);
      walk(fieldValues(node.class), visit);
    } else if (node.kind === 'assign' && node.target.kind === 'name' && !locals.has(node.target.name)) {
      noteWrites(node.target.name, [{ value: node.value, within }]);
    }
  };
  walk(within.body, visit);
  usages.set(within, usage);
  return usage;
}

export const freeVariables = (lowered: FunctionIR): ReadonlySet<string> => usageOf(lowered).free;

/** The function's variables that functions inside it assign, and so may change at any call. */
export const assignedFromWithin = (lowered: FunctionIR): ReadonlyMap<string, OuterWrite[]> =>
  usageOf(lowered).innerWrites;

const assignments = new WeakMap<Node, Set<string>>();

/** The variables that a piece of code assigns, other than by declaring them. */
export function assignedIn(code: Node): ReadonlySet<string> {
  const known = assignments.get(code);
  if (known) return known;
  const names = new Set<string>();
  walk([code], (node) => {
    if (node.kind === 'assign' && node.target.kind === 'name' && !node.declares) names.add(node.target.name);
  });
  assignments.set(code, names);
  return names;
}
