import type { Span } from '../ir/nodes.ts';

/** A node of a tree-sitter tree, as plain data. Comments and the tokens `( ) [ ] { } , ; . "` are left out. */
export interface SyntaxNode extends Span {
  type: string;
  /** The field of its parent that holds it. */
  field: string | undefined;
  /** The named children. */
  children: SyntaxNode[];
  /** The anonymous children: keywords and operators, whose `type` is their text. */
  tokens: SyntaxNode[];
}

export function fieldOf(node: SyntaxNode, field: string): SyntaxNode | undefined {
  for (const child of node.children) if (child.field === field) return child;
  for (const token of node.tokens) if (token.field === field) return token;
  return undefined;
}

export const fieldsOf = (node: SyntaxNode, field: string): SyntaxNode[] =>
  node.children.filter((child) => child.field === field);

export const childOfType = (node: SyntaxNode, type: string): SyntaxNode | undefined =>
  node.children.find((child) => child.type === type);

export const hasToken = (node: SyntaxNode, type: string): boolean => node.tokens.some((token) => token.type === type);
