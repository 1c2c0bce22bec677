import { member, named } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';

/** A type, and the metadata that `Annotated` gave it. */
export interface Annotation extends IR.TypeRef {
  metadata?: IR.Expression[];
}

const PRIMITIVES = new Map<string, IR.TypeRef['primitive']>([
  ['str', 'text'],
  ['bytes', 'text'],
  ['int', 'number'],
  ['float', 'number'],
  ['bool', 'boolean'],
]);
const LISTS = /^(?:[Ll]ist|[Ss]et|[Ff]rozen[Ss]et|Sequence|Iterable|Iterator|Collection)$/;
const TRANSPARENT = /^(?:Final|ClassVar|Required|NotRequired|Awaitable|Mapped|InitVar)$/;
const OPAQUE = /^(?:Any|object|[Dd]ict|Mapping|[Tt]uple|[Tt]ype|Callable)$/;
/** Aliases may refer to one another, even in a circle. */
const MOST_ALIASES = 4;

const lastName = (text: string) => text.slice(text.lastIndexOf('.') + 1);

function lowerNamed(text: string, at: IR.Span): Annotation {
  if (text === 'None') return { nullable: true };
  const last = lastName(text);
  const primitive = PRIMITIVES.get(text) ?? (LISTS.test(last) ? 'list' : undefined);
  if (primitive) return { primitive };
  if (OPAQUE.test(last) || !/^[\w.]+$/.test(text)) return {};
  const [first = '', ...rest] = text.split('.');
  return { name: rest.reduce<IR.Expression>((object, name) => member(object, name, at), named(first, at)) };
}

function unite(types: Annotation[]): Annotation {
  const present = types.filter((type) => !type.nullable || type.name || type.primitive);
  const [first] = present;
  const isOneThing = present.every((type) => type.primitive === first?.primitive);
  return { ...(isOneThing ? first : undefined), nullable: types.some((type) => type.nullable) };
}

/** A type in quotes, such as `"Order | None"`. */
function lowerQuoted(builder: Builder, node: SyntaxNode): Annotation {
  const text = builder.textOf(node.children[1]).replace(/^Optional\[(.*)\]$/, '$1|None');
  return text.includes('[') ? {} : unite(text.split('|').map((part) => lowerNamed(part.trim(), node)));
}

function lowerGeneric(builder: Builder, base: SyntaxNode, parts: SyntaxNode[], depth: number): Annotation {
  const name = lastName(builder.textOf(base));
  const lower = (part: SyntaxNode | undefined) => lowerType(builder, part, depth) ?? {};
  if (name === 'Literal') return { primitive: 'choice' };
  if (name === 'Optional') return { ...lower(parts[0]), nullable: true };
  if (name === 'Union') return unite(parts.map(lower));
  if (TRANSPARENT.test(name)) return lower(parts[0]);
  if (LISTS.test(name)) return { primitive: 'list', arguments: [lower(parts[0])] };
  if (name !== 'Annotated') return lower(base);
  const inner = lower(parts[0]);
  const metadata = parts.slice(1).map((part) => lowerExpression(builder, part));
  return { ...inner, metadata: [...(inner.metadata ?? []), ...metadata] };
}

export function lowerType(builder: Builder, node: SyntaxNode | undefined, depth = 0): Annotation | undefined {
  if (!node) return undefined;
  const [first, ...rest] = node.children;
  switch (node.type) {
    case 'type':
    case 'parenthesized_expression':
      return lowerType(builder, first, depth);
    case 'string':
      return lowerQuoted(builder, node);
    case 'union_type':
    case 'binary_operator':
      return unite(node.children.map((part) => lowerType(builder, part, depth) ?? {}));
    case 'generic_type':
      return first && lowerGeneric(builder, first, rest[0]?.children ?? [], depth);
    case 'subscript':
      return first && lowerGeneric(builder, first, rest, depth);
    case 'call':
      // A constrained type, such as `constr(pattern=…)`.
      return { ...lowerType(builder, first, depth), metadata: [lowerExpression(builder, node)] };
    default: {
      const text = builder.textOf(node);
      const alias = depth < MOST_ALIASES ? builder.aliases.get(text) : undefined;
      return alias ? lowerType(builder, alias, depth + 1) : lowerNamed(text, node);
    }
  }
}

/** Splits an annotation into the `type` and `decorators` of a parameter or a field. */
export function lowerAnnotation(builder: Builder, node: SyntaxNode | undefined) {
  if (!node) return {};
  const { metadata, ...type } = lowerType(builder, node) ?? {};
  return { type, decorators: metadata };
}
