import type { Argument, Call, Constant, Expression, FunctionIR, Span } from '../ir/nodes.ts';
import type { FileContext } from '../rule.ts';
import { type Condition, knowledgeOf, type Usage } from './knowledge.ts';
import { isCallTo, isNamed, matches } from './names.ts';
import { servesPurpose } from './purpose.ts';
import { contains, enclosing, isName, lastName, type Site, sitesOf } from './syntax.ts';

type Known = { value: Constant } | 'absent' | 'unknown';

function findArgument(given: Argument[], wanted: Condition['argument']): Expression | 'absent' | 'unknown' {
  for (const key of [wanted].flat()) {
    const found = typeof key === 'number' ? given[key] : given.find(({ name }) => name === key);
    if (found && !found.spread && (typeof key === 'string' || !found.name)) return found.value;
  }
  return given.some(({ spread }) => spread) ? 'unknown' : 'absent';
}

const BUFFER_MAKER = /^(?:from|alloc|bytes|bytearray|fromhex|encode|getBytes|GetBytes|Uint8Array)$/;

const isOnlyRead = ({ parent }: Site): boolean =>
  parent?.node.kind === 'call' && !/rand|next|read|fill|copy|^get$/i.test(lastName(parent.node.callee));

function isFixed(context: FileContext, node: Expression, site: Site): boolean {
  if (typeof context.constantOf(node)?.value === 'string') return true;
  if (node.kind === 'list') return !contains([node], ({ kind }) => kind === 'name' || kind === 'call');
  if (node.kind === 'member') {
    const field = context.file.classes.flatMap(({ fields }) => fields).find(({ name }) => name === node.name);
    const isFilled = sitesOf(context.file, 'member').some((use) => use.node.name === node.name && !isOnlyRead(use));
    return (
      field?.value !== undefined && field.value.kind !== 'member' && !isFilled && isFixed(context, field.value, site)
    );
  }
  if (node.kind === 'binary') return isFixed(context, node.left, site) && context.constantOf(node.right) !== undefined;
  if (node.kind === 'call') {
    const { callee } = node;
    // The argument of `"text".getBytes(…)` is a character set.
    const receiver = callee.kind === 'member' ? callee.object : callee;
    const input = context.constantOf(receiver) ? receiver : (node.arguments[0]?.value ?? receiver);
    return BUFFER_MAKER.test(lastName(callee)) && context.constantOf(input) !== undefined;
  }
  if (node.kind !== 'name' || site.owner.parameters.some(({ name }) => name === node.name)) return false;
  // A buffer that is used anywhere else may be filled there.
  const owner = site.owner.locals.includes(node.name) ? site.owner : context.file.main;
  const [first, ...uses] = sitesOf(context.file, 'name').filter(
    (use) => use.node.name === node.name && use.owner === owner,
  );
  const definition = first?.parent?.node;
  return (
    definition?.kind === 'assign' &&
    definition.value.kind !== 'name' &&
    uses.every(isOnlyRead) &&
    isFixed(context, definition.value, site)
  );
}

/** Whether a function does nothing, or only returns `true`. */
function isStub({ body: [only, other], abstract }: FunctionIR): boolean {
  if (abstract || other) return false;
  return (
    !only || (only.kind === 'return' && (!only.value || (only.value.kind === 'literal' && only.value.value === true)))
  );
}

/** Whether what a call makes stays in the function, or goes to a library, and never has `member` called or set. */
function isLeftWithout(context: FileContext, site: Site, member: string): boolean {
  let top = site;
  for (
    let outer = top.parent;
    outer?.node.kind === 'member' || (outer?.node.kind === 'call' && outer.node.callee === top.node);
    outer = top.parent
  ) {
    if (outer.node.kind === 'member' && outer.node.name === member) return false;
    top = outer;
  }
  const isKept = ({ parent }: Site) =>
    parent?.node.kind === 'call' ? context.calleesOf(parent.node).length === 0 : parent?.node.kind !== 'return';
  const holder = top.parent?.node;
  if (holder?.kind !== 'assign') return isKept(top) || top !== site;
  const { target } = holder;
  if (target.kind !== 'name') return false;
  return sitesOf(context.file, 'name')
    .filter((use) => use.owner === site.owner && isName(use.node, target.name))
    .every((use) => (use.parent?.node.kind === 'member' ? use.parent.node.name !== member : isKept(use)));
}

function holds(context: FileContext, condition: Condition, given: Argument[], site: Site): boolean {
  const { field, is, named, text, below, off, fixed, acceptsAll } = condition;
  const argument = findArgument(given, condition.argument);
  if (typeof argument === 'string') return argument === 'absent' && off === true;
  if (fixed) return isFixed(context, argument, site);
  // `callback += …` adds a handler.
  const added = argument.kind === 'binary' ? argument.right : argument;
  if (acceptsAll) return added.kind === 'function' && isStub(added.function);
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

const callsOfInterest = new Map<string, string[]>();
const candidates = new WeakMap<object, Site<Call>[]>();

/** The calls that any of the language's usages may be about, found in one pass. */
function candidateCalls(context: FileContext): Site<Call>[] {
  const { language, file } = context;
  // The same for every rule in one analysis of a file, and new for the next.
  const run: object = Reflect.get(context, 'namesOf');
  const usages = () => Object.values(knowledgeOf(language).settings ?? {}).flat();
  const names = callsOfInterest.get(language) ?? usages().flatMap(({ call }) => call ?? []);
  callsOfInterest.set(language, names);
  const sites = candidates.get(run) ?? sitesOf(file, 'call').filter(({ node }) => isNamed(context, node.callee, names));
  candidates.set(run, sites);
  return sites;
}

/** Calls `found` for each place where the file uses a library in this way. */
export function findUsage(context: FileContext, usage: Usage, found: (at: Span) => void): void {
  const { file } = context;
  if (usage.inFile && !usage.inFile.test(file.text)) return;
  const consider = (site: Site, given: Argument[], at: Span = site.node) => {
    const check = (condition: Condition) => holds(context, condition, given, site);
    if (!(usage.when ?? []).every(check) || usage.unless?.some(check)) return;
    if (
      usage.unconditional &&
      enclosing(site, ({ kind }) => kind === 'if' || kind === 'conditional' || kind === 'switch')
    )
      return;
    const uses = (name: string) =>
      sitesOf(file, 'member').some(({ node, owner }) => owner === site.owner && node.name === name);
    if ((usage.beside && !uses(usage.beside)) || (usage.notBeside && uses(usage.notBeside))) return;
    if ((!usage.lacks || isLeftWithout(context, site, usage.lacks)) && servesPurpose(file, usage, site)) found(at);
  };
  const { call, assign, option, read, stub } = usage;
  for (const { bases, interfaces = [], methods } of stub ? file.classes : []) {
    const baseNames = [...bases, ...interfaces].map((base) => lastName(base).replace(/.*\./, ''));
    for (const { name, function: code } of methods) {
      if (stub && isStub(code) && baseNames.some((base) => matches(`${base}.${name}`, stub))) found(code);
    }
  }
  for (const site of call ? candidateCalls(context) : []) {
    if (isCallTo(context, site.node, call)) consider(site, site.node.arguments);
  }
  for (const site of assign ? sitesOf(file, 'assign') : []) {
    const { target } = site.node;
    // A target is never read, so only its object has names.
    const names =
      target.kind === 'member' ? context.namesOf(target.object).map((owner) => `${owner}.${target.name}`) : [];
    if (isNamed(context, target, assign) || names.some((name) => assign && matches(name, assign)))
      consider(site, [{ value: site.node.value }]);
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
