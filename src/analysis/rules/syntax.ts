import type { Expression, FileIR, FunctionIR, Span, Statement } from '../ir/nodes.ts';
import { textOf } from '../ir/positions.ts';
import { forEachChild, type Node, walk } from '../ir/walk.ts';

export type NodeOf<K extends Node['kind']> = Extract<Node, { kind: K }>;

/** A node, with what is around it. */
export interface Site<T extends Node = Node> {
  node: T;
  parent: Site | undefined;
  owner: FunctionIR;
}

const indexes = new WeakMap<FileIR, Map<string, Site[]>>();

/** One walk of a file serves all the rules. */
function indexOf(file: FileIR): Map<string, Site[]> {
  const known = indexes.get(file);
  if (known) return known;
  const index = new Map<string, Site[]>();
  let parent: Site | undefined;
  let owner = file.main;
  const enter = (node: Node | undefined): void => {
    if (!node) return;
    const site = { node, parent, owner };
    const sites = index.get(node.kind);
    if (sites) sites.push(site);
    else index.set(node.kind, [site]);
    parent = site;
    forEachChild(node, enter);
    if (node.kind === 'function') enterSignature(node.function);
    if (node.kind === 'class') {
      for (const { value } of node.class.fields) enter(value);
      for (const method of node.class.methods) enterSignature(method.function);
      for (const expression of [...node.class.bases, ...(node.class.decorators ?? [])]) enter(expression);
    }
    parent = site.parent;
  };
  const enterSignature = ({ decorators, parameters }: FunctionIR) => {
    decorators?.forEach(enter);
    for (const parameter of parameters) enter(parameter.default);
  };
  for (owner of file.functions) owner.body.forEach(enter);
  indexes.set(file, index);
  return index;
}

export const sitesOf = <K extends Node['kind']>(file: FileIR, kind: K): Site<NodeOf<K>>[] =>
  (indexOf(file).get(kind) ?? []) as Site<NodeOf<K>>[];

export function enclosing(site: Site, test: (node: Node) => boolean): Site | undefined {
  let outer = site.parent;
  while (outer && !test(outer.node)) outer = outer.parent;
  return outer;
}

/** Whether any node at or below these passes. It does not enter functions. */
export function contains(nodes: readonly Node[], test: (node: Node) => unknown): boolean {
  let found = false;
  walk(nodes, (node) => {
    found ||= Boolean(test(node));
    return !found;
  });
  return found;
}

/** As `walk`, and into nested functions too. */
function walkDeep(nodes: readonly Node[], visit: (node: Node) => void) {
  walk(nodes, (node) => {
    visit(node);
    if (node.kind === 'function') walkDeep(node.function.body, visit);
    if (node.kind !== 'class') return;
    for (const method of node.class.methods) walkDeep(method.function.body, visit);
  });
}

export function namesIn(nodes: readonly Node[]): Set<string> {
  const names = new Set<string>();
  walkDeep(nodes, (node) => node.kind === 'name' && names.add(node.name));
  return names;
}

export function assignedIn(nodes: readonly Node[]): Set<string> {
  const names = new Set<string>();
  walk(nodes, (node) => {
    if (node.kind === 'assign' && node.target.kind === 'name') names.add(node.target.name);
    if ((node.kind === 'each' || node.kind === 'using') && node.variable) names.add(node.variable.name);
    if (node.kind === 'try') for (const { variable } of node.handlers) if (variable) names.add(variable.name);
    if (node.kind === 'cast' && node.address && node.value.kind === 'name') names.add(node.value.name);
    if (node.kind !== 'call') return;
    for (const { out, value } of node.arguments) if (out && value.kind === 'name') names.add(value.name);
  });
  return names;
}

export const unwrapped = (node: Expression): Expression =>
  node.kind === 'await' || node.kind === 'cast' ? unwrapped(node.value) : node;

/** `a.b[c]` for an expression that only reads a place. */
export function placeOf(node: Expression): string | undefined {
  if (node.kind === 'name') return node.name;
  if (node.kind === 'cast') return placeOf(node.value);
  if (node.kind !== 'member' && node.kind !== 'index') return undefined;
  const object = placeOf(node.object);
  if (node.kind === 'member') return object && `${object}.${node.name}`;
  const key = node.index.kind === 'literal' ? JSON.stringify(node.index.value) : placeOf(node.index);
  return object && key && `${object}[${key}]`;
}

/** The name that a call is made by, or that a place ends with. */
export const lastName = (node: Expression): string => (node.kind === 'name' || node.kind === 'member' ? node.name : '');

export const isName = (node: Node | undefined, name: string): boolean => node?.kind === 'name' && node.name === name;

export const isNull = (node: Expression | undefined): boolean =>
  node?.kind === 'literal' && (node.value === null || node.value === undefined);

export const hasNoEffects = (node: Expression): boolean =>
  !contains([node], ({ kind }) => kind === 'call' || kind === 'assign' || kind === 'await' || kind === 'yield');

export const isSameCode = (file: FileIR, a: Span, b: Span): boolean =>
  a.start !== b.start && a.end - a.start === b.end - b.start && textOf(file, a) === textOf(file, b);

export const isJump = (node: Node | undefined): boolean =>
  node?.kind === 'return' || node?.kind === 'throw' || node?.kind === 'break' || node?.kind === 'continue';

/** The lists of statements directly inside one. */
export function blocksOf(node: Statement): Statement[][] {
  switch (node.kind) {
    case 'if':
      return [node.consequent, node.alternate];
    case 'loop':
    case 'each':
      return [node.body, node.otherwise ?? []];
    case 'switch':
      return node.cases.map(({ body }) => body);
    case 'try':
      return [node.body, node.otherwise ?? [], ...node.handlers.map(({ body }) => body), node.finalizer ?? []];
    case 'using':
    case 'block':
      return [node.body];
    default:
      return [];
  }
}

export function forEachBlock(block: Statement[], visit: (block: Statement[]) => void): void {
  visit(block);
  for (const statement of block) for (const inner of blocksOf(statement)) forEachBlock(inner, visit);
}

/** A variable as the source spells it. */
export const spelled = (name: string): string => `\`${name.replaceAll(/#\d+/g, '')}\``;

/** The author has told a type checker or a linter that the line is right. */
export function isAsserted({ text }: FileIR, { start }: Span): boolean {
  const end = text.indexOf('\n', start);
  return /# *(?:(?:type|pyright): *ignore|noqa(?!:))/.test(text.slice(start, end < 0 ? undefined : end));
}
