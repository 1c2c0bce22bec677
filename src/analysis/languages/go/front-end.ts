import { dirname } from 'node:path/posix';
import { assign, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { FrontEnd } from '../language.ts';
import { list, unknown } from '../shorthand.ts';
import { fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { loadGrammar } from '../tree-sitter.ts';
import { lowerDeclaration, specsOf } from './assignments.ts';
import { Builder, OWN_PACKAGE } from './builder.ts';
import { lowerFunction, noteForType, receiverTypeOf } from './functions.ts';
import { textValue } from './literals.ts';
import { addWorker } from './queues.ts';
import { createResolver, RENAMED } from './resolver.ts';
import { addDefinition, declareTypeParameters, describeType, lowerType, newClass, plainType } from './types.ts';

/**
 * Valid code that the grammar refuses, as code of the same length that it takes: Go 1.26's `new(value)` becomes a plain
 * call, and the `)` of a group of constants gets a line of its own.
 */
const respelled = (text: string): string =>
  text
    .replaceAll(/\bnew\(/g, 'n_w(')
    .replaceAll(/(\bconst \((?:[^()`"]|`[^`]*`|"[^"\n]*")*)(?<![\s(])\)(\r?\n)\s/g, '$1$2);');

export async function loadFrontEnd(): Promise<FrontEnd> {
  const parse = await loadGrammar('go');
  return {
    lower(path, text) {
      const whole = text.endsWith('\n') ? text : `${text}\n`;
      const first = parse(whole);
      const { root, fault } = first.fault ? parse(respelled(whole)) : first;
      return fault ?? lowerFile(new Builder(text), path, root);
    },
    createResolver,
  };
}

/** By convention, `github.com/go-chi/chi/v5` is `chi`, `gopkg.in/yaml.v3` is `yaml` and `go-redis` is `redis`. */
const likelyName = (specifier: string): string =>
  specifier
    .replace(/(?<!\/core|\/meta)\/v\d+$/, '')
    .replace(/^.*\/(?:go[-.])?|[-.](?:go|v\d+)$/g, '')
    .replaceAll(/\W/g, '');

function lowerImports(builder: Builder, specs: SyntaxNode[]): IR.Statement[] {
  return specs.flatMap((spec) => {
    const { start, end } = spec;
    const specifier = textValue(builder.textOf(fieldOf(spec, 'path')));
    const name = builder.textOf(fieldOf(spec, 'name')) || likelyName(specifier);
    builder.imports.push({ start, end, specifier, names: [] });
    if (name === '.') builder.wildcards.push({ specifier, exported: false, visible: true });
    if (name === '.' || name === '_') return [];
    const value: IR.Expression = { kind: 'import', start, end, specifier };
    return statementOf(assign(builder.declare(name, spec, 'import'), value, spec, 'constant'), true);
  });
}

/** Declares what the file adds to its package, since any of it may be used before it is written. */
function declareAll(builder: Builder, nodes: SyntaxNode[]): Map<string, string> {
  const exports = new Map<string, string>();
  for (const node of nodes) {
    if (node.type === 'method_declaration' || node.type === 'import_declaration') continue;
    for (const spec of node.type === 'function_declaration' ? [node] : specsOf(node)) {
      const type = plainType(fieldOf(spec, 'type'));
      for (const written of fieldsOf(spec, 'name')) {
        const name = builder.textOf(written);
        if (name === '_' || name === 'init') continue;
        exports.set(name, builder.declare(name, written, noteForType(type)).name);
        if (type && node.type === 'type_declaration') builder.underlying.set(name, type);
      }
    }
  }
  return exports;
}

/** Methods may be in any file of their type's package, so each file has its own part of the class. */
function defineTypes(builder: Builder, whole: string, specs: SyntaxNode[], methods: SyntaxNode[]): void {
  const classes = new Map<string, IR.ClassIR>();
  for (const spec of specs) {
    const name = builder.textOf(fieldOf(spec, 'name'));
    const variable = named(builder.lookup(name)?.local ?? name, spec);
    builder.inBlock(() => {
      declareTypeParameters(builder, fieldOf(spec, 'type_parameters'));
      const written = fieldOf(spec, 'type');
      const same = spec.type === 'type_alias' && lowerType(builder, written);
      if (same)
        return void builder.definitions.push(
          statementOf(assign(variable, same.name ?? unknown(spec), spec, 'constant'), true),
        );
      const lowered = newClass(builder, name, spec);
      describeType(builder, lowered, written);
      classes.set(name, Object.assign(lowered, { whole }));
      return addDefinition(builder, variable, lowered);
    });
  }
  for (const node of methods) {
    const [type, name] = [receiverTypeOf(builder, node), builder.textOf(fieldOf(node, 'name'))];
    let owner = classes.get(type);
    if (!owner) {
      classes.set(type, (owner = Object.assign(newClass(builder, type, node), { whole })));
      addDefinition(builder, builder.temporary(node), owner);
    }
    const code = lowerFunction(builder, node, name, owner.key);
    owner.methods.push({ name, role: 'method', function: code });
    addWorker(builder, node, type, code);
  }
}

function defineFunction(builder: Builder, node: SyntaxNode): IR.Statement {
  const { start, end } = node;
  const name = builder.textOf(fieldOf(node, 'name'));
  // A file may have several of these.
  const variable =
    name === 'init' || name === '_' ? builder.declare(name, node) : named(builder.lookup(name)?.local ?? name, node);
  const value: IR.Expression = { kind: 'function', start, end, function: lowerFunction(builder, node, variable.name) };
  return statementOf(assign(variable, value, node, 'constant'), true);
}

function lowerFile(builder: Builder, path: string, { children }: SyntaxNode): IR.FileIR {
  const ofType = (...types: string[]) => children.filter(({ type }) => types.includes(type));
  const importSpecs = ofType('import_declaration').flatMap(specsOf);
  const imports = lowerImports(builder, importSpecs);
  const exports = declareAll(builder, children);
  for (const node of ofType('function_declaration', 'method_declaration'))
    builder.ownFunctions.add(builder.textOf(fieldOf(node, 'name')));
  defineTypes(builder, dirname(path), ofType('type_declaration').flatMap(specsOf), ofType('method_declaration'));
  const functions = ofType('function_declaration').map((node) => defineFunction(builder, node));
  const values = [...ofType('const_declaration'), ...ofType('var_declaration')].flatMap((node) =>
    lowerDeclaration(builder, node),
  );

  for (const [name, stored] of builder.storedFunctions) {
    const [first] = stored;
    if (!first) continue;
    const variable = builder.temporary(first);
    exports.set(name, variable.name);
    values.push(statementOf(assign(variable, list(stored, first), first, 'constant'), true));
  }

  builder.wildcards.push({ specifier: OWN_PACKAGE, exported: false, visible: true });
  // Every import is used, so one that seems not to be is a package whose name is not that of its folder.
  for (const [position, { specifier }] of builder.imports.entries()) {
    const isNamed = importSpecs[position]?.children.length === 2 || builder.usedImports.has(likelyName(specifier));
    if (!isNamed) builder.wildcards.push({ specifier: RENAMED + specifier, exported: false, visible: true });
  }
  return builder.file(path, [...imports, ...builder.definitions, ...functions, ...values], exports);
}
