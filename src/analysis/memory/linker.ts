import { ancestryOf } from '../index/hierarchy.ts';
import type { Program } from '../index/program.ts';
import { type Origin, originOfName } from '../index/symbols.ts';
import { type ClassIR, type FunctionIR, MAIN, type Method, type Span, type TypeRef } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import type { FunctionRef } from '../rule.ts';
import { shapeOf } from './shapes.ts';

export interface Callee {
  path: string;
  code: FunctionIR;
  owner?: FunctionRef;
}

const sizes = new WeakMap<FunctionIR, number>();

export function sizeOf(code: FunctionIR): number {
  let size = sizes.get(code) ?? 0;
  if (size === 0) {
    walk(code.body, () => {
      size++;
    });
    sizes.set(code, size);
  }
  return size;
}

/** All that the search reads of the project, besides the function that it starts in. */
const LOOKUPS = {
  origin: originOfName,
  function: (program: Program, path: string, key: string) => program.functionAt(path, key),
  lineage: (program: Program, path: string, key: string): { path: string; code: ClassIR }[] =>
    (ancestryOf(program, { path, key })?.classes ?? [{ path, key }]).flatMap((part) => {
      const code = program.classAt(part.path, part.key);
      return code ? { path: part.path, code } : [];
    }),
  /** The functions that the file's tables of structs hold in a field. */
  stored(program: Program, path: string, field: string): string[] {
    const names: string[] = [];
    walk(program.functionAt(path, MAIN)?.body ?? [], (node) => {
      for (const { key, value } of node.kind === 'record' ? node.entries : []) {
        const given = value.kind === 'cast' ? value.value : value;
        if (key?.kind === 'literal' && key.value === field && given.kind === 'name') names.push(given.name);
      }
    });
    return names;
  },
  mentions: (program: Program, path: string, word: string) => program.fileAt(path)?.text.includes(word),
};

type Kind = keyof typeof LOOKUPS;

/** A look-up with the shape of its answer. While all of a function's have the same answers, so has its search. */
export interface Reading {
  kind: Kind;
  path: string;
  name: string;
  shape: string;
}

interface Answer {
  reading: Reading;
  value: unknown;
  /** What has been worked out from it. */
  methods?: Map<string, { path: string; code: ClassIR; method: Method } | undefined>;
}

/** Finds the project's code by name, asking the index once for each. */
export class Linker {
  /** What has been read since this was last emptied. */
  readonly readings = new Set<Reading>();
  private readonly answers = new Map<string, Record<Kind, Map<string, Answer>>>();

  constructor(private readonly program: Program) {}

  /** `undefined` for a library's name. */
  originOf(path: string, name: string): Origin | undefined {
    return this.read('origin', path, name);
  }

  functionAt({ path, key }: FunctionRef): Callee | undefined {
    const code = this.read('function', path, key);
    return code && !code.abstract ? { path, code } : undefined;
  }

  mentions(path: string, word: string): boolean {
    return this.read('mentions', path, word) ?? false;
  }

  /** What a call through this field may run, as far as the file's tables show. */
  storedIn(path: string, field: string): Callee[] {
    return this.read('stored', path, field).flatMap((name) => {
      const origin = this.originOf(path, name);
      return (origin?.kind === 'function' && this.functionAt(origin)) || [];
    });
  }

  classNamed(path: string, type: TypeRef | undefined): FunctionRef | undefined {
    const origin = type?.name?.kind === 'name' ? this.originOf(path, type.name.name) : undefined;
    return origin?.kind === 'class' ? origin : undefined;
  }

  /** The class that a field is declared to hold, or to point to. */
  classOfField(owner: FunctionRef, name: string): FunctionRef | undefined {
    for (const { path, code } of this.read('lineage', owner.path, owner.key)) {
      for (const field of code.fields) if (field.name === name) return this.classNamed(path, field.type);
    }
    return undefined;
  }

  /** The method that a call with this many arguments runs, when only one can be meant. A constructor has its class's name. */
  method(owner: FunctionRef, name: string, count: number): Callee | undefined {
    const methods = (this.answer('lineage', owner.path, owner.key).methods ??= new Map());
    const key = `${count}${name}`;
    if (!methods.has(key)) {
      const fits = ({ name: own, function: { parameters } }: Method) =>
        own === name &&
        parameters.length >= count &&
        parameters.filter((parameter) => !parameter.default).length <= count;
      const [first, second] = this.read('lineage', owner.path, owner.key).flatMap(({ path, code }) =>
        code.methods.filter(fits).map((method) => ({ path, code, method })),
      );
      methods.set(key, second?.code.name === first?.code.name ? undefined : first);
    }
    const found = this.answer('lineage', owner.path, owner.key).methods?.get(key);
    const callee = found && this.functionAt({ path: found.path, key: found.method.function.key });
    return callee && { path: callee.path, code: callee.code, owner: { path: found.path, key: found.code.key } };
  }

  /** Whether a class has a constructor or an `operator=` that takes a reference. */
  hasOwnCopy({ path, key }: FunctionRef): boolean {
    const copies = ({ name, role, function: { parameters } }: Method) =>
      (role === 'constructor' && parameters[0]?.byReference) || name === 'operator=';
    return this.read('lineage', path, key).some(({ code }) => code.methods.some(copies));
  }

  /** A macro is written for all its uses, so a test in it says nothing about this one. */
  isInMacro(path: string, { start, end }: Span): boolean {
    return this.program.fileAt(path)?.expansions?.some((use) => use.start <= start && end <= use.end) ?? false;
  }

  stillHolds({ kind, path, name, shape }: Reading): boolean {
    return this.answer(kind, path, name).reading.shape === shape;
  }

  private read<K extends Kind>(kind: K, path: string, name: string) {
    return this.answer(kind, path, name).value as ReturnType<(typeof LOOKUPS)[K]>;
  }

  private answer(kind: Kind, path: string, name: string): Answer {
    let tables = this.answers.get(path);
    if (!tables)
      this.answers.set(
        path,
        (tables = {
          origin: new Map(),
          function: new Map(),
          lineage: new Map(),
          stored: new Map(),
          mentions: new Map(),
        }),
      );
    let answer = tables[kind].get(name);
    if (!answer) {
      const value = LOOKUPS[kind](this.program, path, name);
      tables[kind].set(
        name,
        (answer = { value, reading: { kind, path, name, shape: shapeOf(value, kind !== 'lineage') } }),
      );
    }
    this.readings.add(answer.reading);
    return answer;
  }
}
