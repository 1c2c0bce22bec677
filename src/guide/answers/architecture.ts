import { isTestOrSample } from '../../analysis/index/paths.ts';
import type { Resolution } from '../../analysis/languages/language.ts';
import { languageOf } from '../../analysis/languages/registry.ts';
import { listSome, plural } from '../../core/text.ts';
import { globMatcher } from '../../policy/globs.ts';
import type { Architecture } from '../../policy/sections/architecture.ts';
import { explainBoundary, forbiddenTo } from '../boundaries.ts';
import type { CodeFile } from '../code/code-file.ts';
import type { CodeIndex } from '../code/code-index.ts';
import type { Linker } from '../code/linker.ts';
import { addTo } from '../code/outline.ts';
import { divide, folderName } from '../folders.ts';
import { type Question, underFilter } from '../question.ts';
import type { Input } from '../tools.ts';

const MOST_PARTS = 20;
const MOST_SHOWN_PARTS = 40;
const MOST_LIBRARIES = 6;

interface Edge {
  from: string;
  to: string;
  label: string;
  isForbidden?: boolean;
}

/** Names go in as entities, so that none is read as Mermaid's own syntax. */
function diagram(nodes: string[], edges: Edge[]): string {
  const all = [...new Set([...nodes, ...edges.flatMap(({ from, to }) => [from, to])])];
  const label = (text: string) => `"${text.replace(/[^\p{L}\p{N} ./_@*-]/gu, (mark) => `#${mark.codePointAt(0)};`)}"`;
  return [
    'flowchart TD',
    ...all.map((name, at) => `  n${at}[${label(name)}]`),
    ...edges.map(
      ({ from, to, label: text, isForbidden }) =>
        `  n${all.indexOf(from)} ${isForbidden ? '-.-x' : '-->'}|${label(text)}| n${all.indexOf(to)}`,
    ),
  ].join('\n');
}

function intended({ layers, forbid, cycles }: Architecture, mermaid?: boolean): string {
  if (layers.length === 0) return 'The policy sets no architecture. It would go under `architecture` in gatehook.yaml.';
  if (mermaid) {
    const edges = forbid.flatMap((boundary) =>
      forbiddenTo(boundary).map((to) => ({ from: boundary.from.name, to, label: 'forbidden', isForbidden: true })),
    );
    return diagram(
      layers.map(({ name }) => name),
      edges,
    );
  }
  return [
    ...layers.map(({ name, paths }) => `${name}: ${paths.join(', ')}`),
    ...forbid.map(explainBoundary),
    ...(cycles === 'forbid' ? ['Files must not import each other in a cycle.'] : []),
  ].join('\n');
}

/** `from a import b` depends on `b`, where that is a module. */
function importsOf(index: CodeIndex, file: CodeFile): Resolution[] {
  return file.outline.imports.flatMap(({ specifier, names }) => {
    const module = index.resolve(file, specifier);
    if (module.kind !== 'file' && module.kind !== 'package') return module;
    const submodules = names
      .flatMap((name) => index.submodule(file.language, module.path, name) ?? [])
      .filter(({ kind }) => kind !== 'missing');
    return submodules.length > 0 && submodules.length === names.length ? submodules : [module, ...submodules];
  });
}

const mostFirst = (names: string[]): [string, number][] => {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
};

/** `@scope/name`, `example.com/owner/name`, `org.library`, or just the first word. */
const libraryOf = (name: string) =>
  /^(?:@[^/]+\/[^/]+|[^/]+\.[^/]+\/[^/]+(?:\/[^/]+)?|(?:com|org|io|net)\.\w+|[^/.]+)/.exec(name)?.[0] ?? name;

export function architecture(input: Input<'architecture'>, { index }: Linker, question: Question): string {
  const { layers, forbid } = question.policy.architecture;
  if (input.view === 'intended') return intended(question.policy.architecture, input.mermaid);

  const inView = index.paths.filter(underFilter(question, input.under)).filter((path) => !languageOf(path)?.isData);
  const shipped = inView.filter((path) => !isTestOrSample(path));
  const paths = shipped.length > 0 ? shipped : inView;
  if (paths.length === 0) return 'There are no source files of an analysed language here.';
  const matchers = (input.under ? [] : layers).map(({ name, paths: globs }) => ({ name, matches: globMatcher(globs) }));
  const parts = new Map<string, string[]>();
  for (const path of paths) addTo(parts, matchers.find(({ matches }) => matches(path))?.name ?? '', path);
  for (const [name, files] of divide(parts.get('') ?? [], MOST_PARTS)) parts.set(folderName(name), files);
  parts.delete('');
  const partOf = new Map([...parts].flatMap(([name, files]) => files.map((path) => [path, name] as const)));

  const shown = [...parts].slice(0, MOST_SHOWN_PARTS).map(([from, files]) => {
    const imports = files.flatMap((path) => index.file(path) ?? []).flatMap((file) => importsOf(index, file));
    const targets = imports.flatMap((module) => {
      const path = module.kind === 'file' ? module.path : module.kind === 'package' ? module.files[0] : undefined;
      return path === undefined ? [] : (partOf.get(path) ?? folderName(path.replace(/[^/]*$/, '*')));
    });
    const edges = mostFirst(targets.filter((to) => to !== from)).map(([to, count]): Edge => {
      const isForbidden = forbid.some((boundary) => boundary.from.name === from && forbiddenTo(boundary).includes(to));
      return { from, to, label: isForbidden ? `${count}, forbidden` : String(count), isForbidden };
    });
    const libraries = mostFirst(imports.flatMap((module) => (module.kind === 'library' ? libraryOf(module.name) : [])));
    return { name: from, size: files.length, edges, libraries: libraries.map(([name]) => name) };
  });
  if (input.mermaid)
    return diagram(
      shown.map(({ name }) => name),
      shown.flatMap(({ edges }) => edges),
    );
  return [
    'Each part, the parts that it imports (how often), and its libraries. `under` looks into one.',
    ...shown.map(({ name, size, edges, libraries }) =>
      [
        `${name} (${plural(size, 'file')})`,
        ...(edges.length > 0
          ? [
              ` -> ${listSome(
                edges.map(({ to, label }) => `${to} (${label})`),
                MOST_PARTS,
              )}`,
            ]
          : []),
        ...(libraries.length > 0 ? [`; libraries: ${listSome(libraries, MOST_LIBRARIES)}`] : []),
      ].join(''),
    ),
    ...(parts.size > shown.length ? [`And ${plural(parts.size - shown.length, 'smaller part')}.`] : []),
  ].join('\n');
}
