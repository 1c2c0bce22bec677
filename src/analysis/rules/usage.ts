import type { Argument, Call, Constant, Expression, FileIR, Span } from '../ir/nodes.ts';
import { textOf } from '../ir/positions.ts';
import type { FileContext } from '../rule.ts';
import type { Condition, Usage } from './knowledge.ts';
import { isCallTo, isNamed, matches } from './names.ts';
import { lastName, type Site, sitesOf } from './syntax.ts';

type Known = { value: Constant } | 'absent' | 'unknown';

function findArgument(given: Argument[], wanted: Condition['argument']): Expression | 'absent' | 'unknown' {
  for (const key of [wanted].flat()) {
    const found = typeof key === 'number' ? given[key] : given.find(({ name }) => name === key);
    if (found && !found.spread && (typeof key === 'string' || !found.name)) return found.value;
  }
  return given.some(({ spread }) => spread) ? 'unknown' : 'absent';
}

const BUFFER_MAKER = /^(?:from|alloc|bytes|bytearray|fromhex|encode|getBytes|GetBytes|Uint8Array)$/;

function isFixed(context: FileContext, node: Expression, site: Site): boolean {
  if (typeof context.constantOf(node)?.value === 'string') return true;
  if (node.kind === 'binary') return isFixed(context, node.left, site) && context.constantOf(node.right) !== undefined;
  if (node.kind === 'call') {
    const { callee } = node;
    const input = node.arguments[0]?.value ?? (callee.kind === 'member' ? callee.object : callee);
    return BUFFER_MAKER.test(lastName(callee)) && context.constantOf(input) !== undefined;
  }
  if (node.kind !== 'name' || site.owner.parameters.some(({ name }) => name === node.name)) return false;
  // A buffer that is used anywhere else may be filled there.
  const owner = site.owner.locals.includes(node.name) ? site.owner : context.file.main;
  const [first, ...uses] = sitesOf(context.file, 'name').filter(
    (use) => use.node.name === node.name && use.owner === owner,
  );
  const definition = first?.parent?.node;
  const isOnlyRead = uses.every(
    ({ parent }) => parent?.node.kind === 'call' && !/rand|next|read|fill/i.test(lastName(parent.node.callee)),
  );
  return (
    definition?.kind === 'assign' &&
    definition.value.kind !== 'name' &&
    isOnlyRead &&
    isFixed(context, definition.value, site)
  );
}

function holds(context: FileContext, condition: Condition, given: Argument[], site: Site): boolean {
  const { field, is, named, text, below, off, fixed } = condition;
  const argument = findArgument(given, condition.argument);
  if (typeof argument === 'string') return argument === 'absent' && off === true;
  if (fixed) return isFixed(context, argument, site);
  if (named) return isNamed(context, argument, named);

  const known: Known = field
    ? context.fieldOf(argument, ...field.split('.'))
    : (context.constantOf(argument) ?? 'unknown');
  if (off) return known === 'absent' || (known !== 'unknown' && known.value === false);
  if (!is && !text && below === undefined) return known !== 'absent';
  const elements = !field && argument.kind === 'list' ? argument.elements : [];
  const constants =
    typeof known === 'string' ? elements.flatMap(({ value }) => context.constantOf(value) ?? []) : [known];
  return constants.some(({ value }) => {
    if (is) return is.includes(value);
    return text ? typeof value === 'string' && text.test(value) : typeof value === 'number' && value < (below ?? 0);
  });
}

const SECRET =
  /\b(?:pass ?(?:word|wd|phrase|code)s?|pwd?|secrets?|token|otp|nonce|salt|csrf|credentials?|signature|session (?:id|key)|(?:api|access|private|signing|encryption) ?key|(?:reset|verification|confirmation|activation|recovery|invite|auth|login|security) (?:code|key|link|pin))\b/;
const CHECKSUM =
  /\b(?:e ?tags?|cache[ds]?|checksums?|fingerprints?|g?r?avatars?|content|file ?names?|files?|dedupe?|shards?|buckets?|colou?rs?|ids?|keys?|slugs?|names?|suffix|chunks?|body|paths?|urls?|version|seed)\b/;

/** The words in the names of the function, of what the result is given to, and of its inputs. */
function wordsAround(file: FileIR, site: Site): string {
  const inputsOf = (call: Call) => call.arguments.map(({ value }) => textOf(file, value));
  const names = [site.owner.name];
  let top = site;
  for (let outer = site.parent; outer; outer = outer.parent) {
    const { node } = outer;
    if (node.kind === 'record') {
      const key = node.entries.find(({ value }) => value === top.node)?.key;
      if (key?.kind === 'literal') names.push(String(key.value));
    }
    if (node.kind === 'call') names.push(node.arguments.find(({ value }) => value === top.node)?.name ?? '');
    if (node.kind === 'assign') names.push(lastName(node.target));
    // What stands beside it in an object or a call says nothing about it.
    if (node.kind === 'call' && node.callee === top.node) names.push(...inputsOf(node));
    top = outer;
  }
  if (site.node.kind === 'call') names.push(...inputsOf(site.node));
  return names
    .join(' , ')
    .replaceAll(/([a-z\d])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
}

function servesPurpose(file: FileIR, { purpose }: Usage, site: Site): boolean {
  if (!purpose) return true;
  const words = wordsAround(file, site);
  const isAboutSecrets =
    SECRET.test(words) && !/\b(?:cache|e ?tag|jitter|delay|retry|backoff|pwned|breach\w*)\b/.test(words);
  return isAboutSecrets || (purpose === 'not-checksums' && !CHECKSUM.test(words));
}

/** Calls `found` for each place where the file uses a library in this way. */
export function findUsage(context: FileContext, usage: Usage, found: (at: Span) => void): void {
  const { file } = context;
  const consider = (site: Site, given: Argument[], at: Span = site.node) => {
    const check = (condition: Condition) => holds(context, condition, given, site);
    if ((usage.when ?? []).every(check) && !usage.unless?.some(check) && servesPurpose(file, usage, site)) found(at);
  };
  const { call, assign, option, read } = usage;
  for (const site of call ? sitesOf(file, 'call') : []) {
    if (isCallTo(context, site.node, call)) consider(site, site.node.arguments);
  }
  for (const site of assign ? sitesOf(file, 'assign') : []) {
    if (isNamed(context, site.node.target, assign)) consider(site, [{ value: site.node.value }]);
  }
  for (const site of read ? sitesOf(file, 'member') : []) {
    const outer = site.parent?.node.kind;
    if (outer !== 'binary' && outer !== 'unary' && isNamed(context, site.node, read)) consider(site, []);
  }
  if (!option) return;
  for (const site of sitesOf(file, 'record')) {
    for (const { key, value } of site.node.entries) {
      if (key?.kind === 'literal' && matches(String(key.value), option)) consider(site, [{ value }], key);
    }
  }
  for (const site of sitesOf(file, 'call')) {
    for (const { name, value } of site.node.arguments)
      if (name && matches(name, option)) consider(site, [{ value }], value);
  }
}
