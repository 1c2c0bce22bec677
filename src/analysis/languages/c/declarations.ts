import { childOfType, fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Expansion } from './preprocessor/expansion.ts';
import { qualified, Symbols, type Layout } from './symbols.ts';
import * as T from './types.ts';

/** Finds what a file declares outside its functions, which lowering must know before it meets the uses. */
class Collector implements T.Reading {
  space = '';

  constructor(
    readonly source: Expansion,
    private readonly symbols: Symbols,
    private readonly path: string,
  ) {}

  constantOf(name: string): number | undefined {
    return this.symbols.findValue(name, this.space)?.constant;
  }

  collect(node: SyntaxNode, owner?: Layout): void {
    switch (node.type) {
      case 'namespace_definition':
        return this.within(T.nameOf(this, fieldOf(node, 'name')), fieldOf(node, 'body'));
      case 'using_declaration': {
        const name = T.nameOf(this, node.children[0]);
        if (node.tokens.some(({ type }) => type === 'namespace')) return this.symbols.useNamespace(name, this.space);
        return owner ? undefined : this.symbols.rename(name.replace(/.*::/, ''), name);
      }
      case 'namespace_alias_definition':
        return this.symbols.rename(T.nameOf(this, node.children[0]), T.nameOf(this, node.children[1]));
      case 'alias_declaration': {
        const { type } = T.declared(this, fieldOf(node, 'type') ?? node);
        return this.symbols.addType({ name: this.own(fieldOf(node, 'name')), alias: type });
      }
      case 'enum_specifier':
        return this.collectEnum(node);
      case 'struct_specifier':
      case 'class_specifier':
      case 'union_specifier':
        return this.collectRecord(node);
      case 'type_definition':
      case 'declaration':
      case 'field_declaration':
      case 'function_definition':
        return this.collectDeclaration(node, owner);
      case 'translation_unit':
      case 'declaration_list':
      case 'field_declaration_list':
      case 'linkage_specification':
      case 'template_declaration':
      case 'ERROR':
        return node.children.forEach((child) => this.collect(child, owner));
      default:
        return undefined;
    }
  }

  private typesIn(parameters: SyntaxNode): string[] | undefined {
    return this.symbols.isCpp ? parameters.children.map((each) => T.nameOf(this, fieldOf(each, 'type'))) : undefined;
  }

  private own(name: SyntaxNode | undefined): string {
    return qualified(this.space, T.nameOf(this, name));
  }

  private within(name: string, body: SyntaxNode | undefined, owner?: Layout): void {
    const outer = this.space;
    this.space = qualified(outer, name);
    if (body) this.collect(body, owner);
    this.space = outer;
  }

  private collectEnum(node: SyntaxNode): void {
    const tag = fieldOf(node, 'name');
    if (tag) this.symbols.addType({ name: this.own(tag), alias: T.NUMBER });
    const isScoped = node.tokens.some(({ type }) => type === 'class' || type === 'struct');
    let next: number | undefined = 0;
    for (const enumerator of fieldOf(node, 'body')?.children ?? []) {
      const [name, value] = enumerator.children;
      const constant: number | undefined = value ? T.integerOf(this, value) : next;
      const scopes = [...(isScoped ? [] : [this.space]), ...(tag ? [this.own(tag)] : [])];
      for (const scope of scopes)
        this.symbols.addValue({ name: qualified(scope, T.nameOf(this, name)), type: T.NUMBER, constant });
      next = constant === undefined ? undefined : constant + 1;
    }
  }

  private collectRecord(node: SyntaxNode): void {
    const body = fieldOf(node, 'body');
    if (!body) return;
    const tag = T.tagOf(this, node);
    const written = childOfType(node, 'base_class_clause')?.children.filter(({ type }) => type !== 'access_specifier');
    const bases = (written ?? []).map((base) => T.specifiedType(this, base));
    const layout: Layout = {
      fields: [],
      methods: [],
      bases,
      isClass: bases.length > 0,
      isUnion: node.type === 'union_specifier',
    };
    this.symbols.addType({ name: qualified(this.space, tag), layout, home: this.path });
    // In C, a struct inside another is not in its scope.
    this.within(this.symbols.isCpp ? tag : '', body, layout);
  }

  private collectDeclaration(node: SyntaxNode, owner: Layout | undefined): void {
    const specifier = fieldOf(node, 'type');
    const declarators = fieldsOf(node, 'declarator');
    if (specifier) this.collect(specifier);
    if (owner && specifier && declarators.length === 0 && !fieldOf(specifier, 'name')) {
      owner.fields.push(...(this.symbols.layoutOf(T.specifiedType(this, specifier))?.fields ?? []));
    }
    const isStatic = T.hasWord(this, node, /^static$/);
    for (const declarator of declarators) {
      const {
        name: written,
        type,
        parameters,
        value = fieldOf(node, 'default_value'),
      } = T.declared(this, node, declarator);
      const name = T.nameOf(this, written);
      const full = qualified(this.space, name);
      if (node.type === 'type_definition') {
        if (name !== type.name) this.symbols.addType({ name: full, alias: parameters ? T.NO_TYPE : type });
      } else if (owner && parameters) {
        owner.methods.push({ name, type, isStatic: isStatic || undefined, parameters: this.typesIn(parameters) });
        owner.isClass = true;
      } else if (owner && !isStatic) {
        owner.fields.push({ name, type });
        owner.isClass ||= value !== undefined;
      } else if (parameters) {
        if (name.includes('::') && this.symbols.findType(name.replace(/::[^:]*$/, ''), this.space)) continue;
        const references = parameters.children.flatMap((parameter, position) => {
          const { isReference, isConstant } = T.declared(this, parameter).type;
          return isReference && !isConstant ? position : [];
        });
        const home = node.type === 'function_definition' ? this.path : undefined;
        this.symbols.addValue({ name: full, type, home, references, parameters: this.typesIn(parameters) });
      } else {
        const constant = type.isConstant && T.isPlain(type) ? T.integerOf(this, value) : undefined;
        const isDefined = value !== undefined || !(owner ?? T.hasWord(this, node, /^extern$/));
        this.symbols.addValue({ name: full, type, constant, home: isDefined ? this.path : undefined });
      }
    }
  }
}

/** Adds to `symbols` what `node` declares, as seen from the namespace or class `scope`. */
export function collectDeclarations(
  source: Expansion,
  node: SyntaxNode,
  symbols: Symbols,
  path: string,
  scope = '',
): void {
  const collector = new Collector(source, symbols, path);
  collector.space = scope;
  collector.collect(node);
}
