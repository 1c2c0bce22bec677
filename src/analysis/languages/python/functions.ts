import { member, named } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerArguments, lowerExpression } from './expressions.ts';
import { lowerBlock, lowerStatement } from './statements.ts';
import { lowerAnnotation } from './types.ts';

const ENUM_BASE = /(?:Enum|Flag|Choices)$/;
const GETTER = /(?:^|[._])property$/;
const SETTER = /\.(?:setter|deleter)$/;
/** These say what kind of definition it is, and leave its behaviour alone. */
const MARKER = /^(?:\w+\.)?(?:staticmethod|classmethod|abstractmethod|override|final)$/;
const ALWAYS_STATIC = new Set(['__new__', '__init_subclass__', '__class_getitem__']);

interface Definition {
  /** The `def` or `class`. */
  node: SyntaxNode;
  name: string;
  decorators: SyntaxNode[];
  /** The text of each decorator. */
  marks: string[];
}

export function definitionOf(builder: Builder, written: SyntaxNode): Definition {
  const node = fieldOf(written, 'definition') ?? written;
  const decorators = written.children.flatMap((child) => (child.type === 'decorator' ? child.children : []));
  for (const variable of fieldOf(node, 'type_parameters')?.children ?? []) {
    builder.bind(/\w+/.exec(builder.textOf(variable))?.[0] ?? '', variable);
  }
  const marks = decorators.map((decorator) => builder.textOf(decorator));
  return { node, name: builder.textOf(fieldOf(node, 'name')), decorators, marks };
}

export const isOverload = ({ marks }: Definition): boolean => marks.some((mark) => /(?:^|\.)overload$/.test(mark));

function lowerDecorators(builder: Builder, decorators: SyntaxNode[] = []): IR.Expression[] | undefined {
  const kept = decorators.filter((decorator) => !MARKER.test(builder.textOf(decorator)));
  return kept.length > 0 ? kept.map((decorator) => lowerExpression(builder, decorator)) : undefined;
}

function lowerParameters(builder: Builder, list: SyntaxNode | undefined): IR.Parameter[] {
  const parameters: IR.Parameter[] = [];
  let keywordOnly = false;
  for (const node of list?.children ?? []) {
    if (node.type === 'keyword_separator') keywordOnly = true;
    if (node.type.endsWith('_separator')) continue;
    const head = node.type.endsWith('_parameter') ? (node.children[0] ?? node) : node;
    const rest = head.type === 'list_splat_pattern' ? 'list' : head.type.startsWith('dict') ? 'record' : undefined;
    const value = fieldOf(node, 'value');
    parameters.push({
      start: node.start,
      end: node.end,
      name: builder.textOf(rest ? head.children[0] : head),
      default: value && lowerExpression(builder, value),
      rest,
      keywordOnly: keywordOnly && !rest,
      // The annotation of `*args` is that of each element.
      ...lowerAnnotation(builder, rest ? undefined : fieldOf(node, 'type')),
    });
    if (rest) keywordOnly = true;
  }
  return parameters;
}

interface FunctionOptions {
  label?: string;
  decorators?: SyntaxNode[];
  /** The key of its class. */
  owner?: string;
  hasReceiver?: boolean;
  isAbstract?: boolean;
}

/** A `def` or a `lambda`. */
export function lowerFunction(builder: Builder, node: SyntaxNode, options: FunctionOptions): IR.FunctionIR {
  const name = builder.textOf(fieldOf(node, 'name')) || (options.label ?? '');
  const key = options.owner ? builder.uniqueKey(`${options.owner}.${name}`) : builder.key(name || '()');
  const decorators = lowerDecorators(builder, options.decorators);
  const all = lowerParameters(builder, fieldOf(node, 'parameters'));
  const receiver = options.hasReceiver && !all[0]?.rest ? all[0]?.name : undefined;
  const returnType = lowerAnnotation(builder, fieldOf(node, 'return_type')).type;
  const written = fieldOf(node, 'body');

  return builder.inFunction(key, () => {
    for (const parameter of all) {
      builder.scope.renamed.delete(parameter.name);
      builder.bind(parameter.name, parameter);
    }
    const body = node.type === 'lambda' ? [lowerResult(builder, written)] : lowerBlock(builder, written);
    const isStub = options.isAbstract || builder.textOf(written?.children.at(-1)) === '...';
    const lowered: IR.FunctionIR = {
      start: node.start,
      end: node.end,
      key,
      name,
      parameters: receiver ? all.slice(1) : all,
      receiver,
      locals: builder.locals,
      body,
      decorators,
      returnType,
      async: hasToken(node, 'async'),
      generator: builder.scope.yields,
      abstract: isStub && body.every(({ kind }) => kind === 'throw'),
    };
    builder.functions.push(lowered);
    return lowered;
  });
}

function lowerResult(builder: Builder, node: SyntaxNode | undefined): IR.Statement {
  const value = lowerExpression(builder, node);
  return { kind: 'return', start: value.start, end: value.end, value, synthetic: true };
}

function lowerMethod(builder: Builder, owner: string, { node, name, decorators, marks }: Definition): IR.Method {
  const accessor = marks.findIndex((mark) => GETTER.test(mark) || SETTER.test(mark));
  const accessorRole = GETTER.test(marks[accessor] ?? '') ? 'getter' : 'setter';
  const isPlain = marks.includes('staticmethod');
  const isAbstract = marks.some((mark) => mark.endsWith('abstractmethod')) || raisesNotImplemented(builder, node);
  const others = decorators.filter((_, position) => position !== accessor);
  return {
    name,
    role: accessor >= 0 ? accessorRole : name === '__init__' ? 'constructor' : 'method',
    static: isPlain || marks.includes('classmethod') || ALWAYS_STATIC.has(name),
    function: lowerFunction(builder, node, { decorators: others, owner, hasReceiver: !isPlain, isAbstract }),
  };
}

function raisesNotImplemented(builder: Builder, node: SyntaxNode): boolean {
  const last = fieldOf(node, 'body')?.children.at(-1);
  return last?.type === 'raise_statement' && builder.textOf(last).startsWith('raise NotImplemented');
}

/** Adds what one statement of a class body defines. */
function lowerMember(builder: Builder, lowered: IR.ClassIR, node: SyntaxNode): void {
  const { start, end } = node;
  const names = builder.scope.classBody?.names;
  const addField = (name: string, field: Partial<IR.Field>) => {
    lowered.fields.push({ start, end, name, static: true, ...field });
    names?.add(name);
  };
  const assignment = node.type === 'expression_statement' ? node.children[0] : undefined;
  const target = assignment?.type === 'assignment' ? assignment.children[0] : undefined;

  if (node.type.endsWith('_definition')) {
    const definition = definitionOf(builder, node);
    if (definition.node.type === 'class_definition') {
      addField(definition.name, { value: lowerClass(builder, definition, lowered.key) });
    } else if (!isOverload(definition)) {
      lowered.methods.push(lowerMethod(builder, lowered.key, definition));
      names?.add(definition.name);
    }
  } else if (assignment && target?.type === 'identifier' && fieldOf(assignment, 'right')?.type !== 'assignment') {
    const [name, right] = [builder.textOf(target), fieldOf(assignment, 'right')];
    const value = right && lowerExpression(builder, right, name);
    addField(name, { value, ...lowerAnnotation(builder, fieldOf(assignment, 'type')) });
  } else if (/^(?:if_statement|try_statement|block|\w+_clause)$/.test(node.type)) {
    // Whichever branch runs, its definitions are members.
    const parts = node.children.filter(({ field }) => field !== 'condition' && field !== 'value');
    for (const part of parts) lowerMember(builder, lowered, part);
  } else {
    const body = lowerStatement(builder, node);
    const result: IR.Expression = { kind: 'unknown', start, end, operands: [] };
    if (body.length > 0)
      addField(`%${lowered.fields.length}`, { value: { kind: 'sequence', start, end, body, result } });
  }
}

export function lowerClass(builder: Builder, { node, name, decorators }: Definition, outer?: string): IR.Expression {
  const { start, end } = node;
  const bases = lowerArguments(builder, fieldOf(node, 'superclasses'))
    .filter((argument) => !argument.name && builder.textOf(argument.value) !== 'object')
    .map(({ value }) => (value.kind === 'index' ? value.object : value));
  const lowered: IR.ClassIR = {
    start,
    end,
    key: outer ? builder.uniqueKey(`${outer}.${name}`) : builder.key(name),
    name,
    form: bases.some((base) => ENUM_BASE.test(builder.textOf(base))) ? 'enum' : 'class',
    bases,
    methods: [],
    fields: [],
    decorators: lowerDecorators(builder, decorators),
  };
  const enclosing = outer ? builder.scope.classBody?.owner : undefined;
  const owner = enclosing ? member(enclosing, name, node) : named(name, node);
  const body = fieldOf(node, 'body');
  builder.checkIndentation(body);
  builder.with('classBody', { owner, names: new Set() }, () => body && lowerMember(builder, lowered, body));
  builder.classes.push(lowered);
  return { kind: 'class', start, end, class: lowered };
}
