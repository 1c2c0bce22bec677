import { dirname } from 'node:path/posix';
import type { ProjectFiles, Resolution, Resolver } from '../language.ts';
import { words } from './words.ts';

/** Before a list of namespaces: all that is visible in a file that uses them. */
export const SCOPE = 'scope:';
/** Before the name of a type that is written with a library's namespace. */
export const LIBRARY = 'library:';

const GLOBAL_USING = /^global using\s+([\w.]+)\s*;|<Using\s+Include="([\w.]+)"\s*\/>/gm;

/** Without a designer file, only a form's markup declares its controls, so their names have to tell what they are. */
const CONTROLS: [RegExp, string][] = [
  [/^(?:txt|tb)[A-Z]|\wTextBox\d*$|^TextBox\d+$/, 'TextBox()'],
  [/^(?:lbl|lit|ltl)[A-Z]|\w(?:Label|Literal)\d*$|^(?:Label|Literal)\d+$/, 'Label()'],
];

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * A namespace is a package whose path says which project is asking, which namespaces are meant and whether they are a
 * file's whole scope. Its types are found one by one, as submodules, so that no file is parsed only to be ruled out.
 */
class CSharpResolver implements Resolver {
  private readonly projects = new Map<string, string>();
  private readonly globalUsings = new Map<string, string[]>();

  constructor(private readonly files: ProjectFiles) {
    for (const path of files.paths) if (path.endsWith('.csproj')) this.projects.set(dirname(path), path);
  }

  resolve(specifier: string, importer: string): Resolution {
    if (specifier.startsWith(LIBRARY)) return { kind: 'library', name: specifier.slice(LIBRARY.length) };
    const project = this.projectOf(importer);
    if (specifier.startsWith(SCOPE)) return { kind: 'package', path: `${specifier}|${project}`, files: [] };
    const files = this.files.defining(words.namespace(specifier));
    if (files.length > 0) return { kind: 'package', path: `${specifier}|${project}`, files };
    // `using static`, or an alias.
    const dot = specifier.lastIndexOf('.');
    const [path] = this.files.defining(words.member(specifier.slice(0, Math.max(dot, 0)), specifier.slice(dot + 1)));
    return path === undefined
      ? { kind: 'library', name: specifier }
      : { kind: 'package', path: `${specifier}|${project}`, files: [path] };
  }

  submodule(module: string, name: string): Resolution | undefined {
    const bar = module.indexOf('|');
    if (bar < 0) return undefined;
    const [list, project] = [module.slice(0, bar), module.slice(bar + 1)];
    const isScope = list.startsWith(SCOPE);
    const namespaces = isScope ? [...list.slice(SCOPE.length).split(','), ...this.globalUsingsOf(project), ''] : [list];
    const nearness = (path: string) => sharedLength(path, `${project}/`);
    for (const namespace of namespaces) {
      const [path] = this.files.defining(words.member(namespace, name)).toSorted((a, b) => nearness(b) - nearness(a));
      if (path !== undefined) return { kind: 'file', path, export: `${namespace} ${name}` };
    }
    for (const namespace of namespaces) {
      const inner = namespace ? `${namespace}.${name}` : name;
      if (this.files.defining(words.within(inner)).length > 0)
        return { kind: 'package', path: `${inner}|${project}`, files: [] };
    }
    if (name.startsWith('.')) return undefined;
    return { kind: 'library', name: CONTROLS.find(([pattern]) => pattern.test(name))?.[1] ?? name };
  }

  private projectOf(path: string): string {
    let folder = dirname(path);
    while (folder !== '.' && !this.projects.has(folder)) folder = dirname(folder);
    return folder;
  }

  private globalUsingsOf(project: string): string[] {
    let found = this.globalUsings.get(project);
    if (!found) {
      const holders = this.files.defining(words.globalUsings).filter((path) => this.projectOf(path) === project);
      const texts = [...holders, this.projects.get(project)].map((path) => (path && this.files.read(path)) ?? '');
      found = texts.flatMap((text) =>
        [...text.matchAll(GLOBAL_USING)].flatMap(([, written, listed]) => written ?? listed ?? []),
      );
      this.globalUsings.set(project, found);
    }
    return found;
  }
}

export const createResolver = (files: ProjectFiles): Resolver => new CSharpResolver(files);
