import type { Language } from '../../analysis/languages/language.ts';
import { writtenName } from './draft.ts';
import { addTo, type Definition, type Outline, type TermId, type Use } from './outline.ts';

export interface CodeSymbol extends Definition {
  file: CodeFile;
  position: number;
}

/** An outline with its look-up tables. */
export class CodeFile {
  readonly symbols: CodeSymbol[];
  readonly byName = new Map<string, CodeSymbol[]>();
  readonly uses: Map<string, Use[]>;
  readonly exports: Map<string, TermId>;
  /** Those under a name that it neither defines nor imports, and so are another name for something. */
  readonly renamedExports: Outline['exports'];
  readonly parameterTypes: Map<string, TermId[]>;

  constructor(
    readonly path: string,
    readonly language: Language,
    readonly outline: Outline,
  ) {
    this.symbols = outline.definitions.map((definition, position) => ({ ...definition, file: this, position }));
    for (const symbol of this.symbols) addTo(this.byName, symbol.name, symbol);
    this.uses = new Map(outline.uses);
    this.exports = new Map(outline.exports);
    this.parameterTypes = new Map(outline.parameterTypes);
    this.renamedExports = outline.exports.filter(
      ([name]) =>
        name !== 'default' &&
        name === writtenName(name) &&
        !this.byName.has(name) &&
        !this.uses.get(name)?.some(([, , role]) => role === 'import'),
    );
  }

  /** The full name under which it exports a symbol. */
  exportedAs(name: string): string | undefined {
    return this.exports.has(name) ? name : [...this.exports.keys()].find((full) => writtenName(full) === name);
  }

  /** All that it defines or uses. */
  names(): string[] {
    return [this.uses, this.byName, this.exports, this.parameterTypes].flatMap((table) => [...table.keys()]);
  }

  /** The innermost definition around a line. */
  symbolAt(line: number): CodeSymbol | undefined {
    const around = this.symbols.filter(({ name, first, last }) => name && first <= line && line <= last);
    return around.sort((a, b) => a.last - a.first - (b.last - b.first))[0];
  }
}

export const ownerOf = ({ file, owner }: CodeSymbol): CodeSymbol | undefined => file.symbols[owner];

/** Such as `Cart.total`. */
export function fullName(symbol: CodeSymbol): string {
  const owner = ownerOf(symbol);
  return [owner && fullName(owner), symbol.name].filter(Boolean).join('.');
}

export function isInside(symbol: CodeSymbol | undefined, outer: CodeSymbol): boolean {
  return symbol !== undefined && (symbol === outer || isInside(ownerOf(symbol), outer));
}
