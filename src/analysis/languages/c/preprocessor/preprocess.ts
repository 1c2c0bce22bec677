import type { Span } from '../../../ir/nodes.ts';
import { type Condition, conditionOf } from './conditions.ts';
import { Expander, type Macro, readMacro, SYSTEM_MACROS } from './macros.ts';
import { Nesting } from './nesting.ts';
import { closingOf, madeToken, type Token } from './tokens.ts';

export interface Include extends Span {
  /** With its quotes or angle brackets left out. */
  name: string;
  isAngled: boolean;
  /** In a branch that a plain Linux build leaves out. */
  aside: boolean;
}

export interface Preprocessed {
  tokens: Token[];
  includes: Include[];
  /** Those that the file itself leaves defined. */
  macros: Map<string, Macro | undefined>;
}

/** In a function, the branches of `#if A` become those of `if (__configured("A"))`. */
export const CONFIGURED = '__configured';

/** A project's own spelling of these would only hide what they mean. */
const KEPT = /^(NULL|assert|bool|true|false|TRUE|FALSE|offsetof|va_arg|errno|const|static|__attribute__|__cplusplus)$/;
const CPLUSPLUS: Macro = { body: ['201703L'] };

interface Branch {
  directive: Token;
  items: Item[];
}

/** A run of code, a directive, or an `#if` with all its branches. */
type Item = { code: Token[] } | { directive: Token } | { branches: Branch[] };

function grouped(tokens: readonly Token[]): Item[] {
  const top: Item[] = [];
  const open: Branch[][] = [];
  let items = top;
  for (const token of tokens) {
    const last = items.at(-1);
    if (!token.operands) {
      if (last && 'code' in last) last.code.push(token);
      else items.push({ code: [token] });
      continue;
    }
    if (token.text.startsWith('#if')) {
      const branches = [{ directive: token, items: [] }];
      items.push({ branches });
      open.push(branches);
    } else if (token.text.startsWith('#el')) open.at(-1)?.push({ directive: token, items: [] });
    else if (token.text === '#endif') open.pop();
    else items.push({ directive: token });
    items = open.at(-1)?.at(-1)?.items ?? top;
  }
  return top;
}

/** With the first branch of each `#if`. */
function codeIn(items: readonly Item[], into: Token[] = []): Token[] {
  for (const item of items) {
    if ('code' in item) for (const token of item.code) into.push(token);
    else if ('branches' in item) codeIn(item.branches[0]?.items ?? [], into);
  }
  return into;
}

/** Whether a branch is whole statements or declarations, so that it can stand beside the other branches. */
function standsAlone({ items }: Branch, isInFunction: boolean): boolean {
  const code = codeIn(items);
  let depth = 0;
  let hasEnd = false;
  for (let at = 0, token; (token = code[at]); at++) {
    const { text, leads } = token;
    if (text === '{' || text === '(') depth++;
    else if ((text === '}' || text === ')') && --depth < 0) return false;
    hasEnd ||= text === ';' || text === '}';
    const isLabel = text === 'case' || (leads && code[at + 1]?.text === ':');
    if (isInFunction && depth === 0 && isLabel) return false;
  }
  const last = code.at(-1)?.text ?? ';';
  return (
    depth === 0 &&
    code[0]?.text !== 'else' &&
    (last === ';' || last === '}' || (!isInFunction && hasEnd && last === ')'))
  );
}

const namesDefinedIn = (items: readonly Item[]): string[] =>
  items.flatMap((item) => {
    if ('branches' in item) return item.branches.flatMap((branch) => namesDefinedIn(branch.items));
    const isDefinition = 'directive' in item && /^#(?:define|undef)$/.test(item.directive.text);
    return isDefinition ? (item.directive.operands?.[0]?.text ?? []) : [];
  });

const refusesToBuild = ({ items }: Branch) =>
  items.some((item) => 'directive' in item && item.directive.text === '#error');

class Preprocessor implements Preprocessed {
  readonly tokens: Token[] = [];
  readonly includes: Include[] = [];
  readonly macros = new Map<string, Macro | undefined>();
  private readonly nesting = new Nesting(this.tokens);
  private readonly expander = new Expander((name) => this.find(name, this.isAside));
  private isAside = false;

  constructor(
    private readonly inherited: ReadonlyMap<string, Macro>,
    private readonly isCpp: boolean,
    private readonly directivesOnly: boolean,
  ) {}

  run(items: readonly Item[]): void {
    for (const [position, item] of items.entries()) {
      if ('directive' in item) this.obey(item.directive);
      else if ('branches' in item) this.choose(item.branches, items[position + 1]);
      else if (!this.directivesOnly) this.emit(item.code);
    }
  }

  private find(name: string, isAside = false): Macro | undefined {
    // Half of all tokens are numbers and punctuation.
    if (name < 'A') return undefined;
    if (name === '__cplusplus') return this.isCpp ? CPLUSPLUS : undefined;
    const macro = this.macros.has(name) ? this.macros.get(name) : this.inherited.get(name);
    return macro && (isAside || !macro.aside) ? macro : SYSTEM_MACROS.get(name);
  }

  private emit(code: readonly Token[]): void {
    if (this.isAside) for (const token of code) token.aside = true;
    for (let at = 0, token; (token = code[at]);) {
      const macro = this.find(token.text, this.isAside);
      if (macro && this.isStubbedDefinition(macro, code, at)) this.macros.set(token.text, undefined);
      else if (macro) at = this.expander.expandAt(code, at, this.tokens);
      else {
        this.tokens.push(token);
        at++;
      }
    }
  }

  /** Without some feature, a header makes a function's calls do nothing. The file that defines it is built only with that feature. */
  private isStubbedDefinition({ parameters, body: [first = ''] }: Macro, code: readonly Token[], at: number): boolean {
    const isStub =
      parameters !== undefined &&
      /^(?:do|NULL|false|true|[^A-Za-z_].*|)$/.test(first) &&
      /^[a-z]/.test(code[at]?.text ?? '');
    return (
      isStub &&
      code[closingOf(code, at + 1) + 1]?.text === '{' &&
      this.nesting.place === 'file' &&
      !this.nesting.isAtStart
    );
  }

  private obey({ text, operands = [], start, end }: Token): void {
    const name = operands[0]?.text ?? '';
    const aside = this.isAside;
    if (text === '#include' || text === '#import') {
      const written = /^["<](.*)[">]$/.exec(operands.map((token) => token.text).join(''))?.[1];
      if (written) this.includes.push({ start, end, name: written, isAngled: name === '<', aside });
    } else if ((text === '#define' || text === '#undef') && !KEPT.test(name)) {
      this.macros.set(name, text === '#undef' ? undefined : { ...readMacro(operands), ...(aside && { aside }) });
    }
  }

  /** Keeps every branch that can be built, where the result is still a program, and else only the usual one. */
  private choose(branches: readonly Branch[], next: Item | undefined): void {
    const possible: (Branch & Condition)[] = [];
    for (const branch of branches) {
      const condition = conditionOf(branch.directive, (name) => this.find(name));
      if ((condition.holds || !condition.isFixed) && !refusesToBuild(branch))
        possible.push({ ...branch, ...condition });
      if (condition.holds && condition.isFixed) break;
    }
    const usual = possible.find(({ holds }) => holds);
    const isInFunction = this.nesting.place === 'function';
    const keepsAll =
      this.directivesOnly ||
      (this.nesting.isAtStart &&
        !(next && 'code' in next && next.code[0]?.text === 'else') &&
        possible.every((branch) => standsAlone(branch, isInFunction)));
    if (!keepsAll || possible[0]?.isFixed) return this.run(usual?.items ?? []);
    // No branch sees another's macros. Afterwards the usual one's hold, and the others' only where it has none.
    const { isAside } = this;
    const before = new Map(
      possible.flatMap(({ items }) => namesDefinedIn(items)).map((name) => [name, this.find(name, true)]),
    );
    const after = new Map(before);
    for (const branch of possible) {
      const write = (...words: string[]) =>
        isInFunction && this.tokens.push(...words.map((word) => madeToken(word, branch.directive)));
      if (branch !== possible[0]) write('else');
      const test = [...(branch.negated ? ['!'] : []), CONFIGURED, '(', JSON.stringify(branch.subject), ')'];
      write(...(branch.isFixed ? [] : ['if', '(', ...test, ')']), '{');
      for (const [name, macro] of before) this.macros.set(name, macro);
      this.isAside = isAside || branch !== usual;
      this.run(branch.items);
      for (const [name, macro] of before) {
        const left = this.macros.get(name);
        if (branch === usual ? left !== macro : !after.get(name)) after.set(name, left);
      }
      write('}');
    }
    this.isAside = isAside;
    for (const [name, macro] of after) this.macros.set(name, macro);
    return undefined;
  }
}

/** `inherited` are the macros of the headers that the file includes. They hold from its first line. */
export function preprocess(
  tokens: readonly Token[],
  inherited: ReadonlyMap<string, Macro>,
  { isCpp, directivesOnly = false }: { isCpp: boolean; directivesOnly?: boolean },
): Preprocessed {
  const preprocessor = new Preprocessor(inherited, isCpp, directivesOnly);
  preprocessor.run(grouped(tokens));
  return preprocessor;
}
