import { fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { calculate, numberOf, textOfLiteral } from './arithmetic.ts';
import type { Expansion } from './preprocessor/expansion.ts';

/** A type as it is written. Plain JSON, since what a header declares is stored. */
export interface CType {
  /** Without `struct` or template arguments. Empty when it is not known. */
  name: string;
  /** The namespace or class in which the name is written. */
  scope?: string;
  arguments?: CType[];
  /** Of an array: those of its elements. */
  pointers: number;
  /** Of an array. 0 when it is not known. */
  length?: number;
  isReference?: boolean;
  /** What it holds or points to is `const`. */
  isConstant?: boolean;
}

export const NO_TYPE: CType = { name: '', pointers: 0 };
export const NUMBER: CType = { name: 'int', pointers: 0 };
export const STRING: CType = { name: 'string', pointers: 0 };

const BYTE = /^(?:(?:(?:un)?signed )?char|u?int8_t|u_char|BYTE|CHAR|g?u?char)$/;
const CHARACTER = /^(?:wchar_t|WCHAR|TCHAR|char(?:8|16|32)_t)$/;
const NUMERIC =
  /\b(?:bool|short|int|long|float|double|(?:un)?signed)\b|^(?:std::)?(?:u?int\d+|s?size|off|time|pid)_t$|^DWORD$/;

export const isPlain = ({ pointers, length }: CType): boolean => pointers === 0 && length === undefined;
export const isByte = ({ name }: CType): boolean => BYTE.test(name);
export const isCharacter = (type: CType): boolean => isByte(type) || CHARACTER.test(type.name);
/** A character is not one: it can be part of untrusted text. */
export const isNumber = (type: CType): boolean => isPlain(type) && !isCharacter(type) && NUMERIC.test(type.name);
export const isString = (type: CType): boolean => isPlain(type) && /^(?:std::)?w?string(?:_view)?$/.test(type.name);
export const isSmartPointer = (type: CType): boolean =>
  isPlain(type) && /^(?:std::)?(?:unique|shared)_ptr$/.test(type.name);

export const isIterator = ({ name }: CType): boolean => name.endsWith('iterator');
export const isUniquePointer = (type: CType): boolean => isSmartPointer(type) && type.name.endsWith('unique_ptr');

export const pointerTo = ({ length, ...type }: CType): CType => ({
  ...type,
  isReference: undefined,
  pointers: type.pointers + (length === undefined ? 1 : 2),
});

/** What `*` or `[]` gives. */
export function elementOf(whole: CType): CType {
  const [{ length }, type] = [whole, { ...whole, length: undefined, isReference: undefined }];
  if (length !== undefined) return type;
  if (type.pointers > 0) return { ...type, pointers: type.pointers - 1 };
  return isString(type)
    ? { name: 'char', pointers: 0 }
    : ((type.name.endsWith('map') ? type.arguments?.[1] : type.arguments?.[0]) ?? NO_TYPE);
}

/** What a loop or an iterator gives. */
export const itemOf = (type: CType): CType =>
  type.name.endsWith('map') ? { name: 'pair', pointers: 0, arguments: type.arguments } : elementOf(type);

/** What is needed to read a declaration. */
export interface Reading {
  source: Expansion;
  /** The namespace or class that is open. */
  space: string;
  constantOf(name: string): number | undefined;
}

/** `a::b<int>::c` is `a::b::c`. */
export function nameOf({ source }: Pick<Reading, 'source'>, node: SyntaxNode | undefined): string {
  if (!node) return '';
  if (node.type === 'qualified_identifier')
    return `${nameOf({ source }, fieldOf(node, 'scope'))}::${nameOf({ source }, node.children.at(-1))}`;
  if (node.type.startsWith('template_') || node.type === 'dependent_name' || node.type === 'dependent_type')
    return nameOf({ source }, node.children[0]);
  const text = source.textOf(node);
  return node.children.length + node.tokens.length === 0 ? text : text.replaceAll(' ', '');
}

export function templateArgumentsOf(reading: Reading, node: SyntaxNode): CType[] | undefined {
  const last = node.children.at(-1);
  if (node.type === 'qualified_identifier') return last && templateArgumentsOf(reading, last);
  return last?.type === 'template_argument_list'
    ? last.children.map((child) => declared(reading, child).type)
    : undefined;
}

export const isRecordSpecifier = ({ type }: SyntaxNode): boolean => /^(?:struct|class|union)_specifier$/.test(type);

/** The name of a struct that has none, which must not change when lines move. */
export const tagOf = (reading: Reading, node: SyntaxNode): string =>
  nameOf(reading, fieldOf(node, 'name')) ||
  `{${reading.source
    .textOf(node)
    .match(/\w+(?= [;[])/g)
    ?.slice(0, 6)
    .join()}}`;

export function specifiedType(reading: Reading, node: SyntaxNode | undefined): CType {
  if (!node || node.type === 'placeholder_type_specifier' || node.type === 'decltype') return NO_TYPE;
  if (node.type === 'enum_specifier') return NUMBER;
  if (/^(?:primitive_type|sized_type_specifier)$/.test(node.type))
    return { name: reading.source.textOf(node), pointers: 0 };
  const name = isRecordSpecifier(node) ? tagOf(reading, node) : nameOf(reading, node);
  return { name, pointers: 0, scope: reading.space || undefined, arguments: templateArgumentsOf(reading, node) };
}

export const hasWord = ({ source }: Reading, { children }: SyntaxNode, word: RegExp): boolean =>
  children.some(
    (child) => /^(?:storage_class_specifier|type_qualifier)$/.test(child.type) && word.test(source.textOf(child)),
  );

export interface Declared {
  name: SyntaxNode | undefined;
  /** Of a function: what it returns. */
  type: CType;
  /** The parameter list, when it declares a function. */
  parameters?: SyntaxNode;
  value?: SyntaxNode;
}

/** One of the things that a declaration, a parameter or a type name declares. */
export function declared(reading: Reading, whole: SyntaxNode, declarator = fieldOf(whole, 'declarator')): Declared {
  const result: Declared = { name: undefined, type: specifiedType(reading, fieldOf(whole, 'type')) };
  if (hasWord(reading, whole, /^const/)) result.type = { ...result.type, isConstant: true };
  for (let node = declarator; node;) {
    const form = /^(?:abstract_)?(\w+)_declarator$/.exec(node.type)?.[1];
    if (form === undefined || form === 'structured_binding') {
      result.name = node;
      if (node.type === 'operator_cast') result.parameters = declared(reading, node).parameters;
      break;
    }
    if (result.parameters && form !== 'parenthesized') [result.type, result.parameters] = [NO_TYPE, undefined];
    if (form === 'init') result.value = fieldOf(node, 'value');
    else if (form === 'function') result.parameters = fieldOf(node, 'parameters');
    else if (form === 'reference') result.type = { ...result.type, isReference: true };
    else if (form === 'pointer') result.type = pointerTo(result.type);
    else if (form === 'array') {
      const element = result.type.length === undefined ? result.type : pointerTo(elementOf(result.type));
      result.type = { ...element, length: integerOf(reading, fieldOf(node, 'size')) ?? 0 };
    }
    node =
      fieldOf(node, 'declarator') ??
      (/^(?:reference|parenthesized|variadic)$/.test(form) ? node.children.at(-1) : undefined);
  }
  return result;
}

/** The value of a constant expression. */
export function integerOf(reading: Reading, node: SyntaxNode | undefined): number | undefined {
  switch (node?.type) {
    case 'number_literal':
      return numberOf(reading.source.textOf(node));
    case 'char_literal':
      return textOfLiteral(reading.source.textOf(node)).codePointAt(0);
    case 'identifier':
    case 'qualified_identifier':
      return reading.constantOf(nameOf(reading, node));
    case 'parenthesized_expression':
      return integerOf(reading, node.children[0]);
    case 'unary_expression':
      return node.tokens[0]?.type === '-' ? calculate('-', 0, integerOf(reading, node.children[0]) ?? NaN) : undefined;
    case 'binary_expression': {
      const [left = NaN, right = NaN] = node.children.map((side) => integerOf(reading, side));
      return calculate(node.tokens[0]?.type ?? '', left, right);
    }
    default:
      return undefined;
  }
}
