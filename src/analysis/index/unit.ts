import type { ClassIR, Expression, FileIR, FunctionIR, Statement } from '../ir/nodes.ts';
import { assignedFromWithin } from '../ir/variables.ts';
import { walk } from '../ir/walk.ts';

/** How a module variable gets its value. All but `computed` are assigned once and need no evaluation. */
export type Declaration =
  | { kind: 'import'; specifier: string; name?: string }
  | { kind: 'function' | 'class'; key: string; name: string; abstract?: boolean }
  | { kind: 'computed' };

/** Calls that build up a top-level collection, such as an allow-list or a table of handlers. */
const BUILDS_UP = /^(add|set|put|push|append|update|extend|insert|assign)$/;

function rootOf(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'member' || expression?.kind === 'index') return rootOf(expression.object);
  return expression?.kind === 'name' ? expression.name : undefined;
}

interface Definition {
  statements: Statement[];
  /** One for each write. `undefined` where it changes only a part. */
  values: (Expression | undefined)[];
}

/** A lowered file with its look-up tables. */
export class Unit {
  readonly functions: Map<string, FunctionIR>;
  readonly classes: Map<string, ClassIR>;
  private readonly definitions = new Map<string, Definition>();

  constructor(readonly file: FileIR) {
    this.functions = new Map(file.functions.map((lowered) => [lowered.key, lowered]));
    this.classes = new Map(file.classes.map((lowered) => [lowered.key, lowered]));
    for (const name of file.main.locals) this.definitions.set(name, { statements: [], values: [] });
    for (const statement of file.main.body) {
      const note = (name: string | undefined, value?: Expression) => {
        const definition = name === undefined ? undefined : this.definitions.get(name);
        if (definition?.statements.at(-1) !== statement) definition?.statements.push(statement);
        definition?.values.push(value);
      };
      walk([statement], (node) => {
        if (node.kind === 'assign') note(rootOf(node.target), node.target.kind === 'name' ? node.value : undefined);
        else if (node.kind === 'each' || node.kind === 'using') note(node.variable?.name);
        else if (node.kind === 'call' && node.callee.kind === 'member' && BUILDS_UP.test(node.callee.name)) {
          note(rootOf(node.callee.name === 'assign' ? node.arguments[0]?.value : node.callee.object));
        }
      });
    }
  }

  /** The top-level statements that give a module variable its value. */
  statementsDefining(name: string): Statement[] {
    return this.definitions.get(name)?.statements ?? [];
  }

  declarationOf(name: string): Declaration | undefined {
    const definition = this.definitions.get(name);
    if (!definition) return undefined;
    const [value] = definition.values;
    // Setting a property of what was imported leaves it the same thing.
    const isImport =
      value?.kind === 'import' && definition.values.every((other) => !other || isSameImport(value, other));
    if (isImport) return { kind: 'import', specifier: value.specifier, name: value.name };
    if (definition.values.length > 1 || assignedFromWithin(this.file.main).has(name)) return { kind: 'computed' };
    if (value?.kind === 'function') {
      const { key, abstract } = value.function;
      return { kind: 'function', key, name: value.function.name, abstract };
    }
    const isPlainClass = value?.kind === 'class';
    return isPlainClass ? { kind: 'class', key: value.class.key, name: value.class.name } : { kind: 'computed' };
  }

  /** The class that a function is a method of. */
  ownerOf(lowered: FunctionIR): ClassIR | undefined {
    return this.file.classes.find(
      ({ key, methods }) => lowered.key.startsWith(key) && methods.some((method) => method.function === lowered),
    );
  }

  /** The functions around one, outermost first, without the top level. */
  enclosing({ start, end, key }: FunctionIR): FunctionIR[] {
    return this.file.functions
      .filter((outer) => outer.start <= start && end <= outer.end && outer.key !== key && key.startsWith(outer.key))
      .sort((a, b) => a.key.length - b.key.length);
  }
}

const isSameImport = (a: Expression & { kind: 'import' }, b: Expression): boolean =>
  b.kind === 'import' && a.specifier === b.specifier && a.name === b.name;
