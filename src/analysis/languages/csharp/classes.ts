import { assign, literal, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, list } from '../shorthand.ts';
import { childOfType, fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, THIS, typeKey } from './builder.ts';
import { lowerArguments } from './calls.ts';
import { lowerExpression } from './expressions.ts';
import {
  hasAttribute,
  lowerAttributes,
  lowerFunction,
  modifiersOf,
  parametersIn,
  setField,
  type Shape,
} from './functions.ts';
import { initialiserOf } from './statements.ts';
import { classOf, declareTypeParameters, lowerType, pathOf, typeArgumentsOf } from './types.ts';

export const isTypeDeclaration = ({ type }: SyntaxNode): boolean =>
  /^(?:class|struct|record|interface|enum)_declaration$/.test(type);

/** MediatR's interfaces, and those that projects model on them. The first type argument is the message. */
const MESSAGE_HANDLER = /^[\w.]*\bI\w*Handler</;

const membersOf = (node: SyntaxNode): SyntaxNode[] =>
  node.children.find(({ type }) => type.endsWith('declaration_list'))?.children ?? [];

const declaratorsOf = (node: SyntaxNode): SyntaxNode[] =>
  childOfType(node, 'variable_declaration')?.children.filter(({ type }) => type === 'variable_declarator') ?? [];

const declaredTypeOf = (node: SyntaxNode) => fieldOf(childOfType(node, 'variable_declaration') ?? node, 'type');

const keyOf = (variable: string) => variable.replaceAll(/#\d+/g, '');

/** Gives a type its module variable. A nested one's is a dotted name, and any other has a number, so no member hides it. */
export function declareType(builder: Builder, node: SyntaxNode, outer?: string): string {
  const name = builder.nameOf(fieldOf(node, 'name'));
  const { name: local } = builder.declare(outer ? `${keyOf(outer)}.${name}` : `${name}#0`, node);
  if (!builder.inThisBlock(typeKey(name))) builder.bind(typeKey(name), { local });
  return local;
}

class ClassLowering {
  private readonly lowered: IR.ClassIR;
  private readonly members: SyntaxNode[];
  private readonly primary: SyntaxNode | undefined;
  /** With a primary constructor, initialisers see its parameters, so they run inside it. */
  private readonly initialisers: (() => IR.Statement)[] = [];
  private bindsProperties = false;
  private assignedNames?: Set<string>;

  constructor(
    private readonly builder: Builder,
    private readonly node: SyntaxNode,
    private readonly variable: string,
    private readonly namespace: string,
  ) {
    const { start, end, type } = node;
    const form = type === 'interface_declaration' ? 'interface' : type === 'enum_declaration' ? 'enum' : 'class';
    const name = builder.nameOf(fieldOf(node, 'name'));
    const whole = modifiersOf(builder, node).includes('partial') ? `${namespace} ${keyOf(variable)}` : undefined;
    this.lowered = {
      start,
      end,
      key: builder.uniqueKey(keyOf(variable)),
      name,
      form,
      whole,
      bases: [],
      methods: [],
      fields: [],
    };
    this.members = membersOf(node);
    this.primary = childOfType(node, 'parameter_list');
  }

  lower(): void {
    const { builder, node, lowered, variable } = this;
    const { start, end } = node;
    declareTypeParameters(builder, node);
    const nested = this.members
      .filter(isTypeDeclaration)
      .map((inner) => ({ inner, local: declareType(builder, inner, variable) }));
    this.addBases();
    this.declareMembers();
    const attributes = (lowered.decorators = lowerAttributes(builder, node));
    this.bindsProperties = hasAttribute(attributes, 'BindProperties') !== undefined;
    for (const { inner, local } of nested) {
      lowerClass(builder, inner, local, this.namespace);
      const name = builder.nameOf(fieldOf(inner, 'name'));
      lowered.fields.push({ start: inner.start, end: inner.end, name, static: true, value: named(local, inner) });
    }
    for (const item of this.members) this.addMember(item);
    if (this.primary) this.addPrimaryConstructor(this.primary);
    builder.classes.push(lowered);
    builder.definitions.push(
      statementOf(assign(named(variable, node), { kind: 'class', start, end, class: lowered }, node, 'constant'), true),
    );
  }

  private addBases(): void {
    const { builder, lowered } = this;
    for (const written of lowered.form === 'enum' ? [] : (childOfType(this.node, 'base_list')?.children ?? [])) {
      const type = fieldOf(written, 'type') ?? written;
      const base = classOf(builder, type);
      // Only convention tells an interface from a base class without finding it.
      const isInterface = lowered.form === 'class' && /^I[A-Z]/.test(pathOf(builder, type)?.at(-1) ?? '');
      const message = MESSAGE_HANDLER.test(builder.textOf(type))
        ? pathOf(builder, typeArgumentsOf(type)[0])?.at(-1)
        : undefined;
      if (message) builder.exports.set(`${message}.Handle`, this.variable);
      if (base) (isInterface ? (lowered.interfaces ??= []) : lowered.bases).push(base);
    }
  }

  private isStatic(node: SyntaxNode): boolean {
    return (
      node.type === 'enum_member_declaration' ||
      modifiersOf(this.builder, node).some((word) => word === 'static' || word === 'const')
    );
  }

  private declareMembers(): void {
    const { builder } = this;
    for (const item of [...parametersIn(this.primary), ...this.members]) {
      if (isTypeDeclaration(item) || /^(?:con|de)structor|^delegate/.test(item.type)) continue;
      for (const holder of [item, ...declaratorsOf(item)]) {
        const name = builder.nameOf(fieldOf(holder, 'name'));
        const isStatic =
          (this.isStatic(item) || this.isConstant(item, name, initialiserOf(holder))) &&
          builder.inThisBlock(name)?.note?.isStatic !== false;
        if (name)
          builder.bind(name, { local: name, note: { owner: this.variable, isStatic, type: declaredTypeOf(item) } });
      }
    }
  }

  /** A private field that nothing assigns again is a constant in all but name. */
  private isConstant(item: SyntaxNode, name: string, value: SyntaxNode | undefined): boolean {
    const modifiers = modifiersOf(this.builder, item);
    if (modifiers.includes('const') || (modifiers.includes('static') && modifiers.includes('readonly')))
      return value !== undefined;
    const isShared =
      modifiers.some((word) => /^(?:public|internal|protected)$/.test(word)) || this.lowered.whole !== undefined;
    if (
      isShared ||
      item.type !== 'field_declaration' ||
      !value?.type.endsWith('_literal') ||
      value.type === 'null_literal'
    )
      return false;
    if (childOfType(item, 'attribute_list')) return false;
    this.assignedNames ??= assignedNamesIn(this.builder, this.node);
    return !this.assignedNames.has(name);
  }

  private addField(item: SyntaxNode, holder: SyntaxNode, written: SyntaxNode | undefined): void {
    const { builder } = this;
    const [name, declared] = [builder.nameOf(fieldOf(holder, 'name')), declaredTypeOf(item)];
    const constant = this.isConstant(item, name, written);
    const isStatic = constant || this.isStatic(item);
    const start = item.type === 'event_field_declaration' ? literal(null, holder) : undefined;
    const lowerValue = () => (written ? lowerExpression(builder, written, declared, name) : start);
    const isLate = written && this.primary && !isStatic;
    if (isLate) this.initialisers.push(() => setField(name, lowerValue(), holder));
    this.lowered.fields.push({
      start: holder.start,
      end: holder.end,
      name,
      type: lowerType(builder, declared),
      value: isLate ? undefined : lowerValue(),
      static: isStatic,
      constant,
      decorators: this.attributesOf(item),
    });
  }

  /** `[BindProperties]` on a class stands for `[BindProperty]` on each property that can be set. */
  private attributesOf(item: SyntaxNode): IR.Call[] | undefined {
    const { builder } = this;
    const own = lowerAttributes(builder, item);
    const isBound =
      this.bindsProperties &&
      !hasAttribute(own, 'BindNever') &&
      /\bpublic\b[^]*(?<!private )\bset;/.test(builder.textOf(item));
    return isBound ? [...(own ?? []), call(builder.libraryType('BindProperty', item), [], item)] : own;
  }

  private addMethod(item: SyntaxNode, role: IR.Method['role'], shape: Omit<Shape, 'key'>, node = item): IR.FunctionIR {
    const { builder, lowered } = this;
    const isStatic = this.isStatic(item);
    const key = builder.uniqueKey(`${lowered.key}.${shape.name}`);
    const code = lowerFunction(builder, node, { ...shape, key, receiver: isStatic ? undefined : THIS });
    lowered.methods.push({ name: shape.name, role, static: isStatic, function: code });
    return code;
  }

  private addProperty(item: SyntaxNode): void {
    const [accessors, value, type] = [
      fieldOf(item, 'accessors')?.children ?? [],
      fieldOf(item, 'value'),
      fieldOf(item, 'type'),
    ];
    const isIndexer = item.type === 'indexer_declaration';
    const name = isIndexer ? '[]' : this.builder.nameOf(fieldOf(item, 'name'));
    const parameters = parametersIn(fieldOf(item, 'parameters'));
    const usesOwnField = /\bfield\b/.test(this.builder.textOf(item));
    if (value?.type === 'arrow_expression_clause' && !usesOwnField) {
      this.addMethod(item, isIndexer ? 'method' : 'getter', { name, parameters, returns: type, body: value });
      return;
    }
    const written = accessors.filter((accessor) => fieldOf(accessor, 'body'));
    if (!isIndexer && (written.length === 0 || usesOwnField)) {
      this.addField(item, item, value?.type === 'arrow_expression_clause' ? undefined : value);
      return;
    }
    for (const accessor of written) {
      const body = fieldOf(accessor, 'body');
      if (hasToken(accessor, 'get'))
        this.addMethod(item, isIndexer ? 'method' : 'getter', { name, parameters, returns: type, body }, accessor);
      else
        this.addMethod(
          item,
          isIndexer ? 'method' : 'setter',
          { name: isIndexer ? '[]=' : name, parameters, sets: type, body },
          accessor,
        );
    }
  }

  /** An event with accessors is the list of those two, which `+=` and `-=` call. */
  private addEvent(item: SyntaxNode, name: string): void {
    const { builder, lowered } = this;
    const { start, end } = item;
    const accessors = ['add', 'remove'].map((word): IR.Expression => {
      const accessor = fieldOf(item, 'accessors')?.children.find((each) => hasToken(each, word));
      if (!accessor) return literal(null, item);
      const key = builder.uniqueKey(`${lowered.key}.${name}.${word}`);
      const shape = { key, name: word, sets: fieldOf(item, 'type'), body: fieldOf(accessor, 'body') };
      return { kind: 'function', start, end, function: lowerFunction(builder, accessor, shape) };
    });
    lowered.fields.push({ start, end, name, static: this.isStatic(item), value: list(accessors, item) });
  }

  /** `: base(…)` or `: this(…)`, which is the base's plain constructor when it is left out. */
  private chain(initializer: SyntaxNode | undefined, at: IR.Span): IR.Statement[] {
    const { builder, lowered } = this;
    const isOwn = initializer !== undefined && hasToken(initializer, 'this');
    if (!isOwn && lowered.bases.length === 0) return [];
    const { start, end } = initializer ?? at;
    const callee: IR.Expression = isOwn ? member(named(THIS, at), lowered.name, at) : { kind: 'super', start, end };
    const given = lowerArguments(builder, initializer && childOfType(initializer, 'argument_list'));
    return [statementOf({ ...call(callee, [], { start, end }), arguments: given }, true)];
  }

  private addPrimaryConstructor(header: SyntaxNode): void {
    const written = parametersIn(header);
    for (const parameter of written) this.addField(parameter, parameter, undefined);
    const bases = childOfType(this.node, 'base_list');
    const prologue = (parameters: IR.Parameter[]) => [
      ...parameters.map((parameter) => setField(keyOf(parameter.name), named(parameter.name, parameter), parameter)),
      ...this.initialisers.map((lower) => lower()),
      ...this.chain(bases && (childOfType(bases, 'primary_constructor_base_type') ?? bases), header),
    ];
    this.addMethod(header, 'constructor', { name: this.lowered.name, parameters: written, prologue });
  }

  private addMember(item: SyntaxNode): void {
    const { builder } = this;
    const name = builder.nameOf(fieldOf(item, 'name'));
    const parameters = parametersIn(fieldOf(item, 'parameters'));
    const shape = {
      name,
      parameters,
      returns: fieldOf(item, 'returns') ?? fieldOf(item, 'type'),
      body: fieldOf(item, 'body'),
    };
    switch (item.type) {
      case 'field_declaration':
      case 'event_field_declaration':
        for (const declarator of declaratorsOf(item)) this.addField(item, declarator, initialiserOf(declarator));
        break;
      case 'event_declaration':
        this.addEvent(item, name);
        break;
      case 'enum_member_declaration':
        this.addField(item, item, undefined);
        break;
      case 'property_declaration':
      case 'indexer_declaration':
        this.addProperty(item);
        break;
      case 'method_declaration': {
        const code = this.addMethod(item, 'method', shape);
        code.through = pathOf(builder, childOfType(item, 'explicit_interface_specifier')?.children[0])?.at(-1);
        code.virtual = modifiersOf(builder, item).includes('virtual');
        const isAction = modifiersOf(builder, item).includes('public') && !this.isStatic(item);
        const attributes = code.decorators?.filter((decorator) => decorator.kind === 'call');
        if (isAction && !hasAttribute(attributes, 'NonAction')) code.directives = ['public'];
        if (!parameters[0] || !modifiersOf(builder, parameters[0]).includes('this')) break;
        code.directives = ['extension'];
        builder.exports.set(`${this.namespace} .${name}`, this.variable);
        break;
      }
      case 'constructor_declaration':
        if (this.isStatic(item)) this.addMethod(item, 'method', { ...shape, name: `static ${name}` });
        else
          this.addMethod(item, 'constructor', {
            ...shape,
            prologue: () => this.chain(childOfType(item, 'constructor_initializer'), fieldOf(item, 'name') ?? item),
          });
        break;
      case 'destructor_declaration':
        this.addMethod(item, 'method', { ...shape, name: `~${name}` });
        break;
      case 'operator_declaration':
      case 'conversion_operator_declaration':
        this.addMethod(item, 'method', {
          ...shape,
          name: `operator ${fieldOf(item, 'operator')?.type ?? builder.textOf(shape.returns)}`,
        });
        break;
      case 'extension_declaration':
        for (const inner of childOfType(item, 'extension_body')?.children ?? []) this.addMember(inner);
        break;
      default:
    }
  }
}

/** The names that something in the class writes to, apart from their declarations. */
function assignedNamesIn(builder: Builder, root: SyntaxNode): Set<string> {
  const names = new Set<string>();
  const visit = (node: SyntaxNode, isWritten: boolean): void => {
    if (isWritten && node.type === 'identifier') names.add(builder.nameOf(node));
    const writesAll = node.tokens.some(
      ({ type }) => type === '++' || type === '--' || type === 'ref' || type === 'out',
    );
    for (const child of node.children) {
      visit(child, isWritten || writesAll || (node.type === 'assignment_expression' && child.field === 'left'));
    }
  };
  visit(root, false);
  return names;
}

export function lowerClass(builder: Builder, node: SyntaxNode, variable: string, namespace: string): void {
  builder.inBlock(() => new ClassLowering(builder, node, variable, namespace).lower());
}
