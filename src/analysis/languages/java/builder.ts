import { member, named } from '../../ir/build.ts';
import { createKeys } from '../../ir/keys.ts';
import type * as IR from '../../ir/nodes.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';
import { isCapitalised, TypeNames } from './type-names.ts';

/** The field of an inner class's instance that holds the instance around it. */
export const OUTER = '%outer';

export interface Variable {
  name: string;
  type?: IR.TypeRef;
}

/** What a class declares, which is gathered before any of its code is lowered. */
export interface ClassScope {
  key: string;
  name: string;
  /** Evaluates to the class. An anonymous one has none. */
  self?: IR.Expression;
  /** The variable that holds the instance. */
  receiver: string;
  /** Its instances have an `OUTER`. */
  isInner: boolean;
  fields: Map<string, { static: boolean; type?: IR.TypeRef }>;
  /** Whether all the methods of that name are static. */
  methods: Map<string, boolean>;
  nested: Map<string, ClassScope>;
  parent?: ClassScope;
}

interface Block {
  variables: Map<string, Variable>;
  /** Set on a class's body, whose members hide the variables around it. */
  members?: ClassScope;
  parent?: Block;
}

interface FunctionScope {
  key: string;
  locals: Set<string>;
  /** Where a `yield` puts its value, and the block that it leaves. */
  yieldsTo?: IR.Name;
}

/** What lowering one file has gathered so far, and the scope that it is in. */
export class Builder {
  readonly functions: IR.FunctionIR[] = [];
  readonly classes: IR.ClassIR[] = [];
  readonly uniqueKey = createKeys();
  readonly types: TypeNames;
  readonly usesLombok: boolean;
  readonly topLevel = new Map<string, ClassScope>();
  readonly typeVariables = new Map<string, SyntaxNode | undefined>();
  /** Names that a class of the file gives to a field and to a method. */
  readonly sharedNames = new Set<string>();
  scope: FunctionScope = { key: '', locals: new Set() };
  owner?: ClassScope;
  private block: Block = { variables: new Map() };

  constructor(readonly text: string) {
    this.usesLombok = text.includes('lombok.');
    this.types = new TypeNames(text);
  }

  textOf(node: IR.Span | undefined): string {
    return node ? this.text.slice(node.start, node.end) : '';
  }

  key(label: string): string {
    return this.uniqueKey(`${this.scope.key || this.owner?.key}/${label}`);
  }

  inBlock<T>(lower: () => T, members?: ClassScope): T {
    const { block, owner } = this;
    this.block = { variables: new Map(), members, parent: block };
    this.owner = members ?? owner;
    const result = lower();
    [this.block, this.owner] = [block, owner];
    return result;
  }

  inFunction<T>(key: string, lower: () => T): T {
    const outer = this.scope;
    this.scope = { key, locals: new Set() };
    const result = this.inBlock(lower);
    this.scope = outer;
    return result;
  }

  declare(name: string, at: IR.Span, type?: IR.TypeRef): IR.Name {
    const { locals } = this.scope;
    const local = locals.has(name) ? `${name}#${locals.size + 1}` : name;
    locals.add(local);
    this.block.variables.set(name, { name: local, type });
    return named(local, at);
  }

  temporary(at: IR.Span): IR.Name {
    const name = `%${this.scope.locals.size + 1}`;
    this.scope.locals.add(name);
    return named(name, at);
  }

  /** The local variable of that name, or the class that has such a field. */
  find(name: string): Variable | ClassScope | undefined {
    for (let block: Block | undefined = this.block; block; block = block.parent) {
      const found = block.members?.fields.has(name) ? block.members : block.variables.get(name);
      if (found) return found;
    }
    return undefined;
  }

  /** The IR has one set of names for fields and methods, where Java has two. */
  fieldName(name: string, holder?: ClassScope): string {
    return (holder ? holder.methods.has(name) : this.sharedNames.has(name)) ? `${name}#0` : name;
  }

  /** The instance of a class that the code is in. */
  instanceOf(wanted: ClassScope | undefined, at: IR.Span): IR.Expression {
    let instance: IR.Expression = named(this.owner?.receiver ?? 'this', at);
    for (let scope = this.owner; scope && scope !== wanted; scope = scope.parent) {
      instance = scope.isInner ? member(instance, OUTER, at) : named(scope.parent?.receiver ?? 'this', at);
    }
    return instance;
  }

  holderOf(scope: ClassScope, isStatic: boolean, at: IR.Span): IR.Expression {
    return isStatic && scope.self ? { ...scope.self, start: at.start, end: at.end } : this.instanceOf(scope, at);
  }

  /** A class of this file, by a simple name. */
  ownClass(name: string): ClassScope | undefined {
    for (let scope = this.owner; scope; scope = scope.parent) {
      const found = scope.nested.get(name);
      if (found) return found;
    }
    return this.topLevel.get(name);
  }

  className(name: string, at: IR.Span): IR.Expression {
    const local = this.find(name);
    if (local && !('key' in local)) return named(local.name, at);
    const own = this.ownClass(name);
    return own ? this.holderOf(own, true, at) : this.types.simple(name, at);
  }

  variable(name: string, at: IR.Span): IR.Expression {
    const found = this.find(name);
    if (!found)
      return isCapitalised(name) && !/^[^a-z]*_[^a-z]*$/.test(name)
        ? this.classOrConstant(name, at)
        : this.foreign(name, at);
    if (!('key' in found)) return named(found.name, at);
    return member(this.holderOf(found, found.fields.get(name)?.static ?? false, at), this.fieldName(name, found), at);
  }

  method(name: string, at: IR.Span): IR.Expression {
    for (let scope = this.owner; scope; scope = scope.parent) {
      const isStatic = scope.methods.get(name);
      if (isStatic !== undefined) return member(this.holderOf(scope, isStatic, at), name, at);
    }
    return this.foreign(name, at);
  }

  private classOrConstant(name: string, at: IR.Span): IR.Expression {
    const isClass = this.ownClass(name) ?? this.types.packageOf(name) ?? /\p{Ll}/u.test(name);
    const type = this.className(name, at);
    return isClass === false ? this.foreign(name, at) : type;
  }

  /** A member that is imported, or is inherited from a class in another file. */
  private foreign(name: string, at: IR.Span): IR.Expression {
    const { types } = this;
    const from = (holder: string[]) => member(types.qualified(holder, at), name, at);
    const holder = types.staticImports.get(name);
    if (holder) return from(holder);
    const { start, end } = at;
    return types.staticWildcards.reduceRight<IR.Expression>(
      (right, wildcard) => ({ kind: 'logical', start, end, operator: 'coalesce', left: from(wildcard), right }),
      named(name, at),
    );
  }
}
