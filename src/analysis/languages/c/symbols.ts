import type { CType } from './types.ts';

export interface Member {
  name: string;
  /** Of a method: what it returns. */
  type: CType;
  isStatic?: boolean;
  parameters?: ValueSymbol['parameters'];
}

export interface Layout {
  fields: Member[];
  methods: Member[];
  bases: CType[];
  /** It has methods, bases or initialisers, and so is more than a record of values. */
  isClass: boolean;
  isUnion: boolean;
}

/** Names are in full, as in `store::Cache::Entry`. `home` is the file that has the definition. */
export interface TypeSymbol {
  name: string;
  layout?: Layout;
  alias?: CType;
  home?: string;
}

export interface ValueSymbol {
  name: string;
  /** Of a function: what it returns. */
  type: CType;
  constant?: number;
  /** Only a function has it: the positions of its parameters that are references to what it may change. */
  references?: number[];
  /** Of a C++ function: the names of its parameters' types, which say what a list in braces makes. */
  parameters?: string[];
  home?: string;
}

/** `Symbols` as plain JSON. */
export interface Declarations {
  types: TypeSymbol[];
  values: ValueSymbol[];
  namespaces: string[];
  renamed: [short: string, full: string][];
}

export const qualified = (scope: string, name: string): string => (scope && name ? `${scope}::${name}` : scope || name);
export const lastPart = (name: string): string => name.slice(name.lastIndexOf(':') + 1);
export const scopeOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('::')));

const MOST_ALIASES = 8;

/** What the names in a file mean, by its own declarations and its headers'. */
export class Symbols {
  private readonly types = new Map<string, TypeSymbol>();
  private readonly values = new Map<string, ValueSymbol>();
  private readonly namespaces = new Set<string>();
  private readonly renamed = new Map<string, string>();

  constructor(readonly isCpp: boolean) {}

  add({ types, values, namespaces, renamed }: Declarations): void {
    for (const symbol of types) this.addType(symbol);
    for (const symbol of values) this.addValue(symbol);
    for (const name of namespaces) this.namespaces.add(name);
    for (const [short, full] of renamed) this.rename(short, full);
  }

  toDeclarations(): Declarations {
    const { types, values, namespaces, renamed } = this;
    return {
      types: [...types.values()],
      values: [...values.values()],
      namespaces: [...namespaces],
      renamed: [...renamed],
    };
  }

  addType(symbol: TypeSymbol): void {
    const known = this.types.get(symbol.name);
    if (!known || (symbol.layout && !known.layout)) this.types.set(symbol.name, symbol);
  }

  addValue(symbol: ValueSymbol): void {
    const known = this.values.get(symbol.name);
    // The branches of an `#if` may give one constant two values.
    const isDisputed =
      known?.constant !== undefined && symbol.constant !== undefined && known.constant !== symbol.constant;
    if (isDisputed) this.values.set(symbol.name, { ...symbol, constant: undefined, home: undefined });
    else if (!known || (symbol.home !== undefined && known.constant === undefined))
      this.values.set(symbol.name, symbol);
  }

  useNamespace(name: string, scope: string): void {
    this.namespaces.add(name).add(qualified(scope, name));
  }

  /** `using a::b;` and `namespace b = a::b;` */
  rename(short: string, full: string): void {
    this.renamed.set(short, full);
  }

  findType(name: string, scope = ''): TypeSymbol | undefined {
    return this.find(this.types, name, scope);
  }

  findValue(name: string, scope: string): ValueSymbol | undefined {
    return this.find(this.values, name, scope);
  }

  /** What models call a name that the project does not declare. They leave out `std::`. */
  libraryName(name: string): string {
    return this.spelledOut(name).replace(/^(?:::)?(?:std::|boost::(?=filesystem))?/, '');
  }

  /** Without typedefs. */
  resolved(written: CType): CType {
    let type = written;
    for (let count = 0; count < MOST_ALIASES; count++) {
      const alias = this.findType(type.name, type.scope)?.alias;
      if (!alias) break;
      const { length = alias.length, isReference = alias.isReference, isConstant = alias.isConstant } = type;
      const isInner = alias.length !== undefined && (type.pointers > 0 || type.length !== undefined);
      const pointers = alias.pointers + type.pointers + Number(isInner);
      type = { ...alias, pointers, length: isInner ? type.length : length, isReference, isConstant };
    }
    return type;
  }

  recordOf(type: CType): TypeSymbol | undefined {
    const { name, scope } = this.resolved(type);
    return this.findType(name, scope);
  }

  layoutOf(type: CType): Layout | undefined {
    return this.recordOf(type)?.layout;
  }

  /** A field or a method of a class, or of an ancestor. */
  memberOf(owner: TypeSymbol | undefined, name: string, depth = 0): (Member & { isMethod?: boolean }) | undefined {
    const { fields = [], methods = [], bases = [] } = owner?.layout ?? {};
    const isIt = (member: Member) => member.name === name;
    const method = methods.find(isIt);
    let found = method ? { ...method, isMethod: true } : fields.find(isIt);
    for (const base of depth < MOST_ALIASES ? bases : []) found ??= this.memberOf(this.recordOf(base), name, depth + 1);
    return found;
  }

  private spelledOut(name: string): string {
    const [first = ''] = name.split('::', 1);
    return (this.renamed.get(first) ?? first) + name.slice(first.length);
  }

  private find<T>(table: Map<string, T>, name: string, scope: string): T | undefined {
    if (!this.isCpp) return table.get(name);
    if (name.startsWith('::')) return table.get(name.slice(2));
    let found: T | undefined;
    for (let outer = scope; outer && !found; outer = scopeOf(outer)) found = table.get(`${outer}::${name}`);
    found ??= table.get(name) ?? table.get(this.spelledOut(name));
    for (const used of found ? [] : this.namespaces) found ??= table.get(`${used}::${name}`);
    return found;
  }
}
