import { member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, list, unknown } from '../shorthand.ts';
import { fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, operation } from './builder.ts';
import { lowerField } from './expressions.ts';

/**
 * A channel in a struct's field is a queue whose worker was started long before a request sends to it. So each method that
 * receives from one is stored as a function in a field of that name with `<-` before it, which every send calls.
 */
export function addWorker(builder: Builder, node: SyntaxNode, type: string, { name, receiver }: IR.FunctionIR): void {
  const body = fieldOf(node, 'body');
  if (!receiver || !body) return;
  const reads = builder
    .textOf(body)
    .matchAll(new RegExp(`(range |[=(,]\\s*<-)${receiver.replace(/#.*/, '')}\\.(\\w+)\\b(?![.(\\[])`, 'g'));
  const fields = [...reads].flatMap(([, how, field = '']) =>
    how !== 'range ' || builder.channelFields.has(field) || !builder.underlying.has(type) ? field : [],
  );
  // It has no code of its own, so it takes up no text.
  const at = { start: node.start, end: node.start };
  for (const field of new Set(fields)) {
    const worker = builder.inFunction(builder.key(`${type}.${name}<-${field}`), () => {
      const sent = builder.temporary(at);
      const queue: IR.Call = {
        ...call(builder.variable(type, at), [], at),
        arguments: [{ name: field, value: list([sent], at) }],
        construct: true,
      };
      const run: IR.Call = {
        ...call(member(queue, name, node), [], node),
        arguments: [{ value: unknown(at), spread: 'list' }],
      };
      return builder.addFunction({
        ...at,
        name: '',
        parameters: [{ ...at, name: sent.name }],
        body: [statementOf(run, true)],
      });
    });
    const place = `${type}.<-${field}`;
    builder.storedFunctions.set(place, [
      ...(builder.storedFunctions.get(place) ?? []),
      { kind: 'function', ...at, function: worker },
    ]);
  }
}

export function lowerSend(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const [channel, value] = [lowerField(builder, node, 'channel'), lowerField(builder, node, 'value')];
  if (channel.kind !== 'member') return [statementOf(operation('send', [channel, value], node), true)];
  const sent = builder.temporary(value);
  const first = operation(
    'send',
    [channel, { kind: 'assign', start: value.start, end: value.end, target: sent, value }],
    node,
  );
  return [
    statementOf(first, true),
    statementOf(call(member({ ...channel.object }, `<-${channel.name}`, node), [{ ...sent }], node), true),
  ];
}
