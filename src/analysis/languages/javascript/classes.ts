import type * as ES from 'oxc-parser';
import { literal } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression, lowerKey } from './expressions.ts';
import { lowerDecorators, lowerFunction, lowerSignature } from './functions.ts';
import { lowerBlock } from './statements.ts';
import { lowerAnnotation } from './types.ts';

const ROLES = { constructor: 'constructor', method: 'method', get: 'getter', set: 'setter' } as const;

function open(builder: Builder, name: string, form: IR.ClassIR['form'], { start, end }: IR.Span): IR.ClassIR {
  const lowered = { start, end, key: builder.key(name || '{}'), name, form, bases: [], methods: [], fields: [] };
  builder.classes.push(lowered);
  return lowered;
}

function nameOf(builder: Builder, element: { key: ES.PropertyKey; computed: boolean }): string {
  const key = lowerKey(builder, element);
  return key.kind === 'literal' ? String(key.value) : '[]';
}

function addMethod(builder: Builder, owner: IR.ClassIR, node: ES.MethodDefinition): void {
  const isOverloadSignature = !node.value.body && node.type === 'MethodDefinition';
  if (isOverloadSignature) return;
  const name = nameOf(builder, node);
  const lowered = lowerFunction(builder, node.value, name, owner.key);
  lowered.start = node.key.start;
  lowered.decorators = lowerDecorators(builder, node.decorators);
  owner.methods.push({ name, role: ROLES[node.kind], static: node.static, function: lowered });
  for (const [position, parameter] of node.value.params.entries()) {
    const taken = lowered.parameters[position];
    if (parameter.type !== 'TSParameterProperty' || !taken) continue;
    owner.fields.push({ start: taken.start, end: taken.end, name: taken.name, type: taken.type });
  }
}

function addElement(builder: Builder, owner: IR.ClassIR, node: ES.ClassElement): void {
  const { start, end } = node;
  switch (node.type) {
    case 'MethodDefinition':
    case 'TSAbstractMethodDefinition':
      return addMethod(builder, owner, node);
    case 'TSIndexSignature':
      return undefined;
    case 'StaticBlock': {
      const body = lowerBlock(builder, node.body);
      const value: IR.Expression = { kind: 'sequence', start, end, body, result: literal(undefined, node) };
      return void owner.fields.push({ start, end, name: '{}', static: true, value });
    }
    default: {
      const name = nameOf(builder, node);
      return void owner.fields.push({
        start,
        end,
        name,
        value: node.value ? lowerExpression(builder, node.value, `${owner.name}.${name}`) : undefined,
        type: lowerAnnotation(builder, node.typeAnnotation, node.optional),
        static: node.static,
        decorators: lowerDecorators(builder, node.decorators),
      });
    }
  }
}

export function lowerClass(builder: Builder, node: ES.Class, label = ''): IR.ClassIR {
  const lowered = open(builder, node.id?.name ?? label, 'class', node);
  if (node.superClass) lowered.bases.push(lowerExpression(builder, node.superClass));
  lowered.interfaces = node.implements?.map(({ expression }) =>
    expression.type === 'Identifier' ? builder.variable(expression.name, expression) : literal(undefined, expression),
  );
  lowered.decorators = lowerDecorators(builder, node.decorators);
  for (const element of node.body.body) addElement(builder, lowered, element);
  return lowered;
}

/** Also for an object type. */
export function lowerInterface(
  builder: Builder,
  name: string,
  at: IR.Span,
  members: ES.TSSignature[],
  bases: ES.TSInterfaceHeritage[],
): IR.ClassIR {
  const lowered = open(builder, name, 'interface', at);
  lowered.bases = bases.map(({ expression }) => lowerExpression(builder, expression));
  for (const node of members) {
    if (node.type !== 'TSPropertySignature' && node.type !== 'TSMethodSignature') continue;
    const [{ start, end }, member] = [node, nameOf(builder, node)];
    const overloaded = lowered.methods.find((method) => method.name === member);
    if (node.type === 'TSPropertySignature') {
      lowered.fields.push({
        start,
        end,
        name: member,
        type: lowerAnnotation(builder, node.typeAnnotation, node.optional),
      });
    } else if (overloaded) overloaded.function.returnType = undefined;
    else
      lowered.methods.push({
        name: member,
        role: 'method',
        function: lowerSignature(builder, node, member, lowered.key),
      });
  }
  return lowered;
}

export function lowerEnum(builder: Builder, node: ES.TSEnumDeclaration): IR.ClassIR {
  const lowered = open(builder, node.id.name, 'enum', node);
  lowered.fields = node.body.members.map((entry) => ({
    start: entry.start,
    end: entry.end,
    name: nameOf(builder, { key: entry.id, computed: false }),
    value: entry.initializer ? lowerExpression(builder, entry.initializer) : undefined,
    static: true,
  }));
  return lowered;
}
