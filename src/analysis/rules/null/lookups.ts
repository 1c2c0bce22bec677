import type { Argument, Call, Expression, FunctionIR } from '../../ir/nodes.ts';
import { textOf } from '../../ir/positions.ts';
import type { FunctionContext } from '../../rule.ts';
import type { Lookup } from '../knowledge.ts';
import { isCallTo, isNamed } from '../names.ts';
import { contains, isName, isNull, lastName, namesIn, placeOf, sitesOf, spelled, unwrapped } from '../syntax.ts';
import type { Fact } from './facts.ts';

/** SQL that always gives a row. */
const ALWAYS_A_ROW =
  /\b(?:count|sum|avg|min|max|exists|version|now|last\w*id)\s*\(|\b(?:returning|pragma|insert)\b|select 1\b/i;

/** As `placeOf`, and also for a call with plain arguments, which is taken to give the same each time. */
export function lookupPlace(node: Expression): string | undefined {
  if (node.kind !== 'call') return placeOf(node);
  const given = node.arguments.map(({ value }) =>
    value.kind === 'literal' ? JSON.stringify(value.value) : lookupPlace(value),
  );
  const callee = placeOf(node.callee);
  return callee && given.every(Boolean) ? `${callee}(${given.join()})` : undefined;
}

const receiverOf = ({ callee }: Call) => (callee.kind === 'member' ? unwrapped(callee.object) : undefined);

/** The calls of a chain such as `a.b().c()`, from the first. */
function chainOf(call: Call): Call[] {
  const receiver = receiverOf(call);
  return receiver?.kind === 'call' ? [...chainOf(receiver), call] : [call];
}

/** The place that a chain of method calls starts from. */
function collectionOf(call: Call): string | undefined {
  const receiver = receiverOf(chainOf(call)[0] ?? call);
  return receiver && placeOf(receiver);
}

/** The pattern of a match, `''` when it is not known, and `undefined` when this is no match at all. */
function patternOf(context: FunctionContext, call: Call): string | undefined {
  const receiver = call.callee.kind === 'member' ? call.callee.object : call.callee;
  const [first] = call.arguments.map(({ value }) => value);
  for (const part of [receiver, first]) if (part?.kind === 'regex') return part.pattern;
  // A summary may look only at its own function.
  const assignments = 'report' in context ? sitesOf(context.file, 'assign') : [];
  const compiled = assignments.find(({ node }) => receiver.kind === 'name' && isName(node.target, receiver.name))?.node
    .value;
  const source =
    compiled?.kind === 'call' && lastName(compiled.callee) === 'compile' ? compiled.arguments[0]?.value : undefined;
  if (source?.kind === 'literal' && typeof source.value === 'string') return source.value;
  const written = first && isNamed(context, receiver, 're') ? context.constantOf(first)?.value : undefined;
  if (typeof written === 'string') return written;
  const isRegex = (part?: Expression) =>
    part && (context.shapeOf(part) === 'regex' || isNamed(context, part, 're{,.*}'));
  return isRegex(receiver) || isRegex(first) ? '' : undefined;
}

function alwaysMatches(pattern: string): boolean {
  try {
    const regex = new RegExp(pattern.replaceAll('(?P<', '(?<'));
    return pattern !== '' && regex.test('') && regex.test('\0');
  } catch {
    return false;
  }
}

const isFixedChoice = ({ parameters }: FunctionIR, key: Expression) =>
  parameters.some(
    ({ name, type }) => key.kind === 'name' && key.name === name && (type?.name || type?.primitive === 'choice'),
  );

function canFail(context: FunctionContext, { form }: Lookup, call: Call): boolean {
  const first = call.arguments[0]?.value;
  switch (form) {
    case 'map':
      if (!first || call.callee.kind !== 'member' || context.shapeOf(call.callee.object) !== 'map') return false;
      return context.constantOf(first) === undefined && !isFixedChoice(context.function, first);
    case 'search': {
      if (first?.kind !== 'function') return false;
      // A search for a constant is for something that the author knows is there.
      const { body, locals } = first.function;
      return [...namesIn(body)].some((name) => !locals.includes(name) && !/^[A-Z]/.test(name));
    }
    case 'entity':
      return first !== undefined && /^[A-Z]/.test(lastName(first));
    case 'regex': {
      const pattern = patternOf(context, call);
      return pattern !== undefined && !alwaysMatches(pattern);
    }
    case 'row':
      // A write gives the count of its rows, unless it is asked for them.
      if (
        /^(?:deleteFrom|updateTable|insertInto|mergeInto)(?!.*returning)/.test(
          chainOf(call)
            .map((link) => lastName(link.callee))
            .join(),
        )
      )
        return false;
      return (
        /\bwhere\b|\bfilter/i.test(textOf(context.file, context.function)) &&
        !ALWAYS_A_ROW.test(textOf(context.file, context.function))
      );
    case 'query': {
      const chain = chainOf(call);
      const isKnownKey = ({ name, value }: Argument) =>
        name && value.kind === 'literal' && typeof value.value === 'string';
      const filters = chain.flatMap((link) => (lastName(link.callee).startsWith('filter') ? link.arguments : []));
      // A query that is made elsewhere comes with whatever its maker guarantees.
      const isMadeHere =
        chain.some((link) => link.arguments.length > 0) || (collectionOf(call) ?? '').endsWith('objects');
      return isMadeHere && !(filters.length > 0 && filters.every(isKnownKey));
    }
    case 'default':
      return isNull(call.arguments.at(-1)?.value);
    default:
      return true;
  }
}

/** Not a constant, a context or a request, what the project works out itself, or the id of who is signed in. */
export function isOpenKey(context: FunctionContext, given: Expression): boolean {
  const key = unwrapped(given);
  if (key.kind === 'call') return context.namesOf(key).length > 0 && key.arguments.length > 0;
  if (key.kind !== 'name' && key.kind !== 'member') return false;
  const isFramework = context.namesOf(key).some((name) => /(?:Context|Request|Writer|DB)\(\)$/.test(name));
  return !isFramework && !/^ctx\b|user\.?_?id\b/i.test(placeOf(key) ?? '') && context.constantOf(key) === undefined;
}

/** `vouched` has the collections and keys that the function has already tested, filled or looped over. `isOpen` tells whether a map may lack the key. */
export function lookupFact(
  context: FunctionContext,
  lookups: Lookup[],
  call: Call,
  vouched: Set<string>,
  isOpen: () => boolean,
): Fact | undefined {
  const lookup = lookups.find(
    (each) =>
      (each.count ?? call.arguments.length) === call.arguments.length &&
      isCallTo(context, call, each.call) &&
      (each.given === undefined ||
        call.arguments.some(({ value }) => value.kind === 'literal' && value.value === each.given)) &&
      canFail(context, each, call),
  );
  if (!lookup || vouched.has(collectionOf(call) ?? '')) return undefined;
  const isVouchedKey = ({ value }: Argument) =>
    contains(
      value.kind === 'function' ? value.function.body : [value],
      (node) => node.kind === 'name' && vouched.has(`key ${node.name}`),
    );
  if (call.arguments.some(({ value }) => vouched.has(`listed ${placeOf(value)}`))) return undefined;
  if (lookup.form === 'map' && !isOpen()) return undefined;
  if ((lookup.form === 'map' || lookup.form === 'search') && call.arguments.some(isVouchedKey)) return undefined;
  const { gives, pending } = lookup;
  return {
    kind: 'maybe',
    reason: `${spelled(`${lastName(call.callee)}()`)} may find nothing`,
    gives,
    pending,
    source: call,
  };
}
