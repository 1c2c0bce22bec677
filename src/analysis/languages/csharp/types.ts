import { member } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, TYPE_PARAMETER, typeKey } from './builder.ts';

const KEYWORDS: Record<string, string> = {
  string: 'String',
  char: 'Char',
  object: 'Object',
  bool: 'Boolean',
  byte: 'Byte',
  long: 'Int64',
  double: 'Double',
  float: 'Single',
  decimal: 'Decimal',
};
const NUMBER = /^(?:u?(?:int|long|short)|float|double|decimal|U?Int(?:16|32|64)|Double|Decimal)$/;
const VALUE_TYPES = /^(?:Guid|Date\w+|Time(?:Span|Only)|char|byte)$/;
/** A `Lazy` is a list of its one `Value`. */
const LISTS = /^I?(?:ReadOnly|Immutable|Async)?(?:List|Collection|Enumerable|Array|Set|HashSet|Lazy)$/;
/** These give the value of their type argument. */
const WRAPPERS = /^(?:Task|ValueTask|Nullable|ActionResult)$/;
const UNTELLING = /^(?:object|dynamic|var|void|char|s?byte|Task|ValueTask|Func|Action)$/;

/** Libraries' types are modelled by their simple names. This is what may be written before one. */
const LIBRARY_ROOTS = /^(?:System|Microsoft|Newtonsoft|Npgsql|MySql|MySqlConnector|Oracle|Dapper|MongoDB|Mono)$/;
const LIBRARY_NAMESPACES = new Set(
  `IO Compression Net Mime Http Sockets Security Cryptography Authentication Web UI WebControls HtmlControls Mvc AspNetCore
  Data Common SqlClient Sqlite SQLite MySqlClient OleDb Odbc EntityFrameworkCore Text Encodings RegularExpressions Json
  Xml XPath Xsl Linq Serialization Runtime Formatters Binary Diagnostics DirectoryServices Protocols Collections Generic
  Concurrent Specialized Threading Tasks Reflection Globalization Extensions Driver Bson Html Script`.split(/\s+/),
);

/** The parts of a dotted name, or `undefined` when it is some other expression. */
export function pathOf(builder: Builder, node: SyntaxNode | undefined): string[] | undefined {
  if (node?.type === 'identifier' || node?.type === 'generic_name') return [builder.nameOf(node)];
  if (node?.type === 'alias_qualified_name') return pathOf(builder, fieldOf(node, 'name'));
  if (node?.type !== 'qualified_name' && node?.type !== 'member_access_expression') return undefined;
  const start = node.children.length === 2 ? pathOf(builder, node.children[0]) : undefined;
  return start && [...start, builder.nameOf(node.children[1])];
}

/** Whether the path is a library's namespace, so that what follows it is a type. */
export const isLibraryNamespace = ([root = '', ...rest]: string[]): boolean =>
  LIBRARY_ROOTS.test(root) && rest.every((name) => LIBRARY_NAMESPACES.has(name));

export const isNamespaceWord = (name: string): boolean => LIBRARY_NAMESPACES.has(name);

export function classAtPath(builder: Builder, path: string[], at: IR.Span): IR.Expression | undefined {
  const [root = '', ...rest] = path;
  // A name that is written out needs no `using`, and depends on its namespace all the same.
  if (rest.length > 0)
    builder.imports.push({ start: at.start, end: at.end, specifier: path.join('.'), names: [], typeOnly: true });
  if (rest.length > 0 && isLibraryNamespace(path.slice(0, -1))) return builder.libraryType(rest.at(-1) ?? '', at);
  const start = builder.typeNamed(root, at);
  return start && rest.reduce<IR.Expression>((outer, name) => member(outer, name, at), start);
}

/** The class that a type names, whatever kind of type it is. */
export function classOf(builder: Builder, node: SyntaxNode | undefined): IR.Expression | undefined {
  if (node?.type === 'nullable_type') return classOf(builder, node.children[0]);
  if (node?.type === 'predefined_type') return builder.libraryType(KEYWORDS[builder.textOf(node)] ?? 'Int32', node);
  const path = pathOf(builder, node);
  return node && path && classAtPath(builder, path, node);
}

export function typeArgumentsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const last = node?.type === 'generic_name' ? node : node && fieldOf(node, 'name');
  return (last && childOfType(last, 'type_argument_list')?.children) ?? [];
}

/** What a function of this type gives, once it is awaited. */
export function awaited(builder: Builder, node: SyntaxNode | undefined): SyntaxNode | undefined {
  return WRAPPERS.test(pathOf(builder, node)?.at(-1) ?? '') ? typeArgumentsOf(node)[0] : node;
}

export const elementTypeOf = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  node?.type === 'array_type' ? node.children[0] : typeArgumentsOf(node).at(-1);

export function lowerType(builder: Builder, node: SyntaxNode | undefined): IR.TypeRef | undefined {
  if (!node || node.type === 'implicit_type') return undefined;
  const [first] = node.children;
  if (node.type === 'nullable_type') {
    // A missing number or date still has its methods.
    const type = lowerType(builder, first);
    const isValue =
      type?.primitive === 'number' || type?.primitive === 'boolean' || VALUE_TYPES.test(builder.textOf(first));
    return { ...type, nullable: !isValue };
  }
  if (node.type === 'ref_type' || node.type === 'scoped_type') return lowerType(builder, first);
  const name = pathOf(builder, node)?.at(-1) ?? builder.textOf(node);
  if (/^(?:[Ss]tring|(?:byte|char)\[\])$/.test(name)) return { primitive: 'text' };
  if (name === 'bool' || name === 'Boolean') return { primitive: 'boolean' };
  if (NUMBER.test(name)) return { primitive: 'number' };
  const [argument] = typeArgumentsOf(node);
  if (argument && WRAPPERS.test(name)) return lowerType(builder, argument);
  if (node.type === 'array_type' || (argument && LISTS.test(name))) {
    return { primitive: 'list', arguments: [lowerType(builder, argument ?? first) ?? {}] };
  }
  // All that is known of a type parameter is its constraint.
  const bound = builder.lookup(typeKey(name))?.note?.type;
  return UNTELLING.test(name) ? {} : { name: classOf(builder, bound ?? node) };
}

export function declareTypeParameters(builder: Builder, node: SyntaxNode): void {
  for (const parameter of childOfType(node, 'type_parameter_list')?.children ?? []) {
    const name = builder.nameOf(fieldOf(parameter, 'name'));
    const clause = node.children.find(
      ({ type, children }) => type === 'type_parameter_constraints_clause' && builder.textOf(children[0]) === name,
    );
    const [bound] = clause?.children.flatMap((constraint) => fieldOf(constraint, 'type') ?? []) ?? [];
    builder.bind(typeKey(name), { local: TYPE_PARAMETER, note: { type: bound } });
  }
}
