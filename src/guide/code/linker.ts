import { isTest } from '../../analysis/index/paths.ts';
import type { Language, Resolution } from '../../analysis/languages/language.ts';
import { type CodeFile, type CodeSymbol, ownerOf } from './code-file.ts';
import type { CodeIndex } from './code-index.ts';
import { isCallable, isType, type Term, type TermId, TOP } from './outline.ts';

export type Value =
  | { kind: 'symbol' | 'instance'; symbol: CodeSymbol }
  | { kind: 'module'; module: Resolution & { kind: 'file' | 'package' }; language: Language }
  | { kind: 'record'; file: CodeFile; entries: [string, TermId][] }
  | { kind: 'list'; file: CodeFile; element: TermId }
  | { kind: 'foreign' };

const FOREIGN: Value[] = [{ kind: 'foreign' }];
const MOST_DEPTH = 150;
const MOST_VALUES = 12;
/** `T`, `K2`, `TKey`: a type parameter stands for any type. */
const TYPE_PARAMETER = /^(?:[A-Z]\d?|T[A-Z]\w*)$/;
/** How many files are asked what a parameter's name usually means, and how many of their uses must agree. */
const CONVENTION = { files: 200, votes: 3, share: 0.75 };

const valuesBySymbol = { symbol: new WeakMap<CodeSymbol, Value>(), instance: new WeakMap<CodeSymbol, Value>() };

/** Always the same object, so that values compare by identity. */
function valueOf(kind: 'symbol' | 'instance', symbol: CodeSymbol): Value {
  const value = valuesBySymbol[kind].get(symbol) ?? { kind, symbol };
  valuesBySymbol[kind].set(symbol, value);
  return value;
}

const distinct = (values: Value[]): Value[] =>
  values.length < 2 ? values : [...new Set(values)].slice(0, MOST_VALUES);

const symbolsIn = (values: Value[]): CodeSymbol[] =>
  values.flatMap((value) => (value.kind === 'symbol' ? value.symbol : []));

/** Whether code in one language can use code in the other, as C++ can C. */
export const isAkin = (a: Language, b: Language): boolean =>
  a === b || Boolean(a.semantics.linksByName && b.semantics.linksByName);

function remembered<K, V>(table: Map<K, V>, key: K, compute: () => V): V {
  if (!table.has(key)) table.set(key, compute());
  return table.get(key) as V;
}

/** Works out what terms mean across files. One serves for as long as no file changes. */
export class Linker {
  private readonly settled = new Map<Term, Value[]>();
  /** Results that a cycle cut short. They hold only until the evaluation that met the cycle is over. */
  private readonly provisional = new Map<Term, Value[]>();
  private readonly lineages = new Map<CodeSymbol, CodeSymbol[]>();
  private readonly declarations = new Map<CodeSymbol, CodeSymbol[]>();
  private readonly overridden = new Map<CodeSymbol, CodeSymbol[]>();
  private readonly conventions = new Map<string, Value[]>();
  private readonly opening = new Set<CodeSymbol>();
  private depth = 0;
  private cuts = 0;

  constructor(readonly index: CodeIndex) {}

  /** The definitions that a use names. `undefined` when nothing is known of it. */
  targets(file: CodeFile, id: TermId): CodeSymbol[] | undefined {
    const values = this.evaluate(file, id);
    if (values.length > 0) return symbolsIn(values);
    const term = file.outline.terms[id];
    return term?.[0] === 'member' && this.valuesOf(file, term[1]).length === 0 ? undefined : [];
  }

  /** What a module gives to `import x from` and to `require`. */
  defaultExports(file: CodeFile): CodeSymbol[] {
    return symbolsIn(this.exported(file, 'default', new Set()));
  }

  /** Every declaration of one thing: overloads, the parts of a type, a prototype and its definition. */
  declarationsOf(symbol: CodeSymbol): CodeSymbol[] {
    return remembered(this.declarations, symbol, () => {
      const { file, name, kind, whole } = symbol;
      const owner = symbol.isMember ? ownerOf(symbol) : undefined;
      if (owner && !isType(symbol)) return this.ownMembers(owner, name);
      const isLinked = (each: CodeSymbol) =>
        each.file.language.semantics.linksByName && each.owner === TOP && each.file.exportedAs(name) !== undefined;
      if (whole === undefined && !isLinked(symbol)) {
        const isSame = (each: CodeSymbol) => each.owner === symbol.owner && each.kind === kind && kind !== 'method';
        return (file.byName.get(name) ?? []).filter((each) => each === symbol || isSame(each));
      }
      const namesakes = this.index.mentioning(name).flatMap((each) => each.byName.get(name) ?? []);
      return namesakes.filter(
        (each) =>
          isAkin(each.file.language, file.language) &&
          isType(each) === isType(symbol) &&
          (whole === undefined
            ? isLinked(each) && each.file.exportedAs(name) === file.exportedAs(name)
            : each.whole === whole),
      );
    });
  }

  /** Those that it declares itself, in any of its parts. */
  ownMembers(type: CodeSymbol, name?: string): CodeSymbol[] {
    return this.partsOf(type).flatMap(({ file, position }) =>
      (name === undefined ? file.symbols : (file.byName.get(name) ?? [])).filter(
        ({ owner, isMember }) => isMember && owner === position,
      ),
    );
  }

  bases(type: CodeSymbol): CodeSymbol[] {
    const parts = this.partsOf(type);
    const named = parts.flatMap(({ file, bases = [] }) =>
      bases.flatMap((base) => symbolsIn(this.valuesOf(file, base))),
    );
    return this.wholes(named.filter((base) => !parts.includes(base)));
  }

  /** Where a type implements an interface just by having its methods: the interfaces that have a method of this name. */
  interfacesOf(type: CodeSymbol, method: string): CodeSymbol[] {
    return this.typesWith(method, type).filter(
      (other) => other.kind === 'interface' && other !== type && this.satisfies(type, other),
    );
  }

  implementersOf(type: CodeSymbol): CodeSymbol[] {
    const [method] = type.kind === 'interface' ? this.methodsOf(type) : [];
    return method === undefined
      ? []
      : this.typesWith(method, type).filter((other) => other.kind !== 'interface' && this.satisfies(other, type));
  }

  /** A type and then its ancestors, a shared one after all that derive from it. */
  lineage(type: CodeSymbol): CodeSymbol[] {
    let lineage = this.lineages.get(type);
    if (!lineage) {
      this.lineages.set(type, [type]);
      const all = [type, ...this.bases(type).flatMap((base) => this.lineage(base))];
      lineage = [...new Set(all.toReversed())].reverse();
      this.lineages.set(type, lineage);
    }
    return lineage;
  }

  /** A symbol's declarations and, for a member, those that it overrides or implements. */
  withOverridden(symbol: CodeSymbol): CodeSymbol[] {
    const { name, kind, isMember } = symbol;
    const owner =
      isMember && kind !== 'constructor' && !name.startsWith('#') && !isType(symbol) ? ownerOf(symbol) : undefined;
    if (!owner) return this.declarationsOf(symbol);
    return remembered(this.overridden, symbol, () =>
      [...this.lineage(owner), ...(kind === 'method' ? this.interfacesOf(owner, name) : [])].flatMap((type) =>
        this.ownMembers(type, name),
      ),
    );
  }

  private partsOf(type: CodeSymbol): CodeSymbol[] {
    return type.whole === undefined ? [type] : this.declarationsOf(type);
  }

  /** One part of each type: the one that declares it, if that can be told. */
  wholes(types: CodeSymbol[]): CodeSymbol[] {
    return [...new Set(types.map((type) => this.partsOf(type).find(({ isAddition }) => !isAddition) ?? type))];
  }

  private typesWith(method: string, { file }: CodeSymbol): CodeSymbol[] {
    if (!file.language.semantics.structuralInterfaces) return [];
    const files = this.index.mentioning(method).filter(({ language }) => language === file.language);
    return this.wholes(
      files
        .flatMap((each) => each.byName.get(method) ?? [])
        .flatMap((member) => (member.isMember && ownerOf(member)) || []),
    );
  }

  private methodsOf(type: CodeSymbol): string[] {
    return this.lineage(type).flatMap((each) =>
      this.ownMembers(each).flatMap(({ kind, name }) => (kind === 'method' ? name : [])),
    );
  }

  private satisfies(type: CodeSymbol, wanted: CodeSymbol): boolean {
    const methods = new Set(this.methodsOf(type));
    return this.methodsOf(wanted).every((name) => methods.has(name));
  }

  private evaluate(file: CodeFile, id: TermId): Value[] {
    const term = file.outline.terms[id];
    if (!term) return [];
    const settled = this.settled.get(term);
    if (settled) return settled;
    const provisional = this.provisional.get(term);
    if (provisional || this.depth > MOST_DEPTH) {
      this.cuts++;
      return provisional ?? [];
    }
    const cuts = this.cuts;
    this.provisional.set(term, []);
    this.depth++;
    const values = distinct(this.compute(file, term));
    this.depth--;
    (this.cuts === cuts || this.depth === 0 ? this.settled : this.provisional).set(term, values);
    if (this.depth === 0) this.provisional.clear();
    return values;
  }

  /** Like `evaluate`, with what variables and fields hold in their place. */
  private valuesOf(file: CodeFile, id: TermId): Value[] {
    return this.evaluate(file, id).flatMap((value) => {
      if (value.kind !== 'symbol' || isType(value.symbol) || isCallable(value.symbol)) return value;
      const { symbol } = value;
      if (this.opening.has(symbol)) return [];
      this.opening.add(symbol);
      // A field that a subclass only assigns has the type that its ancestor declares.
      const held = this.withOverridden(symbol).flatMap((each) => this.valuesOf(each.file, each.value));
      this.opening.delete(symbol);
      return distinct(held);
    });
  }

  private compute(file: CodeFile, term: Term): Value[] {
    switch (term[0]) {
      case 'any':
        return (term.slice(1) as TermId[]).flatMap((choice) => this.evaluate(file, choice));
      case 'first':
        for (const choice of term.slice(1) as TermId[]) {
          const found = this.evaluate(file, choice);
          if (found.length > 0) return found;
        }
        return [];
      case 'foreign':
        return FOREIGN;
      case 'definition':
        return file.symbols.slice(term[1], term[1] + 1).map((symbol) => valueOf('symbol', symbol));
      case 'global': {
        const visible = this.throughWildcards(file, term[1], 'visible', new Set());
        const found =
          visible.length === 0 && file.language.semantics.linksByName ? this.linked(file, term[1]) : visible;
        return found.length > 0 || TYPE_PARAMETER.test(term[1]) ? found : FOREIGN;
      }
      case 'import':
        return this.imported(this.index.resolve(file, term[1]), file.language, term[2], new Set());
      case 'member': {
        const members = this.valuesOf(file, term[1]).flatMap((object) => this.member(object, term[2]));
        const extensions = symbolsIn(members).length === 0 ? this.extensions(file, term[2]) : [];
        return extensions.length > 0 ? extensions : members;
      }
      case 'record':
        return [{ kind: 'record', file, entries: term.slice(1) as [string, TermId][] }];
      case 'list':
        return [{ kind: 'list', file, element: term[1] }];
      case 'element':
        return this.elements(file, term[1]);
      case 'super':
        return symbolsIn(this.evaluate(file, term[1])).flatMap((type) => {
          const bases = this.bases(type);
          return bases.length === 0 ? FOREIGN : bases.map((symbol) => valueOf('instance', symbol));
        });
      case 'callback': {
        const elements = this.elements(file, term[2]);
        return elements.length > 0 ? elements : this.byConvention(term[1], file.language);
      }
      default:
        return this.valuesOf(file, term[1]).flatMap((value) =>
          this.result(value, term[0] === 'instance', file, term[1]),
        );
    }
  }

  /** The extension methods of a name that a file can see. */
  private extensions(file: CodeFile, name: string): Value[] {
    if (!file.language.semantics.extensionMethods) return [];
    const holders = symbolsIn(this.throughWildcards(file, `.${name}`, 'visible', new Set()));
    return holders.flatMap((holder) => this.member(valueOf('symbol', holder), name));
  }

  private linked({ language }: CodeFile, name: string): Value[] {
    const files = this.index
      .mentioning(name)
      .filter((file) => isAkin(file.language, language) && file.exports.has(name));
    return files.flatMap((file) => this.exported(file, name, new Set()));
  }

  private elements(file: CodeFile, id: TermId): Value[] {
    return this.valuesOf(file, id).flatMap((list) =>
      list.kind === 'list' ? this.valuesOf(list.file, list.element) : [],
    );
  }

  /** What calling or constructing `value` gives. */
  private result(value: Value, isInstance: boolean, file: CodeFile, callee: TermId): Value[] {
    if (value.kind === 'foreign') {
      // A library's function may well hand back something of the project's. Its class does not.
      const name = this.nameOf(file, callee);
      return isInstance || (/^[A-Z]/.test(name) && name !== 'TypeVar') ? FOREIGN : [];
    }
    if (value.kind !== 'symbol') return isInstance ? [value] : [];
    const { symbol } = value;
    if (isType(symbol)) return [valueOf('instance', symbol)];
    const returned = this.valuesOf(symbol.file, symbol.value);
    return isInstance && returned.length === 0 ? [valueOf('instance', symbol)] : returned;
  }

  private nameOf(file: CodeFile, id: TermId | undefined): string {
    const term = id === undefined ? undefined : file.outline.terms[id];
    if (term?.[0] === 'any') return this.nameOf(file, term[1]);
    return term?.[0] === 'global' || term?.[0] === 'member' || term?.[0] === 'import' ? String(term.at(-1)) : '';
  }

  private member(object: Value, name: string): Value[] {
    if (object.kind === 'module') return this.imported(object.module, object.language, name, new Set());
    if (object.kind === 'record')
      return object.entries.flatMap(([key, id]) => (key === name ? this.evaluate(object.file, id) : []));
    if (object.kind === 'list' || object.kind === 'foreign') return FOREIGN;
    const members: CodeSymbol[] = [];
    for (const type of this.lineage(object.symbol)) {
      members.push(...this.ownMembers(type, name));
      if (members.some(({ isImplied }) => !isImplied)) break;
    }
    return members.flatMap((symbol) =>
      symbol.isAlias ? this.evaluate(symbol.file, symbol.value) : valueOf('symbol', symbol),
    );
  }

  private imported(module: Resolution, language: Language, name: string | undefined, seen: Set<CodeFile>): Value[] {
    if (module.kind === 'library') return FOREIGN;
    if (module.kind !== 'file' && module.kind !== 'package') return [];
    if (module.kind === 'file' && module.export !== undefined) {
      return this.imported({ kind: 'file', path: module.path }, language, module.export, new Set());
    }
    if (name === undefined) {
      const file = module.kind === 'file' ? this.index.file(module.path) : undefined;
      const value = file?.outline.moduleValue;
      return file && value !== undefined ? this.evaluate(file, value) : [{ kind: 'module', module, language }];
    }
    const files = module.kind === 'file' ? [this.index.file(module.path)] : this.index.mentioning(name, module.files);
    const found = files.flatMap((file) => (file ? this.exported(file, name, seen) : []));
    const submodule = found.length > 0 ? undefined : this.index.submodule(language, module.path, name);
    return submodule ? this.imported(submodule, language, undefined, seen) : found;
  }

  private exported(file: CodeFile, name: string, seen: Set<CodeFile>): Value[] {
    if (seen.has(file)) return [];
    seen.add(file);
    const [own, whole] = [file.exports.get(name), file.outline.moduleValue];
    if (own !== undefined) return this.evaluate(file, own);
    if (whole === undefined) return name === 'default' ? [] : this.throughWildcards(file, name, 'exported', seen);
    return name === 'default'
      ? this.evaluate(file, whole)
      : this.valuesOf(file, whole).flatMap((value) => this.member(value, name));
  }

  private throughWildcards(file: CodeFile, name: string, role: 'exported' | 'visible', seen: Set<CodeFile>): Value[] {
    for (const wildcard of file.outline.wildcards) {
      const module = wildcard[role] ? this.index.resolve(file, wildcard.specifier) : undefined;
      const found = module && module.kind !== 'library' ? this.imported(module, file.language, name, seen) : [];
      if (found.length > 0) return found;
    }
    return [];
  }

  /**
   * The type of an inline function's parameter comes from the signature that it is handed to, which the IR does not
   * have. Where the project declares nearly every parameter of that name with one class, it is taken to be that.
   */
  private byConvention(name: string, language: Language): Value[] {
    const key = `${language.name} ${name}`;
    let meaning = this.conventions.get(key);
    if (meaning) return meaning;
    this.conventions.set(key, []);
    const votes: Value[] = [];
    let asked = 0;
    for (const file of this.index.mentioning(name)) {
      const types = file.language === language && !isTest(file.path) ? (file.parameterTypes.get(name) ?? []) : [];
      votes.push(...types.flatMap((type) => this.evaluate(file, type).slice(0, 1)));
      if (types.length > 0 && ++asked === CONVENTION.files) break;
    }
    const countOf = (value: Value) => votes.filter((vote) => vote === value).length;
    meaning = distinct(votes).filter(
      (value) => countOf(value) >= Math.max(CONVENTION.votes, CONVENTION.share * votes.length),
    );
    this.conventions.set(key, meaning);
    return meaning;
  }
}
