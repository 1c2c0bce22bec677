import { ancestryOf } from '../index/hierarchy.ts';
import type { Program } from '../index/program.ts';
import { type Origin, originOfName } from '../index/symbols.ts';
import type { ClassIR, FunctionIR, Method, Span, TypeRef } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import type { FunctionRef } from '../rule.ts';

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

function cached<T>(table: Map<string, T>, key: string, find: () => T): T {
  if (!table.has(key)) table.set(key, find());
  return table.get(key) as T;
}

/** Finds the project's code by name, asking the index once for each. */
export class Linker {
  private readonly origins = new Map<string, Map<string, Origin | undefined>>();
  private readonly functions = new Map<string, FunctionIR | undefined>();
  private readonly lineages = new Map<string, { path: string; code: ClassIR }[]>();

  constructor(readonly program: Program) {}

  /** `undefined` for a library's name. */
  originOf(path: string, name: string): Origin | undefined {
    const names = cached(this.origins, path, () => new Map<string, Origin | undefined>());
    return cached(names, name, () => originOfName(this.program, path, name));
  }

  functionAt({ path, key }: FunctionRef): Callee | undefined {
    const code = cached(this.functions, `${path}\0${key}`, () => this.program.functionAt(path, key));
    return code && !code.abstract ? { path, code } : undefined;
  }

  classNamed(path: string, type: TypeRef | undefined): FunctionRef | undefined {
    const origin = type?.name?.kind === 'name' ? this.originOf(path, type.name.name) : undefined;
    return origin?.kind === 'class' ? origin : undefined;
  }

  /** The class that a field is declared to hold, or to point to. */
  classOfField(owner: FunctionRef, name: string): FunctionRef | undefined {
    for (const { path, code } of this.lineageOf(owner)) {
      const field = code.fields.find((candidate) => candidate.name === name);
      if (field) return this.classNamed(path, field.type);
    }
    return undefined;
  }

  /** The method that a call with this many arguments runs, when only one can be meant. */
  method(owner: FunctionRef, isWanted: (method: Method) => boolean, count: number): Callee | undefined {
    const fits = ({ function: { parameters } }: Method) =>
      parameters.length >= count && parameters.filter((parameter) => !parameter.default).length <= count;
    const candidates = this.lineageOf(owner).flatMap(({ path, code }) =>
      code.methods.filter((method) => isWanted(method) && fits(method)).map((method) => ({ path, code, method })),
    );
    const [first, second] = candidates;
    if (!first || second?.code.name === first.code.name) return undefined;
    const callee = this.functionAt({ path: first.path, key: first.method.function.key });
    return callee && { ...callee, owner: { path: first.path, key: first.code.key } };
  }

  /** Whether a class has a constructor or an `operator=` that takes one reference. */
  hasOwnCopy(owner: FunctionRef): boolean {
    const copies = ({ name, role, function: { parameters } }: Method) =>
      (role === 'constructor' && parameters[0]?.byReference) || name === 'operator=';
    return this.lineageOf(owner).some(({ code }) => code.methods.some(copies));
  }

  /** A macro is written for all its uses, so a test in it says nothing about this one. */
  isInMacro(path: string, { start, end }: Span): boolean {
    return this.program.fileAt(path)?.expansions?.some((use) => use.start <= start && end <= use.end) ?? false;
  }

  private lineageOf(owner: FunctionRef) {
    return cached(this.lineages, `${owner.path}\0${owner.key}`, () =>
      (ancestryOf(this.program, owner)?.classes ?? [owner]).flatMap(({ path, key }) => {
        const code = this.program.classAt(path, key);
        return code ? { path, code } : [];
      }),
    );
  }
}
