import type * as ES from 'oxc-parser';
import { member } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Builder } from './builder.ts';
import { lowerInterface } from './classes.ts';

/** These have the members of their first argument. */
const TRANSPARENT = new Set(['Promise', 'Awaited', 'Readonly', 'Partial', 'Required', 'NonNullable', 'Pick', 'Omit']);

function lowerTypeName(builder: Builder, name: ES.TSTypeName): IR.Expression {
  if (name.type === 'TSQualifiedName') return member(lowerTypeName(builder, name.left), name.right.name, name);
  return builder.variable(name.type === 'Identifier' ? name.name : 'this', name);
}

function lowerUnion(builder: Builder, types: ES.TSType[]): IR.TypeRef {
  const present = types.filter(({ type }) => type !== 'TSNullKeyword' && type !== 'TSUndefinedKeyword');
  const nullable = present.length < types.length;
  if (present.every(({ type }) => type === 'TSLiteralType')) return { primitive: 'choice', nullable };
  const lowered = present.map((type) => lowerType(builder, type));
  const [first] = lowered;
  const isOneThing = lowered.length === 1 || lowered.every((type) => type?.name);
  return { ...(isOneThing ? first : undefined), nullable };
}

function lowerReference(builder: Builder, node: ES.TSTypeReference): IR.TypeRef | undefined {
  const [first] = node.typeArguments?.params ?? [];
  const simple = node.typeName.type === 'Identifier' && !builder.lookUp(node.typeName.name) ? node.typeName.name : '';
  if (TRANSPARENT.has(simple)) return lowerType(builder, first);
  if (simple === 'Array' || simple === 'ReadonlyArray') return listOf(builder, first);
  if (simple === 'ReturnType' && first?.type === 'TSTypeQuery' && first.exprName.type !== 'TSImportType') {
    return { name: lowerTypeName(builder, first.exprName) };
  }
  return { name: lowerTypeName(builder, node.typeName) };
}

const listOf = (builder: Builder, element: ES.TSType | undefined): IR.TypeRef => ({
  primitive: 'list',
  arguments: [lowerType(builder, element) ?? {}],
});

export function lowerType(builder: Builder, node: ES.TSType | undefined): IR.TypeRef | undefined {
  switch (node?.type) {
    case 'TSStringKeyword':
      return { primitive: 'text' };
    case 'TSNumberKeyword':
    case 'TSBigIntKeyword':
      return { primitive: 'number' };
    case 'TSBooleanKeyword':
    case 'TSTypePredicate':
      return { primitive: 'boolean' };
    case 'TSLiteralType':
      return { primitive: 'choice' };
    case 'TSArrayType':
      return listOf(builder, node.elementType);
    case 'TSUnionType':
      return lowerUnion(builder, node.types);
    case 'TSIntersectionType':
      return lowerType(builder, node.types[0]);
    case 'TSTypeOperator':
      return node.operator === 'keyof' ? { primitive: 'choice' } : lowerType(builder, node.typeAnnotation);
    case 'TSTypeReference':
      return lowerReference(builder, node);
    case 'TSTypeLiteral': {
      const { start, end } = node;
      return { name: { kind: 'class', start, end, class: lowerInterface(builder, '', node, node.members, []) } };
    }
    default:
      return undefined;
  }
}

export function lowerAnnotation(
  builder: Builder,
  annotation: ES.TSTypeAnnotation | null | undefined,
  optional?: boolean,
): IR.TypeRef | undefined {
  const type = lowerType(builder, annotation?.typeAnnotation);
  return optional ? { ...type, nullable: true } : type;
}
