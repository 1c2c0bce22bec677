import { isBuiltin } from 'node:module';
import { basename, dirname, join } from 'node:path/posix';
import { parse } from 'jsonc-parser';
import { isRecord } from '../../../core/text.ts';
import type { ProjectFiles, Resolution, Resolver } from '../language.ts';
import { language } from './language.ts';

type Json = Record<string, unknown>;

interface Aliases {
  baseUrl?: string;
  paths?: { folder: string; patterns: Json };
}

const CODE_ENDINGS = [...language.extensions, '.d.ts'];
const ASSET_ENDINGS = ['.json', '.node', '.vue', '.svelte', '.native.js', '.native.tsx', '.ios.js', '.ios.tsx'];
const COMPILED_FROM = /\.([cm]?)jsx?$/;
const BUILD_FOLDER = /(^|\/)(dist|build|lib|out)\/((esm|cjs|types)\/)?/;
/** A build step makes these, so a fresh clone lacks them. */
const GENERATED =
  /(^|\/)(dist|build|out|node_modules|_*generated_*|gen|\.[a-z][\w-]*|[$+]types)(\/|$)|\.(gen|generated)\b/;

/** What `pattern`, with at most one `*`, maps `specifier` to: an exact match first, then the longest prefix. */
function matchPatterns(patterns: Json, specifier: string): string[] {
  const [best] = Object.keys(patterns)
    .map((key) => ({ key, parts: key.split('*') }))
    .filter(({ key, parts: [head = '', tail] }) =>
      tail === undefined ? key === specifier : specifier.startsWith(head) && specifier.endsWith(tail),
    )
    .sort((a, b) => a.parts.length - b.parts.length || (b.parts[0]?.length ?? 0) - (a.parts[0]?.length ?? 0));
  if (!best) return [];
  const [head = '', tail = ''] = best.parts;
  const middle = specifier.slice(head.length, specifier.length - tail.length);
  return textsIn(patterns[best.key]).map((target) => target.replaceAll('*', () => middle));
}

/** Every target of an `exports` entry, whatever its conditions. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/**
 * Resolves as Node, TypeScript and bundlers do, but against the files under analysis, which may be git's index or an
 * earlier state, and to sources in place of their build output.
 */
class JavaScriptResolver implements Resolver {
  private readonly documents = new Map<string, Json | undefined>();
  private readonly aliases = new Map<string, Aliases>();
  private workspaces?: Map<string, string>;

  constructor(private readonly files: ProjectFiles) {}

  resolve(written: string, importer: string): Resolution {
    // A query or a loader prefix is a bundler's.
    if (/[?!]/.test(written)) return { kind: 'opaque' };
    const folder = dirname(importer);
    if (/^\.\.?(\/|$)/.test(written))
      return this.inProject([join(folder, written)]) ?? this.absent(join(folder, written));
    if (written.startsWith('node:')) return { kind: 'library', name: written.slice('node:'.length) };

    const { baseUrl, paths } = this.aliasesAt(folder);
    const aliased = paths ? matchPatterns(paths.patterns, written).map((to) => join(baseUrl ?? paths.folder, to)) : [];
    const found =
      this.inProject(aliased) ??
      (isBuiltin(written) ? undefined : this.inProject(baseUrl === undefined ? [] : [join(baseUrl, written)])) ??
      this.inPackage(written, folder);
    if (found) return found;
    // No package can have such a name, so only the alias can be meant.
    const [target] = aliased;
    return target !== undefined && /^[@~]\//.test(written) ? this.absent(target) : { kind: 'library', name: written };
  }

  private candidates(path: string): string[] {
    const sources = COMPILED_FROM.test(path)
      ? ['.$1ts', '.tsx', '.d.$1ts'].map((ending) => path.replace(COMPILED_FROM, ending))
      : [];
    const indexes = CODE_ENDINGS.map((ending) => join(path, `index${ending}`));
    return [path, ...sources, ...[...CODE_ENDINGS, ...ASSET_ENDINGS].map((ending) => path + ending), ...indexes];
  }

  private inProject(paths: string[], followsManifest = true): Resolution | undefined {
    for (const path of paths) {
      const file = this.candidates(path).find((candidate) => this.files.has(candidate));
      if (file) {
        const isCode = language.extensions.some((ending) => file.endsWith(ending));
        return isCode ? { kind: 'file', path: file } : { kind: 'opaque' };
      }
      const entry = followsManifest && this.json(join(path, 'package.json')) && this.entryOf(join(path, '.'), '.');
      if (entry) return entry;
    }
    return undefined;
  }

  private absent(path: string): Resolution {
    const isElsewhere = path.startsWith('..') || GENERATED.test(path) || this.files.has(join(path, 'package.json'));
    const isFolder = this.files.paths.some((file) => file.startsWith(`${path}/`));
    const onDisk = this.candidates(path).slice(isFolder ? 1 : 0);
    return { kind: isElsewhere || onDisk.some((file) => this.files.existsOnDisk(file)) ? 'opaque' : 'missing' };
  }

  private inPackage(specifier: string, from: string): Resolution | undefined {
    if (specifier.startsWith('#')) {
      const folder = this.nearest(from, 'package.json') ?? '.';
      const imports = this.json(join(folder, 'package.json'))?.['imports'];
      return isRecord(imports) ? this.inSources(folder, matchPatterns(imports, specifier)) : undefined;
    }
    const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
    const folder = isBuiltin(specifier) ? undefined : this.workspaceFolders().get(name);
    return folder === undefined ? undefined : this.entryOf(folder, `.${specifier.slice(name.length)}`);
  }

  private entryOf(folder: string, subpath: string): Resolution | undefined {
    const { exports, source, module, main } = this.json(join(folder, 'package.json')) ?? {};
    const hasSubpaths = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.'));
    const exported = matchPatterns(hasSubpaths ? exports : { '.': exports }, subpath);
    const usual = subpath === '.' ? textsIn([source, module, main, 'index', 'src/index']) : [subpath, `src/${subpath}`];
    return this.inSources(folder, [...exported, ...usual]);
  }

  private inSources(folder: string, targets: string[]): Resolution | undefined {
    const code = targets.filter((target) => !/\.d\.[cm]?ts$/.test(target));
    const paths = code.flatMap((target) => [target.replace(BUILD_FOLDER, '$1src/'), target]);
    return this.inProject(
      paths.map((path) => join(folder, path)),
      false,
    );
  }

  /** Packages of the project that may be imported by name: the root, and those that its workspaces list. */
  private workspaceFolders(): Map<string, string> {
    if (this.workspaces) return this.workspaces;
    const folders = this.files.paths.filter((path) => basename(path) === 'package.json').map(dirname);
    const isRoot = (folder: string) =>
      this.json(join(folder, 'package.json'))?.['workspaces'] !== undefined ||
      ['pnpm-workspace.yaml', 'lerna.json', 'rush.json'].some((name) => this.files.has(join(folder, name)));
    const roots = folders.filter(isRoot);
    const linked = new Set(
      folders.flatMap((folder) => {
        const { dependencies } = this.json(join(folder, 'package.json')) ?? {};
        const entries = Object.entries(isRecord(dependencies) ? dependencies : {});
        return entries.filter(([, range]) => /^(file|link|workspace):/.test(String(range))).map(([name]) => name);
      }),
    );
    this.workspaces = new Map();
    for (const folder of folders) {
      const { name, exports } = this.json(join(folder, 'package.json')) ?? {};
      if (typeof name !== 'string') continue;
      const isMember = roots.some((root) => folder !== root && (root === '.' || folder.startsWith(`${root}/`)));
      if (isMember || linked.has(name) || exports !== undefined) this.workspaces.set(name, folder);
    }
    return this.workspaces;
  }

  private aliasesAt(folder: string): Aliases {
    let aliases = this.aliases.get(folder);
    if (!aliases) {
      const config = ['tsconfig.json', 'jsconfig.json']
        .map((name) => join(folder, name))
        .find((path) => this.json(path));
      if (config) aliases = this.aliasesIn(config, new Set());
      else aliases = folder === '.' ? {} : this.aliasesAt(dirname(folder));
      this.aliases.set(folder, aliases);
    }
    return aliases;
  }

  private aliasesIn(path: string, seen: Set<string>): Aliases {
    const config = seen.has(path) ? undefined : this.json(path);
    if (!config) return {};
    seen.add(path);
    const folder = dirname(path);
    const aliases: Aliases = {};
    // A solution file has no options itself: they are in the projects that it refers to.
    for (const other of textsIn([config['references'], config['extends']])) {
      const file = join(folder, other);
      const isSibling = dirname(file) === folder || textsIn(config['extends']).includes(other);
      if (isSibling) Object.assign(aliases, this.aliasesIn(file.endsWith('.json') ? file : `${file}.json`, seen));
    }
    const { baseUrl, paths } = isRecord(config['compilerOptions']) ? config['compilerOptions'] : ({} as Json);
    if (typeof baseUrl === 'string') aliases.baseUrl = join(folder, baseUrl);
    if (isRecord(paths)) aliases.paths = { folder, patterns: paths };
    return aliases;
  }

  private nearest(folder: string, name: string): string | undefined {
    if (this.files.has(join(folder, name))) return folder;
    return folder === '.' ? undefined : this.nearest(dirname(folder), name);
  }

  private json(path: string): Json | undefined {
    if (!this.files.has(path)) return undefined;
    if (!this.documents.has(path)) {
      const document: unknown = parse(this.files.read(path) ?? '', [], { allowTrailingComma: true });
      this.documents.set(path, isRecord(document) ? document : undefined);
    }
    return this.documents.get(path);
  }
}

export const createResolver = (files: ProjectFiles): Resolver => new JavaScriptResolver(files);
