import type * as IR from '../../analysis/ir/nodes.ts';
import { type Draft, isIdentifier, lookUp, type Scope, writtenName } from './draft.ts';
import type { Extractor } from './extract.ts';
import { addTo, type Kind, type TermId, UNKNOWN } from './outline.ts';

const METHOD_KINDS: Record<IR.Method['role'], Kind> = {
  method: 'method',
  constructor: 'constructor',
  destructor: 'method',
  getter: 'property',
  setter: 'property',
};

interface Setting {
  /** The definition that the function is. */
  position?: number;
  owner?: number;
  /** What its receiver is. */
  self?: TermId;
  /** For an inline function: what it is handed to. */
  handedTo?: TermId;
}

type Declared = IR.Expression & { kind: 'function' | 'class' };

const withDecorators = ({ start, end, decorators = [] }: IR.Span & { decorators?: IR.Expression[] }): IR.Span => ({
  start: Math.min(start, ...decorators.map((decorator) => decorator.start)),
  end,
});

/** Adds the definitions of functions, classes and their members to a draft. */
export class Declarations {
  /** The names of each class's members. */
  private readonly members = new Map<number, Map<string, number>>();
  /** Fields whose declared type their values do not change. */
  private readonly typedFields = new Set<number>();

  constructor(
    private readonly extractor: Extractor,
    private readonly draft: Draft,
  ) {}

  /** A function or class that is assigned to a variable. */
  named(name: string, value: Declared, scope: Scope, whole: IR.Span, target: IR.Span): number {
    if (value.kind === 'class') return this.class(value.class, scope, name, target);
    const span = withDecorators({ ...whole, decorators: value.function.decorators });
    const position = this.draft.define(name, 'function', scope.within, span, target);
    this.function(value.function, scope, { position, handedTo: value.function.receiver ? undefined : UNKNOWN });
    return position;
  }

  inlineFunction(code: IR.FunctionIR, scope: Scope, handedTo = UNKNOWN): TermId {
    const isNamed =
      isIdentifier(code.name) &&
      this.draft.file.text
        .slice(code.start, code.parameters[0]?.start ?? code.body[0]?.start ?? code.end)
        .includes(code.name);
    const position = isNamed ? this.draft.define(code.name, 'function', scope.within, code) : undefined;
    this.function(code, scope, { position, handedTo });
    return position === undefined ? UNKNOWN : this.draft.term('definition', position);
  }

  class(code: IR.ClassIR, scope: Scope, name = code.name, target: IR.Span = code): number {
    const { draft, extractor } = this;
    const owner = draft.define(name, code.form, scope.within, withDecorators(code), target);
    const itself = draft.term('definition', owner);
    const instance = draft.term('instance', itself);
    const variables = new Map([['this', { term: draft.term('any', instance) }]]);
    const inner: Scope = { parent: scope, span: code, variables, within: owner, owner };
    draft.scopes.push(inner);
    this.decorate(code, inner);
    const bases = [...code.bases, ...(code.interfaces ?? [])].map((base) => extractor.visit(base, inner, 'base'));
    const isAddition =
      code.whole !== undefined && code.methods.some((method) => method.function.start === code.start)
        ? true
        : undefined;
    Object.assign(draft.definitions[owner] ?? {}, { bases, whole: code.whole, isAddition });

    // Every member is known before any code that assigns to one.
    const methods = code.methods.map((method) => {
      const span = withDecorators(method.function);
      return { method, position: this.member(method.name, METHOD_KINDS[method.role], owner, span, method.function) };
    });
    for (const field of code.fields) this.field(field, inner, owner, instance);
    for (const { method, position } of methods) {
      this.function(method.function, inner, { position, owner, self: method.static ? itself : instance });
    }
    return owner;
  }

  record({ entries }: IR.RecordLiteral, scope: Scope): TermId {
    const { draft, extractor } = this;
    const self = draft.open();
    const named: [string, TermId][] = [];
    for (const { key, value } of entries) {
      const name = key?.kind === 'literal' && typeof key.value === 'string' && isIdentifier(key.value) ? key.value : '';
      if (key && name && value.kind === 'function') {
        const position = draft.define(name, 'method', scope.within, { start: key.start, end: value.end });
        this.function(value.function, scope, { position, self, handedTo: UNKNOWN });
        named.push([name, draft.term('definition', position)]);
        continue;
      }
      const term = extractor.visit(value, scope);
      if (key) extractor.visit(key, scope);
      else draft.include(self, term);
      // Keys of plain data lead nowhere, and may be secret.
      if (name && value.kind !== 'literal') named.push([name, term]);
    }
    draft.include(self, draft.record(named));
    return self;
  }

  /** An object with methods implements the type that its variable, `scope.within`, is declared with. */
  implementation({ value, type }: IR.Assign, scope: Scope): void {
    const { draft, extractor } = this;
    const entries = value.kind === 'record' ? value.entries : [];
    const names = entries.flatMap(({ key, value: each }) =>
      key?.kind === 'literal' && each.kind === 'function' ? key.value : [],
    );
    if (!type?.name || names.length === 0) return;
    Object.assign(draft.definitions[scope.within] ?? {}, { bases: [extractor.visit(type.name, scope, 'base')] });
    for (const method of draft.definitions.slice(scope.within)) {
      if (method.owner === scope.within && names.includes(method.name)) method.isMember = true;
    }
  }

  /** `self.a = …` declares a field, `A.prototype.b = …` a method, and `exports.c = …` a part of an object. */
  memberAssignment(node: IR.Assign, target: IR.Member, scope: Scope): TermId {
    const { draft, extractor } = this;
    const { object, name } = target;
    const declared = extractor.typed(node.type, scope);
    const variable = object.kind === 'name' ? lookUp(scope, object.name) : undefined;
    const named = { start: object.end, end: target.end };

    if (scope.owner !== undefined && variable && variable === scope.receiver) {
      const known = this.members.get(scope.owner)?.get(name);
      const position = known ?? this.member(name, 'field', scope.owner, node, named);
      extractor.visit(target, scope, 'write');
      const value = extractor.visit(node.value, scope);
      const field = draft.definitions[position];
      if (field && known === undefined) field.isImplied = true;
      if (field?.kind === 'field' && !this.typedFields.has(position)) draft.include(field.value, declared || value);
      if (declared) this.typedFields.add(position);
      return value;
    }

    const constructor =
      object.kind === 'member' && object.name === 'prototype' ? this.definitionOf(object.object, scope) : undefined;
    const isOwnObject =
      variable !== undefined && variable === lookUp(draft.scopes[0], object.kind === 'name' ? object.name : '');
    if (node.value.kind === 'function' && constructor !== undefined) {
      const position = this.member(name, 'method', constructor, node, named);
      const self = draft.term('instance', draft.term('definition', constructor));
      this.function(node.value.function, scope, { position, owner: constructor, self });
      extractor.visit(object, scope);
      return draft.term('definition', position);
    }
    let value: TermId;
    if (node.value.kind === 'function' && isOwnObject && !scope.parent) {
      const position = draft.define(name, 'function', scope.within, node, named);
      this.function(node.value.function, scope, { position, self: variable.term });
      value = draft.term('definition', position);
    } else value = extractor.visit(node.value, scope);
    extractor.visit(target, scope, 'write');
    if (isOwnObject && !scope.parent) draft.include(variable.values ?? variable.term, draft.record([[name, value]]));
    return value;
  }

  private definitionOf(node: IR.Expression, scope: Scope): number | undefined {
    const { terms } = this.draft;
    const choices = node.kind === 'name' ? terms[lookUp(scope, node.name)?.term ?? UNKNOWN] : undefined;
    const first = choices?.[0] === 'any' ? terms[choices[1] ?? UNKNOWN] : undefined;
    return first?.[0] === 'definition' ? first[1] : undefined;
  }

  private member(name: string, kind: Kind, owner: number, whole: IR.Span, named?: IR.Span): number {
    return this.adopt(this.draft.define(name, kind, owner, whole, named), name, owner);
  }

  private adopt(position: number, name: string, owner: number): number {
    Object.assign(this.draft.definitions[position] ?? {}, { isMember: true });
    this.members.set(owner, (this.members.get(owner) ?? new Map<string, number>()).set(name, position));
    return position;
  }

  private field(field: IR.Field, scope: Scope, owner: number, instance: TermId): void {
    const { draft, extractor } = this;
    const { name, value } = field;
    if (value?.kind === 'class') return void this.adopt(this.class(value.class, scope, name, field), name, owner);
    if (!isIdentifier(name)) return value ? void extractor.visit(value, scope) : undefined;
    if (field.static && value?.kind === 'name' && value.name.endsWith(`.${name}`)) {
      // A nested class that the front end has made a variable of the module.
      const alias = { name, kind: 'field', owner, line: 0, first: 0, last: 0, isAlias: true } as const;
      return void this.adopt(
        draft.definitions.push({ ...alias, value: lookUp(scope, value.name)?.term ?? UNKNOWN }) - 1,
        name,
        owner,
      );
    }
    const isMethod = value?.kind === 'function';
    const position = this.member(name, isMethod ? 'method' : 'field', owner, withDecorators(field), field);
    const inner = { ...scope, within: position };
    this.decorate(field, inner);
    const declared = extractor.typed(field.type, inner) || extractor.structOf(name, field, inner);
    if (isMethod) return this.function(value.function, scope, { position, owner, self: instance, handedTo: UNKNOWN });
    const assigned = value ? extractor.visit(value, inner) : UNKNOWN;
    draft.include(draft.definitions[position]?.value ?? draft.open(), declared || assigned);
    if (declared) this.typedFields.add(position);
  }

  /** `@a` calls `a` as surely as `@a()` does. */
  private decorate({ decorators = [] }: { decorators?: IR.Expression[] }, scope: Scope): void {
    for (const decorator of decorators) this.extractor.visit(decorator, scope, 'call');
  }

  private function(
    code: IR.FunctionIR,
    outer: Scope,
    { position, owner = outer.owner, self, handedTo }: Setting,
  ): void {
    const { draft, extractor } = this;
    const within = position ?? outer.within;
    const around = { ...outer, within, owner };
    const result = (position === undefined ? undefined : draft.definitions[position]?.value) ?? draft.open();
    const declared = extractor.typed(code.returnType, around);
    draft.include(result, declared);
    this.decorate(code, around);

    const scope = extractor.enter(code, { parent: outer, within, owner, returns: declared ? undefined : result });
    const receiver = code.receiver === undefined ? undefined : scope.variables.get(code.receiver);
    if (receiver && self !== undefined) draft.include(receiver.term, self);
    const isMethod = position !== undefined && draft.definitions[position]?.isMember;
    scope.receiver = receiver ? (isMethod ? receiver : undefined) : isMethod ? lookUp(outer, 'this') : outer.receiver;

    for (const parameter of code.parameters) {
      const { name, type } = parameter;
      this.decorate(parameter, around);
      const typed = extractor.typed(type, around) || extractor.structOf(writtenName(name), parameter, around);
      const fallback = parameter.default ? extractor.visit(parameter.default, scope) : UNKNOWN;
      const variable = scope.variables.get(name);
      if (!variable) continue;
      const guess = handedTo !== undefined && !type && isIdentifier(name) && !this.isAnnotated(parameter);
      draft.include(variable.term, typed || (guess ? draft.term('callback', name, handedTo) : fallback));
      if (typed && isIdentifier(name)) addTo(draft.parameterTypes, name, typed);
    }
    for (const statement of code.body) extractor.visit(statement, scope);
  }

  /** With a type that the front end makes nothing of, such as `any`. */
  private isAnnotated({ start, end }: IR.Span): boolean {
    return this.draft.file.text.slice(start, end).includes(':');
  }
}
