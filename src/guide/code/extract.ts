import type * as IR from '../../analysis/ir/nodes.ts';
import { forEachChild, type Node } from '../../analysis/ir/walk.ts';
import type { Language } from '../../analysis/languages/language.ts';
import { Declarations } from './declarations.ts';
import { Draft, findWord, isIdentifier, lookUp, type Scope, type Variable, writtenName } from './draft.ts';
import { noteLeftovers } from './leftovers.ts';
import { FOREIGN, type Outline, type Role, type TermId, TOP, UNKNOWN } from './outline.ts';
import { notePreprocessed, structNamed } from './preprocessed.ts';

const LONGEST_TYPE = 80;

/** The overloads of a function are one value, which may be any of them. */
const choicesOf = (node: IR.Expression): IR.Expression[] =>
  node.kind === 'conditional' && node.test.kind === 'unknown'
    ? [node.consequent, node.alternate].flatMap(choicesOf)
    : [node];

const unwrapped = (node: IR.Expression): IR.Expression =>
  node.kind === 'await' || node.kind === 'cast' ? unwrapped(node.value) : node;

/** Turns the statements and expressions of one file into terms and uses. */
export class Extractor {
  private readonly declarations: Declarations;

  constructor(
    readonly draft: Draft,
    private readonly language: Language,
  ) {
    this.declarations = new Declarations(this, draft);
  }

  enter(code: IR.FunctionIR, outer: Omit<Scope, 'span' | 'variables'>): Scope {
    const variables = new Map(code.locals.map((name) => [name, { term: this.draft.open() }]));
    const scope = { ...outer, span: code, variables };
    this.draft.scopes.push(scope);
    return scope;
  }

  /** A value of a declared type. `UNKNOWN` where the type says nothing. */
  typed(type: IR.TypeRef | undefined, scope: Scope): TermId {
    const [element] = (type?.arguments ?? []).map((argument) => this.typed(argument, scope));
    if (type?.primitive) return type.primitive === 'list' ? this.draft.term('list', element ?? UNKNOWN) : FOREIGN;
    if (!type?.name) return UNKNOWN;
    const named = this.visit(type.name, scope);
    const isSelf = 'name' in type.name && type.name.name === 'Self' && scope.owner !== undefined;
    return this.draft.term('instance', isSelf ? this.draft.term('definition', scope.owner ?? TOP) : named);
  }

  visit(node: Node, scope: Scope, role: Role = 'read'): TermId {
    const { draft } = this;
    const either = (...choices: IR.Expression[]) => draft.term('any', ...choices.map((one) => this.visit(one, scope)));
    switch (node.kind) {
      case 'name':
        return this.name(node, scope, role);
      case 'member': {
        const term = draft.term('member', this.visit(node.object, scope), node.name);
        draft.use(node.name, node, term, role, scope);
        return term;
      }
      case 'index': {
        const object = this.visit(node.object, scope, role === 'base' ? role : 'read');
        this.visit(node.index, scope);
        return role === 'base' ? object : draft.term('element', object);
      }
      case 'call':
        return this.call(node, scope);
      case 'assign':
        return this.assign(node, scope);
      case 'import': {
        if (node.name === undefined) return draft.term('import', node.specifier);
        const term = draft.term('import', node.specifier, node.name);
        if (role !== 'import') draft.use(writtenName(node.name), node, term, role, scope);
        return term;
      }
      case 'super':
        return scope.owner === undefined ? UNKNOWN : draft.term('super', draft.term('definition', scope.owner));
      case 'function':
        return this.declarations.inlineFunction(node.function, scope);
      case 'class':
        return draft.term('definition', this.declarations.class(node.class, scope));
      case 'record':
        return this.declarations.record(node, scope);
      case 'list': {
        const elements = node.elements.map(({ value, spread }) => {
          const term = this.visit(value, scope);
          return spread ? draft.term('element', term) : term;
        });
        return draft.term('list', draft.term('any', ...new Set(elements)));
      }
      case 'logical':
        return either(node.left, node.right);
      case 'conditional':
        this.visit(node.test, scope);
        return either(node.consequent, node.alternate);
      case 'await':
        return this.visit(node.value, scope);
      case 'cast': {
        const value = this.visit(node.value, scope, role);
        return this.typed(node.type, scope) || value;
      }
      case 'sequence':
        for (const statement of node.body) this.visit(statement, scope);
        return this.visit(node.result, scope);
      case 'literal':
      case 'regex':
        if (node.kind === 'regex' || typeof node.value === 'string') draft.literal(node);
        return node.kind === 'literal' && (node.value ?? null) === null ? UNKNOWN : FOREIGN;
      case 'binary':
        if (node.operator !== 'instance') break;
        this.narrow(node.left, node.right, scope);
        return FOREIGN;
      case 'return':
        draft.include(scope.returns ?? draft.open(), node.value ? this.visit(node.value, scope) : UNKNOWN);
        return UNKNOWN;
      case 'each':
        this.bind(node.variable, draft.term('element', this.visit(node.iterable, scope)), scope);
        break;
      case 'using': {
        const resource = this.visit(node.resource, scope);
        const entered = draft.term('call', draft.term('member', resource, '__enter__'));
        this.bind(node.variable, draft.term('any', resource, entered), scope);
        break;
      }
      case 'try':
        for (const { variable, types } of node.handlers)
          this.bind(variable, draft.term('instance', either(...types)), scope);
        break;
      default:
    }
    const visited = node.kind === 'each' ? node.iterable : node.kind === 'using' ? node.resource : undefined;
    forEachChild(node, (child) => child !== visited && this.visit(child, scope));
    return node.kind === 'template' ? FOREIGN : UNKNOWN;
  }

  /** C's plain structs have no type in the IR, so it is read from the word before the name that is declared. */
  structOf(name: string, declaration: IR.Span, scope: Scope): TermId {
    const { draft } = this;
    const at = this.language.semantics.linksByName
      ? findWord(draft.file.text, name, declaration.start, declaration.end)
      : -1;
    const type = /(\w+)[\s*&]+(?:const\s+)?$/.exec(
      draft.file.text.slice(Math.max(0, at - LONGEST_TYPE), Math.max(0, at)),
    )?.[1];
    return type === undefined || type === 'auto' ? UNKNOWN : draft.term('instance', structNamed(draft, type, scope));
  }

  /** What a name that no function or file declares means here. */
  undeclared(name: string, { owner }: Scope): TermId {
    const global = this.draft.term('global', name);
    if (!this.language.semantics.implicitMembers) return global;
    const members: TermId[] = [];
    for (let at = owner ?? TOP; at !== TOP; at = this.draft.definitions[at]?.owner ?? TOP) {
      members.push(this.draft.term('member', this.draft.term('definition', at), name));
    }
    return members.length > 0 ? this.draft.term('first', ...members, global) : global;
  }

  private name(node: IR.Name, scope: Scope, role: Role): TermId {
    const variable = lookUp(scope, node.name);
    const term = variable?.term ?? this.undeclared(node.name, scope);
    this.draft.use(writtenName(node.name), node, term, role, scope, variable);
    return term;
  }

  private bind(target: IR.Name | undefined, value: TermId, scope: Scope): void {
    const variable = target && lookUp(scope, target.name);
    if (!target || !variable) return;
    this.draft.claimed.add(target.start);
    if (!variable.isTyped) this.draft.include(variable.values ?? variable.term, value);
  }

  /** A variable that is tested for a type is taken to have it, wherever in the function. */
  private narrow(subject: IR.Expression, type: IR.Expression, scope: Scope): void {
    this.visit(subject, scope);
    const types = (type.kind === 'list' ? type.elements.map(({ value }) => value) : [type]).map((one) =>
      this.visit(one, scope),
    );
    const variable = subject.kind === 'name' ? lookUp(scope, subject.name) : undefined;
    if (variable && !variable.isNamed)
      this.draft.include(variable.term, this.draft.term('instance', this.draft.term('any', ...types)));
  }

  private call({ callee, arguments: given, construct }: IR.Call, scope: Scope): TermId {
    const { draft } = this;
    const called = this.visit(callee, scope, 'call');
    const [name, [first, second]] = ['name' in callee ? callee.name : undefined, given];
    if (name === 'isinstance' && first && second) {
      this.narrow(first.value, second.value, scope);
      return FOREIGN;
    }
    const term = draft.terms[called];
    const receiver = term?.[0] === 'member' ? term[1] : UNKNOWN;
    const values = given.map(({ value }) =>
      value.kind === 'function'
        ? this.declarations.inlineFunction(value.function, scope, receiver)
        : this.visit(value, scope),
    );
    if (name === 'cast' && values.length === 2) return draft.term('instance', values[0] ?? UNKNOWN);
    return draft.term(construct ? 'instance' : 'call', called);
  }

  /** An import, or a part of one: the variable is only another name for it. */
  private isImported(value: IR.Expression, scope: Scope, isUnpacked: boolean): boolean {
    const node = unwrapped(value);
    if (node.kind === 'member') return this.isImported(node.object, scope, isUnpacked);
    if (node.kind === 'name') return isUnpacked && lookUp(scope, node.name)?.isImport === true;
    return node.kind === 'import';
  }

  private assign(node: IR.Assign, scope: Scope): TermId {
    const { target, value } = node;
    if (target.kind === 'member') return this.declarations.memberAssignment(node, target, scope);
    const variable = target.kind === 'name' ? lookUp(scope, target.name) : undefined;
    if (target.kind !== 'name' || !variable) {
      this.visit(target, scope, 'write');
      return this.visit(value, scope);
    }
    const name = target.name === this.draft.file.exportsVariable ? '' : writtenName(target.name);
    // In `{ a } = b`, one word is both the member and the variable.
    const isUnpacked = value.kind === 'member' && value.start <= target.start;
    if (this.isImported(value, scope, isUnpacked)) return this.assignImport(node, name, variable, scope);
    if (isUnpacked) this.visit(value, scope);

    const choices = choicesOf(value);
    if (isIdentifier(name) && choices.every((one) => one.kind === 'function' || one.kind === 'class')) {
      for (const one of choices) {
        const position = this.declarations.named(
          name,
          one,
          scope,
          one === value ? node : one,
          one === value ? target : one,
        );
        this.draft.include(variable.term, this.draft.term('definition', position));
      }
      this.typed(node.type, scope);
      variable.isNamed = true;
      return variable.term;
    }
    const isNew = !variable.isNamed && isIdentifier(name) && lookUp(this.draft.scopes[0], target.name) === variable;
    const isAlias = name === 'default' && value.kind === 'name';
    let inner = scope;
    if (isNew && !isAlias) {
      const isAliasOfType = /^(?:declare )?type\s/.test(this.draft.file.text.slice(node.start, target.start));
      const position = this.draft.define(name, isAliasOfType ? 'type' : 'variable', TOP, node, target);
      variable.isNamed = true;
      variable.values = this.draft.definitions[position]?.value;
      this.draft.include(variable.term, this.draft.term('definition', position));
      if (scope.within === TOP) inner = { ...scope, within: position };
    } else this.name(target, scope, 'write');
    const term = this.visit(value, inner);
    if (inner !== scope) this.declarations.implementation(node, inner);
    const declared = this.typed(node.type, inner) || (node.declares ? this.structOf(name, target, scope) : UNKNOWN);
    if (declared || !variable.isTyped) this.draft.include(variable.values ?? variable.term, declared || term);
    variable.isTyped ||= declared !== UNKNOWN;
    return term;
  }

  private assignImport({ target, value }: IR.Assign, name: string, variable: Variable, scope: Scope): TermId {
    const { draft } = this;
    const term = this.visit(value, scope, 'import');
    const node = unwrapped(value);
    const imported = writtenName(('name' in node ? node.name : undefined) ?? 'default');
    variable.isNamed = variable.isImport = true;
    draft.include(variable.term, term);
    // The word is looked for from the left, where `a as b` has the imported one.
    draft.use(imported, { start: target.start, end: target.start + imported.length }, term, 'import', scope);
    draft.use(name, target, term, 'import', scope);
    if (imported !== name && isIdentifier(name)) draft.renames.push([imported, name, term]);
    return term;
  }
}

export function outlineOf(file: IR.FileIR, language: Language): Outline {
  const draft = new Draft(file);
  const extractor = new Extractor(draft, language);
  const top = extractor.enter(file.main, { within: TOP });
  for (const statement of file.main.body) extractor.visit(statement, top);
  for (const { specifier, names } of file.imports) {
    for (const named of names)
      draft.use(writtenName(named.name), named, draft.term('import', specifier, named.name), 'import', top);
  }
  const preprocessed = language.semantics.linksByName ? notePreprocessed(draft, top) : [];
  noteLeftovers(extractor, language);

  const exported = file.exports ?? file.main.locals.filter(isIdentifier).map((name) => [name, name] as const);
  return {
    terms: draft.terms,
    definitions: draft.definitions,
    uses: draft.uses(),
    renames: draft.renames,
    exports: [
      ...[...exported].map(([name, variable]): [string, TermId] => [name, lookUp(top, variable)?.term ?? UNKNOWN]),
      ...preprocessed,
    ],
    moduleValue: file.exportsVariable === undefined ? undefined : lookUp(top, file.exportsVariable)?.term,
    wildcards: file.wildcards,
    imports: file.imports.map(({ specifier, names }) => ({ specifier, names: names.map(({ name }) => name) })),
    parameterTypes: [...draft.parameterTypes],
  };
}
