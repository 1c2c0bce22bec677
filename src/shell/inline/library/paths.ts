import { isAbsolute, posix } from 'node:path';
import { escapeGlob } from '../../patterns.ts';
import { FRESH, isDefinite, isKnown, UNKNOWN } from '../../values.ts';
import type { Invocation, Library, Model } from '../invocation.ts';
import type { Scene } from '../scene.ts';
import { asValue, Closure, pathOf, Thing, type Value } from '../values.ts';

const MOST_WALKED = 3_000;

const home = (scene: Scene): string => scene.text(scene.variable('HOME') ?? UNKNOWN);

const expandHome = (scene: Scene, path: string): string => path.replace(/^~(?=\/|$)/, () => home(scene));

/** As Python joins paths: an absolute part starts afresh. */
export const joinPaths = (parts: readonly string[]): string =>
  parts.reduce((path, part) => (isAbsolute(part) || path === '' ? part : `${path.replace(/\/$/, '')}/${part}`), '');

const parentOf = (path: string): string => (isDefinite(posix.basename(path)) ? posix.dirname(path) : UNKNOWN);

/** What a `Path`, or an entry of a folder, has without being called. */
export function propertyOfPath(path: string, key: string): Value | undefined {
  if (key === 'parent') return pathOf(parentOf(path));
  if (key === 'path') return path;
  if (key === 'parentPath') return parentOf(path);
  if (key === 'name') return posix.basename(path);
  if (key === 'parts') return path.split('/');
  if (key === 'parents')
    return path
      .split('/')
      .slice(1)
      .map((_, index, { length }) =>
        pathOf(
          path
            .split('/')
            .slice(0, length - index)
            .join('/') || '/',
        ),
      );
  if (key !== 'suffix' && key !== 'stem') return undefined;
  return isKnown(path) ? posix.parse(path)[key === 'stem' ? 'name' : 'ext'] : UNKNOWN;
}

/** Each folder at or under `top` with the names of its folders and files, unless there are too many. */
function walk(scene: Scene, top: string): [string, string[], string[]][] {
  const found: [string, string[], string[]][] = [];
  const pending = scene.call.files.type(scene.place(top)) === 'missing' ? [] : [top];
  let seen = 0;
  for (const folder of pending) {
    const listing = scene.call.files.list(scene.place(folder));
    seen += listing.length + 1;
    if (seen > MOST_WALKED || !isDefinite(top)) return [[top, [UNKNOWN], [UNKNOWN]]];
    const names = (isFolder: boolean) =>
      listing.filter(({ type }) => (type === 'folder') === isFolder).map(({ name }) => name);
    found.push([folder, names(true), names(false)]);
    pending.push(...names(true).map((name) => joinPaths([folder, name])));
  }
  return found;
}

const everythingUnder = (scene: Scene, top: string): string[] =>
  walk(scene, top).flatMap(([folder, folders, files]) =>
    [...folders, ...files].map((name) => joinPaths([folder, name])),
  );

function glob(scene: Scene, pattern: string, dotglob = false): string[] {
  const [, start = '', choices, end = ''] = /^([^{]*)\{([^{}]*)\}([^{]*)$/.exec(pattern) ?? [];
  if (choices !== undefined) return choices.split(',').flatMap((choice) => glob(scene, start + choice + end, dotglob));
  const placed = scene.place(pattern);
  const matches = scene.call.files.glob(placed, { globstar: true, dotglob });
  return matches?.map((match) => match.slice(placed.length - pattern.length)) ?? [pattern.replace(/\*+/g, UNKNOWN)];
}

function namesIn(scene: Scene, folder: string): string[] {
  const { files } = scene.call;
  const type = files.type(scene.place(folder));
  const isUnknown = type === 'unknown' || (type === 'missing' && scene.call.simulation.disturbed);
  return isUnknown ? [UNKNOWN] : files.list(scene.place(folder)).map(({ name }) => name);
}

/** Ruby's functions hand their results to a block. */
async function yielding(invocation: Invocation, items: Value[]): Promise<Value> {
  if (invocation.callback) await invocation.evaluation.applyToEach(invocation.callback, items);
  return items;
}

const hasType =
  (...types: string[]): Model =>
  (it) => {
    const type = it.call.files.type(it.scene.place(it.text()));
    return asValue(
      type === 'unknown' || (type === 'missing' && it.call.simulation.disturbed) ? undefined : types.includes(type),
    );
  };

function temporary(it: Invocation): string {
  const path = `/tmp/${FRESH}${it.call.simulation.next()}`;
  it.call.files.makeFolder(path);
  return path;
}

const entries = (it: Invocation): Value[] =>
  namesIn(it.scene, it.optionalText(0) ?? '.').map((name) => pathOf(joinPaths([it.optionalText(0) ?? '.', name])));

export const paths: Library = {
  'Path pathlib.{Path,PurePath,PosixPath} Pathname Pathname.new Path.{joinpath,join}': (it) =>
    pathOf(joinPaths(it.texts) || '.'),
  'os.path.join': (it) => joinPaths(it.texts),
  'path.join File.{join,Spec.catfile,Spec.catdir} catfile catdir': (it) => {
    const path = it.texts.filter(Boolean).join('/');
    return isDefinite(path) ? posix.normalize(path) : path;
  },
  'path.{resolve,normalize} os.path.{abspath,realpath,normpath} fs.realpath File.realpath abs_path': (it) =>
    it.scene.absolute(joinPaths(it.texts) || '.'),
  'Path.{resolve,absolute,realpath}': (it) => pathOf(it.scene.absolute(it.text())),
  'File.expand_path': (it) => it.scene.absolute(joinPaths([it.optionalText(1) ?? '', expandHome(it.scene, it.text())])),
  'os.path.expanduser': (it) => expandHome(it.scene, it.text()),
  'Path.{expanduser,expand_path}': (it) => pathOf(expandHome(it.scene, it.text())),
  'os.path.expandvars': (it) =>
    it.text().replace(/\$\{?(\w+)\}?/g, (whole, name: string) => it.scene.text(it.scene.variable(name) ?? whole)),
  'os.homedir Dir.home': (it) => home(it.scene),
  'Path.home': (it) => pathOf(home(it.scene)),
  'os.getcwd process.cwd Dir.{pwd,getwd} getcwd cwd': (it) => it.scene.absolute('.'),
  'Path.cwd': (it) => pathOf(it.scene.absolute('.')),
  '{os.path,path,File}.dirname dirname': (it) => parentOf(it.text()),
  '{os.path,path,File}.basename basename': (it) => posix.basename(it.text(), it.optionalText(1)),
  '{path,File}.extname': (it) => propertyOfPath(it.text(), 'suffix'),
  'os.path.splitext': (it) =>
    isKnown(it.text()) ? [it.text().replace(/(?<=[^/])\.[^./]*$/, ''), posix.extname(it.text())] : UNKNOWN,
  'Path.with_suffix': (it) => pathOf(it.text().replace(/(?<=[^/])\.[^./]*$/, '') + it.text(1)),
  'Path.with_name': (it) => pathOf(joinPaths([parentOf(it.text()), it.text(1)])),
  'Path.{as_posix,to_s,toString} os.fspath url.fileURLToPath': (it) => it.text(),
  'fs.{stat,lstat}': (it) => pathOf(it.text()),
  'os.tmpdir tempfile.gettempdir Dir.tmpdir': () => '/tmp',
  'tempfile.{mkdtemp,TemporaryDirectory} tempdir': temporary,
  'tempfile.{NamedTemporaryFile,TemporaryFile} Tempfile.new': (it) => pathOf(`${temporary(it)}/file`),
  'tempfile.mkstemp tempfile': (it) => [UNKNOWN, `${temporary(it)}/file`],
  'Dir.mktmpdir': async (it) => {
    const path = temporary(it);
    await yielding(it, [path]);
    return path;
  },
  'fs.mkdtemp': (it) => `${it.text()}${FRESH}${it.call.simulation.next()}`,
  '{os,process,Dir}.chdir chdir FileUtils.cd': async (it) => {
    const leave = it.scene.enter(it.text());
    await yielding(it, [it.text()]);
    if (it.callback) leave();
  },
  'os.path.{exists,lexists} fs.{exists,pathExists} Path.{exists,exist?} File.exist? -e': hasType('file', 'folder'),
  'os.path.isdir Path.{is_dir,isDirectory,directory?} File.directory? Dir.exist? -d': hasType('folder'),
  'os.path.isfile Path.{is_file,isFile,file?} File.file? -f': hasType('file'),
  'os.listdir Dir.{children,entries,each_child} readdir': (it) =>
    yielding(it, namesIn(it.scene, it.optionalText(0) ?? '.')),
  opendir: (it) => it.text(),
  'os.scandir Path.{iterdir,children}': entries,
  'fs.readdir': (it) => {
    if (it.option('recursive') !== true) return it.option('withFileTypes') ? entries(it) : namesIn(it.scene, it.text());
    return everythingUnder(it.scene, it.text()).map((path) =>
      it.option('withFileTypes') ? pathOf(path) : posix.relative(it.text(), path),
    );
  },
  'os.walk': (it) => walk(it.scene, it.text()),
  'Find.find': (it) =>
    yielding(
      it,
      it.texts.flatMap((top) => everythingUnder(it.scene, top)),
    ),
  'find finddepth': async (it) => {
    const wanted = it.callback ?? it.option('wanted');
    const found = it.texts.flatMap((top) => everythingUnder(it.scene, it.scene.absolute(top)));
    if (wanted instanceof Closure) await it.evaluation.applyToEach(wanted, found);
  },
  'glob.{glob,iglob,sync} fs.glob fast-glob fast-glob.sync Dir.{glob,[]}': (it) =>
    yielding(
      it,
      it.texts.flatMap((pattern) => glob(it.scene, pattern)),
    ),
  glob: (it) =>
    it.texts.flatMap((text) => text.split(' ')).flatMap((pattern) => glob(it.scene, expandHome(it.scene, pattern))),
  'Path.{glob,rglob}': (it) => {
    const pattern = joinPaths([escapeGlob(it.text()), it.name.endsWith('rglob') ? `**/${it.text(1)}` : it.text(1)]);
    return glob(it.scene, pattern, true).map(pathOf);
  },
  'sqlite3.{connect,Database,verbose.Database} better-sqlite3 sqlite.{Database,DatabaseSync} SQLite3.Database.{new,open} duckdb.connect':
    (it) =>
      new Thing(
        'embedded',
        it.option('readonly', 'readOnly', 'read_only') ? '' : (it.optionalText(0, 'database') ?? ''),
      ),
};
