export type Dialect = 'postgres' | 'mysql' | 'sqlite' | 'other';

export interface Token {
  /** A `name` is quoted, and so never a keyword. `meta` is a whole line meant for the client, such as `\i file`. */
  kind: 'word' | 'name' | 'string' | 'symbol' | 'meta';
  /** Without quotes. A word is in upper case. */
  text: string;
  /** A word as it was written. */
  spelled?: string;
}

const WORD = /[\w$@\u0080-\u{10ffff}]+/uy;
const DOLLAR_QUOTE = /\$(?:[A-Za-z_]\w*)?\$/y;
const MYSQL_META = /(?:source|system|delimiter)[ \t]/iy;
const BATCH_END = /go[ \t]*(?:\r?\n|$)/iy;

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

function endOfQuoted(text: string, start: number, quote: string, hasEscapes: boolean): number {
  for (let index = start + 1; index < text.length; index++) {
    if (hasEscapes && text[index] === '\\') index++;
    else if (text[index] === quote && text[++index] !== quote) return index;
  }
  return text.length + 1;
}

function endOfComment(text: string, start: number, nests: boolean): number {
  for (let index = start + 2, depth = 1; index < text.length; index++) {
    if (nests && text.startsWith('/*', index)) depth++;
    if (text.startsWith('*/', index) && --depth === 0) return index + 2;
  }
  return text.length;
}

/** The statements of a script, without comments. A client's own command is a statement of one token. */
export function* statementsOf(text: string, dialect: Dialect): Generator<Token[]> {
  const isMysql = dialect === 'mysql';
  const find = (mark: string, from: number) => (text.indexOf(mark, from) + 1 || text.length + 1) - 1;
  let tokens: Token[] = [];
  let index = 0;
  const take = (kind: Token['kind'], content: string, end: number, spelled?: string) => {
    tokens.push({ kind, text: content, spelled });
    index = end;
  };
  while (index < text.length) {
    const char = text[index] ?? '';
    const pair = text.slice(index, index + 2);
    const startsMeta = tokens.length === 0 && (char === '.' || (isMysql && matchAt(MYSQL_META, text, index)));
    const batchEnd = dialect === 'other' && text[index - 1] === '\n' && matchAt(BATCH_END, text, index);
    const tag = char === '$' && !isMysql && matchAt(DOLLAR_QUOTE, text, index);
    if (/\s/.test(char)) index++;
    else if (char === ';' || batchEnd || (isMysql && /\\g/i.test(pair))) {
      yield tokens;
      tokens = [];
      index += char === ';' ? 1 : 2;
    } else if (char === '\\' || startsMeta) {
      const end = find('\n', index);
      yield tokens;
      yield [{ kind: 'meta', text: text.slice(index, end).trim() }];
      tokens = [];
      index = end;
    } else if (pair === '--' || (isMysql && char === '#')) index = find('\n', index);
    // MySQL runs what stands in a comment that starts with an exclamation mark.
    else if (isMysql && text.startsWith('/*!', index)) index += matchAt(/\/\*!\d*/y, text, index)?.length ?? 3;
    else if (pair === '/*') index = endOfComment(text, index, dialect === 'postgres');
    else if (tag) {
      const end = find(tag, index + tag.length);
      take('string', text.slice(index + tag.length, end), end + tag.length);
    } else if (`'"\``.includes(char)) {
      const hasEscapes = isMysql
        ? char !== '`'
        : char === "'" && /\be$/i.test(text.slice(Math.max(0, index - 2), index));
      const end = endOfQuoted(text, index, char, hasEscapes);
      take(char === "'" ? 'string' : 'name', text.slice(index + 1, end - 1).replaceAll(char + char, char), end);
    } else if (char === '[' && dialect !== 'postgres') {
      const end = find(']', index);
      take('name', text.slice(index + 1, end), end + 1);
    } else {
      const word = matchAt(WORD, text, index);
      take(word ? 'word' : 'symbol', word?.toUpperCase() ?? char, index + (word?.length ?? 1), word);
    }
  }
  yield tokens;
}
