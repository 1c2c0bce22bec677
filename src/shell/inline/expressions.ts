import { safeRegex } from '../patterns.ts';
import { UNKNOWN } from '../values.ts';
import { Cursor } from './cursor.ts';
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
  operation,
  TOPIC,
  type Node,
} from './syntax.ts';
import type { Token } from './tokens.ts';

/** From the loosest to the tightest. */
const LEVELS = [
  'or',
  'and',
  '= := += -= *= /= .= ||= &&= ??= |=',
  '? if',
  '.. ...',
  '|| ??',
  '&&',
  '== != === !== < > <= >= <=> =~ !~ eq ne lt gt cmp in is not instanceof',
  '| ^ & << >>',
  '+ - .',
  '* / // % ** x',
];
const POWERS = new Map(
  LEVELS.flatMap((level, index) => level.split(' ').map((operator) => [operator, index + 1] as const)),
);
const [ARGUMENT, COMPARISON, UNARY] = [2, 7, LEVELS.length];
const SYNONYMS: Record<string, string> = {
  or: '||',
  '??': '||',
  and: '&&',
  '===': '==',
  eq: '==',
  is: '==',
  '!==': '!=',
  ne: '!=',
};
const CONSTANTS = new Map(
  Object.entries({
    true: true,
    True: true,
    false: false,
    False: false,
    null: null,
    None: null,
    nil: null,
    undefined: null,
    undef: null,
  }),
);
const TRANSPARENT = {
  python: /^await$/,
  javascript: /^(?:await|async|new|void|yield)$/,
  perl: /^(?:my|our|local|\\|scalar)$/,
  ruby: /^&$/,
};
const ENDS_ARGUMENTS =
  /^(?:if|unless|while|until|for|foreach|do|end|then|else|elsif|rescue|and|or|x|eq|ne|lt|gt|cmp|in)$/;

/** Parses expressions. It never fails: what it does not understand becomes an unknown value. */
export abstract class ExpressionParser extends Cursor {
  /** In the head of a Ruby loop, `do` starts the body. */
  protected inLoopHead = false;

  protected abstract body(): Node;
  protected abstract compound(): Node | undefined;
  protected abstract statementsUntil(...closers: string[]): Node;
  protected abstract embedded(code: string): Node;

  expression(least = 0): Node {
    return this.nested(() => {
      let left = this.unary();
      for (let power = this.power(); power > least; power = this.power()) left = this.infix(left, power);
      return left;
    });
  }

  private power(): number {
    const operator = this.word();
    const isPython = this.language === 'python';
    if (this.atLineStart && this.language !== 'javascript') return 0;
    if (/^(?:if|is|not)$/.test(operator) && !isPython) return 0;
    if (/^(?:x|eq|ne|lt|gt|cmp|\.)$/.test(operator) && this.language !== 'perl') return 0;
    return POWERS.get(isPython ? (SYNONYMS[operator] ?? operator) : operator) ?? 0;
  }

  private infix(left: Node, power: number): Node {
    const operator = this.next().text;
    if (operator === '?' || operator === 'if') {
      const middle = this.expression(ARGUMENT);
      const no = this.accept(':', 'else') ? this.expression(ARGUMENT) : undefined;
      return operator === '?'
        ? { type: 'if', test: left, yes: middle, no }
        : { type: 'if', test: middle, yes: left, no };
    }
    if (power === ARGUMENT + 1) {
      const value = this.expression(ARGUMENT);
      return assignment(left, /^:?=$/.test(operator) ? value : operation(operator.slice(0, -1), left, value));
    }
    const isNegated =
      (operator === 'not' && this.accept('in')) || (operator === 'is' && this.accept('not')) || operator === '!~';
    if (operator.endsWith('~') && this.peek().kind === 'substitution') return this.substitution(left, this.next());
    const right =
      operator.endsWith('~') && this.peek().kind === 'regex' ? this.regex(this.next()) : this.expression(power);
    const result = operation(
      operator === 'not' ? 'in' : operator === '!~' ? '=~' : (SYNONYMS[operator] ?? operator),
      left,
      right,
    );
    return isNegated ? negation(result) : result;
  }

  private unary(): Node {
    while (TRANSPARENT[this.language].test(this.word())) this.next();
    if (this.accept('!')) return negation(this.expression(UNARY));
    if (this.language !== 'javascript' && this.accept('not')) return negation(this.expression(COMPARISON));
    if (this.accept('...', '*', '**'))
      return { type: 'spread', of: this.at(',', ')') ? NOTHING : this.expression(UNARY) };
    if (this.language === 'perl' && this.at('-') && /^[edf]$/.test(this.word(1))) {
      this.next();
      return callOf(
        named(`-${this.next().text}`),
        this.startsArgument() || this.at('(') ? this.expression(UNARY) : TOPIC,
      );
    }
    if (this.at('-', '+', '~', 'typeof')) {
      const operator = this.next().text;
      // The second half of `i++`.
      return this.at(';', ')', '}') ? ANYTHING : operation(operator, literal(0), this.expression(UNARY));
    }
    return this.postfix(this.primary());
  }

  private regex({ text, flags = '' }: Token): Node {
    const isComputed = this.isTerse && /\$\w|#\{/.test(text);
    const source = this.isTerse ? text.replaceAll('\\A', '^').replace(/\\z/gi, '$') : text;
    return literal((!isComputed && safeRegex(source, flags.replace(/[^gims]/g, ''))) || UNKNOWN);
  }

  private substitution(target: Node, token: Token): Node {
    return assignment(target, callOf(member(target, 'replace'), this.regex(token), this.text(token)));
  }

  private text({ pieces = [] }: Token): Node {
    return group(
      'text',
      pieces.map((piece) => (typeof piece === 'string' ? literal(piece) : this.embedded(piece.code))),
    );
  }

  private primary(): Node {
    const compound = this.language === 'ruby' ? this.compound() : undefined;
    if (compound) return compound;
    if (this.at(')', ']', '}', ';', ',') || this.isDone) return ANYTHING;
    const token = this.next();
    switch (token.kind) {
      case 'number':
        return literal(Number(token.text));
      case 'string': {
        const texts = [this.text(token)];
        while (this.language === 'python' && this.peek().kind === 'string' && !this.atLineStart)
          texts.push(this.text(this.next()));
        return group('text', texts);
      }
      case 'command':
        return callOf(named('`'), this.text(token));
      case 'words':
        return group('list', token.text.split(/\s+/).filter(Boolean).map(literal));
      case 'regex':
        return this.language === 'perl' ? operation('=~', TOPIC, this.regex(token)) : this.regex(token);
      case 'substitution':
        return this.substitution(TOPIC, token);
      case 'input':
        return /[*/.]/.test(token.text)
          ? callOf(named('glob'), this.embedded(`"${token.text}"`))
          : callOf(named('readline'), named(token.text || 'STDIN'));
      case 'name':
        return this.name(token.text);
      default:
        return this.bracketed(token.text);
    }
  }

  private bracketed(open: string): Node {
    if (open === '[') return this.collection('list', this.items(']'));
    if (open === '{') return this.collection('map', this.items('}'));
    if (open === '->') return this.functionFrom(this.accept('(') ? this.items(')') : []);
    if (open !== '(') return ANYTHING;
    const items = this.items(')');
    const isTuple = items.length !== 1 || this.word(-2) === ',' || (this.language === 'perl' && this.at('='));
    if (this.language !== 'javascript') return isTuple ? group('list', items) : (items[0] ?? ANYTHING);
    if (this.at(':') && this.peek(1).kind === 'name' && this.word(2) === '=>') this.position += 2;
    return this.accept('=>') ? this.functionFrom(items) : group('block', items);
  }

  private collection(type: 'list' | 'map', items: Node[]): Node {
    const [first] = items;
    if (first?.type === 'for') return first;
    const isSet = this.language === 'python' && first !== undefined && first.type !== 'pair' && first.type !== 'spread';
    return group(isSet ? 'list' : type, items);
  }

  protected functionFrom(parameters: Node[]): Node {
    if (this.language === 'ruby') return this.rubyBlock(parameters) ?? ANYTHING;
    return {
      type: 'function',
      parameters,
      body: this.at('{') && this.language !== 'python' ? this.body() : this.expression(ARGUMENT),
    };
  }

  private name(name: string): Node {
    const constant = CONSTANTS.get(name);
    if (constant !== undefined) return literal(constant);
    if (this.language === 'python' && name === 'lambda') {
      const parameters: Node[] = [];
      while (!this.accept(':') && !this.isDone)
        if (this.next().kind === 'name') parameters.push(named(this.peek(-1).text));
      return this.functionFrom(parameters);
    }
    if (this.language === 'javascript' && this.accept('=>')) return this.functionFrom([named(name)]);
    if (this.language === 'javascript' && name === 'function') {
      while (!this.accept('(') && !this.isDone) this.next();
      return this.functionFrom(this.items(')'));
    }
    if (this.language === 'perl' && !name.startsWith('$')) return this.perlCall(name);
    return this.language === 'ruby' && /^[a-z]/.test(name) ? (this.terseCall(named(name)) ?? named(name)) : named(name);
  }

  private perlCall(name: string): Node {
    if (name === 'sub') return this.functionFrom([]);
    if (/^(?:eval|do)$/.test(name) && this.at('{')) return this.body();
    if (this.at('=>')) return literal(name);
    if (this.at('->') || /^[A-Z_\d]+$/.test(name)) return named(name.replaceAll('::', '.'));
    const isBracketed = this.accept('(');
    const block = /^(?:map|grep|sort)$/.test(name) && this.at('{') ? this.functionFrom([]) : undefined;
    const hasHandle =
      /^(?:printf?|say)$/.test(name) && /^(?:\$\w+|[A-Z]+)$/.test(this.word()) && this.startsArgument(1);
    const callee = hasHandle ? member(named(this.next().text), 'write') : named(name.replace(/.*::/, ''));
    const given = isBracketed
      ? this.items(')')
      : this.startsArgument() || (block && this.at('('))
        ? this.bareArguments()
        : [];
    // The pattern that `split` takes is not matched against `$_`.
    const [first] = given;
    const args = name === 'split' && first?.type === 'operation' ? [first.right, given[1] ?? TOPIC] : given;
    if (block) return callOf(member(group('list', args), name), block);
    // `open` sets its first argument.
    if (/^open(?:dir)?$/.test(name)) return assignment(args[0] ?? ANYTHING, callOf(callee, ...args.slice(1)));
    if (name === 'push') return callOf(member(args[0] ?? ANYTHING, name), ...args.slice(1));
    if (name === 'shift') return callOf(member(args[0] ?? named('$ARGV'), name));
    return { type: 'call', callee, args: args.length > 0 ? args : [TOPIC] };
  }

  private startsArgument(ahead = 0): boolean {
    const { kind, text, spaced, indent } = this.peek(ahead);
    if (indent !== undefined || (!spaced && this.language === 'ruby')) return false;
    if (kind !== 'symbol') return kind !== 'name' || !ENDS_ARGUMENTS.test(text);
    return text === '\\' || (spaced && (text === '[' || (/^[*!(]$/.test(text) && !this.peek(ahead + 1).spaced)));
  }

  private bareArguments(): Node[] {
    const args = [this.item()];
    while (this.accept(',')) args.push(this.item());
    return args;
  }

  private rubyBlock(parameters: Node[] = []): Node | undefined {
    if (this.atLineStart || !(this.at('{') || (this.at('do') && !this.inLoopHead))) return undefined;
    const closer = this.next().text === '{' ? '}' : 'end';
    if (this.accept('|')) {
      while (!this.accept('|') && !this.isDone)
        if (this.next().kind === 'name') parameters.push(named(this.peek(-1).text));
    }
    const body = this.statementsUntil(closer);
    this.next();
    return { type: 'function', parameters, body };
  }

  /** A call with arguments in brackets, arguments without, or a block. */
  private terseCall(callee: Node): Node | undefined {
    const isBracketed = !this.peek().spaced && this.accept('(');
    const args = isBracketed
      ? this.items(')')
      : this.language === 'ruby' && this.startsArgument()
        ? this.bareArguments()
        : undefined;
    const block = this.language === 'ruby' ? this.rubyBlock() : undefined;
    return args || block ? { type: 'call', callee, args: [...(args ?? []), ...(block ? [block] : [])] } : undefined;
  }

  private postfix(start: Node): Node {
    const isPerl = this.language === 'perl';
    for (let node = start; ;) {
      const isAttached = this.isTerse ? !this.peek().spaced : this.language === 'javascript' || !this.atLineStart;
      if (isPerl ? this.accept('->') : this.accept('.', '?.', '&.', '::')) {
        if (this.peek().kind !== 'name') continue;
        const isConstant = this.word(-1) === '::';
        node = member(node, this.next().text);
        if (this.isTerse) node = this.terseCall(node) ?? (isConstant ? node : callOf(node));
      } else if (isAttached && this.accept('(')) node = { type: 'call', callee: node, args: this.items(')') };
      else if (isAttached && this.accept('[')) node = this.index(node);
      else if (isAttached && isPerl && node.type !== 'call' && this.accept('{')) {
        const key = /^\w+$/.test(this.word()) && this.word(1) === '}' ? literal(this.next().text) : this.expression();
        this.accept('}');
        node = { type: 'member', of: node, key };
      } else if (this.language === 'javascript' && this.peek().kind === 'string' && !this.peek().spaced)
        node = callOf(node, this.text(this.next()));
      else return node;
    }
  }

  private index(of: Node): Node {
    const start = this.position;
    const from = this.at(':') ? literal(0) : this.expression();
    const isSlice = this.accept(':');
    const to = isSlice && !this.at(']') ? [this.expression()] : [];
    if (this.accept(']')) return isSlice ? callOf(member(of, 'slice'), from, ...to) : { type: 'member', of, key: from };
    const rest = this.position > start ? this.items(']') : [this.bracketed('[')];
    return { type: 'member', of, key: group('list', [from, ...rest]) };
  }

  /** One argument, parameter or element, perhaps with a name. */
  private item(closer = ')'): Node {
    const isPython = this.language === 'python';
    const isKeyword =
      this.peek().kind === 'name' && (isPython ? closer === ')' && this.word(1) === '=' : this.word(1) === ':');
    const isMethod =
      this.language === 'javascript' && closer === '}' && this.peek().kind === 'name' && this.word(1) === '(';
    const key =
      isKeyword || isMethod
        ? literal(this.next().text)
        : this.expression(isPython || closer !== ')' || !this.isTerse ? 0 : ARGUMENT);
    if (isMethod) return { type: 'pair', key, value: this.name('function') };
    if (!this.accept(':', '=>') && !(isKeyword && this.accept('='))) return key;
    return { type: 'pair', key, value: this.expression(ARGUMENT) };
  }

  private comprehension(element: Node): Node {
    if (this.accept('if'))
      return {
        type: 'if',
        test: this.expression(ARGUMENT + 2),
        yes: this.comprehension(element),
        no: { type: 'jump', to: 'continue', value: NOTHING },
      };
    if (!this.accept('for')) return element;
    const target = this.loopTarget();
    const over = this.expression(ARGUMENT + 2);
    return { type: 'for', target, over, body: this.nested(() => this.comprehension(element)) };
  }

  /** What stands between `for` and `in`, which it passes. */
  protected loopTarget(): Node {
    const targets = [this.expression(UNARY)];
    while (this.accept(',')) targets.push(this.expression(UNARY));
    this.accept('in', 'of');
    return targets.length > 1 ? group('list', targets) : (targets[0] ?? ANYTHING);
  }

  /** The items up to a closing bracket, which it passes. */
  protected items(closer: string): Node[] {
    const items: Node[] = [];
    while (!this.accept(')', ']', '}') && !this.isDone) {
      if (this.accept(',', ';')) continue;
      let item = this.item(closer);
      while (this.isTerse && this.accept('or', 'and')) item = operation('||', item, this.item());
      items.push(this.language === 'python' && this.at('for') ? this.comprehension(item) : item);
    }
    return items;
  }
}
