import { isKnown, UNKNOWN } from '../values.ts';
import { byName, Invocation, type Evaluation } from './invocation.ts';
import { builtins } from './library/builtins.ts';
import { files } from './library/files.ts';
import { methods } from './library/methods.ts';
import { paths, propertyOfPath } from './library/paths.ts';
import { processes } from './library/processes.ts';
import { callService } from './library/services.ts';
import { operate } from './operators.ts';
import { parse } from './parser.ts';
import { ENVIRONMENT, type Scene } from './scene.ts';
import type { Node } from './syntax.ts';
import { Closure, isPath, plainOf, Scope, Thing, truthOf, type Dictionary, type Value } from './values.ts';

const FUNCTIONS = byName(builtins, files, paths, processes);
const METHODS = byName(methods);

/** Past this, a loop is followed once for all its remaining items, and past twice this, no function is entered. */
const MOST_STEPS = 60_000;
const MOST_CALL_DEPTH = 8;

/** These run the function that they are given. Others may only keep it, as a server keeps its handlers. */
const RUNS_CALLBACK =
  /(?:^|\.)(?:then|finally|setTimeout|setImmediate|nextTick|Promise|forEach|each\w*|map|times|tap|serialize|transaction)$/;
const KEEPS_CALLBACK = /(?:^|\.)(?:get|post|put|patch|delete|use|route|createServer|lambda|proc)$/;

/** Facts about a result, which show none of its content. */
const SUMMARY = /^(?:length|size|status|status_code|returncode|ok)$/;

type Jump = Extract<Node, { type: 'jump' }>;

/** Follows a program without running it. Where a condition cannot be decided, it follows both ways. */
export class Evaluator implements Evaluation {
  readonly globals = new Scope();
  private scope = this.globals;
  private jump: { to: Jump['to']; value: Value } | undefined;
  /** What the function under way returns on a way that may not be taken. */
  private earlyResults: Value[] = [];
  /** What the variables held before the branch under way set them. */
  private overwritten: Map<string, Value> | undefined;
  private steps = 0;
  private depth = 0;

  constructor(readonly scene: Scene) {}

  private get isSpent(): boolean {
    return this.depth >= MOST_CALL_DEPTH || this.steps > 2 * MOST_STEPS;
  }

  async run(source: string): Promise<Value> {
    const code = await this.scene.call.code(source);
    if (this.isSpent) return UNKNOWN;
    if (this.depth > 0) this.steps += code.length;
    this.depth++;
    const result = await this.evaluate(parse(code, this.scene.language));
    this.depth--;
    this.jump = undefined;
    return result;
  }

  private async evaluate(node: Node): Promise<Value> {
    // This also unwinds the stack, however long a chain of operators is.
    if (++this.steps % 128 === 0) await this.scene.call.simulation.breathe();
    switch (node.type) {
      case 'value':
        return node.value;
      case 'name': {
        const value = this.lookUp(node.name);
        return value instanceof Closure && this.scene.language === 'ruby' && /^[a-z]/.test(node.name)
          ? this.apply(value, [])
          : value;
      }
      case 'text':
        return this.scene.join((await this.all(node.items)).map((item) => this.scene.text(item)));
      case 'list':
        return this.all(node.items);
      case 'map':
        return this.dictionary(node.items);
      case 'pair':
        return [await this.evaluate(node.key), await this.evaluate(node.value)];
      case 'spread':
        return this.evaluate(node.of);
      case 'block':
        return this.block(node.items);
      case 'member':
        return this.member(await this.evaluate(node.of), await this.evaluate(node.key));
      case 'call':
        return this.call(node);
      case 'operation':
        return this.operation(node);
      case 'assign': {
        const value = await this.evaluate(node.value);
        await this.bind(node.target, value, node.declares || this.scene.language === 'python');
        return value;
      }
      case 'function':
        return new Closure(node.parameters, node.body, this.scope);
      case 'if':
        return this.conditional(node);
      case 'for':
        return this.loop(node);
      case 'jump':
        this.jump = { to: node.to, value: await this.evaluate(node.value) };
        return null;
    }
  }

  private lookUp(name: string): Value {
    const value = this.scope.owner(name)?.variables.get(name);
    if (value !== undefined) return value;
    if (/^\$[1-9&]$/.test(name)) return this.scene.captured;
    if (name === '$File::Find::name') return this.lookUp('$_');
    const module = this.scene.included.find((each) => FUNCTIONS.has(`${each}.${name}`));
    return isKnown(name) ? new Thing(module === undefined ? name : `${module}.${name}`) : name;
  }

  private async block(items: readonly Node[]): Promise<Value> {
    let result: Value = null;
    // JavaScript and Perl may call a function above its definition.
    for (const item of items)
      if (item.type === 'assign' && item.declares && item.value.type === 'function') await this.evaluate(item);
    for (const item of items) if (!this.jump) result = await this.evaluate(item);
    return result;
  }

  /** Elements or arguments. Those given by name come last, as one dictionary. */
  private async all(nodes: readonly Node[]): Promise<Value[]> {
    const values: Value[] = [];
    for (const node of nodes.filter(({ type }) => type !== 'pair')) {
      const value = await this.evaluate(node);
      const isSpread = Array.isArray(value) && (node.type === 'spread' || this.scene.language === 'perl');
      for (const item of isSpread ? value.slice(0, 10_000) : [value]) values.push(item);
    }
    const pairs = nodes.filter(({ type }) => type === 'pair');
    return pairs.length > 0 ? [...values, await this.dictionary(pairs)] : values;
  }

  private async dictionary(nodes: readonly Node[]): Promise<Dictionary> {
    const entries: Dictionary = new Map();
    for (const node of nodes) {
      const value = await this.evaluate(node.type === 'pair' ? node.value : node);
      if (node.type === 'pair') entries.set(this.scene.text(await this.evaluate(node.key)), value);
      else if (value instanceof Map && node.type === 'spread') for (const entry of value) entries.set(...entry);
      else entries.set(node.type === 'name' ? node.name : UNKNOWN, value);
    }
    return entries;
  }

  private set(name: string, value: Value, declares: boolean): void {
    const { variables } = declares ? this.scope : (this.scope.owner(name) ?? this.scope);
    const before = variables.get(name);
    if (before !== undefined && !this.overwritten?.has(name)) this.overwritten?.set(name, before);
    variables.set(name, value);
  }

  private async bind(target: Node, value: Value, declares: boolean): Promise<void> {
    if (target.type === 'name') this.set(target.name, value, declares);
    else if (target.type === 'assign')
      await this.bind(target.target, value ?? (await this.evaluate(target.value)), declares);
    else if (target.type === 'member') {
      const [owner, key] = [await this.evaluate(target.of), this.scene.text(await this.evaluate(target.key))];
      if (owner instanceof Map) owner.set(key, value);
      if (owner instanceof Thing && ENVIRONMENT.test(owner.name)) this.scene.env[key] = this.scene.text(value);
    } else if (target.type === 'list' || target.type === 'map') {
      for (const [index, item] of target.items.entries()) {
        const key =
          item.type === 'pair'
            ? await this.evaluate(item.key)
            : target.type === 'map' && item.type === 'name'
              ? item.name
              : index;
        if (item.type === 'spread')
          await this.bind(item.of, Array.isArray(value) ? value.slice(index) : value, declares);
        else await this.bind(item.type === 'pair' ? item.value : item, await this.member(value, key), declares);
      }
    }
  }

  private async member(owner: Value, key: Value): Promise<Value> {
    const name = this.scene.text(key);
    if (owner instanceof Thing) {
      if (ENVIRONMENT.test(owner.name)) return this.scene.variable(name);
      if (owner.name === 'Dir' && this.scene.language === 'ruby') return this.apply(owner.member('[]'), [key]);
      if (/^(?:promises|default|posix)$/.test(name)) return owner;
      if (owner.name === 'pathlib' && name === 'Path') return new Thing(name);
      const known = this.globals.variables.get(`${owner.name}.${name}`);
      return (
        known ??
        (isPath(owner) && owner.subject !== undefined ? propertyOfPath(owner.subject, name) : undefined) ??
        owner.member(name)
      );
    }
    if (owner instanceof Map && owner.has(name)) return this.resultOf(owner.get(name));
    if (owner instanceof Map) return isKnown(name) ? (owner.get(UNKNOWN) ?? UNKNOWN) : this.scene.blur(owner);
    if (Array.isArray(owner) && typeof key === 'number')
      return owner.at(key) ?? (truthOf(owner) === undefined ? UNKNOWN : null);
    if (Array.isArray(owner) && name === 'length' && truthOf(owner) !== undefined) return owner.length;
    return name === 'stdout' ? owner : SUMMARY.test(name) ? UNKNOWN : this.scene.blur(owner);
  }

  private async call({ callee, args }: Extract<Node, { type: 'call' }>): Promise<Value> {
    if (callee.type !== 'member')
      return this.apply(
        callee.type === 'name' ? this.lookUp(callee.name) : await this.evaluate(callee),
        await this.all(args),
      );
    const receiver = await this.evaluate(callee.of);
    const name = this.scene.text(await this.evaluate(callee.key));
    return this.callMethod(receiver, name, await this.all(args));
  }

  private async callMethod(receiver: Value, name: string, args: Value[]): Promise<Value> {
    const own = receiver instanceof Map ? receiver.get(name) : undefined;
    if (own !== undefined) return this.apply(own, args);
    if (name === 'then' && args[0] !== undefined) return this.apply(args[0], [receiver]);
    if (receiver instanceof Closure) return this.apply(receiver, args);
    const isLibraryCall =
      receiver instanceof Thing &&
      (FUNCTIONS.has(`${receiver.name}.${name}`) ||
        !(this.scene.isReadable(receiver) || (ENVIRONMENT.test(receiver.name) && name === 'each')));
    if (isLibraryCall) return this.apply(receiver.member(name), args);
    const it = new Invocation(this, name, [receiver, ...args]);
    const model = METHODS.get(name);
    if (model) return this.resultOf(await model(it));
    await this.offerCallback(it, this.scene.blur(receiver));
    return this.scene.blur(receiver);
  }

  private resultOf(result: Value | void): Value {
    return result === undefined ? UNKNOWN : result;
  }

  private async offerCallback({ name, callback }: Invocation, argument: Value): Promise<void> {
    const runs = this.scene.isScript ? RUNS_CALLBACK.test(name) : !KEEPS_CALLBACK.test(name);
    if (callback && runs)
      await this.apply(
        callback,
        callback.parameters.map(() => argument),
      );
  }

  async apply(callee: Value, args: Value[]): Promise<Value> {
    if (callee instanceof Closure) return this.enter(callee, args);
    if (!(callee instanceof Thing)) return UNKNOWN;
    if (callee.name.startsWith('method.'))
      return this.callMethod(args[0] ?? UNKNOWN, callee.name.slice('method.'.length), args.slice(1));
    const bare = callee.name.replace(/(?<!Database)Sync$/, '');
    const model = FUNCTIONS.get(bare);
    if (model)
      return this.resultOf(
        await model(new Invocation(this, bare, callee.subject === undefined ? args : [callee.subject, ...args])),
      );
    const it = new Invocation(this, callee.name, args);
    await callService(it, callee);
    await this.offerCallback(it, callee.member('item'));
    return /^(?:lambda|proc)$/.test(bare) ? (it.callback ?? callee) : callee;
  }

  private async enter({ parameters, body, scope }: Closure, args: Value[]): Promise<Value> {
    if (this.isSpent) return UNKNOWN;
    const outer = { scope: this.scope, earlyResults: this.earlyResults };
    Object.assign(this, { scope: new Scope(scope), earlyResults: [] });
    this.depth++;
    const { language } = this.scene;
    const [first = null] = args;
    const given =
      language === 'ruby' && parameters.length > 1 && args.length === 1 && Array.isArray(first) ? first : args;
    const byKeyword = language === 'python' ? args.findLast((arg) => arg instanceof Map) : undefined;
    for (const name of ['$_', '_1']) this.set(name, args.length > 1 ? args : first, true);
    if (language === 'perl') this.set('$ARGV', [...args], true);
    for (const [index, parameter] of parameters.entries()) {
      // Python's `name=default` and `name: type` both read as a pair.
      const name =
        parameter.type === 'pair'
          ? this.scene.text(await this.evaluate(parameter.key))
          : parameter.type === 'name'
            ? parameter.name
            : undefined;
      const isMissing = index >= given.length || (given[index] === byKeyword && parameter.type === 'pair');
      const value =
        byKeyword?.get(name ?? '') ??
        (isMissing && parameter.type === 'pair' ? await this.evaluate(parameter.value) : (given[index] ?? null));
      if (name !== undefined) this.set(name, value, true);
      else if (parameter.type === 'spread') await this.bind(parameter.of, given.slice(index), true);
      else await this.bind(parameter, value, true);
    }
    const last = await this.evaluate(body);
    const result = this.earlyResults.reduce((a, b) => this.either(a, b), this.jump ? this.jump.value : last);
    this.depth--;
    Object.assign(this, outer, { jump: undefined });
    return result;
  }

  /** The items of a loop, of which the last stands for all the rest once the steps are used up. */
  private *affordable(items: readonly Value[]): Generator<Value> {
    for (const item of items.slice()) {
      if (this.steps <= MOST_STEPS) yield item;
      else return yield UNKNOWN;
    }
  }

  async applyToEach(callee: Value, items: readonly Value[]): Promise<[Value, Value][]> {
    const results: [Value, Value][] = [];
    for (const item of this.affordable(items)) results.push([item, await this.apply(callee, [item])]);
    return results;
  }

  private async loop({ target, over, body }: Extract<Node, { type: 'for' }>): Promise<Value> {
    const results: Value[] = [];
    for (const item of this.affordable(await this.scene.items(await this.evaluate(over)))) {
      await this.bind(target, item, true);
      const result = item === UNKNOWN ? await this.perhaps(body) : await this.evaluate(body);
      const to = this.jump?.to;
      if (to === undefined) results.push(result);
      if (to !== 'return') this.jump = undefined;
      if (to === 'return' || to === 'break') break;
    }
    return body.type === 'for' ? results.flat() : results;
  }

  private either(a: Value, b: Value): Value {
    if (a === b || b === null) return a;
    if (Array.isArray(a) && Array.isArray(b)) return [...new Set([...a, ...b])];
    return a === null ? b : this.scene.blur(a, b);
  }

  /** Follows code that may not run. A variable that it changes may then hold either value. */
  private async perhaps(node: Node, assumed?: [name: string, value: Value]): Promise<Value> {
    const outer = this.overwritten;
    const overwritten = (this.overwritten = new Map<string, Value>());
    if (assumed) this.set(...assumed, false);
    const result = await this.evaluate(node);
    this.overwritten = outer;
    if (this.jump?.to === 'return') this.earlyResults.push(this.jump.value);
    this.jump = undefined;
    for (const [name, before] of overwritten) {
      if (this.scope.owner(name))
        this.set(name, before === null ? this.lookUp(name) : this.either(before, this.lookUp(name)), false);
    }
    return result;
  }

  private async conditional({ test, yes, no }: Extract<Node, { type: 'if' }>): Promise<Value> {
    const truth = truthOf(await this.evaluate(test));
    if (truth !== undefined) return truth ? this.evaluate(yes) : no ? this.evaluate(no) : null;
    // Under `if name == 'text'`, the name is known to be that text.
    const isEquation = test.type === 'operation' && test.operator === '==' && test.right.type === 'text';
    const result = await this.perhaps(
      yes,
      isEquation && test.left.type === 'name' ? [test.left.name, await this.evaluate(test.right)] : undefined,
    );
    return no ? this.either(result, await this.perhaps(no)) : result;
  }

  private async operation({ operator, left, right }: Extract<Node, { type: 'operation' }>): Promise<Value> {
    const first = await this.evaluate(left);
    if (operator !== '&&' && operator !== '||') return operate(this.scene, operator, first, await this.evaluate(right));
    const decisive = operator === '||';
    const truth = truthOf(first);
    if (truth !== undefined) return truth === decisive ? first : this.evaluate(right);
    const second = await this.perhaps(right);
    if (plainOf(second) === decisive) return decisive;
    return decisive ? this.scene.blur(first, second) : this.scene.blur(second);
  }
}
