import type * as ES from 'oxc-parser';
import { assign, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { Builder, COMMON_EXPORTS } from './builder.ts';
import { directivesIn } from './functions.ts';
import { declareVariables, lowerBody, namesDeclaredBy } from './statements.ts';

const DEFAULT_EXPORT = 'export default';

const nameOf = (node: ES.ModuleExportName): string => (node.type === 'Literal' ? node.value : node.name);

interface Binding extends IR.Span {
  local: string;
  /** Absent for the whole module. */
  imported?: string;
  typeOnly?: boolean;
}

/** Turns imports into assignments, and exports into the plain statements that they wrap. */
class ModuleSyntax {
  readonly bindings: IR.Statement[] = [];

  constructor(private readonly builder: Builder) {}

  unwrap(node: ES.Statement | ES.Directive): ES.Statement[] {
    const { builder } = this;
    switch (node.type) {
      case 'ImportDeclaration':
        this.import(node, node.source.value, node.importKind === 'type', node.specifiers.map(bindingOf));
        return [];
      case 'TSImportEqualsDeclaration': {
        const { moduleReference: from, id, start, end } = node;
        if (from.type === 'TSExternalModuleReference') {
          this.import(node, from.expression.value, node.importKind === 'type', [{ start, end, local: id.name }]);
        }
        return [];
      }
      case 'ExportAllDeclaration': {
        const { exported, source, start, end } = node;
        const bindings = exported ? [{ start, end, local: this.reexport(nameOf(exported)) }] : [];
        if (!exported) builder.wildcards.push({ specifier: source.value, exported: true, visible: false });
        this.import(node, source.value, node.exportKind === 'type', bindings);
        return [];
      }
      case 'ExportNamedDeclaration':
        return this.exportNamed(node);
      case 'ExportDefaultDeclaration': {
        const { declaration } = node;
        const [name] = declaration.type.endsWith('Declaration') ? namesDeclaredBy(declaration as ES.Statement) : [];
        if (declaration.type === 'TSDeclareFunction') return [];
        builder.exports.set('default', name ?? DEFAULT_EXPORT);
        return name ? [declaration as ES.Statement] : [constant(DEFAULT_EXPORT, declaration as ES.Expression)];
      }
      case 'TSExportAssignment':
        builder.usesCommonExports = true;
        return [constant(COMMON_EXPORTS, node.expression)];
      default:
        return [node];
    }
  }

  private exportNamed(node: ES.ExportNamedDeclaration): ES.Statement[] {
    const { declaration, source, specifiers } = node;
    const { exports } = this.builder;
    if (declaration) {
      for (const name of namesDeclaredBy(declaration)) exports.set(name, name);
      return this.unwrap(declaration);
    }
    if (!source) {
      for (const { exported, local } of specifiers) exports.set(nameOf(exported), nameOf(local));
      return [];
    }
    const bindings = specifiers.map(({ start, end, exported, local, exportKind }) => ({
      start,
      end,
      local: this.reexport(nameOf(exported)),
      imported: nameOf(local),
      typeOnly: exportKind === 'type',
    }));
    this.import(node, source.value, node.exportKind === 'type', bindings);
    return [];
  }

  /** A re-export declares no variable that the file's own code could see. */
  private reexport(name: string): string {
    this.builder.exports.set(name, `export ${name}`);
    return `export ${name}`;
  }

  private import(at: IR.Span, specifier: string, isTypeImport: boolean, bindings: Binding[]): void {
    const names = bindings.flatMap(({ start, end, imported }) => (imported ? [{ start, end, name: imported }] : []));
    const typeOnly = isTypeImport || (bindings.length > 0 && bindings.every((binding) => binding.typeOnly));
    this.builder.imports.push({ start: at.start, end: at.end, specifier, names, typeOnly });
    for (const binding of bindings) {
      const value: IR.Expression = { kind: 'import', start: at.start, end: at.end, specifier, name: binding.imported };
      const variable = named(this.builder.declare(binding.local), binding);
      this.bindings.push(statementOf(assign(variable, value, binding, 'constant'), true));
    }
  }
}

function bindingOf(node: ES.ImportDeclarationSpecifier): Binding {
  const binding = { start: node.start, end: node.end, local: node.local.name };
  if (node.type === 'ImportNamespaceSpecifier') return binding;
  if (node.type === 'ImportDefaultSpecifier') return { ...binding, imported: 'default' };
  return { ...binding, imported: nameOf(node.imported), typeOnly: node.importKind === 'type' };
}

function constant(name: string, init: ES.Expression): ES.VariableDeclaration {
  const { start, end } = init;
  const id: ES.BindingIdentifier = { type: 'Identifier', start, end, name };
  const declarations = [{ type: 'VariableDeclarator' as const, start, end, id, init }];
  return { type: 'VariableDeclaration', start, end, kind: 'const', declarations };
}

export function lowerProgram(path: string, text: string, program: ES.Program): IR.FileIR {
  const builder = new Builder(text);
  const syntax = new ModuleSyntax(builder);
  const statements = program.body.flatMap((node) => syntax.unwrap(node));
  // A file of declarations exports them all, unless it has a list of its exports.
  const lists = (node: ES.Statement) =>
    node.type === 'TSExportAssignment' || (node.type === 'ExportNamedDeclaration' && !node.declaration);
  if (/\.d\.[cm]?ts$/.test(path) && !program.body.some(lists)) {
    for (const name of statements.flatMap(namesDeclaredBy)) builder.exports.set(name, name);
  }
  declareVariables(builder, statements);
  const body = [...syntax.bindings, ...lowerBody(builder, statements)];
  if (builder.usesCommonExports) {
    const top = { start: 0, end: 0 };
    const variable = named(builder.declare(COMMON_EXPORTS), top);
    body.unshift(statementOf(assign(variable, { kind: 'record', ...top, entries: [] }, top, 'variable'), true));
  }
  const file = builder.file(path, body, builder.exports);
  file.main.directives = directivesIn(program.body);
  return { ...file, exportsVariable: builder.usesCommonExports ? COMMON_EXPORTS : undefined };
}
