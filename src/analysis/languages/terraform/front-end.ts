import { literal } from '../../ir/build.ts';
import type { Expression, RecordLiteral, Span } from '../../ir/nodes.ts';
import { createResolver, dataFile } from '../data-files.ts';
import type { FrontEnd } from '../language.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { loadGrammar } from '../tree-sitter.ts';

const spanOf = ({ start, end }: Span): Span => ({ start, end });

/**
 * `resource "a" "b" { ... }` is `{ resource: { a: { b: { ... } } } }`. Blocks of one name inside a block are one list.
 * A reference is an `unknown` whose operand is its text, and `jsonencode(x)` is `x`.
 */
class Lowering {
  constructor(private readonly text: string) {}

  block(node: SyntaxNode): Expression {
    const labels = node.children.filter(({ type }) => type === 'identifier' || type === 'string_lit');
    return labels.reduceRight<Expression>(
      (value, label) => ({ kind: 'record', ...spanOf(node), entries: [{ key: this.key(label), value }] }),
      this.body(node),
    );
  }

  private textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  private key(node: SyntaxNode): Expression {
    return literal(this.textOf(node).replaceAll(/^\s*"|"$/g, ''), node);
  }

  private body(block: SyntaxNode): RecordLiteral {
    const entries: RecordLiteral['entries'] = [];
    const blocks = new Map<string, { value: Expression }[]>();
    for (const node of childOfType(block, 'body')?.children ?? []) {
      const [name, second] = node.children;
      if (!name || !second) continue;
      if (node.type === 'attribute') {
        entries.push({ key: this.key(name), value: this.value(second) });
        continue;
      }
      // `dynamic "ingress" { content { ... } }`
      const isDynamic = this.textOf(name) === 'dynamic';
      const label = isDynamic ? second : name;
      const content = isDynamic ? childOfType(childOfType(node, 'body') ?? node, 'block') : node;
      const key = this.textOf(label).replaceAll('"', '');
      const elements = blocks.get(key) ?? [];
      if (elements.length === 0)
        entries.push({ key: this.key(label), value: { kind: 'list', ...spanOf(node), type: 'list', elements } });
      elements.push({ value: this.body(content ?? node) });
      blocks.set(key, elements);
    }
    return { kind: 'record', ...spanOf(block), entries };
  }

  private value(node: SyntaxNode): Expression {
    const [first, second] = node.children;
    const [at, text] = [spanOf(node), this.textOf(node)];
    if (/^-?\d+$/.test(text)) return literal(Number(text), at);
    if (first && !second && /^(?:expression|literal_value|collection_value|template_expr)$/.test(node.type))
      return this.value(first);
    switch (node.type) {
      case 'bool_lit':
        return literal(text === 'true', at);
      case 'string_lit':
        return this.key(node);
      case 'heredoc_template':
        return literal(text.slice(text.indexOf('\n') + 1, text.lastIndexOf('\n')), at);
      case 'tuple': {
        const elements = node.children.filter(({ type }) => type === 'expression');
        return {
          kind: 'list',
          ...at,
          type: 'list',
          elements: elements.map((element) => ({ value: this.value(element) })),
        };
      }
      case 'object': {
        const pairs = node.children.map((element) => [fieldOf(element, 'key'), fieldOf(element, 'val')]);
        return {
          kind: 'record',
          ...at,
          entries: pairs.flatMap(([key, value]) =>
            key && value ? { key: this.key(key), value: this.value(value) } : [],
          ),
        };
      }
      default: {
        const isWrapper =
          node.type === 'function_call' && first && /^(?:jsonencode|toset|tolist)$/.test(this.textOf(first));
        const inner = isWrapper ? second?.children[0] : undefined;
        return inner ? this.value(inner) : { kind: 'unknown', ...at, operands: [literal(text, at)] };
      }
    }
  }
}

export async function loadFrontEnd(): Promise<FrontEnd> {
  const parse = await loadGrammar('hcl');
  return {
    lower(path, text) {
      const { root, fault } = parse(text);
      const lowering = new Lowering(text);
      const blocks = childOfType(root, 'body')?.children.filter(({ type }) => type === 'block') ?? [];
      return (
        fault ??
        dataFile(
          path,
          text,
          blocks.map((block) => lowering.block(block)),
        )
      );
    },
    createResolver,
  };
}
