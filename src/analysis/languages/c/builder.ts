import type * as IR from '../../ir/nodes.ts';
import { BlockScopes } from '../block-scopes.ts';
import { Jumps } from '../jumps.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';
import { linkName } from './link-names.ts';
import type { Expansion } from './preprocessor/expansion.ts';
import type { Symbols, TypeSymbol } from './symbols.ts';
import * as T from './types.ts';

export interface Local {
  type: T.CType;
  constant?: number;
  /** It is a pointer that always holds this variable's address. */
  pointsTo?: IR.Name;
}

/** What lowering knows of the function that it is in. */
export interface Routine {
  jumps: Jumps;
  /** The class whose members are in scope. */
  owner?: TypeSymbol;
  returns: T.CType;
  /** The variables that it gives a new value after their declaration. Stepping a pointer does not count. */
  reassigned: Set<string>;
  /** What `strtok` was last given. */
  tokenized?: IR.Expression;
}

/** What lowering one file has gathered so far. Syntax nodes have places in `source`, and IR nodes in the file. */
export class Builder extends BlockScopes<Local> implements T.Reading {
  /** The namespace or class that is open. */
  space = '';
  routine: Routine = { jumps: new Jumps(), returns: T.NO_TYPE, reassigned: new Set() };
  /** Where in `source` the first syntax error is. */
  faultAt?: number;
  /** The definitions in headers that the file uses, each with its header. */
  readonly borrowed = new Map<string, string>();
  /** The classes that are declared inside functions, each with the scope that is open there. They are lowered last. */
  readonly localClasses: { node: SyntaxNode; space: string }[] = [];
  /** What takes effect when the statement that is being lowered ends. */
  readonly pending: IR.Statement[] = [];
  private readonly types = new Map<IR.Expression, T.CType>();

  constructor(
    text: string,
    readonly path: string,
    readonly source: Expansion,
    readonly symbols: Symbols,
  ) {
    super(text);
  }

  span(node: SyntaxNode): IR.Span {
    return this.source.spanOf(node);
  }

  /** Whether a macro or the preprocessor wrote the node's start. */
  isMade(node: SyntaxNode): boolean {
    return this.source.firstToken(node)?.made ?? false;
  }

  constantOf(name: string): number | undefined {
    const local = this.lookup(name);
    return local ? local.note?.constant : this.symbols.findValue(name, this.space)?.constant;
  }

  typed<E extends IR.Expression>(expression: E, type: T.CType | undefined): E {
    if (type?.name || type?.pointers) this.types.set(expression, this.symbols.resolved(type));
    return expression;
  }

  typeOf(expression: IR.Expression): T.CType {
    return this.types.get(expression) ?? T.NO_TYPE;
  }

  /** A function, a class or a variable from outside any function. */
  global({ name, home }: { name: string; home?: string }, at: IR.Span): IR.Name {
    if (home !== undefined && home !== this.path) this.borrowed.set(linkName(name), home);
    return this.outside(linkName(name), at);
  }

  /** The class of the project that a value of this type is an instance of, or points to. */
  classOf(type: T.CType): TypeSymbol | undefined {
    const symbol = this.symbols.recordOf(type);
    return symbol?.layout?.isClass ? symbol : undefined;
  }

  /** What makes a value of this type: one of the project's classes, or a C++ library's. */
  makerOf(type: T.CType, at: IR.Span): IR.Name | undefined {
    const symbol = this.symbols.recordOf(type);
    if (symbol) return symbol.layout?.isClass ? this.global(symbol, at) : undefined;
    const isLibrarys = this.symbols.isCpp && /^[\w:]+$/.test(type.name) && !/^(?:void|__inferred)$/.test(type.name);
    const element = { name: type.name, pointers: 0 };
    return isLibrarys && !T.isNumber(element) && !T.isCharacter(element)
      ? this.outside(this.symbols.libraryName(type.name), at)
      : undefined;
  }

  typeRef(written: T.CType, at: IR.Span): IR.TypeRef | undefined {
    const type = this.symbols.resolved(written);
    if (T.isNumber(type)) return { primitive: 'number' };
    if (T.isString(type) || (T.isCharacter(type) && type.pointers === 1)) return { primitive: 'text' };
    if (T.isSmartPointer(type)) return this.typeRef(T.pointerTo(T.elementOf(type)), at);
    const name = type.length === undefined && type.pointers < 2 ? this.makerOf(type, at) : undefined;
    return name && { name };
  }
}
