import type { Call, Expression, FunctionIR, Statement } from '../../ir/nodes.ts';
import type { FunctionContext, Summary } from '../../rule.ts';
import { knowledgeOf } from '../knowledge.ts';
import { contains, forEachBlock, isName, isNull, lastName, namesIn } from '../syntax.ts';
import { isOptionalChain } from './checks.ts';
import { type Fact, isDoubtful } from './facts.ts';
import { type Exit, NullFlow } from './flow.ts';

/** What a function does with null. A parameter is listed by its position, and by its name. */
export interface Contract {
  /** `parts` are the fields or positions of the result that may be null. `isFound`: only for a key that matches nothing. */
  result?: { nullable: boolean; gives?: Fact['gives']; parts?: string[]; isFound?: boolean };
  pending?: boolean;
  /** It has no body, and its type is all that is known. */
  isDeclared?: boolean;
  isExtension?: boolean;
  /** It returns null when one of these is. */
  follows: string[];
  /** It always dereferences these. */
  needs: string[];
  /** It returns only when these are not null. */
  ensures: string[];
}

const DECLARED: Contract = { result: { nullable: true }, isDeclared: true, follows: [], needs: [], ensures: [] };

/** Beyond this a call is too uncertain to say anything about. */
const MOST_CALLEES = 4;

/** Whether running off the end is a real way out, and not the gap after a set of cases that covers everything. */
function endsOpenly(body: Statement[]): boolean {
  const [previous, last] = [body.at(-2), body.at(-1)];
  if (last?.kind === 'using') return endsOpenly(last.body);
  if (last?.kind === 'try') return last.handlers.length > 0;
  if (last?.kind === 'each') return !last.body.some(({ kind }) => kind === 'try' || kind === 'return');
  return last?.kind === 'if' && last.alternate.length === 0 && previous?.kind !== 'if' && !last.synthetic;
}

/** The variables that start as a copy of a parameter, as the cursor of a walk through it does. */
const aliasesOf = (body: Statement[], name: string): string[] =>
  body.flatMap((statement) => {
    const step = statement.kind === 'expression' ? statement.expression : undefined;
    return step?.kind === 'assign' && step.target.kind === 'name' && isName(step.value, name) ? step.target.name : [];
  });

/** The parameters whose being null, or whose being a flag, led to this exit. The caller knows what it passed. */
function decidersOf({ parameters, body }: FunctionIR, { state, fact }: Exit): number[] {
  const own = fact?.parameter ?? fact?.follows;
  if (own !== undefined) return [own];
  return parameters.flatMap(({ name, default: fallback, type }, position) => {
    const kind = state.get(name)?.kind;
    if (aliasesOf(body, name).some((alias) => state.get(alias)?.kind === 'null')) return position;
    const isFlag = kind === 'present' && (fallback?.kind === 'literal' || type?.nullable);
    return kind === 'null' || kind === 'falsy' || isFlag ? position : [];
  });
}

/** Whether a look at the code alone shows that the result is not null. That spares working out what its calls are. */
function plainlyGivesValue({ body, returnType, parameters }: FunctionIR): boolean {
  if (returnType?.primitive === 'number' || returnType?.primitive === 'boolean') return !returnType.nullable;
  if (returnType?.nullable || parameters.some(({ type }) => type?.nullable)) return false;
  const seen = new Set<string>();
  const mayBeNull = (value: Expression): boolean => {
    if (value.kind === 'call') return !value.construct;
    if (value.kind === 'literal') return isNull(value);
    if (value.kind === 'member' || value.kind === 'index') return isOptionalChain(value);
    if (value.kind !== 'name') return !/^(?:binary|unary|template|function)$/.test(value.kind);
    if (seen.has(value.name)) return false;
    seen.add(value.name);
    return contains(body, (node) => node.kind === 'assign' && isName(node.target, value.name) && mayBeNull(node.value));
  };
  return !contains(body, (node) => node.kind === 'return' && node.value && mayBeNull(node.value));
}

/** In a longer function, when the null comes is more than a caller's code shows. */
const MOST_FINDER_STATEMENTS = 16;

/** It is short, has no flags, and looks something up. An accessor's null depends on state that only its callers know. */
function isFinder({ body, parameters }: FunctionIR): boolean {
  let statements = 0;
  forEachBlock(body, (block) => (statements += block.filter(({ synthetic }) => !synthetic).length));
  if (statements > MOST_FINDER_STATEMENTS || parameters.some(({ type }) => type?.primitive === 'boolean')) return false;
  if (contains(body, ({ kind }) => kind === 'each' || kind === 'loop')) return true;
  const hasCall = contains(body, (node) => node.kind === 'call' && node.arguments.length > 0 && !node.construct);
  return hasCall || (parameters.length > 0 && !contains(body, ({ kind }) => kind === 'index'));
}

/**
 * Whether an exit says nothing about the key. It is under a test of nothing but fields, as in `if (!enabled) return null`,
 * or of nothing but a parameter's being null or empty.
 */
function isPrecaution({ body, locals, receiver, parameters }: FunctionIR, { statement }: Exit): boolean {
  const isParameter = (node: Expression) => parameters.some(({ name }) => isName(node, name));
  const isNullTest = (test: Expression) =>
    test.kind === 'binary' && [test.left, test.right].some(isNull) && [test.left, test.right].some(isParameter);
  const isEmptyTest = (test: Expression) => test.kind === 'call' && /^is(?:Empty|Blank)$/.test(lastName(test.callee));
  const isOfArguments = (test: Expression): boolean =>
    test.kind === 'logical' && test.operator === 'or'
      ? isOfArguments(test.left) && (isOfArguments(test.right) || isEmptyTest(test.right))
      : isNullTest(test);
  const isOfState = (test: Expression) =>
    [...namesIn([test])].every((name) => name === receiver || !locals.includes(name));
  if (statement?.value?.kind === 'conditional') return isOfState(statement.value.test);
  return contains(
    body,
    (node) =>
      node.kind === 'if' &&
      ((node.consequent.at(-1) === statement && isOfArguments(node.test)) ||
        ([node.consequent.at(-1), node.alternate.at(-1)].includes(statement) && isOfState(node.test))),
  );
}

function describe(context: FunctionContext, followsParameters: boolean): Contract | null {
  const lowered = context.function;
  const { parameters, returnType } = lowered;
  if (lowered.abstract) return returnType?.nullable ? { ...DECLARED, pending: lowered.async } : null;
  // Its arguments are counted in two ways, so nothing is said of them.
  const isExtension = lowered.directives?.includes('extension');
  const { implicit: isImplicit = false, onlyFinders } = knowledgeOf(context.language).nulls ?? {};
  const givesValue =
    !isImplicit && (plainlyGivesValue(lowered) || (onlyFinders && !returnType?.nullable && !isFinder(lowered)));
  if (givesValue && !followsParameters) return { isExtension, follows: [], needs: [], ensures: [] };
  const hooks = {
    followsParameters,
    contractsOf: (call: Call, isWhole: boolean) => contractsOf(context, call, isWhole),
  };
  const { exits, needed } = new NullFlow(context, hooks).follow();
  const keysOf = (positions: Iterable<number>) =>
    [...new Set(isExtension ? [] : positions)].flatMap((at) => [String(at), parameters[at]?.name ?? '']);

  const isEmpty = ({ statement, fact }: Exit) =>
    statement?.value ? isDoubtful(fact) : isImplicit && (statement !== undefined || endsOpenly(lowered.body));
  const empty = exits.filter(isEmpty);
  // A function that only ever returns null is a hook for others to override.
  const hasValue = exits.some(({ statement, fact }) => statement?.value && fact?.kind !== 'null');
  const isOpen = (exit: Exit) =>
    decidersOf(lowered, exit).length === 0 && !(onlyFinders && isPrecaution(lowered, exit));
  const open = hasValue ? empty.filter(isOpen) : [];
  const isDeclared =
    hasValue && empty.length === 0 && returnType?.nullable === true && parameters.every(({ type }) => !type?.nullable);
  const nullable = !givesValue && (open.length > 0 || isDeclared);
  const kinds = new Set(open.map(({ fact }) => fact?.gives));
  const parts = [...new Set(exits.flatMap(({ fact }) => Object.keys(fact?.parts ?? {})))];
  const result = {
    nullable,
    gives: kinds.size === 1 ? [...kinds][0] : undefined,
    parts: parts.length > 0 ? parts : undefined,
    isFound: onlyFinders && !returnType?.nullable,
  };

  const isEnsured = (name: string) =>
    exits.length > 0 && exits.every(({ state }) => state.get(name)?.kind === 'present');
  const runsLater = lowered.generator === true;
  return {
    result: !runsLater && (nullable || result.parts) ? result : undefined,
    isExtension,
    pending: lowered.async || open.some(({ fact }) => fact?.pending),
    follows: keysOf(empty.flatMap((exit) => decidersOf(lowered, exit).filter((at) => !parameters[at]?.default))),
    needs: runsLater ? [] : keysOf([...needed].filter((at) => !parameters[at]?.default)),
    ensures: keysOf(parameters.flatMap(({ name }, at) => (isEnsured(name) ? at : []))),
  };
}

/** `null` when nothing is known. */
export const nullContract: Summary<Contract | null> = {
  id: 'null-contract',
  compute: (context) => describe(context, true),
};

/** The same for a caller that passes nothing doubtful, and so needs only the result. It is much cheaper. */
export const nullResult: Summary<Contract | null> = {
  id: 'null-result',
  compute: (context) => describe(context, false),
};

/** The contracts of all that a call may run, or none when one is not known. */
export function contractsOf(context: FunctionContext, call: Call, isWhole: boolean): Contract[] {
  const callees = context.calleesOf(call);
  const contracts =
    callees.length > MOST_CALLEES
      ? []
      : callees.map((callee) => context.summaryOf(isWhole ? nullContract : nullResult, callee));
  const known = contracts.includes(undefined) ? [] : contracts.flatMap((contract) => contract ?? []);
  const implemented = known.filter(({ isDeclared }) => !isDeclared);
  return implemented.length > 0 || callees.length > 1 ? implemented : known;
}
