import type { ParsedScript } from 'unbash';
import { Call } from '../call.ts';
import { Files } from '../files.ts';
import type { Context, Simulation } from '../simulation.ts';
import { lookUp, scalar, withVariable, type State, type Variable } from '../state.ts';
import { FRESH, UNKNOWN } from '../values.ts';

/** The shell gives up, as it does at `${name:?}` or under `set -u`. */
export class Abort extends Error {}

/** Runs a substitution's commands in a subshell. Resolves to whether they succeed. */
export type Subshell = (script: ParsedScript, state: State, context: Context) => Promise<boolean | undefined>;

const NEVER_THE_SAME = /^(?:\$|!|S?RANDOM|BASHPID|SECONDS|EPOCH(?:SECONDS|REALTIME))$/;
const SET_BY_THE_SHELL =
  /^(?:-|_|E?UID|HOSTNAME|OSTYPE|MACHTYPE|LINENO|PIPESTATUS|FUNCNAME|BASH(?:_\w+)?|ZSH_VERSION)$/;

const listVariable = (values: readonly string[]): Variable => ({
  items: new Map(values.map((value, index) => [String(index), value])),
  exported: false,
});

/** A shell in the middle of one command. Expanding a word may change its state. */
export class Shell {
  /** Folders that a bare `*` has listed. */
  readonly swept = new Set<string>();
  /** The status of the last command substitution. */
  substitutionOk: boolean | undefined = true;
  /** The `>(…)` substitutions, which run once the command has written to them. */
  readonly afterwards: (() => Promise<unknown>)[] = [];

  constructor(
    readonly simulation: Simulation,
    public state: State,
    public context: Context,
    readonly subshell: Subshell,
  ) {}

  get files(): Files {
    return new Files('The shell', this.simulation, this.state.cwd, this.context);
  }

  call(name: string, args: readonly string[]): Call {
    return new Call(name, args, this.simulation, this.state, this.context);
  }

  variable(name: string): Variable {
    const { parameters, ok, variables } = this.state;
    if (variables.has(name)) return lookUp(this.state, name, this.simulation.holes);
    if (name === '@' || name === '*') return listVariable(parameters.slice(1));
    if (/^\d+$/.test(name)) return listVariable(parameters.slice(Number(name), Number(name) + 1));
    if (name === '#') return scalar(parameters.includes(UNKNOWN) ? UNKNOWN : String(parameters.length - 1));
    if (name === '?') return scalar(ok === undefined ? UNKNOWN : ok ? '0' : '1');
    if (name === 'IFS') return scalar(' \t\n');
    if (name === 'BASH_SOURCE') return scalar(parameters[0] ?? '');
    if (name === 'PPID') return scalar(this.simulation.holes.make([{ kind: 'variable', name }]));
    if (NEVER_THE_SAME.test(name)) return scalar(FRESH);
    if (SET_BY_THE_SHELL.test(name)) return scalar(UNKNOWN);
    return lookUp(this.state, name, this.simulation.holes);
  }

  value(name: string): string | undefined {
    return this.variable(name).items.get('0');
  }

  define(name: string, variable: Variable): void {
    this.state = withVariable(this.state, name, variable);
  }

  assign(name: string, value: string, key = '0'): void {
    const old = this.state.variables.get(name);
    const exported = old?.exported === true || this.state.options.has('allexport');
    this.define(name, { ...old, items: new Map(old?.items).set(key, value), exported });
  }

  assignList(name: string, values: readonly string[]): void {
    this.define(name, listVariable(values));
  }

  /** The state after a command that ends like this. */
  ended(ok: boolean | undefined): State[] {
    return [{ ...this.state, ok }];
  }
}
