import { ExpressionParser } from './expressions.ts';
import {
  ANYTHING,
  assignment,
  callOf,
  group,
  literal,
  member,
  named,
  negation,
  NOTHING,
  perhaps,
  TOPIC,
  type Node,
} from './syntax.ts';
import { tokenize, type Language } from './tokens.ts';

const JUMPS: Record<Language, Record<string, 'return' | 'continue' | 'break' | undefined>> = {
  python: { return: 'return', raise: 'return', continue: 'continue', break: 'break' },
  javascript: { return: 'return', throw: 'return', continue: 'continue', break: 'break' },
  perl: { return: 'return', next: 'continue', last: 'break' },
  ruby: { return: 'return', next: 'return', break: 'return' },
};

const COMPOUNDS: Record<Language, RegExp> = {
  python: /^(?:if|for|while|def|class|try|with|match|case)$/,
  javascript: /^(?:if|for|while|function|class|try|switch|\{)$/,
  perl: /^(?:if|unless|for|foreach|while|until|sub|BEGIN|END|\{)$/,
  ruby: /^(?:if|unless|for|while|until|def|class|module|begin|case)$/,
};

const RUBY_CLAUSES = ['end', 'else', 'elsif', 'when', 'rescue', 'ensure'];

const moduleNamed = (name: string): Node => callOf(named('import'), literal(name));

class Parser extends ExpressionParser {
  /** The column of the Python statement whose body comes next. */
  private column = 0;

  protected embedded(code: string): Node {
    return new Parser(tokenize(code, this.language), this.language, this.depth + 10).expression();
  }

  statementsUntil(...closers: string[]): Node {
    return this.statementsWhile(() => !this.at(...closers));
  }

  private statementsWhile(goesOn: () => boolean): Node {
    const statements: Node[] = [];
    while (!this.isDone && goesOn()) {
      const start = this.position;
      if (!this.accept(';')) statements.push(this.nested(() => this.statement()));
      if (this.position === start) this.next();
    }
    return group('block', statements);
  }

  protected body(): Node {
    if (this.language === 'ruby') {
      this.accept('then', 'do');
      return this.statementsUntil(...RUBY_CLAUSES);
    }
    if (this.language === 'python') {
      const { column } = this;
      while (!this.atLineStart && !this.accept(':')) this.next();
      const body = this.statementsWhile(() => (this.peek().indent ?? Infinity) > column);
      this.column = column;
      return body;
    }
    const isBraced = this.accept('{');
    const body = isBraced ? this.statementsUntil('}') : this.nested(() => this.statement());
    this.accept(isBraced ? '}' : ';');
    return body;
  }

  /** Passes a further clause of the statement under way, such as `else`. */
  private clause(...words: string[]): boolean {
    return (this.language !== 'python' || this.peek().indent === this.column) && this.accept(...words);
  }

  private head(): Node {
    if (this.language === 'javascript' || this.language === 'perl')
      return this.accept('(') ? group('block', this.items(')')) : ANYTHING;
    return this.expression();
  }

  private conditional(isNegated = false): Node {
    const test = this.head();
    const yes = this.body();
    const no = this.clause('elif', 'elsif')
      ? this.nested(() => this.conditional())
      : this.clause('else')
        ? this.body()
        : undefined;
    return { type: 'if', test: isNegated ? negation(test) : test, yes, no };
  }

  /** A loop whose rounds cannot be counted is followed once. Perl's `while (<FILE>)` sets `$_`. */
  private repeated(test: Node, body: Node): Node {
    const [condition = test] = test.type === 'block' ? test.items : [];
    const start = this.language === 'perl' && condition.type === 'call' ? assignment(TOPIC, condition) : test;
    return group('block', [start, { type: 'for', target: ANYTHING, over: ANYTHING, body }]);
  }

  private loop(): Node {
    if (this.language === 'perl') {
      this.accept('my', 'our');
      const target = this.at('(') ? TOPIC : named(this.next().text);
      this.accept('(');
      return { type: 'for', target, over: group('list', this.items(')')), body: this.body() };
    }
    const isBracketed = this.language === 'javascript' && (this.accept('await'), this.accept('('));
    this.accept('const', 'let', 'var');
    const target = this.loopTarget();
    if (isBracketed && !/^(?:of|in)$/.test(this.word(-1))) {
      const head = group('block', [...this.items(')'), assignment(target, ANYTHING)]);
      return this.repeated(head, this.body());
    }
    this.inLoopHead = true;
    const over = this.tuple();
    this.inLoopHead = false;
    if (isBracketed) this.accept(')');
    return { type: 'for', target, over, body: this.body() };
  }

  private definition(): Node {
    this.accept('*');
    const name = named(this.next().text);
    const parameters = this.accept('(') ? this.items(')') : [];
    while (this.language === 'ruby' && !this.atLineStart && !this.at(';'))
      if (this.next().kind === 'name') parameters.push(named(this.peek(-1).text));
    while (this.language === 'javascript' && !this.at('{', ';') && !this.isDone) this.next();
    return { type: 'assign', target: name, value: { type: 'function', parameters, body: this.body() }, declares: true };
  }

  /** `try` and its like: the first body runs, and each handler may. */
  private guarded(): Node {
    const parts = [this.body()];
    while (this.clause('except', 'catch', 'rescue', 'when', 'else', 'finally', 'ensure')) {
      if (this.language === 'javascript' && this.at('(')) this.skipBrackets();
      parts.push(perhaps(this.body()));
    }
    return group('block', parts);
  }

  private withResources(): Node {
    const parts: Node[] = [];
    do {
      const resource = this.expression();
      parts.push(this.accept('as') ? assignment(this.expression(), resource) : resource);
    } while (this.accept(','));
    return group('block', [...parts, this.body()]);
  }

  /** Methods are not followed, so a class is only passed over. */
  private skipClass(): Node {
    if (this.language !== 'javascript') this.body();
    else {
      while (!this.at('{') && !this.isDone) this.next();
      this.skipBrackets();
    }
    return ANYTHING;
  }

  private compoundAfter(keyword: string): Node {
    if (keyword === 'if' || keyword === 'unless') return this.conditional(keyword === 'unless');
    if (keyword.startsWith('for')) return this.loop();
    if (/^(?:def|function|sub)$/.test(keyword)) return this.definition();
    if (keyword === 'class' || keyword === 'module') return this.skipClass();
    if (keyword === 'with') return this.withResources();
    if (!/^(?:while|until|switch|match|case)$/.test(keyword) || (keyword === 'case' && this.language === 'ruby'))
      return this.guarded();
    this.inLoopHead = true;
    const test = this.head();
    this.inLoopHead = false;
    return this.repeated(test, keyword === 'switch' ? this.cases() : this.body());
  }

  private cases(): Node {
    const cases: Node[] = [];
    this.accept('{');
    while (this.accept('case', 'default')) cases.push(perhaps(this.statementsUntil('case', 'default', '}')));
    this.accept('}');
    return group('block', cases);
  }

  protected compound(): Node | undefined {
    const keyword = this.word();
    const isPlainName = this.language === 'python' && /^(?:match|case)$/.test(keyword) && /^[=.,[]$/.test(this.word(1));
    if (!COMPOUNDS[this.language].test(keyword) || isPlainName) return undefined;
    if (keyword === '{') return this.body();
    this.next();
    const node = this.compoundAfter(keyword);
    if (this.language === 'ruby') this.accept('end');
    return node;
  }

  private dottedName(): string {
    let name = '';
    while (this.at('.', '..') || (!this.at('import') && /^$|\.$/.test(name) && !this.isDone)) name += this.next().text;
    return name;
  }

  private pythonImport(): Node {
    const from = this.next().text === 'from' ? this.dottedName() : undefined;
    const bindings: Node[] = [];
    this.accept('import');
    this.accept('(');
    do {
      if (this.at(')')) break;
      const name = this.dottedName();
      const alias = this.accept('as') ? this.next().text : undefined;
      const bound = alias ?? name.replace(/\..*/, '');
      const value = from === undefined ? moduleNamed(alias ? name : bound) : member(moduleNamed(from), name);
      bindings.push(name === '*' ? callOf(named('include'), literal(from ?? '')) : assignment(named(bound), value));
    } while (this.accept(','));
    this.accept(')');
    return group('block', bindings);
  }

  private javascriptImport(): Node {
    const bindings: [alias: string, name?: string][] = [];
    let isBraced = false;
    for (this.next(); this.peek().kind !== 'string' && !this.isDone;) {
      const { kind, text } = this.next();
      if (text === '{' || text === '}') isBraced = text === '{';
      const alias = this.accept('as') ? this.next().text : kind === 'name' && text !== 'from' ? text : undefined;
      if (alias !== undefined) bindings.push(isBraced ? [alias, text] : [alias]);
    }
    const module = moduleNamed(this.next().text);
    return group('block', [
      module,
      ...bindings.map(([alias, name]) => assignment(named(alias), name ? member(module, name) : module)),
    ]);
  }

  private declaration(): Node {
    const parts: Node[] = [];
    do {
      const target = this.expression(3);
      if (this.accept(':')) while (!this.at('=', ';') && !this.atLineStart) this.next();
      parts.push({ type: 'assign', target, value: this.accept('=') ? this.expression() : ANYTHING, declares: true });
    } while (this.accept(','));
    return group('block', parts);
  }

  /** Expressions with commas between them, none of them an assignment. */
  private tuple(): Node {
    const items = [this.expression(3)];
    while (this.accept(',') && !(this.language === 'python' && this.atLineStart)) items.push(this.expression(3));
    return items.length > 1 ? group('list', items) : (items[0] ?? ANYTHING);
  }

  private simple(): Node {
    const jump = Object.hasOwn(JUMPS[this.language], this.word()) && JUMPS[this.language][this.word()];
    if (jump) {
      this.next();
      return {
        type: 'jump',
        to: jump,
        value: this.atLineStart || this.at('if', 'unless', 'end') ? NOTHING : this.tuple(),
      };
    }
    const isAnnotated = this.language === 'python' && this.peek().kind === 'name' && this.word(1) === ':';
    const isMultiple =
      this.language !== 'javascript' &&
      this.language !== 'perl' &&
      this.peek().kind === 'name' &&
      /^[,=]$/.test(this.word(1));
    if (!isAnnotated && !isMultiple) return this.expression();
    const target = this.tuple();
    if (this.accept(':')) this.expression(3);
    const value = this.accept('=') ? this.tuple() : ANYTHING;
    return this.accept('=') ? assignment(target, assignment(value, this.tuple())) : assignment(target, value);
  }

  private statement(): Node {
    const { language } = this;
    this.column = this.peek().indent ?? this.column;
    if (language === 'javascript')
      while (this.at('export', 'default') || (this.at('async') && this.word(1) === 'function')) this.next();
    if (language === 'python') this.accept('async');
    if (language === 'python' && this.at('import', 'from')) return this.pythonImport();
    if (language === 'javascript' && this.at('import') && !/^[(.]$/.test(this.word(1))) return this.javascriptImport();
    if (language === 'javascript' && this.accept('const', 'let', 'var')) return this.declaration();
    if (language === 'perl' && this.accept('use', 'no', 'package')) while (!this.at(';') && !this.isDone) this.next();
    const compound = language === 'ruby' ? undefined : this.compound();
    if (compound) return compound;
    let node = this.simple();
    while (this.isTerse && !this.atLineStart && this.at('if', 'unless', 'for', 'foreach', 'while', 'until', 'rescue')) {
      const modifier = this.next().text;
      const subject = modifier.startsWith('for') ? this.tuple() : this.expression();
      if (modifier.startsWith('for')) node = { type: 'for', target: TOPIC, over: group('list', [subject]), body: node };
      else if (modifier === 'if' || modifier === 'unless')
        node = { type: 'if', test: modifier === 'if' ? subject : negation(subject), yes: node };
      else node = this.repeated(subject, node);
    }
    return node;
  }
}

export const parse = (source: string, language: Language): Node =>
  new Parser(tokenize(source, language), language).statementsUntil();
