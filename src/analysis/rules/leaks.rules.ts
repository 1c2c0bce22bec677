import type { Expression, FunctionIR, Span, Statement } from '../ir/nodes.ts';
import type { Node } from '../ir/walk.ts';
import type { FileContext } from '../rule.ts';
import { fileRule, inJavaScript } from './define.ts';
import type { Resource } from './knowledge.ts';
import { isCallTo } from './names.ts';
import {
  blocksOf,
  contains,
  isName,
  lastName,
  namesIn,
  type NodeOf,
  type Site,
  sitesOf,
  spelled,
  unwrapped,
} from './syntax.ts';

/** Library calls that read or write a resource, and do not keep it. */
const BORROWERS =
  /^(?:load|dump|safe_load|print|len|list|next|enumerate|copyfileobj|read|write|f?(?:read|write|stat|sync)Sync)$/;
/** Methods whose result keeps the resource open, or closes it in the end. */
const LENDERS = /stream|channel|cursor|makefile|fileno|^fd$|^on(?:ce)?$|readLines|newPage|newContext/i;

function opens(context: FileContext, node: Expression | undefined, resource: Resource, owner: FunctionIR): boolean {
  if (node?.kind === 'name') {
    // A variable that is only wrapped, and is not closed itself.
    const uses = sitesOf(context.file, 'name').filter((use) => use.owner === owner && use.node.name === node.name);
    const values = uses.map(({ node: use, parent }) =>
      parent?.node.kind === 'assign' && parent.node.target === use ? parent.node.value : undefined,
    );
    const isOpened = values.some((value) => value?.kind === 'call' && isCallTo(context, value, resource.open));
    return isOpened && values.filter((value) => !value).length === 1;
  }
  if (node?.kind !== 'call') return false;
  if (isCallTo(context, node, resource.open)) return true;
  return isCallTo(context, node, resource.wrappers) && opens(context, node.arguments[0]?.value, resource, owner);
}

function closes(node: Node, name: string, { close, part }: Resource): boolean {
  if (node.kind !== 'call' || !close.includes(lastName(node.callee))) return false;
  const object = node.callee.kind === 'member' ? node.callee.object : undefined;
  const receiver = object?.kind === 'member' && object.name === part ? object.object : object;
  return isName(receiver, name) || node.arguments.some(({ value }) => isName(value, name));
}

/** Whether a use of the variable may leave the closing to other code. */
function handsOver(context: FileContext, { node, parent }: Site, name: string, resource: Resource): boolean {
  const outer = parent?.node;
  switch (outer?.kind) {
    case 'member': {
      if (parent && outer.name === resource.part) return handsOver(context, parent, name, resource);
      const use = parent?.parent;
      if (use?.node.kind !== 'call') return resource.close.includes(outer.name) || LENDERS.test(outer.name);
      const isKept = use.parent?.node.kind === 'return' || use.parent?.node.kind === 'call';
      return LENDERS.test(outer.name) && (isKept || /stream|channel|^on/i.test(outer.name));
    }
    case 'call':
      return (
        !closes(outer, name, resource) &&
        (context.calleesOf(outer).length > 0 || !(resource.borrowers ?? BORROWERS).test(lastName(outer.callee)))
      );
    case 'assign':
      return outer.target !== node;
    default:
      return !['each', 'if', 'unary', 'binary'].includes(outer?.kind ?? '');
  }
}

/** Finds a `return` or `throw` that is reached with the resource open. `'closed'` when none of the block's ends is. */
function findOpenExit(block: Statement[], closing: (node: Node) => boolean): Span | 'closed' | undefined {
  for (const statement of block) {
    if (statement.kind === 'try' && contains(statement.finalizer ?? [], closing)) return 'closed';
    const blocks = blocksOf(statement);
    if (blocks.length === 0 && contains([statement], closing)) return 'closed';
    if (statement.kind === 'return' || (statement.kind === 'throw' && !statement.synthetic)) return statement;
    // A handler may close what its `try` threw past.
    const isHandled = statement.kind === 'try' && statement.handlers.some(({ body }) => contains(body, closing));
    for (const inner of statement.kind === 'try' ? [statement.body] : blocks) {
      const exit = findOpenExit(inner, closing);
      if (typeof exit === 'object' && !isHandled) return exit;
    }
    if (contains([statement], closing) && !(statement.kind === 'if' && endsEveryClose(statement, closing)))
      return 'closed';
  }
  return undefined;
}

/** Whether each branch that closes also leaves the function, so that the code after the `if` has it open. */
const endsEveryClose = (statement: Statement, closing: (node: Node) => boolean): boolean =>
  blocksOf(statement).every(
    (block) => !contains(block, closing) || ['return', 'throw'].includes(block.at(-1)?.kind ?? ''),
  );

function checkVariable(context: FileContext, site: Site<NodeOf<'assign'>>, name: string, resource: Resource): void {
  const { file } = context;
  const { owner, node } = site;
  const uses = sitesOf(file, 'name').filter((use) => use.node.name === name && use.owner === owner);
  const isCaptured = sitesOf(file, 'function').some(
    (inner) => inner.owner === owner && namesIn([inner.node]).has(name),
  );
  if (isCaptured || uses.some((use) => handsOver(context, use, name, resource))) return;

  const closing = (each: Node) => closes(each, name, resource);
  if (!contains(owner.body, closing)) return context.report(node, { message: `${spelled(name)} is never closed.` });
  const statement = site.parent;
  for (let outer = statement?.parent; outer; outer = outer.parent) {
    if (outer.node.kind === 'try' && contains([outer.node], closing)) return;
  }
  const blocks = statement?.parent ? blocksOf(statement.parent.node as Statement) : [owner.body];
  const block = blocks.find((each) => each.includes(statement?.node as Statement)) ?? [];
  // A branch on the variable itself is for when it could not be opened.
  const rest = block.filter((each) => each.start >= node.end && !(each.kind === 'if' && testsOnly(each.test, name)));
  // So are those straight after a call that gives an error with it.
  if (node.value.kind === 'cast' && node.value.result) {
    while (rest[0] && !namesIn([rest[0]]).has(name)) rest.shift();
  }
  const exit = findOpenExit(rest, closing);
  if (typeof exit === 'object')
    context.report(exit, { message: `${spelled(name)} is still open when the function leaves here.` });
}

const testsOnly = (test: Expression, name: string): boolean =>
  !contains([test], ({ kind }) => kind === 'member') && namesIn([test]).has(name);

export const rules = [
  fileRule({
    id: 'resource-leak',
    severity: 'medium',
    cwe: 772,
    summary: 'A file or connection is not closed',
    details:
      'Descriptors and pooled connections run out. It is reported when a function opens one and never closes it, or ' +
      'returns early without closing it. One that is returned, stored or passed on passes.',
    fix: 'Close it in a `finally`, or open it with `with` or `using`.',
    examples: inJavaScript(
      [
        "import { open } from 'node:fs/promises';\nexport async function size() {\n  const file = await open('log');\n  return (await file.stat()).size;\n}",
      ],
      [
        "import { open } from 'node:fs/promises';\nexport async function size() {\n  await using file = await open('log');\n  return (await file.stat()).size;\n}",
      ],
    ),
    appliesTo: ({ resources }) => resources,
    check(context, { resources = [] }) {
      for (const site of sitesOf(context.file, 'assign')) {
        const { target } = site.node;
        const written = unwrapped(site.node.value);
        // The first of several results.
        const value = written.kind === 'assign' && site.node.value.kind === 'cast' ? written.value : written;
        if (value.kind !== 'call' || target.kind !== 'name' || site.parent?.node.kind !== 'expression') continue;
        // What the top level opens lasts as long as the program.
        if (site.owner === context.file.main || !site.owner.locals.includes(target.name)) continue;
        const resource = resources.find((each) => opens(context, value, each, site.owner));
        if (resource) checkVariable(context, site, target.name, resource);
      }
    },
  }),
];
