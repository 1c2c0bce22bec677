import type * as IR from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';
import { assignedIn, contains, isName, isNull, lastName, namesIn, placeOf } from '../syntax.ts';
import { ANY_VARIABLE, copy, type Fact, forget, isDoubtful, join, rootOf, type State } from './facts.ts';
import { Values } from './values.ts';

/** One way out of a function, other than by throwing. */
export interface Exit {
  /** Absent when the function just ends. */
  statement?: Extract<IR.Statement, { kind: 'return' }>;
  fact: Fact | undefined;
  state: Map<string, Fact>;
}

interface Target {
  label: string | undefined;
  /** A labelled block is left only by name. */
  isBlock?: boolean;
  broken: State;
}

/** The variables that decide an `if`, or that its branches change, so that a later test of one may stand for it. */
function flagsOf(node: IR.Statement, test?: IR.Expression): () => Set<string> {
  let flags: Set<string> | undefined;
  const find = () => {
    const names = new Set([...namesIn(test ? [test] : []), ...assignedIn([node])]);
    walk([node], (inner) => {
      const changed =
        inner.kind === 'assign'
          ? inner.target
          : inner.kind === 'expression' && inner.expression.kind === 'call'
            ? inner.expression.callee
            : undefined;
      if (changed) names.add(rootOf(placeOf(changed) ?? ''));
      if (inner.kind === 'if') for (const name of namesIn([inner.test])) names.add(name);
    });
    return names;
  };
  return () => (flags ??= find());
}

const optionalFields = ({ classes }: IR.FileIR, name: string): string[] =>
  (classes.find((each) => name && each.name === name)?.fields ?? []).flatMap((field) =>
    field.type?.nullable && (!field.value || isNull(field.value)) ? field.name : [],
  );

/** Follows what may be null through the statements of one function, in one pass. */
export class NullFlow extends Values {
  readonly exits: Exit[] = [];
  private targets: Target[] = [];

  follow(): this {
    const { parameters, body } = this.context.function;
    const others = new Set(parameters.map(({ name }) => name));
    if (this.context.function.receiver) others.add(this.context.function.receiver);
    for (const [parameter, { name, default: fallback, type, rest }] of parameters.entries()) {
      // A default fills an optional parameter in, unless it is null, or describes a null as `Header(None)` does.
      const given = fallback?.kind === 'call' ? fallback.arguments[0]?.value : fallback;
      const isOptional = type?.nullable && (!fallback || isNull(given));
      const doubt = { kind: 'maybe', reason: 'its type allows that', related: others } as const;
      if (!rest)
        this.set(name, {
          ...(isOptional ? doubt : { kind: 'unknown' }),
          parameter,
          parts: this.optionalFieldsOf(type),
        });
    }
    this.run(body);
    if (this.state) this.exits.push({ fact: undefined, state: this.state });
    return this;
  }

  private optionalFieldsOf(type: IR.TypeRef | undefined): Fact['parts'] {
    const names = type?.name ? optionalFields(this.context.file, lastName(type.name)) : [];
    const doubt: Fact = { kind: 'maybe', reason: 'its type allows that' };
    return names.length > 0 ? Object.fromEntries(names.map((name) => [name, doubt])) : undefined;
  }

  protected run(statements: IR.Statement[]): void {
    for (const statement of statements) if (this.state) this.step(statement);
  }

  protected runCallback({ locals, parameters: [parameter], body }: IR.FunctionIR, first?: Fact): void {
    const { state, targets } = this;
    const exits = this.exits.length;
    [this.state, this.targets] = [copy(state), []];
    for (const name of locals) forget(this.state, name);
    if (parameter && first) this.state?.set(parameter.name, first);
    this.conditionally(() => this.run(body));
    [this.state, this.targets, this.exits.length] = [state, targets, exits];
  }

  private branch(state: State, statements: IR.Statement[] = []): State {
    this.state = state;
    this.conditionally(() => this.run(statements));
    return this.state;
  }

  private step(node: IR.Statement): void {
    const exits = this.exits.length;
    switch (node.kind) {
      case 'expression':
        this.evaluate(node.expression, false);
        break;
      case 'if':
        this.if(node);
        break;
      case 'loop':
      case 'each':
        this.loop(node);
        break;
      case 'switch':
        this.switch(node);
        break;
      case 'try':
        this.try(node);
        break;
      case 'using':
        this.evaluate(node.resource);
        if (node.variable) forget(this.state, node.variable.name);
        this.run(node.body);
        break;
      case 'block':
        this.breakable({ label: node.label, isBlock: true, broken: undefined }, node, () => this.run(node.body));
        break;
      case 'return': {
        const fact = node.value && this.evaluate(node.value);
        if (this.state) this.exits.push({ statement: node, fact, state: this.state });
        this.state = undefined;
        break;
      }
      case 'throw':
        if (node.value) this.evaluate(node.value);
        this.state = undefined;
        break;
      case 'break': {
        const target = this.targets.findLast(({ label, isBlock }) => (node.label ? label === node.label : !isBlock));
        if (target) target.broken = join(target.broken, this.state, () => ANY_VARIABLE);
        this.state = undefined;
        break;
      }
      case 'continue':
        this.state = undefined;
    }
    if (this.exits.length > exits) this.isConditional = true;
  }

  private breakable(target: Target, node: IR.Statement, work: () => void): void {
    this.targets.push(target);
    work();
    this.targets.pop();
    this.state = join(this.state, target.broken, flagsOf(node));
  }

  private if(node: IR.If & IR.Statement): void {
    const [ifTrue, ifFalse] = this.split(node.test);
    const [a, b] = [this.branch(ifTrue, node.consequent), this.branch(ifFalse, node.alternate)];
    this.state = join(a, b, flagsOf(node, node.test));
    // A chain of tests without an `else` may well cover every case.
    if (node.alternate.length !== 1 || node.alternate[0]?.kind !== 'if') return;
    const isDeclaredNullable = (name: string) =>
      contains(
        this.context.function.body,
        (each) => each.kind === 'assign' && each.declares && each.type?.nullable && isName(each.target, name),
      );
    this.dropDoubts(
      new Set(
        [...assignedIn(node.consequent)].filter(
          (name) => !(isDoubtful(this.state?.get(name)) && isDeclaredNullable(name)),
        ),
      ),
    );
  }

  private dropDoubts(names: Set<string>): void {
    for (const name of names) if (isDoubtful(this.state?.get(name))) this.state?.delete(name);
  }

  private switch(node: IR.Switch): void {
    this.evaluate(node.subject);
    this.hints.settle(this.state, node.subject);
    const entry = this.state;
    this.breakable({ label: node.label, broken: undefined }, node, () => {
      let previous: State;
      for (const { body } of node.cases) previous = this.branch(join(previous, copy(entry)), body);
      this.state = node.cases.some(({ tests }) => tests.length === 0) ? previous : join(previous, entry);
    });
    this.dropDoubts(assignedIn([node]));
  }

  private loop(node: IR.Loop | IR.Each): void {
    if (node.kind === 'each') {
      if (
        node.over === 'values' &&
        !this.nulls.hasEmptyCollections &&
        this.context.function.locals.includes(lastName(node.iterable))
      )
        this.dereference(node.iterable);
      else this.evaluate(node.iterable);
      this.hints.vouchFor(node.iterable);
      this.keys?.noteLoop(node);
      this.hints.vouched.add(`key ${node.variable.name}`);
      // A loop over what came from a value that is null does not run.
      if (node.iterable.kind !== 'name') this.hints.settle(this.state, node.iterable);
    }
    const before = copy(this.state);
    const assigned = assignedIn([node]);
    for (const name of assigned) forget(this.state, name);
    const test = node.kind === 'loop' && !node.bodyFirst ? node.test : undefined;
    const isEndless = node.kind === 'loop' && !node.test;
    const [inside, after] = test ? this.split(test) : [copy(this.state), isEndless ? undefined : this.state];
    this.breakable({ label: node.label, broken: undefined }, node, () => {
      const end = this.branch(inside, node.body);
      if (node.kind === 'loop' && node.bodyFirst && !end) this.state = undefined;
      else this.branch(after, node.otherwise);
    });
    this.dropDoubts(assigned);
    if (node.kind !== 'each' || node.otherwise) return;
    for (const name of assigned) {
      if (before?.get(name)?.kind !== 'null' || !isSearchFor(node, name)) continue;
      this.set(name, { kind: 'maybe', reason: 'the loop may find nothing', related: flagsOf(node)() });
    }
  }

  private try(node: IR.Try): void {
    const [before, wasMuted] = [copy(this.state), this.isMuted];
    const assigned = assignedIn([...node.body, ...(node.otherwise ?? [])]);
    const interrupted = () => {
      const state = copy(before);
      for (const name of assigned) forget(state, name);
      return state;
    };
    this.isMuted ||= node.handlers.some(
      (handler) => isFallback(handler) || handler.types.some((type) => this.nulls.errors?.includes(lastName(type))),
    );
    if (node.handlers.length > 0) this.branch(this.state, node.body);
    else this.run(node.body);
    this.isMuted = wasMuted;
    let after = this.branch(this.state, node.otherwise);

    for (const { variable, body } of node.handlers) {
      const entry = interrupted();
      if (variable) forget(entry, variable.name);
      const end = this.branch(entry, body);
      // The assignment that failed is taken to be the first, so the variable keeps the null that it started with.
      const [first] = assigned;
      const fact = first === undefined ? undefined : before?.get(first);
      if (first && fact?.kind === 'null' && !namesIn(body).has(first))
        this.set(first, { ...fact, reason: 'the `try` may fail before it is set' });
      after = join(after, end, flagsOf(node));
    }
    if (!node.finalizer) this.state = after;
    else {
      this.branch(interrupted(), node.finalizer);
      this.state = after;
      for (const name of assignedIn(node.finalizer)) forget(this.state, name);
    }
  }
}

/** Whether a handler answers any failure with a constant, which is then the plan for a missing value too. */
function isFallback({ types, body: [only, other] }: IR.Try['handlers'][number]): boolean {
  const catchesAll = types.length === 0 || types.some((type) => /^(?:Exception|Throwable)$/.test(lastName(type)));
  return catchesAll && !other && only?.kind === 'return' && only.value?.kind === 'literal';
}

/** Whether a loop only sets a variable, and only when an element passes a test. */
function isSearchFor({ body }: IR.Each, name: string): boolean {
  let [reads, writes] = [0, 0];
  walk(body, (node) => {
    if (isName(node, name)) reads++;
    if (node.kind === 'assign' && isName(node.target, name) && !node.compound) writes++;
  });
  const setsIt = (statement: IR.Statement) => assignedIn([statement]).has(name);
  const isGuarded = (statement: IR.Statement) => statement.kind === 'if' && statement.alternate.length === 0;
  return (
    writes === 1 &&
    reads === 1 &&
    body.filter(setsIt).every(isGuarded) &&
    !contains(body, ({ kind }) => kind === 'throw')
  );
}
