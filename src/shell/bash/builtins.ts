import { changeFolder, followScript } from '../call.ts';
import { Options } from '../options.ts';
import { formatPrintf } from '../printf.ts';
import { deeper } from '../simulation.ts';
import { scalar, UNSET, withVariable, type State } from '../state.ts';
import { fillHoles, isKnown, UNKNOWN, unknownStream } from '../values.ts';
import { Expander } from './expand.ts';
import { delimiterOf } from './fields.ts';
import type { Shell } from './shell.ts';

/** A command that changes the shell itself. It resolves to `undefined` to leave the work to a program's model. */
type Builtin = (
  shell: Shell,
  args: readonly string[],
  name: string,
) => State[] | undefined | Promise<State[] | undefined>;

const SET_LETTERS: Record<string, string> = { e: 'errexit', u: 'nounset', f: 'noglob', a: 'allexport', C: 'noclobber' };

/** The names of the options in a word such as `-eu`. */
export const shellOptionNames = (word: string): string[] =>
  word.split('').flatMap((letter) => SET_LETTERS[letter] ?? []);

export const DECLARATIONS = new Set(['export', 'local', 'declare', 'typeset', 'readonly']);

function enter(shell: Shell, target: string, folderStack = shell.state.folderStack): State[] {
  const { state } = shell;
  const type = shell.files.type(target === '' ? '.' : target);
  const cwd = changeFolder(state.cwd, target);
  const entered = { ...withVariable(state, 'OLDPWD', scalar(state.cwd)), cwd, folderStack, ok: true };
  if (type === 'folder' || type === 'unknown') return [entered];
  // A missing folder may yet be made, by a part of the command that cannot be followed.
  return type === 'missing' ? [{ ...state, ok: false }, entered] : shell.ended(false);
}

const cd: Builtin = (shell, args) => {
  const options = new Options(args);
  const [target = shell.value('HOME') ?? ''] = options.operands;
  if (target === '-') return enter(shell, shell.value('OLDPWD') ?? UNKNOWN);
  return enter(shell, (options.has('-P') && shell.files.resolve(target)) || target);
};

function switchOptions(shell: Shell, names: readonly string[], on: boolean): void {
  const others = [...shell.state.options].filter((name) => !names.includes(name));
  shell.state = { ...shell.state, options: new Set(on ? [...others, ...names] : others) };
}

function printVariables(shell: Shell, name: string, only: readonly string[]): void {
  const values = only.length > 0 ? only : [...shell.state.variables.keys()];
  const origins = shell.simulation.holes.originsOf(values.map((each) => shell.value(each)).join(''));
  shell.call(name, []).print(unknownStream(only.length > 0 ? origins : [...origins, { kind: 'variable' }]));
}

const set: Builtin = (shell, args) => {
  if (args.length === 0) printVariables(shell, 'set', []);
  const rest = [...args];
  while (/^[-+]\w/.test(rest[0] ?? '')) {
    const word = rest.shift() ?? '';
    const named = word.endsWith('o') ? rest.splice(0, 1) : [];
    switchOptions(shell, [...shellOptionNames(word), ...named], word.startsWith('-'));
  }
  if (rest.length > 0) {
    const parameters = [...shell.state.parameters.slice(0, 1), ...rest.slice(rest[0] === '--' ? 1 : 0)];
    shell.state = { ...shell.state, parameters };
  }
  return shell.ended(true);
};

/** Prepares a name for `local`, `export` and their kin, before any value is assigned. */
export function declareName(shell: Shell, builtin: string, options: Options, name: string): void {
  const { state, context } = shell;
  const isLocal =
    builtin === 'local' || (/^(?:declare|typeset)$/.test(builtin) && context.callers.length > 0 && !options.has('-g'));
  if (isLocal && !state.hidden.has(name))
    shell.state = { ...state, hidden: new Map(state.hidden).set(name, state.variables.get(name)) };
  if (options.has('-A')) shell.define(name, { ...UNSET, associative: true });
  if (builtin === 'export' || options.has('-x')) shell.define(name, { ...shell.variable(name), exported: true });
}

const declare: Builtin = (shell, args, builtin) => {
  const options = new Options(args);
  if (options.has('-f', '-F')) return shell.ended(undefined);
  if (options.has('-p') || (/^(?:-x)?$/.test(args.join(' ')) && builtin !== 'local'))
    printVariables(shell, builtin, options.operands);
  for (const operand of options.operands) {
    const [, name, value] = /^(\w+)(?:=(.*))?$/s.exec(operand) ?? [];
    if (name === undefined) {
      shell.define(operand, scalar(operand, true));
      shell.state = { ...shell.state, open: true };
      continue;
    }
    declareName(shell, builtin, options, name);
    if (value !== undefined) shell.assign(name, value);
    else if (builtin === 'local') shell.define(name, UNSET);
  }
  return shell.ended(true);
};

/** Takes from standard input up to `end`. What is unknown there may be any number of lines, so it stays. */
async function takeInput(shell: Shell, end: string | undefined): Promise<{ text: string; ok: boolean | undefined }> {
  const { stdin } = shell.context;
  const rest = (stdin.rest ??= await shell.simulation.holes.capture(stdin.stream));
  const at = end === undefined ? -1 : rest.indexOf(end);
  const text = at < 0 ? rest : rest.slice(0, at);
  stdin.rest = at < 0 ? '' : rest.slice(at + 1);
  if (at < 0 && !isKnown(text)) stdin.rest = text;
  return { text, ok: at >= 0 || (isKnown(text) ? false : undefined) };
}

const read: Builtin = async (shell, args) => {
  const options = new Options(args, { values: '-a -d -n -N -p -t -u -i' });
  const isElsewhere = options.has('-u', '-p', '-n', '-N');
  const { text, ok } = isElsewhere
    ? { text: UNKNOWN, ok: undefined }
    : await takeInput(shell, (options.value('-d') ?? '\n')[0] ?? '\0');
  const ifs = shell.value('IFS') ?? ' \t\n';
  const parts = (ifs.includes(' ') ? text.trim() : text).split(delimiterOf(ifs));
  const names = options.operands.length > 0 ? options.operands : ['REPLY'];
  const beyond = fillHoles(parts.at(-1) ?? '', '') === '' ? (parts.at(-1) ?? '') : '';
  for (const [index, name] of names.entries()) {
    shell.assign(name, (index === names.length - 1 ? parts.slice(index * 2).join('') : parts[index * 2]) || beyond);
  }
  const list = options.value('-a');
  if (list)
    shell.assignList(
      list,
      parts.filter((_, index) => index % 2 === 0),
    );
  return shell.ended(ok);
};

const mapfile: Builtin = async (shell, args) => {
  const options = new Options(args, { values: '-d -n -O -s -u -C -c' });
  const { text } = await takeInput(shell, undefined);
  const lines = text.split((options.value('-d') ?? '\n')[0] ?? '\0');
  shell.assignList(options.operands[0] ?? 'MAPFILE', lines.at(-1) === '' ? lines.slice(0, -1) : lines);
  return shell.ended(true);
};

/** Letters that share a word, as in `-ab`, are not told apart, so from there on every option may be given. */
const getopts: Builtin = (shell, [letters = '', name = '']) => {
  const { parameters } = shell.state;
  const index = Number(shell.value('OPTIND') ?? 1);
  const word = parameters[index] ?? '';
  const takesValue = letters.includes(`${word[1]}:`);
  if (Number.isNaN(index) || !isKnown(word) || (/^-\w./.test(word) && !takesValue)) {
    for (const each of [name, 'OPTARG', 'OPTIND']) shell.assign(each, UNKNOWN);
    return shell.ended(undefined);
  }
  const isOption = /^-\w/.test(word);
  const used = isOption ? 1 + Number(takesValue && word.length === 2) : Number(word === '--');
  shell.assign(name, isOption && letters.includes(word.charAt(1)) ? word.charAt(1) : '?');
  shell.assign('OPTARG', takesValue ? word.slice(2) || (parameters[index + 1] ?? '') : '');
  shell.assign('OPTIND', String(index + used));
  return shell.ended(isOption);
};

const evaluate: Builtin = async (shell, args) => {
  const text = await shell.call('eval', []).code(args.join(' '));
  const state = isKnown(text) ? shell.state : { ...shell.state, open: true };
  return shell.simulation.runner.source(text, state, deeper(shell.context));
};

const source: Builtin = async (shell, [file = '', ...args], name) => {
  const { simulation, files, state } = shell;
  const text = await shell.call(name, []).code(files.script(file));
  const parameters = args.length > 0 ? [...state.parameters.slice(0, 1), ...args] : state.parameters;
  const open = state.open || fillHoles(text, '') === '';
  const start = withVariable({ ...state, parameters, open }, 'BASH_SOURCE', scalar(file));
  const run = (context = deeper(shell.context)) => simulation.runner.source(text, start, context);
  const states = await (files.isNew(file) ? run() : followScript(simulation, file, deeper(shell.context), run));
  return (states ?? [{ ...state, open: true, ok: undefined }]).map((after) => ({
    ...withVariable(after, 'BASH_SOURCE', shell.variable('BASH_SOURCE')),
    parameters: state.parameters,
    jump: after.jump === 'return' ? undefined : after.jump,
  }));
};

const jump: Builtin = ({ state }, [code], name) => {
  if (name === 'break' || name === 'continue') return [{ ...state, ok: true, jump: name }];
  const ok = code === undefined ? state.ok : isKnown(code) ? code === '0' : undefined;
  return [{ ...state, ok, jump: name === 'return' ? 'return' : 'exit' }];
};

const trap: Builtin = ({ state }, args) => {
  const [action = '-', ...signals] = new Options(args, { stopAtOperand: true }).operands;
  if (signals.length === 0) return [{ ...state, ok: true }];
  const clears = action === '-' || action === '';
  return [
    { ...state, ok: true, traps: clears ? (signals.includes('EXIT') ? [] : state.traps) : [...state.traps, action] },
  ];
};

const exec: Builtin = async (shell, args) => {
  const { operands } = new Options(args, { values: '-a', stopAtOperand: true });
  if (operands.length === 0) return shell.ended(true);
  const ok = await shell.simulation.runner.program(operands, shell.state, deeper(shell.context));
  return [{ ...shell.state, ok, jump: 'exit' }];
};

const BUILTINS: Record<string, Builtin> = {
  cd,
  pushd: (shell, [target = UNKNOWN]) => enter(shell, target, [...shell.state.folderStack, shell.state.cwd]),
  popd(shell) {
    const { folderStack } = shell.state;
    const target = folderStack.at(-1);
    return target === undefined
      ? shell.ended(false)
      : [{ ...shell.state, cwd: target, folderStack: folderStack.slice(0, -1), ok: true }];
  },
  set,
  shopt(shell, args) {
    const options = new Options(args);
    if (options.has('-s', '-u')) switchOptions(shell, options.operands, options.has('-s'));
    return shell.ended(undefined);
  },
  ...Object.fromEntries([...DECLARATIONS].map((name) => [name, declare])),
  unset(shell, args) {
    const options = new Options(args);
    if (!options.has('-f')) for (const name of options.operands) shell.define(name, UNSET);
    return shell.ended(true);
  },
  shift({ state }, [count = '1']) {
    const [name = '', ...rest] = state.parameters;
    const left = isKnown(count) && rest[0] !== UNKNOWN ? rest.slice(Number(count)) : [UNKNOWN];
    return [{ ...state, parameters: [name, ...left], ok: rest.length > 0 }];
  },
  read,
  mapfile,
  readarray: mapfile,
  getopts,
  async let(shell, args) {
    for (const arg of args) await new Expander(shell).number(arg);
    return shell.ended(undefined);
  },
  printf(shell, [flag, name = '', format = '', ...values]) {
    if (flag !== '-v') return undefined;
    shell.assign(name, formatPrintf(format, values));
    return shell.ended(true);
  },
  eval: evaluate,
  source,
  '.': source,
  exit: jump,
  return: jump,
  break: jump,
  continue: jump,
  trap,
  exec,
};

export const builtinNamed = (name: string): Builtin | undefined =>
  Object.hasOwn(BUILTINS, name) ? BUILTINS[name] : undefined;
