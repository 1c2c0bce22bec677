import { basename, dirname, isAbsolute, join, parse, sep } from 'node:path';
import type { Entry, EntryType, Facts, Listing } from '../workspace/facts.ts';
import { globTest, hasWildcard, unescapeGlob } from './patterns.ts';
import type { Stream } from './values.ts';

interface Node {
  /** What the command has made here. */
  made?: Entry;
  content?: Stream;
  /** The real path that shows through here: its own, or the one that was moved or copied here. */
  backing?: string;
  /** A folder filled by a program such as `git clone`, with nobody knows what. */
  opaque?: boolean;
  children?: Map<string, Node>;
}

export interface GlobOptions {
  dotglob?: boolean;
  globstar?: boolean;
}

const SEPARATOR = sep === '/' ? '/' : /[\\/]/;
const MOST_LINKS = 40;
const MOST_LISTED = 200_000;

function childOf(parent: Node, name: string): Node {
  const known = parent.children?.get(name);
  if (known) return known;
  if (parent.backing !== undefined) return { backing: join(parent.backing, name) };
  return parent.opaque ? { made: { type: 'unknown' }, opaque: true } : {};
}

/** The disk as a command sees it: the real one, under whatever the command has done so far. Paths are resolved. */
export class Disk {
  private readonly top: Node = { backing: '', children: new Map() };
  private changed = false;
  private listed = 0;

  constructor(private readonly facts: Facts) {}

  private names(path: string): string[] {
    const { root } = parse(path);
    return [root, ...path.slice(root.length).split(sep).filter(Boolean)];
  }

  private node(path: string): Node {
    return this.changed ? this.names(path).reduce(childOf, this.top) : { backing: path };
  }

  private put(path: string, node: Node): void {
    this.changed = true;
    const names = this.names(path);
    let parent = this.top;
    for (const [index, name] of names.entries()) {
      const child = index === names.length - 1 ? node : childOf(parent, name);
      (parent.children ??= new Map()).set(name, child);
      parent = child;
    }
  }

  private entryOf({ made, backing, children }: Node): Entry {
    const entry = made ?? (backing === undefined ? { type: 'missing' } : this.facts.entry(backing));
    const filled = entry.type !== 'folder' && [...(children?.values() ?? [])].some((child) => this.exists(child));
    return filled ? { type: 'folder' } : entry;
  }

  private exists(node: Node): boolean {
    return this.entryOf(node).type !== 'missing';
  }

  entry(path: string): Entry {
    return this.entryOf(this.node(path));
  }

  /** The real file whose content is now at `path`. */
  backing(path: string): string | undefined {
    return this.node(path).backing;
  }

  /** What the command has written to `path`. */
  content(path: string): Stream | undefined {
    return this.node(path).content;
  }

  /** The call has looked through so many files that it should stop looking. */
  get isTired(): boolean {
    return this.listed > MOST_LISTED;
  }

  /** In order of name. */
  list(folder: string): Listing {
    const node = this.node(folder);
    const real = node.backing === undefined ? [] : (this.facts.list(node.backing) ?? []);
    const types = new Map<string, EntryType>(real.map(({ name, type }) => [name, type]));
    for (const [name, child] of node.children ?? []) types.set(name, this.entryOf(child).type);
    this.listed += types.size + 1;
    return [...types]
      .filter(([, type]) => type !== 'missing')
      .map(([name, type]) => ({ name, type }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  write(path: string, content: Stream): void {
    this.put(path, { made: { type: 'file' }, content });
  }

  makeFolder(path: string, opaque = false): void {
    if (this.entry(path).type !== 'folder') this.put(path, { made: { type: 'folder' }, opaque });
    else if (opaque && this.node(path).made) this.node(path).opaque = true;
  }

  link(path: string, target: string): void {
    this.put(path, { made: { type: 'link', target } });
  }

  remove(path: string): void {
    if (this.entry(path).type !== 'missing') this.put(path, {});
  }

  copy(from: string, to: string): void {
    this.put(to, this.clone(this.node(from)));
  }

  private clone(node: Node): Node {
    if (++this.listed > MOST_LISTED) return { made: { type: 'unknown' }, opaque: true };
    return {
      ...node,
      children: node.children && new Map([...node.children].map(([name, child]) => [name, this.clone(child)])),
    };
  }

  /** As the kernel does it: `..` is taken after the symlink before it. A trailing slash follows a final link. */
  resolve(cwd: string, path: string, followLast: boolean): string {
    const absolute = isAbsolute(path) ? path : cwd + sep + path;
    let current = parse(absolute).root;
    const pending = absolute.slice(current.length).split(SEPARATOR).reverse();
    let links = 0;
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === '' || name === '.') continue;
      const next = name === '..' ? dirname(current) : (current.endsWith(sep) ? current : current + sep) + name;
      // These links describe the process that looks at them.
      const isOwn = /^\/(?:proc\/|dev\/(?:fd$|std))/.test(next);
      const { target } = isOwn || (pending.length === 0 && !followLast) ? { target: undefined } : this.entry(next);
      if (target === undefined || ++links > MOST_LINKS) {
        current = next;
        continue;
      }
      const { root } = parse(target);
      if (root) current = root;
      pending.push(...target.slice(root.length).split(SEPARATOR).reverse());
    }
    return current;
  }

  /** The matches of a shell pattern, spelled as the pattern is. `undefined` when there is too much to look through. */
  glob(cwd: string, pattern: string, { dotglob, globstar }: GlobOptions = {}): string[] | undefined {
    const entries = (prefix: string, hidden: boolean) => {
      const listing = this.isTired ? [] : this.list(this.resolve(cwd, prefix, true));
      return hidden || dotglob ? listing : listing.filter(({ name }) => !name.startsWith('.'));
    };
    const descend = (prefix: string): string[] => [
      prefix,
      ...entries(prefix, false).flatMap(({ name, type }) => (type === 'folder' ? descend(`${prefix}${name}/`) : [])),
    ];
    const segments = (globstar ? pattern.replace(/(^|\/)\*\*$/, '$1**/*') : pattern).split('/');
    let found = [''];
    for (const [index, segment] of segments.entries()) {
      const slash = index < segments.length - 1 ? '/' : '';
      if (globstar && segment === '**') found = found.flatMap(descend);
      else if (hasWildcard(segment)) {
        const matches = globTest(segment);
        const hidden = /^\\?\./.test(segment);
        found = found.flatMap((prefix) =>
          entries(prefix, hidden)
            .filter(({ name, type }) => matches(name) && !(slash && type === 'file'))
            .map(({ name }) => prefix + name + slash),
        );
      } else found = found.map((prefix) => prefix + unescapeGlob(segment) + slash);
    }
    if (this.isTired) return undefined;
    if (hasWildcard(basename(pattern)) && !pattern.endsWith('/')) return found;
    return found.filter((match) => {
      const { type } = this.entry(this.resolve(cwd, match, false));
      return match.endsWith('/') ? type === 'folder' : type !== 'missing';
    });
  }
}
