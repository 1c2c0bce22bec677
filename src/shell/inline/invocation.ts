import type { Call } from '../call.ts';
import { UNKNOWN } from '../values.ts';
import type { Scene } from './scene.ts';
import { Closure, type Value } from './values.ts';

/** What a library function needs of the evaluator. */
export interface Evaluation {
  readonly scene: Scene;
  apply(callee: Value, args: Value[]): Promise<Value>;
  /** Calls a function on each item, for as long as there is time. */
  applyToEach(callee: Value, items: readonly Value[]): Promise<[item: Value, result: Value][]>;
  /** Runs more code in the same interpreter. */
  run(source: string): Promise<Value>;
}

/** One call of a library function. A method's receiver is its first argument. */
export class Invocation {
  readonly scene: Scene;
  readonly call: Call;

  constructor(
    readonly evaluation: Evaluation,
    readonly name: string,
    readonly args: readonly Value[],
  ) {
    this.scene = evaluation.scene;
    this.call = this.scene.call;
  }

  /** The arguments that are neither options nor callbacks. */
  get positional(): Value[] {
    return this.args.filter((arg) => !(arg instanceof Map) && !(arg instanceof Closure));
  }

  get callback(): Closure | undefined {
    return this.args.findLast((arg) => arg instanceof Closure);
  }

  /** An argument given by name, or a field of an object of options. */
  option(...names: string[]): Value | undefined {
    const maps = this.args.filter((arg) => arg instanceof Map);
    return maps.flatMap((map) => names.map((name) => map.get(name))).find((value) => value !== undefined);
  }

  /** The text of the argument at a position, or with one of these names. */
  optionalText(index: number, ...names: string[]): string | undefined {
    const value = this.positional[index] ?? this.option(...names);
    return value === undefined ? undefined : this.scene.text(value);
  }

  text(index = 0, ...names: string[]): string {
    return this.optionalText(index, ...names) ?? UNKNOWN;
  }

  /** The texts of all positional arguments, with lists opened. */
  get texts(): string[] {
    return this.positional.flatMap((arg) => (Array.isArray(arg) ? arg : [arg])).map((arg) => this.scene.text(arg));
  }
}

/** A function that returns nothing has an unknown result. */
export type Model = (invocation: Invocation) => Value | void | Promise<Value | void>;

/** The keys are names with spaces between them. `fs.{rm,unlink}` stands for two. */
export type Library = Record<string, Model>;

export function byName(...libraries: Library[]): Map<string, Model> {
  const expand = (name: string): string[] => {
    const [, start = '', choices, end = ''] = /^([^{]*)\{([^}]*)\}(.*)/.exec(name) ?? [];
    return choices === undefined ? [name] : choices.split(',').flatMap((choice) => expand(start + choice + end));
  };
  return new Map(
    libraries.flatMap(Object.entries<Model>).flatMap(([names, model]) =>
      names
        .split(/\s+/)
        .flatMap(expand)
        .map((name) => [name, model] as const),
    ),
  );
}
