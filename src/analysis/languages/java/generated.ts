/** The bodies that frameworks write for an interface's methods, as far as they pass data on. */
import { literal, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { returning } from './functions.ts';

const STATEMENT = /^@(?:[\w.]+\.)?(?:Select|Insert|Update|Delete)\s*\(/;

/** MyBatis binds `#{name}`, but puts `${name}` into the statement's text. */
function substitutions(builder: Builder, node: SyntaxNode, parameters: IR.Parameter[]): IR.Statement[] | undefined {
  const annotation = childOfType(node, 'modifiers')?.children.find((each) => STATEMENT.test(builder.textOf(each)));
  const holes = [...builder.textOf(annotation).matchAll(/\$\{([\w.]+)\}/g)];
  if (!annotation || holes.length === 0) return undefined;
  const nameOf = (parameter: IR.Parameter) =>
    /@[\w.]*Param\("(\w+)"\)/.exec(builder.textOf(parameter))?.[1] ?? parameter.name.replace(/#.*/, '');
  const values = holes.flatMap(([, path = '']) => {
    const [first, ...rest] = path.split('.');
    const found = parameters.find((parameter) => nameOf(parameter) === first);
    // The fields of a lone parameter go by their own names.
    const parameter = found ?? (parameters.length === 1 ? parameters[0] : undefined);
    const fields = found || !parameter?.type?.name ? rest : path.split('.');
    return parameter
      ? fields.reduce<IR.Expression>(
          (owner, name) => member(owner, name, annotation),
          named(parameter.name, annotation),
        )
      : [];
  });
  const { start, end } = annotation;
  const text: IR.Expression = { kind: 'template', start, end, parts: [literal(' ', annotation), ...values] };
  const run = member(unknown(annotation), 'executeQuery', { start, end: start + 1 });
  return [statementOf(call(run, [text], annotation), true), returning(unknown(node))];
}

export function generatedBody(
  builder: Builder,
  node: SyntaxNode,
  parameters: IR.Parameter[],
): IR.Statement[] | undefined {
  if (parameters.length === 0 || !fieldOf(node, 'type')) return undefined;
  // MapStruct copies the arguments' fields into the result.
  if (builder.text.includes('org.mapstruct.'))
    return [
      returning(
        unknown(
          node,
          parameters.map(({ name }) => named(name, node)),
        ),
      ),
    ];
  return substitutions(builder, node, parameters);
}
