import type { Token } from './tokens.ts';

/** What a pair of brackets holds. `list` is an initialiser, an `enum` or anything in parentheses. */
export type Place = 'file' | 'type' | 'function' | 'list';

const ENDS = new Set([';', '{', '}']);
const MOST_HEAD_TOKENS = 200;

/** Follows a growing list of tokens, to tell where in the program its end is, before any parser has seen it. */
export class Nesting {
  private readonly open: Place[] = [];
  private seen = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  get place(): Place {
    for (; this.seen < this.tokens.length; this.seen++) {
      const text = this.tokens[this.seen]?.text;
      if (text === '{') this.open.push(this.placeOpened());
      else if (text === '(') this.open.push('list');
      else if (text === '}' || text === ')') this.open.pop();
    }
    return this.open.at(-1) ?? 'file';
  }

  get isInFunction(): boolean {
    return this.place === 'function' || this.open.includes('function');
  }

  /** A statement or a declaration may start here. */
  get isAtStart(): boolean {
    const last = this.tokens.at(-1)?.text ?? ';';
    const isLabel = () => ENDS.has(this.tokens.at(-3)?.text ?? '') || /^(case|:)$/.test(this.tokens.at(-3)?.text ?? '');
    return this.place !== 'list' && (ENDS.has(last) || (last === ':' && isLabel()));
  }

  private placeOpened(): Place {
    const outer = this.open.at(-1) ?? 'file';
    const head: string[] = [];
    for (let at = this.seen - 1; at >= 0 && head.length < MOST_HEAD_TOKENS; at--) {
      const text = this.tokens[at]?.text ?? ';';
      if (ENDS.has(text)) break;
      head.push(text);
    }
    const [last = ''] = head;
    if (last === ')' || last === '(' || (head.includes(')') && last !== '=' && last !== ',')) return 'function';
    if (outer === 'list' || last === '=' || last === 'return' || head.includes('enum')) return 'list';
    if (head.includes('namespace') || head.includes('extern')) return 'file';
    if (head.some((text) => text === 'struct' || text === 'class' || text === 'union')) return 'type';
    return /^(|else|do|try|:)$/.test(last) ? 'function' : 'list';
  }
}
