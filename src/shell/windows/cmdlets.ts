import { basename, dirname } from 'node:path';
import { globTest } from '../patterns.ts';
import { isBroad, refuseKill } from '../programs/processes.ts';
import { FRESH, linesOf, UNKNOWN, unknownStream } from '../values.ts';
import type { Session } from './session.ts';

const SWITCHES = [
  'recurse',
  'force',
  'whatif',
  'confirm',
  'append',
  'nonewline',
  'noclobber',
  'raw',
  'file',
  'directory',
  'verbose',
  'passthru',
  'usebasicparsing',
  'hidden',
];

/** A cmdlet's arguments. A parameter's name may be cut short, in any case. */
export class Parameters {
  readonly positional: string[][] = [];
  private readonly named = new Map<string, string[]>();

  constructor(
    args: readonly string[][],
    /** What comes down the pipeline. */
    readonly input: string[] | undefined,
  ) {
    for (let index = 0; index < args.length; index++) {
      const values = args[index] ?? [];
      const [, given, inline] = /^-([a-z]+)(?::(.*))?$/is.exec(values[0] ?? '') ?? [];
      const name = given?.toLowerCase();
      if (name === undefined) this.positional.push(values);
      else if (/^(?:rf|fr)$/.test(name)) this.named.set('recurse', []);
      else if (inline !== undefined) this.named.set(name, [inline]);
      else this.named.set(name, SWITCHES.some((each) => each.startsWith(name)) ? [] : (args[++index] ?? []));
    }
  }

  get(...names: string[]): string[] | undefined {
    return [...this.named].find(([given]) => names.some((name) => name.startsWith(given)))?.[1];
  }

  has(name: string): boolean {
    const value = this.get(name);
    return value !== undefined && value[0] !== 'False';
  }

  private get namedPath(): string[] | undefined {
    return this.get('path', 'literalpath') ?? this.named.get('filepath');
  }

  get paths(): string[] {
    return this.namedPath ?? this.positional[0] ?? this.input ?? [];
  }

  /** The parameter whose place is after the path. */
  second(...names: string[]): string[] | undefined {
    return (
      this.get(...names) ?? this.positional.at(this.namedPath || (this.input && this.positional.length === 1) ? 0 : 1)
    );
  }
}

type Cmdlet = (session: Session, parameters: Parameters) => string[] | void | Promise<string[] | void>;

function isKept(parameters: Parameters): (path: string) => boolean {
  const tests = (parameters.get('exclude') ?? []).map((pattern) => globTest(pattern, true));
  return (path) => !tests.some((test) => test(basename(path)));
}

function children(session: Session, parameters: Parameters): string[] {
  const { files } = session.call;
  const isRecursive = parameters.has('recurse');
  const patterns = parameters.second('filter', 'include') ?? [];
  const found = (parameters.paths.length > 0 ? parameters.paths : ['.']).flatMap((word) => {
    if (/^env:/i.test(word)) return session.call.simulation.holes.make([{ kind: 'variable' }]);
    const path = session.place(word);
    if (!/[*?]/.test(basename(path)))
      return files.type(path) === 'file' ? (files.resolve(path) ?? path) : session.list(path, isRecursive, patterns);
    return session.list(dirname(path), isRecursive, patterns.length > 0 ? patterns : [basename(path)]);
  });
  const unwanted = parameters.has('file') ? 'folder' : parameters.has('directory') ? 'file' : undefined;
  return found.filter((path) => files.type(path) !== unwanted).filter(isKept(parameters));
}

function remove(session: Session, parameters: Parameters): void {
  const words = parameters.paths.filter((word) => !/^(?:env|variable|alias|function):/i.test(word));
  const isFiltered = parameters.get('include', 'filter') !== undefined;
  const paths = isFiltered ? children(session, parameters) : words.flatMap((word) => session.expand(word));
  for (const path of paths.filter(isKept(parameters))) session.remove(path, parameters.has('recurse'));
}

const writing =
  (mode: 'replace' | 'append'): Cmdlet =>
  (session, parameters) => {
    const content = (
      parameters.get('value', 'inputobject') ??
      parameters.input ??
      parameters.second('value') ??
      []
    ).join('\n');
    if (parameters.has('noclobber')) return;
    for (const path of parameters.paths.flatMap((word) => session.expand(word))) {
      session.call.files.write(path, parameters.has('append') ? 'append' : mode, content);
    }
  };

const transferring =
  (action: 'copy' | 'move'): Cmdlet =>
  (session, parameters) => {
    const [destination = '.'] = parameters.second('destination') ?? [];
    // Move-Item replaces a file only when forced.
    if (action === 'move' && !parameters.has('force') && session.call.files.type(session.place(destination)) === 'file')
      return;
    session.transfer(action, parameters.input ?? parameters.paths, destination);
  };

function newItem(session: Session, parameters: Parameters): string[] {
  const { files } = session.call;
  const path = session.place([parameters.paths[0], parameters.get('name')?.[0]].filter(Boolean).join('/'));
  if (/^d/i.test(parameters.get('itemtype', 'type')?.[0] ?? '')) files.makeFolder(path);
  else if (parameters.has('force') || files.type(path) === 'missing')
    files.write(path, 'replace', parameters.get('value')?.join('\n') ?? '');
  return [path];
}

function download(session: Session, parameters: Parameters): string[] {
  const url = parameters.get('uri')?.[0] ?? parameters.positional[0]?.[0] ?? UNKNOWN;
  const content = unknownStream([{ kind: 'download', url }]);
  const [file] = parameters.get('outfile') ?? [];
  session.call.send(session.read(parameters.get('infile') ?? []), url);
  session.call.send(parameters.get('body')?.join('') ?? '', url);
  if (file !== undefined) session.call.files.write(session.place(file), 'replace', content);
  return file === undefined ? [session.call.simulation.holes.make(content.origins)] : [];
}

/** By their names and aliases, in lower case. */
const CMDLETS: Record<string, Cmdlet> = {
  'remove-item ri rm rmdir rd del erase': remove,
  'get-childitem gci ls dir': children,
  'get-item gi resolve-path convert-path': (session, { paths }) => paths.flatMap((word) => session.expand(word)),
  'get-content gc cat type': (session, { paths }) => [
    session.call.simulation.holes.make(session.read(paths).origins.map((origin) => ({ ...origin, stored: true }))),
  ],
  'set-content out-file clear-content clc tee-object tee export-csv': writing('replace'),
  'add-content ac': writing('append'),
  'copy-item cpi cp copy': transferring('copy'),
  'move-item mi mv move': transferring('move'),
  'new-item ni': newItem,
  'mkdir md': (session, { paths }) => paths.forEach((path) => session.call.files.makeFolder(session.place(path))),
  'new-temporaryfile': () => [`/tmp/${FRESH}`],
  'get-date new-guid get-random': () => [FRESH],
  'set-location sl cd chdir push-location pushd': (session, { paths }) =>
    void (session.call.ok = session.enter(paths[0] ?? '~')),
  'pop-location popd': (session) => session.leave(),
  'get-location gl pwd': (session) => [session.folder],
  'join-path': (_, parameters) => [
    [parameters.paths[0], ...(parameters.get('childpath') ?? parameters.positional.slice(1).flat())].join('/'),
  ],
  'split-path': (session, parameters) =>
    parameters.paths.map((path) =>
      parameters.get('leaf') ? basename(session.place(path)) : dirname(session.place(path)),
    ),
  'write-output write echo': (_, { positional, input }) => input ?? positional.flat(),
  'write-host write-error write-warning': (session, { positional }) => session.call.print(positional.flat().join(' ')),
  'sort-object sort select-object select format-table ft format-list fl out-string convertfrom-json convertto-json': (
    _,
    { input },
  ) => input,
  'select-string sls': (session, parameters) => {
    const [pattern] = parameters.get('pattern') ?? parameters.positional[0] ?? [];
    for (const path of (parameters.get('path') ?? parameters.positional[1] ?? []).flatMap((word) =>
      session.expand(word),
    )) {
      session.call.print(session.call.files.read(path, { pattern, ignoreCase: true }));
    }
    return parameters.input;
  },
  'out-null start-sleep sleep set-strictmode exit param': () => [],
  'test-path measure-object measure get-command gcm get-help': () => [UNKNOWN],
  'invoke-webrequest iwr invoke-restmethod irm': download,
  'get-process gps ps': (_, parameters) =>
    parameters.get('id') ? [UNKNOWN] : (parameters.get('name') ?? parameters.positional[0] ?? ['*']),
  'stop-process spps kill': ({ call }, parameters) => {
    const name = (parameters.get('name', 'processname') ?? parameters.input ?? []).flatMap(linesOf).find(isBroad);
    if (name !== undefined) refuseKill(call, `every process that matches "${name}"`);
  },
  'format-volume clear-disk remove-partition': (session) => session.refuseFormat(),
};

export const cmdlets = new Map(
  Object.entries(CMDLETS).flatMap(([names, cmdlet]) => names.split(' ').map((name) => [name, cmdlet] as const)),
);
