import { assign, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call as callOf, unknown } from '../shorthand.ts';
import { childOfType, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder, ClassScope } from './builder.ts';
import { BLOCK, CONSTRUCTOR, madeFunction, returning } from './functions.ts';
import { annotationNames, hasModifier } from './types.ts';

const spelling = (field: IR.Field) => field.name.replace('#0', '');
const capitalised = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);
const parameterFor = (field: IR.Field): IR.Parameter => {
  return { start: field.start, end: field.end, name: spelling(field), type: field.type };
};

/** Writes the members that the compiler or Lombok would. */
class Writer {
  private readonly at: IR.Span;

  constructor(
    private readonly builder: Builder,
    private readonly lowered: IR.ClassIR,
    private readonly receiver: string,
  ) {
    this.at = { start: lowered.start, end: lowered.start };
  }

  own(name: string, at = this.at): IR.Member {
    return member(named(this.receiver, at), name, at);
  }

  store(field: IR.Field, target = this.own(field.name, field)): IR.Statement {
    return statementOf(assign(target, named(spelling(field), field), field), true);
  }

  method(
    name: string,
    parts: Pick<IR.FunctionIR, 'parameters' | 'body' | 'returnType'>,
    at = this.at,
    isStatic = false,
  ) {
    const { builder, lowered } = this;
    const isSame = (other: IR.Method) =>
      other.name === name && other.function.parameters.length === parts.parameters.length;
    if (lowered.methods.some(isSame)) return;
    const role = name === CONSTRUCTOR ? 'constructor' : 'method';
    const shown = role === 'constructor' ? lowered.name : name;
    const receiver = isStatic ? undefined : this.receiver;
    const code = madeFunction(builder, builder.uniqueKey(`${lowered.key}.${shown}`), at, {
      name: shown,
      receiver,
      ...parts,
    });
    lowered.methods.push({ name, role, static: isStatic, function: code });
  }

  getter(name: string, field: IR.Field): void {
    this.method(
      name,
      { parameters: [], body: [returning(this.own(field.name, field))], returnType: field.type },
      field,
    );
  }

  /** It gives the instance back, so that it serves in a chain too. */
  setter(name: string, field: IR.Field, target?: IR.Member): void {
    const body = [this.store(field, target), returning(named(this.receiver, field))];
    this.method(name, { parameters: [parameterFor(field)], body }, field);
  }

  constructorFor(fields: IR.Field[]): void {
    this.method(CONSTRUCTOR, { parameters: fields.map(parameterFor), body: fields.map((field) => this.store(field)) });
  }

  /** An enum's `valueOf` throws unless it is given one of the names. */
  lookup(self: IR.Expression): void {
    const { at } = this;
    const test: IR.Expression = {
      kind: 'binary',
      ...at,
      operator: 'notEqual',
      left: named('name', at),
      right: unknown(at),
    };
    const check: IR.Statement = {
      kind: 'if',
      ...at,
      test,
      consequent: [{ kind: 'throw', ...at }],
      alternate: [],
      synthetic: true,
    };
    const parameters = [{ ...at, name: 'name' }];
    this.method('valueOf', { parameters, body: [check, returning(unknown(at))], returnType: { name: self } }, at, true);
  }

  /** Its builder fills an instance as it goes. */
  builderFor(self: IR.Expression, fields: IR.Field[]): void {
    const { builder, at } = this;
    const name = `${this.lowered.name}Builder`;
    const key = builder.uniqueKey(`${this.lowered.key}.${name}`);
    const product = { ...at, name: '%product', value: { ...callOf(self, [], at), construct: true } };
    const made: IR.ClassIR = { ...at, key, name, form: 'class', bases: [], methods: [], fields: [product] };
    const writer = new Writer(builder, made, 'this');
    for (const field of fields)
      writer.setter(spelling(field), field, member(writer.own(product.name), field.name, field));
    writer.getter('build', product);
    builder.classes.push(made);
    builder.types.define(key, { kind: 'class', ...at, class: made });
    const start = { ...callOf(named(key, at), [], at), construct: true };
    this.method('builder', { parameters: [], body: [returning(start)] }, at, true);
  }
}

function addLombok(
  builder: Builder,
  writer: Writer,
  scope: ClassScope,
  node: SyntaxNode,
  members: SyntaxNode[],
  fields: IR.Field[],
) {
  const onClass = annotationNames(builder, node);
  const has = (pattern: RegExp, names = onClass) => names.some((name) => pattern.test(name));
  const required: IR.Field[] = [];
  for (const declaration of members) {
    const starts = fieldsOf(declaration, 'declarator').map(({ start }) => start);
    for (const field of fields.filter(({ start }) => starts.includes(start))) {
      const onField = annotationNames(builder, declaration);
      const name = capitalised(spelling(field));
      if (has(/^(?:Data|Value|Getter)$/) || onField.includes('Getter')) {
        writer.getter(`get${name}`, field);
        if (field.type?.primitive === 'boolean') writer.getter(`is${name}`, field);
      }
      if (has(/^(?:Data|Setter)$/) || onField.includes('Setter')) writer.setter(`set${name}`, field);
      if (!field.value && (hasModifier(declaration, 'final') || onField.includes('NonNull'))) required.push(field);
    }
  }
  if (has(/^(?:Value|AllArgsConstructor)$/)) writer.constructorFor(fields);
  if (has(/^(?:Data|RequiredArgsConstructor)$/)) writer.constructorFor(required);
  if (has(/^NoArgsConstructor$/)) writer.constructorFor([]);
  if (has(/^(?:Super)?Builder$/) && scope.self) writer.builderFor(scope.self, fields);
}

function callsConstructor({ body }: IR.FunctionIR, kind: 'super' | 'member'): boolean {
  return body.some((statement) => {
    const callee =
      statement.kind === 'expression' && statement.expression.kind === 'call' && statement.expression.callee;
    return callee && callee.kind === kind && (callee.kind === 'super' || callee.name === CONSTRUCTOR);
  });
}

/** A record's accessors and constructor, what Lombok's annotations ask for, and the unwritten start of constructors. */
export function addImpliedMembers(
  builder: Builder,
  scope: ClassScope,
  node: SyntaxNode,
  members: SyntaxNode[],
  lowered: IR.ClassIR,
): void {
  const writer = new Writer(builder, lowered, scope.receiver);
  const fields = lowered.fields.filter((field) => !field.static);
  if (node.type === 'record_declaration') {
    const compact = members.find(({ type }) => type === 'compact_constructor_declaration');
    const written = lowered.methods.find((method) => method.function.start === compact?.start);
    written?.function.body.push(...fields.map((field) => writer.store(field)));
    writer.constructorFor(fields);
    for (const field of fields) writer.getter(spelling(field), field);
  }
  if (lowered.form === 'enum' && scope.self) writer.lookup(scope.self);
  if (builder.usesLombok) addLombok(builder, writer, scope, node, members, fields);
  if (lowered.bases[0]?.kind === 'name' && lowered.bases[0].name === 'Thread')
    writer.method('start', { parameters: [], body: [returning(callOf(writer.own('run'), [], writer.own('run')))] });

  const hasBlocks = lowered.methods.some(({ name }) => name === BLOCK);
  if (hasBlocks && !lowered.methods.some(({ role }) => role === 'constructor')) writer.constructorFor([]);
  for (const { role, function: code } of lowered.methods) {
    if (role !== 'constructor' || callsConstructor(code, 'member')) continue;
    const at = { start: code.start, end: code.start };
    if (hasBlocks) code.body.unshift(statementOf(callOf(writer.own(BLOCK, at), [], at), true));
    if (childOfType(node, 'superclass') && !callsConstructor(code, 'super'))
      code.body.unshift(statementOf(callOf({ kind: 'super', ...at }, [], at), true));
  }
}
