import { addTo } from './code/outline.ts';

/**
 * Divides files among at most `most` folders, or the top-level ones if those are more, by opening up the largest again
 * and again. A folder's own files are a part named after it, with `*`.
 */
export function divide(paths: readonly string[], most: number): Map<string, string[]> {
  const split = (base: string, files: readonly string[]) => {
    const parts = new Map<string, string[]>();
    for (const path of files) {
      const slash = path.indexOf('/', base.length);
      addTo(parts, slash < 0 ? `${base}*` : path.slice(0, slash + 1), path);
    }
    return parts;
  };
  const parts = new Map([['', [...paths]]]);
  const waiting = paths.length > 0 ? [''] : [];
  const sizeOf = (name: string) => parts.get(name)?.length ?? 0;
  for (let name; (name = waiting.sort((a, b) => sizeOf(a) - sizeOf(b)).pop()) !== undefined;) {
    const inner = split(name, parts.get(name) ?? []);
    const isLeaf = inner.size === 1 && inner.has(`${name}*`);
    const isWhole = sizeOf(name) > paths.length * 0.8;
    const isSmall = sizeOf(name) < (paths.length * 2) / most;
    if (name !== '' && (isLeaf || isSmall || (parts.size - 1 + inner.size > most && !isWhole))) continue;
    parts.delete(name);
    for (const [part, files] of inner) {
      parts.set(part, files);
      if (part.endsWith('/')) waiting.push(part);
    }
  }
  return new Map([...parts].filter(([, files]) => files.length > 0).sort(([, a], [, b]) => b.length - a.length));
}

export const folderName = (part: string): string => (part === '*' ? 'top level' : part);
