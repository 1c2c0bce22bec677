import type { Function as FunctionNode } from 'unbash';
import type { Environment } from '../core/event.ts';
import { isSecretName } from '../workspace/secret-files.ts';
import { UNKNOWN, type Holes } from './values.ts';

export interface Variable {
  /** By index or key. A plain value is at `0`, and an unset variable has none. */
  items: ReadonlyMap<string, string>;
  exported: boolean;
  associative?: boolean;
}

/** One way in which a shell may stand. It never changes: each step makes a new one. */
export interface State {
  /** As `pwd` prints it. It may have holes. */
  readonly cwd: string;
  readonly variables: ReadonlyMap<string, Variable>;
  /** The environment under `variables`. */
  readonly inherited: Environment;
  /** Code that could not be read has run, so a variable that seems unset may not be. */
  readonly open: boolean;
  /** `$0`, `$1` and so on. */
  readonly parameters: readonly string[];
  readonly functions: ReadonlyMap<string, FunctionNode>;
  /** By their names in `set -o` and `shopt`. */
  readonly options: ReadonlySet<string>;
  /** What the current function's `local`s hide. */
  readonly hidden: ReadonlyMap<string, Variable | undefined>;
  readonly folderStack: readonly string[];
  readonly traps: readonly string[];
  /** Whether the last command succeeded. */
  readonly ok: boolean | undefined;
  readonly jump?: 'exit' | 'return' | 'break' | 'continue';
}

export const scalar = (value: string, exported = false): Variable => ({ items: new Map([['0', value]]), exported });

export const UNSET: Variable = { items: new Map(), exported: false };

export const initialState = (cwd: string, inherited: Environment, open = false): State => ({
  cwd,
  variables: new Map(),
  inherited,
  open,
  parameters: ['bash'],
  functions: new Map(),
  options: new Set(),
  hidden: new Map(),
  folderStack: [],
  traps: [],
  ok: true,
});

/** The state in which a child process starts. */
export const childState = (parent: State): State => ({
  ...initialState(parent.cwd, parent.inherited, parent.open),
  variables: new Map([...parent.variables].filter(([name, { exported }]) => exported || name in parent.inherited)),
});

/** A secret's value stays out of the simulation, and so out of every effect and reason. */
export function lookUp(state: State, name: string, holes: Holes): Variable {
  const own = state.variables.get(name);
  if (own) return own;
  if (name === 'PWD') return scalar(state.cwd);
  const secret = () => holes.make([{ kind: 'variable', name }]);
  // The agent's shell reads a profile that the hook does not, so such a name may be set there.
  if (isSecretName(name)) return scalar(secret(), true);
  const value = Object.hasOwn(state.inherited, name) ? state.inherited[name] : undefined;
  if (value === undefined) return state.open ? scalar(UNKNOWN) : UNSET;
  return scalar(value.replace(/(?<=:\/\/[^\s:@/]*:)[^\s@/]+(?=@)/, secret), true);
}

export const withVariable = (state: State, name: string, variable: Variable): State => ({
  ...state,
  variables: new Map(state.variables).set(name, variable),
});

export const withExports = (state: State, values: Readonly<Record<string, string | undefined>>): State =>
  Object.entries(values).reduce(
    (next, [name, value]) =>
      withVariable(next, name, value === undefined ? { ...UNSET, exported: true } : scalar(value, true)),
    state,
  );

const sameItems = (a?: Variable, b?: Variable) =>
  a === b ||
  (a?.items.size === b?.items.size && [...(a?.items ?? [])].every(([key, item]) => b?.items.get(key) === item));

const differingNames = (a: State, b: State): string[] =>
  a.variables === b.variables
    ? []
    : [...new Set([...a.variables.keys(), ...b.variables.keys()])].filter(
        (name) => !sameItems(a.variables.get(name), b.variables.get(name)),
      );

const sameParameters = (a: State, b: State) =>
  a.parameters === b.parameters || a.parameters.join('\0') === b.parameters.join('\0');

/** Whether two states differ in nothing but the last status. */
export const alike = (a: State, b: State): boolean =>
  a.jump === b.jump &&
  a.cwd === b.cwd &&
  a.open === b.open &&
  a.functions === b.functions &&
  a.options === b.options &&
  a.traps === b.traps &&
  sameParameters(a, b) &&
  differingNames(a, b).length === 0;

/** One state that stands for both. Whatever differs between them becomes unknown. */
export function join(a: State, b: State, holes: Holes): State {
  const differing = differingNames(a, b);
  const blurred = differing.map((name): [string, Variable] => {
    const both = [a, b].flatMap((state) => state.variables.get(name) ?? []);
    const text = both.flatMap(({ items }) => [...items.values()]).join('');
    return [
      name,
      scalar(
        holes.blur(text),
        both.some(({ exported }) => exported),
      ),
    ];
  });
  return {
    ...b,
    cwd: a.cwd === b.cwd ? a.cwd : UNKNOWN,
    variables: differing.length === 0 ? b.variables : new Map([...b.variables, ...blurred]),
    open: a.open || b.open,
    parameters: sameParameters(a, b) ? a.parameters : [...a.parameters.slice(0, 1), UNKNOWN],
    functions: a.functions === b.functions ? a.functions : new Map([...a.functions, ...b.functions]),
    traps: a.traps === b.traps ? a.traps : [...new Set([...a.traps, ...b.traps])],
    ok: a.ok === b.ok ? a.ok : undefined,
  };
}

const MOST_STATES = 8;

/** Folds states that are alike into one, and past a few, those that are not. */
export function merge(states: readonly State[], holes: Holes): State[] {
  let merged = [...states];
  const fold = (together: (a: State, b: State) => boolean) => {
    const kept: State[] = [];
    for (const state of merged) {
      const twin = kept.find((other) => together(other, state));
      if (twin) kept[kept.indexOf(twin)] = join(twin, state, holes);
      else kept.push(state);
    }
    merged = kept;
  };
  if (merged.length > 1) fold(alike);
  if (merged.length > MOST_STATES) fold((a, b) => a.jump === b.jump && a.cwd === b.cwd);
  if (merged.length > MOST_STATES) fold((a, b) => a.jump === b.jump);
  return merged;
}

/** Whether a process that may end in any of these states succeeds. */
export const outcome = (states: readonly State[]): boolean | undefined =>
  states.every(({ ok }) => ok === states[0]?.ok) ? states[0]?.ok : undefined;
