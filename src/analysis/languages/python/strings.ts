import { literal } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';

const ESCAPE = /\\(?:\n|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00[01][\da-fA-F]{5}|[\\'"abfnrtv])/g;
const LETTERS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' };
/** A format that only a number has. */
const NUMERIC_FORMAT = /^:[^%]*[bdeEfFgGnoxX%]$/;

function decodeEscape(escape: string): string {
  const mark = escape.charAt(1);
  if (/\d/.test(mark)) return String.fromCharCode(Number.parseInt(escape.slice(1), 8));
  if (escape.length > 2) return String.fromCodePoint(Math.min(Number.parseInt(escape.slice(2), 16), 0x10ffff));
  return LETTERS[mark] ?? mark;
}

function contentOf(builder: Builder, node: SyntaxNode, prefix: string): string {
  let text = builder.textOf(node).replaceAll('\r\n', '\n');
  if (/[ft]/i.test(prefix)) text = text.replaceAll('{{', '{').replaceAll('}}', '}');
  return text.includes('\\') && !/r/i.test(prefix) ? text.replace(ESCAPE, decodeEscape) : text;
}

function lowerHole(builder: Builder, node: SyntaxNode): IR.Expression {
  const value = lowerExpression(builder, fieldOf(node, 'expression'));
  const isNumber = NUMERIC_FORMAT.test(builder.textOf(fieldOf(node, 'format_specifier')));
  return isNumber ? { kind: 'unary', start: node.start, end: node.end, operator: 'other', operand: value } : value;
}

/** Bytes are text too. */
export function lowerString(builder: Builder, node: SyntaxNode): IR.Expression {
  const parts: IR.Expression[] = [];
  let pending = '';
  let prefix = '';
  for (const string of node.type === 'string' ? [node] : node.children) {
    for (const part of string.children) {
      if (part.type === 'string_start') prefix = builder.textOf(part);
      else if (part.type === 'string_content') pending += contentOf(builder, part, prefix);
      else if (part.type === 'interpolation') {
        if (pending) parts.push(literal(pending, node));
        parts.push(lowerHole(builder, part));
        pending = '';
      }
    }
  }
  if (parts.length === 0) return literal(pending, node);
  if (pending) parts.push(literal(pending, node));
  const { start, end } = node;
  // A t-string keeps its values apart from its text.
  if (/t/i.test(prefix))
    return { kind: 'list', start, end, type: 'tuple', elements: parts.map((value) => ({ value })) };
  return { kind: 'template', start, end, parts };
}
