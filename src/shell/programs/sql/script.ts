import { statementsOf, type Dialect, type Token } from './tokens.ts';

export interface Loss {
  /** Completes "This would …". */
  what: string;
  /** The tables or databases that it concerns, in lower case. */
  names: string[];
  isDatabase?: boolean;
}

const HOLDS_DATA = /^(?:DATABASE|SCHEMA|TABLE|TABLESPACE|KEYSPACE|OWNED|USER|ROLE)$/;
const READS = /^(?:SELECT|SHOW|DESCRIBE|DESC|EXPLAIN|VALUES|TABLE)$/;
const MOST_DEPTH = 8;

const keyword = (token?: Token): string => (token?.kind === 'word' || token?.kind === 'symbol' ? token.text : '');

/** The tokens between each `separator` outside brackets, up to a bracket that closes an outer one. */
function splitAt(tokens: readonly Token[], separator: RegExp): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    const text = keyword(token);
    if (text === '(') depth++;
    if (text === ')' && --depth < 0) break;
    if (depth === 0 && separator.test(text)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

const spelling = (token?: Token): string => token?.spelled ?? token?.text ?? '';

/** The possibly qualified name that some tokens start with. It keeps its case, or a secret in it could not be redacted. */
function nameIn(tokens: readonly Token[]): string {
  let index = tokens.findIndex((token) => !/^(?:IF|NOT|EXISTS|ONLY|TABLE|FROM|BY|IGNORE)$/.test(keyword(token)));
  let name = spelling(tokens[index]);
  while (keyword(tokens[++index]) === '.') name += `.${spelling(tokens[++index])}`;
  return name;
}

function holdsForEveryRow(condition: readonly Token[], depth = 0): boolean {
  const holds = (term: Token[]) => {
    if (keyword(term[0]) === '(' && keyword(term.at(-1)) === ')')
      return depth < MOST_DEPTH && holdsForEveryRow(term.slice(1, -1), depth + 1);
    const text = term.slice(0, 8).map((token) => (token.kind === 'string' ? `'${token.text}'` : token.text));
    return /^(?:TRUE|[1-9]\d*|(\S+) = \1|\S+ I?LIKE '%+'|(?:ID|ROWID|1) (?:IS NOT NULL|(?:> =|>|< >|! =) (?:0|- 1)))$/.test(
      text.join(' '),
    );
  };
  return splitAt(condition, /^OR$/).some((choice) => splitAt(choice, /^AND$/).every(holds));
}

/** Whether a DELETE or an UPDATE has nothing that narrows it. */
function touchesEveryRow(tokens: readonly Token[]): boolean {
  if (splitAt(tokens, /^(?:LIMIT|TOP|JOIN)$/).length > 1) return false;
  const [, condition] = splitAt(splitAt(tokens, /^(?:RETURNING|ORDER)$/)[0] ?? [], /^WHERE$/);
  return condition === undefined || holdsForEveryRow(condition);
}

/** Follows the statements of one connection, and collects what they would destroy. */
export class SqlScript {
  readonly losses: Loss[] = [];
  /** The client's own commands, such as `\i file`. */
  readonly metaCommands: string[] = [];
  writes = false;
  private readonly created = new Set<string>();
  /** How many losses there were when the open transaction began. */
  private transactionStart: number | undefined;

  constructor(private readonly dialect: Dialect) {}

  add(text: string, depth = 0): void {
    if (depth > MOST_DEPTH) return;
    let previous: Token[] = [];
    let inRoutine = false;
    for (const tokens of statementsOf(text, this.dialect)) {
      const [first] = tokens;
      if (!first) continue;
      if (first.text === String.raw`\gexec`) this.addStrings(previous, depth);
      else if (first.kind === 'meta') this.metaCommands.push(first.text);
      // The body of a trigger or a procedure runs later, if at all.
      else if (inRoutine) inRoutine = keyword(first) !== 'END' || /^(?:IF|LOOP|WHILE|CASE)$/.test(keyword(tokens[1]));
      else if (keyword(first) === 'CREATE' && tokens.some((token) => keyword(token) === 'BEGIN')) inRoutine = true;
      else this.statement(tokens, depth);
      previous = tokens;
    }
  }

  private addStrings(tokens: readonly Token[], depth: number): void {
    const start = tokens.findIndex(({ kind }) => kind === 'string');
    const pieces = start < 0 ? [] : tokens.slice(start).map(({ kind, text }) => (kind === 'string' ? text : ''));
    this.add(pieces.join(' '), depth + 1);
  }

  private lose(what: string, spelled: string[], isDatabase = false): void {
    const names = spelled.map((name) => name.toLowerCase());
    if (!names.every((name) => this.created.has(name)))
      this.losses.push({ what: `${what} ${spelled.join(', ')}`.trim(), names, isDatabase });
  }

  private statement(tokens: readonly Token[], depth: number): void {
    if (depth > MOST_DEPTH) return;
    const verb = keyword(tokens[0]);
    const rest = tokens.slice(1);
    const inner = (from: number) => this.statement(rest.slice(from), depth + 1);
    const nextVerb = (pattern: RegExp) => rest.findIndex((token) => pattern.test(keyword(token)));
    if (!READS.test(verb) || nextVerb(/^INTO$/) >= 0) this.writes = true;
    if (verb === 'DROP') this.drop(rest);
    else if (verb === 'CREATE') this.create(rest);
    else if (verb === 'ALTER') this.alter(rest);
    else if (verb === 'TRUNCATE') this.lose('empty', splitAt(rest, /^,$/).map(nameIn));
    else if (verb === 'DELETE' && touchesEveryRow(rest)) this.lose('delete every row of', [nameIn(rest)]);
    else if (verb === 'UPDATE' && touchesEveryRow(rest)) this.lose('overwrite values in every row of', [nameIn(rest)]);
    else if (/^(?:DO|EXECUTE|EXEC|PREPARE)$/.test(verb)) this.addStrings(rest, depth);
    else if (verb === 'EXPLAIN' && nextVerb(/^ANALY[SZ]E$/) >= 0)
      inner(Math.max(0, nextVerb(/^(?:DELETE|UPDATE|WITH|SELECT|INSERT)$/)));
    else if (verb === 'WITH') this.commonTables(rest, depth);
    else if (verb === 'ROLLBACK' && nextVerb(/^TO$/) < 0) this.rollBack();
    else if (verb === 'COMMIT' || verb === 'END') this.transactionStart = undefined;
    else if (/^(?:BEGIN|START)$/.test(verb) && depth === 0) this.transactionStart = this.losses.length;
    else if (/^(?:BEGIN|DECLARE|IF|FOR|FOREACH|ELSE|ELSIF|LOOP)$/.test(verb))
      inner(Math.max(0, nextVerb(/^(?:DROP|TRUNCATE|DELETE|UPDATE|ALTER|EXECUTE)$/)));
  }

  private commonTables(tokens: readonly Token[], depth: number): void {
    const starts = [...tokens.keys()].filter(
      (index) => /^(?:DELETE|UPDATE)$/.test(keyword(tokens[index])) && /^[()]$/.test(keyword(tokens[index - 1])),
    );
    for (const [position, start] of starts.entries())
      this.statement(tokens.slice(start, starts[position + 1]), depth + 1);
  }

  private rollBack(): void {
    const undone = this.losses.splice(this.transactionStart ?? this.losses.length);
    // In MySQL everything but a change of rows commits by itself.
    if (this.dialect === 'mysql') this.losses.push(...undone.filter(({ what }) => !what.includes('every row')));
    this.transactionStart = undefined;
  }

  private drop([kind, ...rest]: readonly Token[]): void {
    const type = keyword(kind);
    const cascades = /^(?:TYPE|DOMAIN|EXTENSION)$/.test(type) && keyword(rest.at(-1)) === 'CASCADE';
    const isDatabase = type === 'DATABASE' || (type === 'SCHEMA' && this.dialect === 'mysql');
    if (!HOLDS_DATA.test(type) && !cascades) return;
    this.lose(
      type === 'OWNED' ? 'drop everything owned by' : `drop the ${type.toLowerCase()}`,
      splitAt(rest, /^,$/).map(nameIn),
      isDatabase,
    );
  }

  private create(tokens: readonly Token[]): void {
    const index = tokens.slice(0, 5).findIndex((token) => HOLDS_DATA.test(keyword(token)));
    if (index < 0) return;
    const name = nameIn(tokens.slice(index + 1));
    const modifiers = tokens.slice(0, index + 2).map(keyword);
    const isTemporary = modifiers.some((word) => word.startsWith('TEMP'));
    if (modifiers.includes('REPLACE') && !isTemporary) this.lose('replace', [name]);
    // With IF NOT EXISTS it may have been there, full of rows.
    else if (isTemporary || !modifiers.includes('IF')) this.created.add(name.toLowerCase());
  }

  private alter([kind, ...rest]: readonly Token[]): void {
    if (keyword(kind) !== 'TABLE') return;
    const keepsData = /^(?:CONSTRAINT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|DEFAULT|NOT|IDENTITY|EXPRESSION)$/;
    const [, ...dropped] = splitAt(rest, /^(?:DROP|TRUNCATE)$/);
    if (dropped.some(([what]) => !keepsData.test(keyword(what))))
      this.lose('drop a column or a partition of', [nameIn(rest)]);
  }
}
