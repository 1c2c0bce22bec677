import { globMatcher } from '../../policy/globs.ts';
import { type Architecture, architecture } from '../../policy/sections/architecture.ts';
import type { Resolution } from '../languages/language.ts';
import type { ProjectContext, ResolvedImport } from '../rule.ts';
import { defineRule } from './define.ts';

const architectureOf = (context: ProjectContext): Architecture => ({
  ...architecture.defaults,
  ...(context.architecture as Partial<Architecture>),
});

function filesOf(target: Resolution): string[] {
  return target.kind === 'file' ? [target.path] : target.kind === 'package' ? target.files : [];
}

/** `pg` covers `pg/lib/client`, and `django.db` covers `django.db.models`. */
const isWithin = (name: string, library: string) =>
  name === library || (name.startsWith(library) && /[./]/.test(name.charAt(library.length)));

function checkForbidden(context: ProjectContext): void {
  for (const { from, to, packages, reason } of architectureOf(context).forbid) {
    const [isSource, isTarget] = [globMatcher(from.paths), globMatcher(to.flatMap(({ paths }) => paths))];
    for (const path of context.paths.filter(isSource)) {
      for (const found of context.importsOf(path)) {
        const file = found.targets.flatMap(filesOf).find((target) => isTarget(target) && !isSource(target));
        const names = found.targets.flatMap((target) =>
          target.kind === 'library' ? [target.name, ...found.names.map((name) => `${target.name}.${name}`)] : [],
        );
        const target = file
          ? to.find(({ paths }) => globMatcher(paths)(file))?.name
          : packages.find((library) => names.some((name) => isWithin(name, library)));
        if (!target) continue;
        const message = `${from.name} must not import ${target}${file ? ` (${file})` : ''}.`;
        context.report(found, `${found.specifier} ${target}`, { message, fix: reason });
      }
    }
  }
}

/**
 * The files that an import runs. `from package import module` depends on the module: a package that imports its own
 * modules is not in a cycle with them for that alone.
 */
function loadedBy({ typeOnly, lazy, names, targets: [module, ...submodules] }: ResolvedImport): string[] {
  if (typeOnly || lazy || !module) return [];
  const targets = submodules.length > 0 && submodules.length === names.length ? submodules : [module, ...submodules];
  return targets.flatMap((target) => (target.kind === 'file' ? target.path : []));
}

/** Numbers the files that are reached from `starts`, alike when each leads to the other (Tarjan's algorithm). */
function findComponents(starts: readonly string[], next: (path: string) => string[]): Map<string, number> {
  const order = new Map<string, number>();
  const components = new Map<string, number>();
  const open: string[] = [];
  const enter = (path: string) => {
    order.set(path, order.size);
    open.push(path);
    return { path, own: order.size - 1, lowest: order.size - 1, rest: next(path).values() };
  };
  for (const start of starts) {
    const frames = order.has(start) ? [] : [enter(start)];
    for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
      const { value: target } = frame.rest.next();
      if (target !== undefined) {
        const seen = order.get(target);
        if (seen === undefined) frames.push(enter(target));
        else if (!components.has(target)) frame.lowest = Math.min(frame.lowest, seen);
        continue;
      }
      frames.pop();
      const parent = frames.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, frame.lowest);
      if (frame.lowest === frame.own)
        for (const path of open.splice(open.lastIndexOf(frame.path))) components.set(path, frame.own);
    }
  }
  return components;
}

function shortestPath(from: string, to: string, next: (path: string) => string[]): string[] {
  const routes = new Map([[from, [from]]]);
  for (const [path, route] of routes) {
    if (path === to) return route;
    for (const target of next(path)) if (!routes.has(target)) routes.set(target, [...route, target]);
  }
  return [];
}

function checkCycles(context: ProjectContext): void {
  if (architectureOf(context).cycles !== 'forbid') return;
  const edges = new Map<string, string[]>();
  const next = (path: string) => {
    const targets = edges.get(path) ?? context.importsOf(path).flatMap(loadedBy);
    edges.set(path, targets);
    return targets;
  };
  const components = findComponents(context.paths, next);
  for (const path of context.paths) {
    const isInCycle = (target: string) => components.get(target) === components.get(path);
    for (const found of context.importsOf(path)) {
      const target = loadedBy(found).find((each) => each !== path && isInCycle(each));
      if (!target) continue;
      const route = shortestPath(target, path, (each) => next(each).filter(isInCycle));
      context.report(found, target, {
        message: `This import is part of a cycle: ${[path, ...route].join(' -> ')}.`,
        group: String(components.get(path)),
      });
    }
  }
}

export const rules = [
  defineRule({
    id: 'forbidden-import',
    severity: 'high',
    cwe: 1054,
    summary: "An import crosses a boundary in the policy's `architecture`",
    details: 'Imports of types count too. See [Architecture](architecture-rules.md).',
    fix: 'Move the code to a layer that both may import, or pass it in from a layer that may.',
    checkProject: checkForbidden,
  }),
  defineRule({
    id: 'import-cycle',
    severity: 'high',
    cwe: 1047,
    summary: 'Files import each other',
    details: 'Imports of types, and those inside a function, do not count. See [Architecture](architecture-rules.md).',
    fix: 'Move what both files need into a third.',
    checkProject: checkCycles,
  }),
];
