import { basename, dirname, extname } from 'node:path/posix';
import { type CodeFile, type CodeSymbol, isInside, ownerOf } from './code-file.ts';
import { isAkin, type Linker } from './linker.ts';
import { isCallable, isType, type Role, type Use } from './outline.ts';

export interface Reference {
  file: CodeFile;
  line: number;
  role: Role;
  /** `undefined` at the top level. */
  within?: CodeSymbol;
}

export interface References {
  found: Reference[];
  /** Those that name a member which it overrides, or which overrides it. */
  related: Reference[];
  /** Those that name another override of the same member. They never reach this one, but share its signature. */
  siblings: Reference[];
  /** Members of that name on values whose type is not known. */
  possible: Reference[];
}

const referenceOf = (file: CodeFile, [line, , role, within]: Use): Reference => ({
  file,
  line,
  role,
  within: file.symbols[within],
});

const byPlace = (a: Reference, b: Reference) =>
  (a.file.path < b.file.path ? -1 : Number(a.file.path > b.file.path)) || a.line - b.line;

/** The files that may import a module whole, which need not mention any name in it. */
function possibleImporters({ index }: Linker, { path }: CodeFile): CodeFile[] {
  const stem = basename(path, extname(path));
  const words = stem === 'index' ? [basename(dirname(path)), "'.", '".'] : [stem];
  return index.paths.flatMap((other) =>
    words.some((word) => index.text(other).includes(word)) ? (index.file(other) ?? []) : [],
  );
}

/** Looks under the symbol's own name, and under each other name that an import or an export gives it. */
function usesOf(linker: Linker, symbol: CodeSymbol, only?: Role): References {
  const references: References = { found: [], related: [], siblings: [], possible: [] };
  const overridden = new Set(linker.withOverridden(symbol));
  const isRelated = (target: CodeSymbol) => overridden.has(target) || linker.withOverridden(target).includes(symbol);
  const isSibling = (target: CodeSymbol) => linker.withOverridden(target).some((each) => overridden.has(each));
  const same = new Set(linker.declarationsOf(symbol));
  const names = new Set([symbol.name]);
  const exporters = new Set<CodeFile>();
  const means = (file: CodeFile, term: number) => linker.targets(file, term)?.some((target) => same.has(target));
  const noteRenames = (file: CodeFile, name: string) => {
    for (const [imported, local, term] of file.outline.renames)
      if (imported === name && means(file, term)) names.add(local);
  };
  const noteExports = (file: CodeFile) => {
    if (symbol.isMember || exporters.has(file)) return;
    exporters.add(file);
    for (const [name, term] of file.renamedExports) if (means(file, term)) names.add(name);
    if (!linker.defaultExports(file).some((target) => same.has(target))) return;
    for (const importer of possibleImporters(linker, file)) noteRenames(importer, 'default');
  };

  noteExports(symbol.file);
  for (const name of names) {
    for (const file of linker.index.mentioning(name)) {
      if (!isAkin(file.language, symbol.file.language)) continue;
      for (const use of file.uses.get(name) ?? []) {
        // Imports lead to the other names.
        if (only && use[2] !== only && use[2] !== 'import') continue;
        const targets = linker.targets(file, use[1]);
        if (targets?.some((target) => same.has(target))) {
          references.found.push(referenceOf(file, use));
          noteExports(file);
        } else if (targets?.some(isRelated)) references.related.push(referenceOf(file, use));
        else if (targets?.some(isSibling)) references.siblings.push(referenceOf(file, use));
        else if (!targets && symbol.isMember) references.possible.push(referenceOf(file, use));
      }
      noteRenames(file, name);
    }
  }
  return { ...references, found: references.found.sort(byPlace) };
}

/** All that a change of the symbol's name or signature touches. A constructor's include the calls of its class. */
export function referencesTo(linker: Linker, symbol: CodeSymbol): References {
  const references = usesOf(linker, symbol);
  const type = symbol.kind === 'constructor' ? ownerOf(symbol) : undefined;
  if (!type) return references;
  return { ...references, found: [...references.found, ...callsTo(linker, type).found].sort(byPlace), possible: [] };
}

export const callsTo = (linker: Linker, symbol: CodeSymbol): References =>
  narrowed(referencesTo(linker, symbol), ({ role }) => role === 'call' || symbol.kind === 'property');

export const narrowed = (
  { found, related, siblings, possible }: References,
  keeps: (reference: Reference) => boolean,
): References => ({
  found: found.filter(keeps),
  related: related.filter(keeps),
  siblings: siblings.filter(keeps),
  possible: possible.filter(keeps),
});

/** What of the project a symbol's code calls, each with the lines that do. */
export function callsFrom(linker: Linker, symbol: CodeSymbol): Map<CodeSymbol, number[]> {
  const { file } = symbol;
  const uses = file.outline.uses.flatMap(([, all]) =>
    all.filter(([, , , within]) => isInside(file.symbols[within], symbol)),
  );
  const callees = new Map<CodeSymbol, number[]>();
  for (const [line, term, role] of uses.sort(([a], [b]) => a - b)) {
    for (const target of linker.targets(file, term) ?? []) {
      const isCall =
        role === 'call'
          ? isCallable(target) || isType(target) || target.owner < 0 || target.isMember
          : target.kind === 'property';
      if (isCall) callees.set(target, [...new Set([...(callees.get(target) ?? []), line])]);
    }
  }
  return callees;
}

export function subtypesOf(linker: Linker, type: CodeSymbol): CodeSymbol[] {
  const named = usesOf(linker, type, 'base').found.flatMap(({ role, within }) => (role === 'base' && within) || []);
  return linker.wholes([...named, ...linker.implementersOf(type)]);
}

export function supertypesOf(linker: Linker, type: CodeSymbol): CodeSymbol[] {
  const methods = type.kind === 'interface' ? [] : linker.ownMembers(type);
  return [...new Set([...linker.bases(type), ...methods.flatMap(({ name }) => linker.interfacesOf(type, name))])];
}
