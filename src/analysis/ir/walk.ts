import type { Expression, Statement } from './nodes.ts';

export type Node = Expression | Statement;

type Visit = (child: Node) => void;

const one = (visit: Visit, child: Node | undefined): void => child && visit(child);

function all(visit: Visit, children: readonly Node[] | undefined): void {
  if (children) for (const child of children) visit(child);
}

/** Visits the direct children in the order in which they run. It does not enter functions or classes. */
export function forEachChild(node: Node, visit: Visit): void {
  switch (node.kind) {
    case 'member':
      return visit(node.object);
    case 'index':
      visit(node.object);
      return visit(node.index);
    case 'slice':
      visit(node.object);
      one(visit, node.from);
      return one(visit, node.to);
    case 'call':
      visit(node.callee);
      for (const { value } of node.arguments) visit(value);
      return undefined;
    case 'assign':
      if (!node.compound) visit(node.target);
      return visit(node.value);
    case 'binary':
    case 'logical':
      visit(node.left);
      return visit(node.right);
    case 'list':
      return node.elements.forEach(({ value }) => visit(value));
    case 'record':
      return node.entries.forEach(({ key, value }) => all(visit, key ? [key, value] : [value]));
    case 'template':
      return all(visit, node.parts);
    case 'unary':
      return visit(node.operand);
    case 'conditional':
      return all(visit, [node.test, node.consequent, node.alternate]);
    case 'await':
    case 'yield':
    case 'cast':
    case 'return':
    case 'throw':
      return one(visit, node.value);
    case 'sequence':
      all(visit, node.body);
      return visit(node.result);
    case 'unknown':
      return all(visit, node.operands);
    case 'expression':
      return visit(node.expression);
    case 'if':
      visit(node.test);
      all(visit, node.consequent);
      return all(visit, node.alternate);
    case 'loop':
      one(visit, node.test);
      all(visit, node.body);
      one(visit, node.update);
      return all(visit, node.otherwise);
    case 'each':
      visit(node.iterable);
      all(visit, node.body);
      return all(visit, node.otherwise);
    case 'switch':
      visit(node.subject);
      return node.cases.forEach(({ tests, body }) => all(visit, [...tests, ...body]));
    case 'try':
      all(visit, node.body);
      all(visit, node.otherwise);
      node.handlers.forEach(({ types, body }) => all(visit, [...types, ...body]));
      return all(visit, node.finalizer);
    case 'using':
      visit(node.resource);
      return all(visit, node.body);
    case 'block':
      return all(visit, node.body);
    default:
      return undefined;
  }
}

/** Visits each node and all below it, parents first. Returning `false` skips a node's children. */
export function walk(nodes: readonly Node[], visit: (node: Node) => boolean | void): void {
  const enter = (node: Node): void => {
    if (visit(node) !== false) forEachChild(node, enter);
  };
  for (const node of nodes) enter(node);
}
