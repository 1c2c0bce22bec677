import { assign, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { BlockScopes } from '../block-scopes.ts';
import { Jumps } from '../jumps.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';
import { LIBRARY } from './resolver.ts';

/** What is known of a name besides its variable. */
export interface Note {
  /** For a member, the variable that holds its class. */
  owner?: string;
  isStatic?: boolean;
  /** As written, for a `new()` that leaves it out. */
  type?: SyntaxNode;
}

/** The function that is being lowered. */
export interface Context {
  jumps: Jumps;
  returns?: SyntaxNode;
  yields?: boolean;
  /** For a `break`, when what it leaves was lowered to a chain of `if`s. */
  exit?: string;
}

export const newContext = (returns?: SyntaxNode): Context => ({ jumps: new Jumps(), returns });

/** Types have names of their own, so that a property `Order` does not hide the class `Order`. */
export const typeKey = (name: string): string => `type ${name}`;

/** Stands in a binding for a type parameter, of which nothing is known. */
export const TYPE_PARAMETER = '';

export const THIS = 'this';

export class Builder extends BlockScopes<Note> {
  context = newContext();
  /** The variables for types from other files, and then the file's own types. */
  readonly foreignTypes: IR.Statement[] = [];
  readonly definitions: IR.Statement[] = [];
  readonly exports = new Map<string, string>();
  private readonly foreignNames = new Map<string, string>();

  /** `visible` is the specifier of all that the file's namespaces and usings let it see. */
  constructor(
    text: string,
    readonly visible: string,
  ) {
    super(text);
  }

  /** Without type arguments, and without the `@` that lets a keyword be a name. */
  nameOf(node: SyntaxNode | undefined): string {
    return this.textOf(node?.type === 'generic_name' ? node.children[0] : node).replace(/^@/, '');
  }

  variable(name: string, at: IR.Span): IR.Expression {
    const { local, note } = this.lookup(name) ?? this.lookup(typeKey(name)) ?? {};
    if (note?.owner !== undefined) return member(named(note.isStatic ? note.owner : THIS, at), name, at);
    return local ? named(local, at) : this.outside(name, at);
  }

  /** `undefined` for a type parameter. */
  typeNamed(name: string, at: IR.Span): IR.Name | undefined {
    const own = this.lookup(typeKey(name))?.local;
    if (own !== undefined) return own === TYPE_PARAMETER ? undefined : named(own, at);
    return this.imported(`%${name}`, { specifier: this.visible, name }, at);
  }

  libraryType(name: string, at: IR.Span): IR.Name {
    return this.imported(`%.${name}`, { specifier: LIBRARY + name }, at);
  }

  /** The value in a variable, so that it can be used more than once. What has to run first goes into `before`. */
  held(value: IR.Expression, before: IR.Statement[]): IR.Name {
    const variable = this.temporary(value);
    before.push(statementOf(assign({ ...variable }, value, value), true));
    return variable;
  }

  within<T>(context: Context, lower: () => T): T {
    const outer = this.context;
    this.context = context;
    const result = lower();
    this.context = outer;
    return result;
  }

  private imported(wanted: string, from: { specifier: string; name?: string }, at: IR.Span): IR.Name {
    let local = this.foreignNames.get(wanted);
    if (local === undefined) {
      const variable = this.atTopLevel(() => this.declare(wanted, at));
      const value: IR.Expression = { kind: 'import', start: at.start, end: at.end, ...from };
      this.foreignTypes.push(statementOf(assign(variable, value, at, 'constant'), true));
      this.foreignNames.set(wanted, (local = variable.name));
    }
    return named(local, at);
  }
}
