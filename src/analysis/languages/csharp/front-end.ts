import { assign, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { FrontEnd } from '../language.ts';
import { fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { loadGrammar } from '../tree-sitter.ts';
import { Builder, typeKey } from './builder.ts';
import { declareType, isTypeDeclaration, lowerClass } from './classes.ts';
import { withOneBranch, withPlainAccess } from './preprocess.ts';
import { createResolver, LIBRARY, SCOPE } from './resolver.ts';
import { lowerStatements } from './statements.ts';
import { classOf } from './types.ts';
import { enclosingNamespaces } from './words.ts';

export async function loadFrontEnd(): Promise<FrontEnd> {
  const parse = await loadGrammar('csharp');
  return {
    lower(path, text) {
      const { root, fault } = parse(`${withPlainAccess(withOneBranch(text))}\n`);
      return fault ?? lowerFile(path, text, root);
    },
    createResolver,
  };
}

interface Placed {
  node: SyntaxNode;
  namespace: string;
}

const nameIn = (text: string, node: SyntaxNode | undefined) =>
  node ? text.slice(node.start, node.end).replaceAll(/\s|global::|<.*/g, '') : '';

/** What the file holds at its top level or in a namespace. */
function itemsIn(text: string, parent: SyntaxNode | undefined, outer: string): Placed[] {
  let namespace = outer;
  return (parent?.children ?? []).flatMap((node) => {
    if (!node.type.endsWith('namespace_declaration')) return { node, namespace };
    const inner = [outer, nameIn(text, fieldOf(node, 'name'))].filter(Boolean).join('.');
    if (node.type.startsWith('file_scoped')) namespace = inner;
    return itemsIn(text, fieldOf(node, 'body'), inner);
  });
}

function lowerUsing(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const [alias, target] = [fieldOf(node, 'name'), node.children.at(-1)];
  const specifier = nameIn(builder.text, target);
  // Namespaces may use one another, so they make no cycle.
  builder.imports.push({ start, end, specifier, names: [], typeOnly: true });
  if (hasToken(node, 'static')) {
    builder.wildcards.push({
      specifier: LIBRARY + specifier.slice(specifier.lastIndexOf('.') + 1),
      exported: false,
      visible: true,
    });
  }
  const written = builder.imports.length;
  const value = alias && alias !== target && classOf(builder, target);
  builder.imports.length = written;
  if (!alias || !value) return [];
  const variable = builder.declare(`%=${builder.nameOf(alias)}`, alias);
  builder.bind(typeKey(builder.nameOf(alias)), { local: variable.name });
  return [statementOf(assign(variable, value, node, 'constant'), true)];
}

function lowerFile(path: string, text: string, root: SyntaxNode): IR.FileIR {
  const items = itemsIn(text, root, '');
  const usings = items.flatMap(({ node }) => (node.type === 'using_directive' ? node : []));
  const visible = new Set([
    ...items.flatMap(({ namespace }) => (namespace ? enclosingNamespaces(namespace) : [])),
    ...usings
      .filter((node) => !hasToken(node, 'static') && !hasToken(node, '='))
      .map((node) => nameIn(text, node.children[0])),
  ]);
  const builder = new Builder(text, SCOPE + [...visible].join());
  const aliases = usings.flatMap((node) => lowerUsing(builder, node));
  builder.wildcards.push({ specifier: builder.visible, exported: false, visible: true });

  const types = items
    .filter(({ node }) => isTypeDeclaration(node))
    .map((item) => ({ ...item, variable: declareType(builder, item.node) }));
  for (const { node, namespace, variable } of types) {
    const name = `${namespace} ${builder.nameOf(fieldOf(node, 'name'))}`;
    if (!builder.exports.has(name)) builder.exports.set(name, variable);
    lowerClass(builder, node, variable, namespace);
  }
  const statements = lowerStatements(
    builder,
    items.flatMap(({ node }) => (node.type === 'global_statement' ? node.children : [])),
  );
  return builder.file(
    path,
    [...builder.foreignTypes, ...aliases, ...builder.definitions, ...statements],
    builder.exports,
  );
}
