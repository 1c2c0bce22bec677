import { assign, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { childOfType, fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { unknown } from '../shorthand.ts';
import type { Builder } from './builder.ts';
import { DESTRUCTOR, lowerInitialiser } from './calls.ts';
import { lowerFunction } from './functions.ts';
import { linkName } from './link-names.ts';
import { lastPart, qualified, scopeOf, type TypeSymbol } from './symbols.ts';
import * as T from './types.ts';

interface Definition {
  value: IR.Expression;
  at: IR.Span;
  isPrivate: boolean;
  /** In a branch of an `#if` that a plain Linux build leaves out. */
  isAside: boolean;
  type?: IR.TypeRef;
}

interface Owner {
  symbol: TypeSymbol;
  lowered: IR.ClassIR;
}

const isHeader = (path: string) => /\.(?:h\w*|ipp|inl)$/.test(path);

/** Lowers what a file defines outside its functions. Every name becomes a module variable, in full: `store::open`. */
class Definitions {
  private readonly byName = new Map<string, Definition[]>();
  /** This file's part of each class. */
  private readonly parts = new Map<string, IR.ClassIR>();
  private isAnonymous = false;

  constructor(private readonly builder: Builder) {}

  lower(node: SyntaxNode, owner?: Owner): void {
    if (node.type === 'namespace_definition') {
      const name = T.nameOf(this.builder, fieldOf(node, 'name'));
      const { isAnonymous } = this;
      this.isAnonymous ||= !name;
      this.within(qualified(this.builder.space, name), () =>
        this.lower(fieldOf(node, 'body') ?? { ...node, type: '' }),
      );
      this.isAnonymous = isAnonymous;
    } else if (T.isRecordSpecifier(node)) this.lowerRecord(node);
    else if (/^(?:type_definition|(?:field_)?declaration|function_definition)$/.test(node.type))
      this.lowerDeclaration(node, owner);
    else if (
      /^(?:translation_unit|(?:field_)?declaration_list|linkage_specification|template_declaration|ERROR)$/.test(
        node.type,
      )
    ) {
      for (const child of node.children) this.lower(child, owner);
    } else if (node.type === 'friend_declaration') {
      this.within(scopeOf(this.builder.space), () => node.children.forEach((child) => this.lower(child)));
    }
  }

  lowerLocalClasses(): void {
    // The list grows when a local class's method has one too.
    for (const { node, space } of this.builder.localClasses) {
      this.isAnonymous = true;
      this.within(space, () => this.lowerRecord(node));
    }
  }

  file(): IR.FileIR {
    const { builder } = this;
    const exports = new Map<string, string>();
    const [hoisted, others]: [IR.Statement[], IR.Statement[]] = [[], []];
    const emit = (name: string, { value, at, type }: Omit<Definition, 'isPrivate' | 'isAside'>) => {
      const target = builder.declare(name, at);
      const isHoisted = value.kind === 'function' || value.kind === 'class' || value.kind === 'import';
      (isHoisted ? hoisted : others).push(statementOf({ ...assign(target, value, at, 'variable'), type }, true));
    };
    const start = { start: 0, end: 0 };
    for (const [name, home] of builder.borrowed) {
      if (!this.byName.has(name))
        emit(name, { value: { kind: 'import', ...start, specifier: `/${home}`, name }, at: start });
    }
    for (const [name, all] of this.byName) {
      const usual = all.filter(({ isAside }) => !isAside);
      const areOverloads = usual.length > 1 && usual.every(({ value }) => value.kind === 'function');
      const chosen = areOverloads ? usual : [usual.at(-1) ?? all[0]].filter((each) => each !== undefined);
      const [first] = chosen;
      if (!first) continue;
      // A call of an overloaded function may run any of them.
      const value = chosen
        .map((each) => each.value)
        .reduce((consequent, alternate) => ({
          kind: 'conditional',
          ...first.at,
          test: unknown(first.at),
          consequent,
          alternate,
        }));
      emit(name, { ...first, value });
      if (!first.isPrivate || isHeader(builder.path)) exports.set(name, name);
      for (const other of all) if (!chosen.includes(other)) emit(name, other);
    }
    return builder.file(builder.path, [...hoisted, ...others], exports);
  }

  private within(space: string, lower: () => void): void {
    const outer = this.builder.space;
    this.builder.space = space;
    lower();
    this.builder.space = outer;
  }

  private define(written: string, node: SyntaxNode, value: IR.Expression, type?: IR.TypeRef): void {
    const [{ builder }, name] = [this, linkName(written)];
    const isPrivate = this.isAnonymous || T.hasWord(builder, node, /^static$/);
    const isAside = builder.source.firstToken(node)?.aside ?? false;
    this.byName.set(name, [
      ...(this.byName.get(name) ?? []),
      { value, at: builder.span(node), isPrivate, isAside, type },
    ]);
  }

  private newClass({ name, home = this.builder.path }: TypeSymbol, node: SyntaxNode): IR.ClassIR {
    const { builder } = this;
    const lowered: IR.ClassIR = {
      ...builder.span(node),
      key: builder.uniqueKey(name),
      name: lastPart(name),
      form: 'class',
      whole: `${home} ${scopeOf(name)}`,
      bases: [],
      methods: [],
      fields: [],
    };
    builder.classes.push(lowered);
    this.parts.set(name, lowered);
    return lowered;
  }

  private lowerRecord(node: SyntaxNode): void {
    const { builder } = this;
    const body = fieldOf(node, 'body');
    const symbol =
      body &&
      builder.symbols.findType(
        `${builder.symbols.isCpp ? '::' : ''}${qualified(builder.space, T.tagOf(builder, node))}`,
      );
    if (!body || !symbol?.layout || (symbol.name.endsWith('}') && !symbol.layout.isClass)) return;
    const lowered = this.newClass(symbol, node);
    lowered.bases = symbol.layout.bases.flatMap((base) => builder.makerOf(base, lowered) ?? []);
    // A struct and a function may have one name.
    this.define(symbol.layout.isClass ? symbol.name : `struct ${symbol.name}`, node, {
      kind: 'class',
      ...builder.span(node),
      class: lowered,
    });
    this.within(builder.symbols.isCpp ? symbol.name : '', () => this.lower(body, { symbol, lowered }));
  }

  /** The class that `Cache::get` is a method of, and the part of it that is in this file. */
  private ownerOf(name: string, node: SyntaxNode): Owner | undefined {
    const { builder } = this;
    const written = scopeOf(name);
    const symbol = written ? builder.symbols.findType(written, builder.space) : undefined;
    if (!symbol?.layout) return undefined;
    let lowered = this.parts.get(symbol.name);
    if (!lowered) {
      lowered = this.newClass(symbol, node);
      this.define(`methods of ${symbol.name}`, node, { kind: 'class', ...builder.span(node), class: lowered });
    }
    return { symbol, lowered };
  }

  private lowerMethod(node: SyntaxNode, declared: T.Declared, written: string, { symbol, lowered }: Owner): void {
    const { builder } = this;
    const name = written.startsWith(DESTRUCTOR) ? DESTRUCTOR : written;
    const role = name === DESTRUCTOR ? 'destructor' : name === lowered.name ? 'constructor' : 'method';
    const isStatic = builder.symbols.memberOf(symbol, written)?.isStatic;
    const options = {
      key: builder.uniqueKey(`${lowered.key}.${name}`),
      name: written,
      declared,
      owner: symbol,
      hasReceiver: !isStatic,
    };
    this.within(symbol.name, () =>
      lowered.methods.push({ name, role, static: isStatic, function: lowerFunction(builder, node, options) }),
    );
  }

  private lowerDeclaration(node: SyntaxNode, enclosing: Owner | undefined): void {
    const { builder } = this;
    const specifier = fieldOf(node, 'type');
    if (specifier) this.lower(specifier);
    for (const declarator of node.type === 'type_definition' ? [] : fieldsOf(node, 'declarator')) {
      const declared = T.declared(builder, node, declarator);
      const name = T.nameOf(builder, declared.name);
      const full = qualified(builder.space, name);
      const value = declared.value ?? fieldOf(node, 'default_value');
      const at = builder.span(node);
      if (declared.parameters) {
        const hasBody = Boolean(fieldOf(node, 'body') ?? childOfType(node, 'try_statement'));
        const isPureVirtual = enclosing && (value ?? childOfType(node, 'pure_virtual_clause'));
        const owner = hasBody || isPureVirtual ? (enclosing ?? this.ownerOf(name, node)) : undefined;
        if (owner) this.lowerMethod(node, declared, name.replace(/^(?:\w*::)+/, ''), owner);
        else if (hasBody) {
          const options = { key: builder.uniqueKey(full), name: lastPart(name), declared };
          this.within(scopeOf(full), () =>
            this.define(full, node, { kind: 'function', ...at, function: lowerFunction(builder, node, options) }),
          );
        }
      } else if (enclosing && !T.hasWord(builder, node, /^static$/)) {
        const isMade =
          value ??
          (builder.symbols.isCpp &&
            T.isPlain(declared.type) &&
            /(?:vector|map|set|list|deque|queue)$/.test(declared.type.name));
        const initial = isMade ? lowerInitialiser(builder, value, declared.type, at) : undefined;
        enclosing.lowered.fields.push({ ...at, name, value: initial, type: builder.typeRef(declared.type, at) });
      } else if (value ?? !(enclosing ?? T.hasWord(builder, node, /^extern$/))) {
        const initial = lowerInitialiser(builder, value, builder.symbols.resolved(declared.type), at);
        // Any file, or any pointer to it, may change a number or a pointer that is not `const`.
        const mayChange =
          initial.kind === 'literal' &&
          typeof initial.value !== 'string' &&
          !(declared.type.isConstant && T.isPlain(declared.type));
        this.define(full, node, mayChange ? unknown(at) : initial, builder.typeRef(declared.type, at));
      }
    }
  }
}

export function lowerFile(builder: Builder, root: SyntaxNode): IR.FileIR {
  const definitions = new Definitions(builder);
  definitions.lower(root);
  definitions.lowerLocalClasses();
  return definitions.file();
}
