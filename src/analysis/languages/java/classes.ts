import { assign, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call as callOf, sequence, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, type ClassScope, OUTER } from './builder.ts';
import { lowerArguments } from './calls.ts';
import { lowerExpression } from './expressions.ts';
import { lowerMethod, noteTypeVariables } from './functions.ts';
import { addImpliedMembers } from './implied.ts';
import { lowerAll } from './statements.ts';
import { annotationNames, arrayOf, hasModifier, lowerAnnotations, lowerClassName } from './types.ts';

const isClass = ({ type }: SyntaxNode) => /^(?:class|interface|enum|record|annotation_type)_declaration$/.test(type);
const isField = ({ type }: SyntaxNode) => type === 'field_declaration' || type === 'constant_declaration';
const isCode = ({ type }: SyntaxNode) => /^(?:method_|(?:compact_)?constructor_|static_init|block$)/.test(type);

const membersOf = (body: SyntaxNode | undefined): SyntaxNode[] =>
  body?.children.flatMap((node) => (node.type === 'enum_body_declarations' ? node.children : node)) ?? [];

const componentsOf = (node: SyntaxNode): SyntaxNode[] => fieldOf(node, 'parameters')?.children ?? [];

const nameOf = (builder: Builder, node: SyntaxNode): string =>
  builder.textOf(fieldOf(node.type === 'spread_parameter' ? (node.children.at(-1) ?? node) : node, 'name'));

type Heading = Pick<ClassScope, 'key' | 'name' | 'self' | 'receiver' | 'isInner' | 'parent'>;

/** Gathers what a class declares, and the classes inside it, since code may use a member that comes after it. */
function survey(builder: Builder, heading: Heading, node: SyntaxNode, members: SyntaxNode[]): ClassScope {
  const scope: ClassScope = { ...heading, fields: new Map(), methods: new Map(), nested: new Map() };
  for (const component of componentsOf(node)) {
    scope.fields.set(nameOf(builder, component), { static: false });
    scope.methods.set(nameOf(builder, component), false);
  }
  for (const part of members) {
    const name = nameOf(builder, part);
    const isStatic = part.type === 'constant_declaration' || hasModifier(part, 'static');
    if (part.type === 'method_declaration') scope.methods.set(name, isStatic && (scope.methods.get(name) ?? true));
    else if (part.type === 'enum_constant') scope.fields.set(name, { static: true });
    else if (isField(part)) {
      for (const each of fieldsOf(part, 'declarator')) scope.fields.set(nameOf(builder, each), { static: isStatic });
    } else if (isClass(part)) {
      const key = builder.uniqueKey(`${scope.key}.${name}`);
      const isInner = part.type === 'class_declaration' && !isStatic && node.type !== 'interface_declaration';
      const inner = { key, name, self: named(key, part), receiver: 'this', isInner, parent: scope };
      scope.nested.set(name, survey(builder, inner, part, membersOf(fieldOf(part, 'body'))));
    }
  }
  for (const name of scope.fields.keys()) if (scope.methods.has(name)) builder.sharedNames.add(name);
  return scope;
}

function basesOf(builder: Builder, node: SyntaxNode): IR.Expression[] {
  return node.children
    .flatMap((part) => {
      if (part.type === 'superclass') return part.children;
      return part.type.endsWith('_interfaces') ? (part.children[0]?.children ?? []) : [];
    })
    .map((type) => lowerClassName(builder, type));
}

function lowerFields(builder: Builder, scope: ClassScope, node: SyntaxNode, changedLater: string): IR.Field[] {
  const decorators = lowerAnnotations(builder, node);
  return (isField(node) ? fieldsOf(node, 'declarator') : [node]).map((declarator) => {
    const { start, end } = declarator;
    const name = nameOf(builder, declarator);
    const declared = scope.fields.get(name) ?? { static: false };
    declared.type = arrayOf(builder, fieldOf(node, 'type'), fieldOf(declarator, 'dimensions'));
    const constant = declared.static && (node.type === 'constant_declaration' || hasModifier(node, 'final'));
    const written = fieldOf(declarator, 'value');
    let value = written && lowerExpression(builder, written);
    // Static blocks do not run before a field is read, so nothing is known of one that they set up.
    if (value && value.kind !== 'literal' && changedLater.includes(`${name}.`)) value = unknown(value, [value]);
    return { start, end, name: builder.fieldName(name, scope), value, decorators, constant, ...declared };
  });
}

function lowerConstant(builder: Builder, scope: ClassScope, node: SyntaxNode): IR.Field {
  const made = { ...callOf(builder.holderOf(scope, true, node), lowerArguments(builder, node), node), construct: true };
  const body = fieldOf(node, 'body');
  const name = builder.fieldName(nameOf(builder, node), scope);
  const value = body ? lowerAnonymousClass(builder, made, body) : made;
  return { start: node.start, end: node.end, name, static: true, value };
}

/**
 * A method takes its annotations from the one that it overrides, which is often generated. So models know it by its
 * class's annotations, as `RestController.Override`.
 */
const overridingIn = ({ decorators }: IR.ClassIR): IR.Expression[] | undefined =>
  decorators?.flatMap((each) => (each.kind === 'call' ? member(each.callee, 'Override', each) : []));

function lowerMembers(
  builder: Builder,
  scope: ClassScope,
  node: SyntaxNode,
  members: SyntaxNode[],
  lowered: IR.ClassIR,
) {
  const { fields, methods } = lowered;
  const staticBlocks = members
    .flatMap((part) => (part.type === 'static_initializer' ? builder.textOf(part) : []))
    .join();
  for (const part of [...componentsOf(node), ...members.filter(isField)])
    fields.push(...lowerFields(builder, scope, part, staticBlocks));
  for (const part of members) {
    const inner = isClass(part) ? scope.nested.get(nameOf(builder, part)) : undefined;
    if (inner) {
      builder.types.define(inner.key, lowerClass(builder, inner, part));
      fields.push({ start: part.start, end: part.start, name: inner.name, static: true, value: inner.self });
    } else if (part.type === 'enum_constant') fields.push(lowerConstant(builder, scope, part));
    else if (isCode(part)) {
      const components = part.type.startsWith('compact') ? fieldOf(node, 'parameters') : undefined;
      const method = lowerMethod(builder, scope, part, components);
      if (!method.function.decorators && annotationNames(builder, part).includes('Override'))
        method.function.decorators = overridingIn(lowered);
      methods.push(method);
    }
  }
  addImpliedMembers(builder, scope, node, members, lowered);
  if (scope.isInner)
    fields.push({ start: node.start, end: node.start, name: OUTER, type: { name: scope.parent?.self } });
}

function lowerClass(
  builder: Builder,
  scope: ClassScope,
  node: SyntaxNode,
  members = membersOf(fieldOf(node, 'body')),
  bases = basesOf(builder, node),
): IR.Expression {
  const { start, end, type } = node;
  const form = type === 'enum_declaration' ? 'enum' : /^(?:interface|annotation)/.test(type) ? 'interface' : 'class';
  const lowered: IR.ClassIR = { start, end, key: scope.key, name: scope.name, form, bases, methods: [], fields: [] };
  noteTypeVariables(builder, node);
  builder.inBlock(() => {
    lowered.decorators = lowerAnnotations(builder, node);
    lowerMembers(builder, scope, node, members, lowered);
  }, scope);
  builder.classes.push(lowered);
  return { kind: 'class', start, end, class: lowered };
}

/** A class inside code sees the instance around it, so its own has another name. */
function localHeading(builder: Builder, name: string): Heading {
  const parent = builder.owner;
  const depth = Number(parent?.receiver.split('#')[1] ?? 1) + 1;
  return { key: builder.key(name), name, receiver: `this#${depth}`, isInner: false, parent };
}

export function lowerLocalClass(builder: Builder, node: SyntaxNode): IR.Statement {
  const name = nameOf(builder, node);
  const self = builder.declare(name, node);
  const scope = survey(builder, { ...localHeading(builder, name), self }, node, membersOf(fieldOf(node, 'body')));
  return statementOf(assign(self, lowerClass(builder, scope, node), node));
}

export function lowerAnonymousClass(builder: Builder, made: IR.Call, body: SyntaxNode): IR.Expression {
  const members = membersOf(body);
  // `new HashMap<>() {{ put(…); }}` only fills the new object.
  if (builder.scope.key && members.every(({ type }) => type === 'block')) {
    const instance = builder.temporary(made);
    const heading = {
      key: builder.scope.key,
      name: '',
      receiver: instance.name,
      isInner: false,
      parent: builder.owner,
    };
    const scope = survey(builder, heading, body, []);
    for (const name of ['put', 'add', 'putAll', 'addAll', 'setProperty']) scope.methods.set(name, false);
    const filling = builder.inBlock(() => lowerAll(builder, members), scope);
    return sequence([statementOf(assign(instance, made, made), true), ...filling], instance, made);
  }
  const base = made.callee.kind === 'name' || made.callee.kind === 'member' ? made.callee.name : '';
  const heading = { ...localHeading(builder, `new ${base.replace(/.*\./, '')}`), name: '' };
  return {
    ...made,
    callee: lowerClass(builder, survey(builder, heading, body, members), body, members, [made.callee]),
  };
}

/** Methods and fields outside any class belong to one that is named after the file. */
export function lowerTopLevel(builder: Builder, root: SyntaxNode, fileName: string): void {
  const parts = root.children.map((node) =>
    node.type === 'local_variable_declaration' ? { ...node, type: 'field_declaration' } : node,
  );
  const isCompact = childOfType(root, 'method_declaration') !== undefined;
  const classes = (isCompact ? [root] : parts.filter(isClass)).map((node) => {
    const name = isCompact ? fileName : nameOf(builder, node);
    const key = builder.uniqueKey(name);
    const members = isCompact ? parts : membersOf(fieldOf(node, 'body'));
    const scope = survey(
      builder,
      { key, name, self: named(key, node), receiver: 'this', isInner: false },
      node,
      members,
    );
    builder.topLevel.set(name, scope);
    return { node, scope, members };
  });
  for (const { node, scope, members } of classes)
    builder.types.define(scope.key, lowerClass(builder, scope, node, members));
}
