import { assign, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { childOfType, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';

export const isCapitalised = (name: string): boolean => /^\p{Lu}/u.test(name);

/** Where the class starts in `com.shop.Cart.Line`. */
function classPosition(parts: string[]): number {
  const position = parts.findIndex(isCapitalised);
  return position < 0 ? parts.length - 1 : position;
}

/**
 * The classes that a file can name. Each of its own, at any depth, and each that it imports is a module variable, such
 * as `Cart.Line` or `java.sql.Connection`. Any other is looked up in its package and those that it imports with `*`.
 */
export class TypeNames {
  /** From a member's name to the class that `import static` takes it from. */
  readonly staticImports = new Map<string, string[]>();
  readonly staticWildcards: string[][] = [];
  private readonly imported = new Map<string, string[]>();
  private readonly packages: (IR.Span & { name: string })[] = [{ start: 0, end: 0, name: '' }];
  private readonly undeclared = new Map<string, IR.Span>();
  private readonly variables = new Map<string, IR.Expression>();
  private readonly imports: IR.Import[] = [];

  constructor(private readonly text: string) {}

  readHeader(root: SyntaxNode): void {
    for (const node of root.children) {
      if (node.type !== 'import_declaration' && node.type !== 'package_declaration') continue;
      const { start, end } = node;
      const written = node.children.find(({ type }) => type.endsWith('identifier')) ?? node;
      const parts = this.text.slice(written.start, written.end).split(/\s*\.\s*/);
      const isStatic = hasToken(node, 'static');
      if (node.type === 'package_declaration') this.packages[0] = { start, end, name: parts.join('.') };
      else if (!childOfType(node, 'asterisk')) {
        if (isStatic) this.staticImports.set(parts.pop() ?? '', parts);
        else this.imported.set(parts.at(-1) ?? '', parts);
        this.qualified(parts, node, true);
      } else if (isStatic || parts.some(isCapitalised)) {
        this.staticWildcards.push(parts);
        this.qualified(parts, node, true);
      } else this.packages.push({ start, end, name: parts.join('.') });
    }
  }

  /** The package that a class is imported from by name. */
  packageOf(name: string): string | undefined {
    return this.imported.get(name)?.slice(0, -1).join('.');
  }

  importsFrom(name: string): boolean {
    return this.packages.some((each) => each.name === name);
  }

  define(variable: string, value: IR.Expression): void {
    this.variables.set(variable, value);
  }

  /** A class that is not declared in the file, by its simple name. */
  simple(name: string, at: IR.Span): IR.Expression {
    const parts = this.imported.get(name);
    if (parts) return this.qualified(parts, at);
    const holder = this.staticImports.get(name);
    if (holder) return member(this.qualified(holder, at), name, at);
    if (!this.undeclared.has(name)) this.undeclared.set(name, at);
    return named(name, at);
  }

  /** A class by its full name. */
  qualified(parts: string[], at: IR.Span, isImport = false): IR.Expression {
    const position = classPosition(parts);
    const [specifier, name = ''] = [parts.slice(0, position + 1).join('.'), parts[position]];
    if (!this.variables.has(specifier)) {
      const { start, end } = at;
      this.variables.set(specifier, { kind: 'import', start, end, specifier, name });
      // Classes load when they are first used, so a cycle among them does no harm.
      this.imports.push({ start, end, specifier, names: [{ start, end, name }], lazy: true, optional: !isImport });
    }
    return parts
      .slice(position + 1)
      .reduce<IR.Expression>((outer, inner) => member(outer, inner, at), named(specifier, at));
  }

  finish(): Pick<IR.FileIR, 'exports' | 'imports' | 'wildcards'> & Pick<IR.FunctionIR, 'body' | 'locals'> {
    const entries = [...this.variables];
    const own = entries.filter(([, value]) => value.kind === 'class').map(([name]) => name);
    // A package is asked only for the names that the file uses, so that the rest of it need not be read.
    const wanted = `{${[...this.undeclared.keys()].sort().join()}}`;
    const packages = this.packages.map(({ name }) => (name ? `${name}.${wanted}` : wanted));
    const uses = this.packages.map(({ start, end }, position) => {
      return { start, end, specifier: packages[position] ?? '', names: [], lazy: true, optional: true };
    });
    return {
      body: entries.map(([name, value]) => statementOf(assign(named(name, value), value, value), true)),
      locals: entries.map(([name]) => name),
      exports: new Map(own.map((name) => [name, name])),
      imports: [...this.imports, ...uses],
      wildcards: [...packages, 'java.lang.{}'].map((specifier) => ({ specifier, exported: false, visible: true })),
    };
  }
}
