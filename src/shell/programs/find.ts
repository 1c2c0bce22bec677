import { basename, dirname } from 'node:path';
import { isGeneratedName } from '../../workspace/disposable.ts';
import type { Entry, EntryType } from '../../workspace/facts.ts';
import { all, any, not, type Truth } from '../bash/conditions.ts';
import type { Call } from '../call.ts';
import { escapeGlob, globTest, regexSource, safeRegex } from '../patterns.ts';
import type { Program } from '../program.ts';
import { asLines, EFFORT, FRESH, isKnown, UNKNOWN } from '../values.ts';
import { bounded, effortFor } from './xargs.ts';

interface Found {
  path: string;
  type: EntryType;
  pruned?: boolean;
}

/** `reached` says whether find gets as far as this part of its expression. */
type Expression = (found: Found, reached: Truth) => Truth;

interface Action {
  words: string[];
  paths: string[];
}

const WITH_VALUE =
  /^-(?:[acmB](?:time|min|newer)|newer\w*|size|perm|user|group|uid|gid|links|inum|samefile|i?lname|fstype|used|xtype|regextype|context)$/;
const ALWAYS_TRUE = /^-(?:depth|d|xdev|mount|noleaf|daystart|follow|true|ignore_readdir_race|nowarn)$/;
const TYPES: Partial<Record<EntryType, string>> = { file: 'f', folder: 'd', link: 'l' };
const MOST_MATCHES = 20_000;

const SIZE_UNITS: Record<string, number> = { c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };

function hasSize(bytes: number | undefined, wanted: string): Truth {
  const [, sign, count, unit = ''] = /^([+-]?)(\d+)(\w?)$/.exec(wanted) ?? [];
  if (bytes === undefined || count === undefined) return undefined;
  return Math.sign(Math.ceil(bytes / (SIZE_UNITS[unit] ?? 512)) - Number(count)) === Number(sign && `${sign}1`);
}

/** One run of find. A test that the names and types on disk cannot decide may hold for any file. */
class Find {
  readonly starts: string[] = [];
  readonly actions: Action[] = [];
  /** Whether any test tells one file from another. */
  selective = false;
  private readonly words: string[];
  private readonly expression: Expression;
  private readonly depth = { least: 0, most: Infinity };
  private readonly names: string[] = [];
  private matches = 0;

  constructor(
    private readonly call: Call,
    args: readonly string[],
  ) {
    this.words = [...args];
    while (/^-(?:[HLPEXxs]|O\d)$/.test(this.words[0] ?? '')) this.words.shift();
    while (!/^(?:-.|[(!]$)/.test(this.words[0] ?? '!')) this.starts.push(this.words.shift() ?? '');
    if (this.starts.length === 0) this.starts.push('.');
    const tests = this.words.length > 1000 ? () => undefined : this.either();
    const print = this.actions.length === 0 ? this.action(['-print']) : () => true;
    this.expression = (found, reached) => print(found, tests(found, reached));
  }

  private either(): Expression {
    const left = this.both();
    if (!['-o', '-or', ','].includes(this.words[0] ?? '')) return left;
    const isList = this.words.shift() === ',';
    const right = this.either();
    return (found, reached) => {
      const first = left(found, reached);
      return any([first, right(found, isList ? reached : all([reached, not(first)]))]);
    };
  }

  private both(): Expression {
    const terms: Expression[] = [];
    while (!['-o', '-or', ',', ')'].includes(this.words[0] ?? ')')) terms.push(this.term());
    return (found, reached) =>
      terms.reduce<Truth>((sofar, term) => sofar !== false && all([sofar, term(found, all([reached, sofar]))]), true);
  }

  private action(words: string[]): Expression {
    const action: Action = { words, paths: [] };
    this.actions.push(action);
    return ({ path }, reached) => {
      if (reached !== false) this.matches += Math.sign(action.paths.push(path));
      return words[0]?.startsWith('-exec') ? undefined : true;
    };
  }

  private term(): Expression {
    const word = this.words.shift() ?? '';
    if (word === '!' || word === '-not') {
      const inner = this.term();
      return (found, reached) => not(inner(found, reached));
    }
    if (word === '(') {
      const inner = this.either();
      this.words.shift();
      return inner;
    }
    if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const end = this.words.findIndex((each, at) => each === ';' || (each === '+' && this.words[at - 1] === '{}'));
      return this.action([word, ...this.words.splice(0, end < 0 ? Infinity : end + 1)]);
    }
    if (/^-(?:delete|print0?|ls)$/.test(word)) return this.action([word]);
    if (/^-(?:printf|fprint0?|fls)$/.test(word)) return this.action([word, ...this.words.splice(0, 1)]);
    if (word === '-a' || word === '-and' || ALWAYS_TRUE.test(word)) return () => true;
    if (word === '-prune') return (found, reached) => (found.pruned ||= reached === true) || true;
    return this.test(word);
  }

  private test(word: string): Expression {
    const takesValue =
      WITH_VALUE.test(word) || /^-(?:i?(?:name|path|wholename|regex)|type|m(?:in|ax)depth)$/.test(word);
    const value = takesValue ? (this.words.shift() ?? '') : '';
    this.selective ||= word !== '-mindepth' && !(word === '-type' && value === 'f');
    if (!isKnown(value)) return () => undefined;
    if (word.endsWith('depth')) {
      this.depth[word === '-mindepth' ? 'least' : 'most'] = Number(value);
      return () => true;
    }
    if (word === '-type') return ({ type }) => value.includes(TYPES[type] ?? '?');
    if (word === '-size') return (found) => hasSize(this.entryOf(found).size, value);
    if (word === '-executable') return (found) => this.entryOf(found).executable;
    if (word === '-empty') return (found) => this.isEmpty(found);
    if (/^-i?regex$/.test(word)) {
      const source = regexSource(
        value.includes('\\(') ? value.replace(/(?<!\\)[+?]/g, '\\$&') : value,
        !value.includes('\\('),
      );
      const regex = safeRegex(`^(?:${source})$`, word === '-iregex' ? 'i' : '');
      return ({ path }) => regex?.test(path);
    }
    if (!/^-i?(?:name|path|wholename)$/.test(word)) return () => undefined;
    const matches = globTest(value, word.startsWith('-i'));
    if (!/^-i?name$/.test(word)) return ({ path }) => matches(path);
    this.names.push(value);
    return ({ path }) => matches(basename(path));
  }

  private entryOf({ path }: Found): Entry {
    return this.call.simulation.disk.entry(this.call.files.resolve(path, false) ?? path);
  }

  private isEmpty(found: Found): boolean {
    return found.type === 'folder' ? this.call.files.list(found.path).length === 0 : this.entryOf(found).size === 0;
  }

  /** Stands for the matches that were not looked for. */
  private addUnseen(prefix: string): void {
    const names =
      this.names.length > 0 && !this.call.args.some((word) => word === '!' || word === '-not') ? this.names : ['*'];
    for (const { paths } of this.actions) paths.push(...names.map((name) => prefix + name.replace(/[*?]+/g, UNKNOWN)));
  }

  /** Looks at up to `effort` entries, the shallowest first. Installed packages and caches are not entered. */
  async search(effort: number): Promise<void> {
    const { files, simulation } = this.call;
    const queue = this.starts.map((path) => ({
      path,
      type: files.type(path, this.call.args[0] === '-L'),
      depth: 0,
      pruned: false,
    }));
    for (const found of queue) {
      if (queue.length > effort || this.matches > MOST_MATCHES || simulation.disk.isTired)
        return this.addUnseen(`${UNKNOWN}/`);
      await simulation.breathe();
      const { path, type, depth } = found;
      if (type === 'unknown') this.addUnseen(`${path}/`);
      else if (type === 'missing')
        for (const { paths } of effort === EFFORT.thorough ? this.actions : []) paths.push(`${path}/${FRESH}`);
      else if (depth >= this.depth.least) this.expression(found, true);
      const name = basename(path);
      const isSkipped =
        depth > 0 &&
        (isGeneratedName(name) || /^\/(?:proc|sys)$/.test(path) || (name === '.git' && effort < EFFORT.thorough));
      if (type !== 'folder' || found.pruned || depth >= this.depth.most || isSkipped) continue;
      for (const child of files.list(path)) {
        queue.push({
          path: `${path.replace(/\/$/, '')}/${child.name}`,
          type: child.type,
          depth: depth + 1,
          pruned: false,
        });
      }
    }
  }
}

async function execute(call: Call, { words: [kind = '', ...words], paths }: Action): Promise<void> {
  const argv = words.slice(0, -1);
  if (words.at(-1) === '+' || (paths.length > 200 && argv.indexOf('{}') === argv.length - 1)) {
    if (paths.length > 0) await call.exec([...argv.slice(0, -1), ...paths]);
    return;
  }
  for (const path of bounded(paths)) {
    const [cwd, name] = kind.endsWith('dir') ? [dirname(path), `./${basename(path)}`] : [undefined, path];
    await call.exec(
      argv.map((word) => word.split('{}').join(name)),
      { cwd },
    );
  }
}

const isExec = ({ words }: Action) => /^-(?:exec|ok)/.test(words[0] ?? '');

function printed({ words: [kind, format], paths }: Action): string {
  if (kind === '-print' || format === '%p\\n') return asLines(paths);
  return kind === '-print0' ? asLines(paths, '\0') : /^-(?:ls|printf)$/.test(kind ?? '') ? UNKNOWN : '';
}

async function find(call: Call, args = call.args): Promise<void> {
  const run = new Find(call, args);
  const { actions } = run;
  const deletes = actions.some(({ words }) => words[0] === '-delete');
  for (const { words } of actions)
    if (/^-f(?:print|ls)/.test(words[0] ?? '')) call.files.write(words[1] ?? '', 'replace');
  if (deletes && !run.selective) {
    // `find link -delete` removes only the link, as `rm` would.
    for (const start of run.starts) call.files.remove(start, { recursive: true });
    return;
  }
  const efforts = actions.filter(isExec).map(({ words }) => effortFor(words.slice(1)));
  let searched =
    deletes || efforts.length > 0 ? run.search(deletes ? EFFORT.thorough : Math.max(...efforts)) : undefined;
  await searched;
  for (const action of actions) {
    if (isExec(action)) await execute(call, action);
    else if (action.words[0] === '-delete') for (const path of action.paths) call.files.remove(path);
  }
  const text = async (effort = EFFORT.usual) => {
    await (searched ??= run.search(effort));
    return actions.map(printed).join('');
  };
  call.print({ origins: [], text });
}

/** fd, in find's terms. It is taken to see ignored files too. */
function fd(call: Call): Promise<void> {
  const at = call.args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  const command = at < 0 ? [] : call.args.slice(at + 1).filter((word) => word !== ';');
  const options = call.options(
    { values: '-e -t -d -E --extension --type --max-depth --exclude' },
    at < 0 ? call.args : call.args.slice(0, at),
  );
  const [pattern = '', ...starts] = options.operands;
  const anyOf = (tests: string[][]) =>
    tests.length === 0 ? [] : ['(', ...tests.flatMap((test) => ['-o', ...test]).slice(1), ')'];
  const byName = options.has('-g', '--glob')
    ? ['-name', pattern]
    : [
        '-iregex',
        `.*/${pattern
          .replace(/^(?!\^)/, '[^/]*')
          .replace('^[^', '[^')
          .replace(/^\^/, '')}[^/]*`,
      ];
  return find(call, [
    ...starts,
    '-mindepth',
    '1',
    ...options.values('-d', '--max-depth').flatMap((depth) => ['-maxdepth', depth]),
    ...(options.has('-H', '--hidden', '-u') ? [] : ['!', '-path', '*/.[!./]*']),
    ...options.values('-E', '--exclude').flatMap((name) => ['!', '-name', name, '!', '-path', `*/${name}/*`]),
    ...(pattern === '' ? [] : byName),
    ...anyOf(options.values('-e', '--extension').map((extension) => ['-name', `*.${escapeGlob(extension)}`])),
    ...anyOf(options.values('-t', '--type').map((type) => ['-type', type.slice(0, 1)])),
    ...(at < 0
      ? [options.has('-0') ? '-print0' : '-print']
      : ['-exec', ...command, ...(command.includes('{}') ? [] : ['{}']), ';']),
  ]);
}

export const programs: Program[] = [
  { names: ['find', 'gfind'], run: (call) => find(call) },
  { names: ['fd', 'fdfind'], run: fd },
];
