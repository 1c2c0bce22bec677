import type * as IR from '../../ir/nodes.ts';
import { assignedFromWithin } from '../../ir/variables.ts';
import { forEachChild } from '../../ir/walk.ts';
import type { FunctionContext } from '../../rule.ts';
import { type Knowledge, knowledgeOf } from '../knowledge.ts';
import { isCallTo, isNamed } from '../names.ts';
import { isNull, lastName, namesIn, placeOf, spelled } from '../syntax.ts';
import { checkIn, isOptionalChain, objectOf } from './checks.ts';
import type { Contract } from './contract.ts';
import {
  ANY_VARIABLE,
  copy,
  either,
  type Fact,
  forget,
  isDoubtful,
  join,
  partOf,
  PRESENT,
  type State,
} from './facts.ts';
import { Hints } from './hints.ts';
import { Keys } from './keys.ts';
import { isOpenKey, lookupFact, lookupPlace } from './lookups.ts';

export interface Hooks {
  /** Unless `isWhole`, only their results count. */
  contractsOf(call: IR.Call, isWhole: boolean): Contract[];
  /** Whether it matters what callees do with this function's own parameters. */
  followsParameters?: boolean;
  /** `by` is the function that dereferences it, when that is not this one. */
  report?(value: IR.Expression, fact: Fact, at: IR.Span, by?: IR.Call): void;
}

const THROWS =
  /^_*(?:throw|raise|fail|abort|panic|die|fatal|exit|unreachable|bail|skip|notFound|forbidden|unauthorized)/i;
const METHOD_THROWS = /^(?:[tT]hrow|raise[A-Z]|(?!send|log|print|add|set|on|show|write)[a-z]+Error$)/;
const ASSERTS = /assert|ensure|require|check|valid|verify|invariant|expect|guard|^ok$/i;
const FILLS =
  /^(?:set|put|add|push|append|insert|setdefault|update|create|save|Add|keys|Keys|keySet|(?:put|compute)IfAbsent|compute|merge|firstKey|lastKey|TryAdd)$/;
const TESTED = 'a test above allows for that, and then goes on';
const ARITHMETIC = /^(?:plus|minus|times|divide|less|greater)/;
const RUNS_AT_ONCE = /^(?:map|flatMap|filter|forEach|find|findIndex|some|every|reduce|sort)$/;
/** Past this many, new facts are not kept, so that the cost of a branch stays small. */
const MOST_FACTS = 100;

/** A variable or a field that is not named as a constant may hold something else in another run. */
const isMadeOfConstants = (node: IR.Expression): boolean =>
  node.kind === 'binary'
    ? isMadeOfConstants(node.left) && isMadeOfConstants(node.right)
    : (node.kind === 'literal' && !isNull(node)) || /^[A-Z][A-Z\d_]+$/.test(lastName(node));

const isNumeric = ({ operator, left, right }: IR.Binary): boolean =>
  operator !== 'plus' || [left, right].some((side) => side.kind === 'literal' && typeof side.value === 'number');

/** The fact about `a ?? b` or `a || b`. A null on the right says that the left may be missing. */
function fallback(left: Fact | undefined, right: Fact | undefined): Fact | undefined {
  if (!isDoubtful(right) || left?.kind === 'present' || (right.kind === 'maybe' && !isDoubtful(left))) return undefined;
  const reason = isDoubtful(left) ? left.reason : 'that is its fallback';
  return { kind: 'maybe', reason, gives: right.gives, related: left?.related, follows: left?.parameter };
}

/** Follows what may be null through the expressions of one function. */
export abstract class Values {
  state: State = new Map();
  /** Positions of the parameters that every run dereferences. */
  readonly needed = new Set<number>();
  /** Whether the code in hand may be skipped by some run. */
  protected isConditional = false;
  protected isMuted = false;
  protected readonly hints = new Hints();
  protected readonly nulls: NonNullable<Knowledge['nulls']>;
  protected readonly keys: Keys | undefined;
  private readonly tracked: Set<string>;
  private readonly reported = new Set<IR.Span>();

  constructor(
    protected readonly context: FunctionContext,
    private readonly hooks: Hooks,
  ) {
    this.nulls = knowledgeOf(context.language).nulls ?? { word: 'null', lookups: [] };
    this.keys = this.nulls.onlyFinders ? new Keys(context.function) : undefined;
    const shared = assignedFromWithin(context.function);
    this.tracked = new Set(context.function.locals.filter((name) => !shared.has(name)));
  }

  protected abstract run(statements: IR.Statement[]): void;
  protected abstract runCallback(callback: IR.FunctionIR, first?: Fact): void;

  protected conditionally<T>(work: () => T): T {
    const before = this.isConditional;
    this.isConditional = true;
    const result = work();
    this.isConditional = before;
    return result;
  }

  /** Only a variable of this function is ever doubted: any call may change a field. */
  protected set(place: string, fact: Fact | undefined): void {
    const canKeep = fact && (fact.kind === 'present' || this.tracked.has(place));
    if (canKeep && this.state && (this.state.size < MOST_FACTS || this.state.has(place))) this.state.set(place, fact);
    else this.state?.delete(place);
  }

  /** Evaluates an expression whose value must not be null. */
  protected dereference(
    node: IR.Expression,
    at: IR.Span = node,
    by?: IR.Call,
    fact = this.evaluate(node),
  ): Fact | undefined {
    if (!fact || fact.pending || !this.state) return fact;
    if (isDoubtful(fact) && !this.isMuted && !this.reported.has(fact.source ?? node)) {
      this.reported.add(fact.source ?? node);
      this.hooks.report?.(node, fact, at, by);
    }
    if (fact.parameter !== undefined && !this.isConditional && !this.isMuted) this.needed.add(fact.parameter);
    this.markPresent(this.state, node);
    return fact;
  }

  private markPresent(state: State, node: IR.Expression): void {
    const place = lookupPlace(node.kind === 'assign' ? node.target : node);
    if (place && state && (state.size < MOST_FACTS || state.has(place)))
      state.set(place, { ...PRESENT, parts: state.get(place)?.parts });
  }

  protected evaluate(node: IR.Expression, isUsed = true): Fact | undefined {
    switch (node.kind) {
      case 'literal':
        if (!isNull(node)) return undefined;
        return {
          kind: 'null',
          reason: 'it is not always given a value',
          gives: node.value === null ? 'null' : 'undefined',
        };
      case 'name':
        return this.state?.get(node.name);
      case 'member':
      case 'index':
        return this.read(node);
      case 'call':
        return this.call(node, isUsed);
      case 'assign':
        return this.assign(node);
      case 'slice':
        if (this.nulls.hasEmptyCollections) this.evaluate(node.object);
        else this.dereference(node.object);
        for (const bound of [node.from, node.to]) if (bound) this.evaluate(bound);
        return undefined;
      case 'await': {
        const fact = this.evaluate(node.value, isUsed);
        return fact?.pending ? { ...fact, pending: false } : fact;
      }
      case 'cast': {
        const fact = this.evaluate(node.value);
        if (node.result)
          return node.result.position === 0 && !fact?.parts ? fact : partOf(fact, String(node.result.position));
        if (node.type?.nullable) return fact;
        if (node.nonNull) this.markPresent(this.state, node.value);
        return undefined;
      }
      case 'logical':
      case 'conditional':
        return this.choose(node);
      case 'sequence':
        this.run(node.body);
        return this.evaluate(node.result);
      case 'binary':
        for (const operand of [node.left, node.right]) {
          if (
            ARITHMETIC.test(node.operator) &&
            (this.nulls.failsInArithmetic ?? (this.nulls.unboxedTypes && isNumeric(node)))
          )
            this.dereference(operand);
          else this.evaluate(operand);
        }
        return undefined;
      case 'record':
      case 'list':
        return this.compose(node);
      default:
        forEachChild(node, (child) => this.evaluate(child as IR.Expression));
        return undefined;
    }
  }

  private compose(node: IR.RecordLiteral | IR.List): Fact | undefined {
    let parts: Fact['parts'];
    const entries = node.kind === 'record' ? node.entries : node.elements;
    for (const [position, entry] of entries.entries()) {
      const key = 'key' in entry && entry.key?.kind === 'literal' ? String(entry.key.value) : undefined;
      const fact = this.evaluate(entry.value);
      const name = node.kind === 'list' && node.type !== 'set' && position < 4 ? String(position) : key;
      // A null that is written out is a placeholder, which is filled later or goes with another field's value.
      if (name && fact?.kind === 'maybe' && fact.parameter === undefined)
        parts = { ...parts, [name]: { ...fact, parts: undefined } };
      if (!name && node.kind === 'record') parts = undefined;
    }
    // With no error beside it, a null result is one that the caller goes on with.
    if (
      node.kind === 'list' &&
      node.type === 'results' &&
      node.elements.length === 2 &&
      node.elements.every(({ value }) => isNull(value))
    )
      parts = { 0: { kind: 'maybe', reason: 'it is not always given a value' } };
    return parts && { kind: 'unknown', parts };
  }

  private read(node: IR.Member | IR.Index): Fact | undefined {
    const isSafe = node.kind === 'member' ? this.nulls.safeMembers?.test(node.name) : this.nulls.hasEmptyCollections;
    const isCutShort = isOptionalChain(node);
    const object = isSafe || isCutShort ? this.evaluate(node.object) : this.dereference(node.object);
    if (node.kind === 'index') this.guarded(isCutShort, () => this.evaluate(node.index));
    if (this.state?.get(placeOf(node) ?? '')) return PRESENT;
    if (isCutShort) return isDoubtful(object) ? this.derived(object, node.object) : undefined;

    const key = node.kind === 'member' ? node.name : node.index.kind === 'literal' ? String(node.index.value) : '';
    const part = object?.pending ? undefined : partOf(object, key);
    if (part) return this.derived(part, node.object);
    if (!isNamed(this.context, node, this.nulls.members) || this.hints.vouched.has(placeOf(node) ?? ''))
      return undefined;
    return { kind: 'maybe', reason: 'the client need not send it', gives: 'undefined' };
  }

  private derived(fact: Fact, from: IR.Expression): Fact {
    const related = new Set([...(fact.related ?? []), ...namesIn([from])]);
    return { kind: 'maybe', reason: fact.reason, related };
  }

  /** What follows `?.` runs only when the start of the chain is there. */
  private guarded<T>(isCutShort: boolean, work: () => T): T {
    if (!isCutShort) return work();
    const { isMuted, state } = this;
    [this.isMuted, this.state] = [true, copy(state)];
    const result = work();
    [this.isMuted, this.state] = [isMuted, state];
    return result;
  }

  private assign({ target, value, compound, declares, type, start }: IR.Assign): Fact | undefined {
    if (target.kind !== 'name' && !compound) {
      this.dereference(target.object);
      if (target.kind === 'index') this.evaluate(target.index);
    }
    const isUnboxed =
      declares && this.nulls.unboxedTypes?.test(this.context.file.text.slice(Math.max(start - 12, 0), start));
    const fact = isUnboxed ? void this.dereference(value) : this.evaluate(value);
    const place = placeOf(target);
    if (place) forget(this.state, place);
    if (target.kind === 'name') {
      this.hints.noteAssignment(target.name, value);
      this.keys?.noteAssignment(target.name, value, type);
      this.set(target.name, fact && fact.kind !== 'present' ? { ...fact, parameter: undefined } : undefined);
    } else {
      this.hints.vouched.add(placeOf(target.object) ?? '?');
      if (place) this.set(place, PRESENT);
    }
    return fact;
  }

  private call(node: IR.Call, isUsed: boolean): Fact | undefined {
    const { context, nulls } = this;
    const name = lastName(node.callee);
    const isCutShort = isOptionalChain(node);
    const callback = name === 'then' ? node.arguments[0]?.value : undefined;
    if (node.callee.kind === 'member' && callback?.kind === 'function') {
      const promised = this.evaluate(node.callee.object);
      if (promised?.pending) this.runCallback(callback.function, { ...promised, pending: false });
    } else if (node.callee.kind === 'name' && !node.optional) this.dereference(node.callee);
    else this.evaluate(this.extendedBy(node) ?? node.callee);
    if (node.callee.kind === 'member' && FILLS.test(name)) this.hints.vouched.add(placeOf(node.callee.object) ?? '?');
    const facts = this.guarded(isCutShort, () => node.arguments.map(({ value }) => this.argument(value, name)));

    const isWhole = facts.some(
      (fact) => isDoubtful(fact) || (this.hooks.followsParameters && fact?.parameter !== undefined),
    );
    const contracts = (isUsed || isWhole) && this.state ? this.hooks.contractsOf(node, isWhole) : [];
    if (!isCutShort) this.pass(node, facts, contracts);
    if (!isUsed) this.hints.noteStatement(node);
    if (!isUsed && (context.neverReturns(node) || (node.callee.kind === 'name' ? THROWS : METHOD_THROWS).test(name)))
      this.state = undefined;
    if (!isUsed || isCutShort || node.construct || this.state?.has(lookupPlace(node) ?? '')) return undefined;
    if (contracts.length > 0) {
      const isOpen =
        !nulls.needsOpenKey ||
        node.arguments.some(({ value }) => isOpenKey(context, value) && !this.isVouched('key', value));
      return isOpen ? this.resultOf(node, facts, contracts) : undefined;
    }

    const [initial] = node.arguments;
    if ((!initial || isNull(initial.value)) && isCallTo(context, node, nulls.states)) {
      return {
        kind: 'unknown',
        parts: { 0: { kind: 'maybe', reason: 'the state starts out empty', related: ANY_VARIABLE } },
      };
    }
    return lookupFact(context, nulls.lookups, node, this.hints.vouched, () => this.mayMatchNothing(node));
  }

  private isVouched(how: 'key' | 'asked', key: IR.Expression): boolean {
    return [...namesIn([key])].some((name) => this.hints.vouched.has(`${how} ${name}`));
  }

  private mayMatchNothing(call: IR.Call): boolean {
    if (!this.keys) return true;
    const isAsked = call.arguments.some(({ value }) => this.isVouched('asked', value));
    return !isAsked && !this.hints.hasPrepared && this.keys.mayMatchNothing(call);
  }

  /** The receiver of an extension method, which is an argument like any other, and so may be null. */
  private extendedBy(call: IR.Call): IR.Expression | undefined {
    const object = call.callee.kind === 'member' ? call.callee.object : undefined;
    const isKnown = object?.kind === 'name' && this.state?.has(object.name) && this.nulls.hasExtensions;
    return isKnown && this.hooks.contractsOf(call, false).some(({ isExtension }) => isExtension) ? object : undefined;
  }

  private argument(value: IR.Expression, callee: string): Fact | undefined {
    if (value.kind !== 'function') return this.evaluate(value);
    if (RUNS_AT_ONCE.test(callee)) this.runCallback(value.function);
    return undefined;
  }

  /** Applies what the callee does to its arguments. */
  private pass(call: IR.Call, facts: (Fact | undefined)[], contracts: Contract[]): void {
    const isAssertion = ASSERTS.test(placeOf(call.callee) ?? '');
    for (const [position, { value, name, spread, out }] of call.arguments.entries()) {
      const key = name ?? String(position);
      const all = (has: (contract: Contract) => string[]) =>
        contracts.length > 0 && contracts.every((each) => has(each).includes(key));
      const fact = facts[position];
      if (out) forget(this.state, placeOf(value) ?? '?');
      else if (spread) return;
      else if (fact && all(({ needs }) => needs)) this.dereference(value, value, call, fact);
      else if (fact && position === 0 && isCallTo(this.context, call, this.nulls.consumers))
        this.dereference(value, value, undefined, fact);
      else if (all(({ ensures }) => ensures)) this.markPresent(this.state, value);
      else if (isAssertion) this.hints.settle(this.state, value);
      else if (fact?.parts && value.kind === 'name') this.set(value.name, { ...fact, parts: undefined });
    }
  }

  private resultOf(call: IR.Call, facts: (Fact | undefined)[], contracts: Contract[]): Fact | undefined {
    const results = contracts.map(({ result, follows, pending }): Fact | undefined => {
      const reason = `${spelled(`${lastName(call.callee)}()`)} can return it`;
      const passed = call.arguments.findIndex(
        ({ name }, at) => isDoubtful(facts[at]) && follows.includes(name ?? String(at)),
      );
      if (passed >= 0 && !result) return { kind: 'maybe', reason, pending, related: namesIn([call]) };
      if (!result || (result.isFound && !this.mayMatchNothing(call))) return undefined;
      const entries = result.parts?.map(
        (key) =>
          [key, { kind: 'maybe', reason: `${spelled(`${lastName(call.callee)}()`)} can leave it empty` }] as const,
      );
      return {
        kind: result.nullable ? 'maybe' : 'unknown',
        reason,
        gives: result.gives,
        source: call,
        pending,
        parts: entries && Object.fromEntries(entries),
      };
    });
    return results.every(Boolean) ? results[0] : undefined;
  }

  private choose(node: Extract<IR.Expression, { kind: 'logical' | 'conditional' }>): Fact | undefined {
    const branch = (state: State, value: IR.Expression) => {
      this.state = state;
      const fact = this.conditionally(() => this.evaluate(value));
      return { fact: this.state && fact, state: this.state };
    };
    const test = node.kind === 'logical' ? node.left : node.test;
    const related = () => namesIn([test]);
    if (node.kind === 'conditional') {
      const { subject, absent } = checkIn(this.context, this.nulls, test);
      const passedOn = absent && this.state?.get(placeOf(subject) ?? '');
      const [ifTrue, ifFalse] = this.split(test);
      const [a, b] = [branch(ifTrue, node.consequent), branch(ifFalse, node.alternate)];
      this.state = this.rejoin(a.state, b.state, related);
      const fact = a.state && b.state ? either(a.fact, b.fact, related) : (a.fact ?? b.fact);
      // `a ? f(a) : null` is as doubtful as `a` is.
      const isPassedOn = isDoubtful(fact) && !isDoubtful(passedOn) && passedOn?.parameter !== undefined;
      return isPassedOn && (isNull(node.consequent) || isNull(node.alternate))
        ? { ...fact, follows: passedOn.parameter }
        : fact;
    }
    if (node.operator === 'coalesce') {
      const left = this.evaluate(test);
      const before = this.state;
      const right = branch(copy(before), node.right);
      this.state = before;
      return fallback(left, right.fact);
    }
    const left = this.state?.get(placeOf(test) ?? '');
    const [ifTrue, ifFalse, fact = left] = this.split(test);
    const right = branch(node.operator === 'and' ? ifTrue : ifFalse, node.right);
    this.state = this.rejoin(right.state, node.operator === 'and' ? ifFalse : ifTrue, related);
    if (node.operator === 'and') return isDoubtful(fact) ? this.derived(fact, test) : undefined;
    return fallback(fact, right.fact);
  }

  /** A test inside an expression, such as `a != null && a.b`, is no sign that `a` may be null further on. */
  private rejoin(a: State, b: State, related: () => Iterable<string>): State {
    const joined = join(a, b, related);
    for (const [place, { reason, parameter }] of joined ?? []) {
      if (reason === TESTED) joined?.set(place, { kind: 'unknown', parameter });
    }
    return joined;
  }

  /** Evaluates a condition. Gives the states in which it is true and false, and the fact about its value. */
  protected split(test: IR.Expression): [State, State, Fact?] {
    if (test.kind === 'unary' && test.operator === 'not') {
      const [ifTrue, ifFalse] = this.split(test.operand);
      return [ifFalse, ifTrue];
    }
    if (test.kind === 'logical' && test.operator !== 'coalesce') {
      const [leftTrue, leftFalse] = this.split(test.left);
      this.state = test.operator === 'and' ? leftTrue : leftFalse;
      const [rightTrue, rightFalse] = this.conditionally(() => this.split(test.right));
      const related = () => namesIn([test]);
      if (test.operator === 'and') return [rightTrue, this.rejoin(leftFalse, rightFalse, related)];
      return [this.rejoin(leftTrue, rightTrue, related), rightFalse];
    }
    const fixed = test.kind === 'literal' ? test : isMadeOfConstants(test) ? this.context.constantOf(test) : undefined;
    if (fixed) return fixed.value ? [this.state, undefined] : [undefined, this.state];

    const fact = this.evaluate(test);
    const check = checkIn(this.context, this.nulls, test);
    this.hints.settle(this.state, test, check.subject, check.absent !== undefined);
    const [present, other] = [this.state, copy(this.state)];
    const place = placeOf(check.subject.kind === 'assign' ? check.subject.target : check.subject) ?? '';
    const known = present?.get(place);
    if (check.only && known?.gives && check.only !== known.gives) return [present, other];
    for (
      let link: IR.Expression | undefined = check.subject;
      link;
      link = isOptionalChain(link) ? objectOf(link) : undefined
    ) {
      this.markPresent(present, link);
    }
    if (check.absent && this.tracked.has(place) && known?.kind !== 'present') {
      const isNullHere = isDoubtful(known) || check.absent === 'null';
      other?.set(place, { ...known, kind: isNullHere ? 'null' : 'falsy', reason: known?.reason ?? TESTED });
    }
    const reachable = known?.kind === 'null' ? undefined : present;
    return check.isPresentIf ? [reachable, other, fact] : [other, reachable, fact];
  }
}
