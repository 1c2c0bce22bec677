import { basename, dirname, join } from 'node:path/posix';
import type { ProjectFiles, Resolution, Resolver } from '../language.ts';
import { OWN_PACKAGE } from './builder.ts';

/** Before an import path: a package that holds only the imported one, under the name that its files declare. */
export const RENAMED = '?';

const isTestFile = (path: string) => path.endsWith('_test.go');

const isWithin = (path: string, prefix: string) => path === prefix || path.startsWith(`${prefix}/`);

interface Module {
  name: string;
  folder: string;
  /** The modules that it requires, one of which may have a path below its own. */
  required: string[];
}

class GoResolver implements Resolver {
  private readonly folders = new Map<string, string[]>();
  private readonly modules: Module[] = [];

  constructor(private readonly files: ProjectFiles) {
    for (const path of files.paths) {
      const folder = dirname(path);
      if (path.endsWith('.go')) {
        const siblings = this.folders.get(folder);
        if (siblings) siblings.push(path);
        else this.folders.set(folder, [path]);
      } else if (basename(path) === 'go.mod' && !/(?:^|\/)vendor\//.test(path))
        this.addModule(folder, files.read(path) ?? '');
    }
    this.modules.sort((a, b) => b.name.length - a.name.length);
  }

  resolve(specifier: string, importer: string): Resolution {
    if (specifier === OWN_PACKAGE) return this.packageAt(dirname(importer), isTestFile(importer)) ?? { kind: 'opaque' };
    if (specifier.startsWith(RENAMED)) {
      const target = this.resolve(specifier.slice(RENAMED.length), importer);
      return target.kind === 'package'
        ? { kind: 'package', path: RENAMED + target.path, files: [] }
        : { kind: 'opaque' };
    }
    if (specifier.startsWith('.')) return this.packageAt(join(dirname(importer), specifier)) ?? { kind: 'opaque' };

    const owners = this.modules.filter(({ name }) => isWithin(specifier, name));
    const isOwn = ({ folder }: Module) => folder === '.' || isWithin(importer, folder);
    const folderIn = ({ name, folder }: Module) => join(folder, specifier.slice(name.length + 1));
    for (const owner of [...owners.filter(isOwn), ...owners]) {
      const found = this.packageAt(folderIn(owner));
      if (found) return found;
    }
    const own = owners.find(isOwn);
    if (!own || own.required.some((name) => name.length > own.name.length && isWithin(specifier, name))) {
      return (this.modules.length === 0 && this.byEnding(specifier)) || { kind: 'library', name: specifier };
    }
    const isGenerated = /\b(?:gen|generated|pb|\w*proto|mocks?|docs|ent|sqlc)\b/.test(folderIn(own));
    return { kind: isGenerated || this.files.existsOnDisk(folderIn(own)) ? 'opaque' : 'missing' };
  }

  submodule(module: string, name: string): Resolution | undefined {
    const target = module.startsWith(RENAMED) ? this.packageAt(module.slice(RENAMED.length)) : undefined;
    const text = target?.files[0] === undefined ? undefined : this.files.read(target.files[0]);
    return /^package\s+(\w+)/m.exec(text ?? '')?.[1] === name ? target : undefined;
  }

  private addModule(folder: string, text: string): void {
    const name = /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1];
    const required = [...text.matchAll(/^\s*(?:require\s+)?(\S+)\s+v\d/gm)].flatMap(([, path]) => path ?? []);
    if (name) this.modules.push({ name, folder, required });
    for (const [, replaced = '', target = ''] of text.matchAll(
      /^\s*(?:replace\s+)?(\S+)(?:\s+v\S+)?\s+=>\s+(\.\S*)/gm,
    )) {
      this.modules.push({ name: replaced, folder: join(folder, target, '.').replace(/\/$/, ''), required: [] });
    }
  }

  /** A project from before modules is imported by its place under `GOPATH`, of which only the end is known here. */
  private byEnding(specifier: string): Resolution | undefined {
    const [host = '', ...parts] = specifier.split('/');
    const endings = parts
      .map((_, position) => parts.slice(position).join('/'))
      .slice(host.includes('.') ? 2 : parts.length);
    return endings.map((ending) => this.packageAt(ending)).find(Boolean);
  }

  private packageAt(path: string, withTests = false): (Resolution & { kind: 'package' }) | undefined {
    const files = this.folders.get(path)?.filter((file) => withTests || !isTestFile(file));
    return files && { kind: 'package', path, files };
  }
}

export const createResolver = (files: ProjectFiles): Resolver => new GoResolver(files);
