import type { Expression, Statement } from './nodes.ts';

export type Node = Expression | Statement;

/** Visits the direct children in the order in which they run. It does not enter functions or classes. */
export function forEachChild(node: Node, visit: (child: Node) => void): void {
  const one = (child: Node | undefined) => child && visit(child);
  const all = (children: readonly Node[] | undefined) => children?.forEach((child) => visit(child));
  switch (node.kind) {
    case 'member':
      return visit(node.object);
    case 'index':
      return all([node.object, node.index]);
    case 'slice':
      visit(node.object);
      one(node.from);
      return one(node.to);
    case 'call':
      visit(node.callee);
      return node.arguments.forEach(({ value }) => visit(value));
    case 'assign':
      if (!node.compound) visit(node.target);
      return visit(node.value);
    case 'binary':
    case 'logical':
      return all([node.left, node.right]);
    case 'list':
      return node.elements.forEach(({ value }) => visit(value));
    case 'record':
      return node.entries.forEach(({ key, value }) => all(key ? [key, value] : [value]));
    case 'template':
      return all(node.parts);
    case 'unary':
      return visit(node.operand);
    case 'conditional':
      return all([node.test, node.consequent, node.alternate]);
    case 'await':
    case 'yield':
    case 'cast':
    case 'return':
    case 'throw':
      return one(node.value);
    case 'sequence':
      all(node.body);
      return visit(node.result);
    case 'unknown':
      return all(node.operands);
    case 'expression':
      return visit(node.expression);
    case 'if':
      visit(node.test);
      all(node.consequent);
      return all(node.alternate);
    case 'loop':
      one(node.test);
      all(node.body);
      one(node.update);
      return all(node.otherwise);
    case 'each':
      visit(node.iterable);
      all(node.body);
      return all(node.otherwise);
    case 'switch':
      visit(node.subject);
      return node.cases.forEach(({ tests, body }) => all([...tests, ...body]));
    case 'try':
      all(node.body);
      all(node.otherwise);
      node.handlers.forEach(({ types, body }) => all([...types, ...body]));
      return all(node.finalizer);
    case 'using':
      visit(node.resource);
      return all(node.body);
    case 'block':
      return all(node.body);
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
