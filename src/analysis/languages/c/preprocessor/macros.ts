import { closingOf, madeToken, splitArguments, type Token, tokenize } from './tokens.ts';

export interface Macro {
  parameters?: string[];
  /** Its last parameter takes the remaining arguments. */
  variadic?: boolean;
  body: string[];
  /** Defined in a branch that a plain Linux build leaves out, so it holds only in such branches. */
  aside?: boolean;
}

export type FindMacro = (name: string) => Macro | undefined;

/** Reads the operands of `#define`. */
export function readMacro([name, ...rest]: readonly Token[]): Macro {
  const close = rest[0]?.start === name?.end ? closingOf(rest, 0) : -1;
  const body = rest.slice(close + 1).map(({ text }) => text);
  if (close < 0) return { body };
  const written = close === 1 ? [] : splitArguments(rest.slice(1, close));
  const parameters = written.map(([first]) => (first?.text === '...' ? '__VA_ARGS__' : (first?.text ?? '')));
  return { parameters, variadic: written.at(-1)?.at(-1)?.text === '...', body };
}

const DROPPED_WORDS =
  '__extension__ __restrict __restrict__ __inline __inline__ __forceinline __cdecl __stdcall __fastcall __thread ' +
  '_Thread_local _Noreturn _Nullable _Nonnull __unused __dead __user __init __exit WINAPI WINAPIV NTAPI WSAAPI ' +
  'APIENTRY CALLBACK PASCAL _In_ _Out_ _Inout_ _In_opt_ _Out_opt_ _Inout_opt_ Q_OBJECT __BEGIN_DECLS __END_DECLS ' +
  '__try __finally __vector __ptr32 __ptr64';
const DROPPED_CALLS =
  '__attribute__ __attribute __declspec __pragma _Pragma _Alignas alignas _Static_assert static_assert';

/** Compilers' extensions and the system's macros that are not shaped like calls, as plain C. */
const SYSTEM_DEFINITIONS = [
  ...DROPPED_WORDS.split(' '),
  ...DROPPED_CALLS.split(' ').map((name) => `${name}(...)`),
  ...['typeof', '__typeof', '__typeof__'].map((name) => `${name}(...) __inferred`),
  ...['likely', 'unlikely', 'TEXT', '_T'].map((name) => `${name}(value) (value)`),
  '__builtin_expect(value, expected) (value)',
  '__builtin_offsetof(...) __offsetof()',
  'offsetof(...) __offsetof()',
  'va_arg(list, type) ((type) va_arg(list))',
  '_Atomic(type) type',
  '__except(...) if (__exception())',
  '__volatile__ volatile',
  '__int64 long long',
  'PATH_MAX 4096',
  'NAME_MAX 255',
  '__linux__ 1',
  '__unix__ 1',
  '__GNUC__ 12',
  '__STDC__ 1',
  '__STDC_VERSION__ 201710L',
];

export const SYSTEM_MACROS = new Map(
  SYSTEM_DEFINITIONS.map((line) => tokenize(line)).map((tokens) => [tokens[0]?.text ?? '', readMacro(tokens)]),
);

/** Real files grow a few times over. This stops macros that double at each level. */
const MOST_MADE_TOKENS = 2_000_000;

export class Expander {
  private readonly active = new Set<string>();
  private made = 0;

  constructor(private readonly find: FindMacro) {}

  /** Appends what the token at `at` stands for to `into`, and gives the position after all that it used. */
  expandAt(tokens: readonly Token[], at: number, into: Token[]): number {
    let token = tokens[at];
    let next = at + 1;
    const used: string[] = [];
    while (token) {
      const name = token.text;
      const macro = this.active.has(name) || used.includes(name) ? undefined : this.find(name);
      const close = macro?.parameters ? closingOf(tokens, next) : next - 1;
      if (!macro || close < 0) {
        into.push(token);
        break;
      }
      const use = { ...token, end: Math.max(token.end, tokens[close]?.end ?? 0) };
      const body = this.substitute(macro, tokens.slice(next + 1, close), use);
      this.active.add(name);
      const expanded = this.expand(body);
      this.active.delete(name);
      used.push(name);
      next = close + 1;
      // What it ends with may be a macro whose arguments follow.
      token = tokens[next]?.text === '(' ? expanded.pop() : undefined;
      for (const made of expanded) into.push(made);
    }
    return next;
  }

  expand(tokens: readonly Token[]): Token[] {
    const result: Token[] = [];
    for (let at = 0; at < tokens.length;) at = this.expandAt(tokens, at, result);
    return result;
  }

  private substitute({ parameters, variadic, body }: Macro, written: Token[], use: Token): Token[] {
    const values = splitArguments(written, variadic ? parameters?.length : undefined);
    const expanded: Token[][] = [];
    const own = (text: string) => ({ ...madeToken(text, use), made: use.made || parameters !== undefined });
    const valueOf = (word = '') => {
      const position = parameters?.indexOf(word) ?? -1;
      return position < 0 ? undefined : (values[position] ?? []);
    };
    const result: Token[] = [];
    let isLeftEmpty = false;
    for (let at = 0; at < body.length; at++) {
      const word = body[at] ?? '';
      const value = valueOf(word);
      if (word === '#' && valueOf(body[at + 1])) {
        result.push(own(JSON.stringify((valueOf(body[++at]) ?? []).map(({ text }) => text).join(''))));
      } else if (word === '##') {
        const [first, ...rest] = valueOf(body[++at]) ?? [own(body[at] ?? '')];
        const left: Token | undefined = isLeftEmpty ? undefined : result.pop();
        // `, ## __VA_ARGS__` drops the comma when there is nothing after it.
        if (left?.text === ',') result.push(...(first ? [left, first] : []), ...rest);
        else if (left ?? first) result.push(own((left?.text ?? '') + (first?.text ?? '')), ...rest);
        isLeftEmpty = !left && !first;
        continue;
      } else if (word === '__VA_OPT__') {
        const close = body.indexOf(')', at);
        if (valueOf('__VA_ARGS__')?.length) result.push(...body.slice(at + 2, close).map(own));
        at = Math.max(at, close);
      } else if (!value) result.push(own(word));
      else {
        const tokens =
          body[at + 1] === '##' ? value : (expanded[parameters?.indexOf(word) ?? 0] ??= this.expand(value));
        for (const token of tokens) result.push(token);
      }
      isLeftEmpty = value?.length === 0;
    }
    this.made += result.length + 1;
    if (this.made > MOST_MADE_TOKENS) throw new RangeError('macros expand too far');
    if (result[0] && use.leads) result[0] = { ...result[0], leads: true };
    return result;
  }
}
