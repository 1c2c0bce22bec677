import { basename, dirname } from 'node:path';
import type { Call } from '../call.ts';
import { EMPTY, streamOf, UNKNOWN, type Stream } from '../values.ts';
import { Session } from './session.ts';

const TOKEN = /&&|\|\||\d?>&\d|\d?>>?|[&|\n()]|(?:"[^"\n]*"?|\^[^]|[^\s&|>()"^])+/g;
const SEPARATOR = /^(?:&&|\|\||[&|\n()])$/;
const MOST_NESTING = 8;
/** cmd's own limit. */
const MOST_LINE_LENGTH = 8191;

const unquote = (token: string) => token.replace(/"([^"]*)"?|\^([^])/g, '$1$2');

function deleteFiles(session: Session, word: string, isRecursive: boolean): void {
  const path = session.place(word);
  const isFolder = session.call.files.type(path) === 'folder';
  const paths = isFolder
    ? session.list(path, isRecursive, [])
    : isRecursive && !/^[a-z]:/i.test(path)
      ? session.list(dirname(path), true, [basename(path)])
      : session.expand(word);
  for (const each of paths) session.remove(each, false);
}

/** `if [not] exist PATH` is decided by the disk. Any other condition may hold. */
function afterCondition(session: Session, args: readonly string[]): readonly string[] {
  const isNegated = /^not$/i.test(args[0] ?? '');
  const [test = '', ...rest] = args.slice(isNegated ? 1 : 0);
  if (!/^exist$/i.test(test))
    return rest.slice(test.includes('==') ? 0 : /^(?:defined|errorlevel)$/i.test(test) ? 1 : 2);
  return isNegated && session.call.files.type(session.place(rest[0] ?? '')) !== 'missing' ? [] : rest.slice(1);
}

async function command(
  session: Session,
  [word = '', ...args]: readonly string[],
  stdin: Stream,
  depth: number,
): Promise<Stream> {
  const name = word.replace(/^@/, '').toLowerCase();
  const switches = args.filter((arg) => /^(?:\/[a-z?-](?::\S*)?)+$|^\/(?:mir|purge)$/i.test(arg));
  const operands = args.filter((arg) => !switches.includes(arg));
  const has = (letter: string) => switches.join('').toLowerCase().includes(`/${letter}`);
  const [first = '', second = '.'] = operands;
  if (has('?') || /^(?:rem|::.*|dir|cls|exit|pause|where|ver|setlocal|endlocal|goto|)$/.test(name)) return EMPTY;
  if (/^echo\.?$/.test(name)) return session.call.simulation.holes.stream(`${args.join(' ')}\n`);
  if (name === 'type' || name === 'more') return session.read(operands);
  if (depth < MOST_NESTING && /^(?:if|call|else|do|start)$/.test(name))
    return command(session, name === 'if' ? afterCondition(session, args) : args, stdin, depth + 1);
  if (name === 'rd' || name === 'rmdir')
    for (const each of has('s') ? operands : []) session.remove(session.place(each), true);
  else if (name === 'del' || name === 'erase') for (const each of operands) deleteFiles(session, each, has('s'));
  else if (/^(?:cd|chdir|pushd)$/.test(name)) session.call.ok = session.enter(operands.join(' ') || '.');
  else if (name === 'popd') session.leave();
  else if (name === 'md' || name === 'mkdir') session.call.files.makeFolder(session.place(first));
  else if (/^(?:x?copy|move)$/.test(name)) session.transfer(name === 'move' ? 'move' : 'copy', [first], second);
  else if (name === 'robocopy' && (has('mir') || has('purge'))) session.remove(session.place(second), true);
  else if (name === 'format') session.refuseFormat();
  else if (name === 'set') {
    const [, variable, value = ''] = /^(\w+)=(.*)/s.exec(operands.join(' ')) ?? [];
    if (variable !== undefined)
      session.env[variable.toUpperCase()] = switches.length > 0 || value.length > MOST_LINE_LENGTH ? UNKNOWN : value;
  } else if (/\.bat$|[\\/].*\.cmd$/.test(name) && depth < MOST_NESTING) {
    session.call.unknown();
    await runBatch(session, await session.call.code(session.call.files.script(session.place(word))), depth + 1);
  } else return session.exec([word, ...args], stdin);
  return EMPTY;
}

/** Variables are put in before a line is parsed. One that is not set is empty in a batch file, and the worse case. */
function expandVariables(session: Session, line: string): string {
  return line.replace(/%(\w+)%|%%?~?[a-z\d]\b/gi, (_, name?: string) =>
    name === undefined ? UNKNOWN : name.toUpperCase() === 'CD' ? session.folder : (session.variable(name) ?? ''),
  );
}

async function runLine(session: Session, line: string, depth: number): Promise<void> {
  const { call } = session;
  const tokens = [...(expandVariables(session, line).match(TOKEN) ?? []), '\n'];
  let [words, stdin, isSkipped]: [string[], Stream, boolean] = [[], EMPTY, false];
  let redirect: { path: string; appends: boolean } | undefined;
  for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
    if (/^\d?>>?$/.test(token)) {
      const path = session.place(unquote(tokens.shift() ?? ''));
      if (!token.startsWith('2')) redirect = { path, appends: token.endsWith('>>') };
    } else if (!SEPARATOR.test(token)) words.push(...(/^\d?>&/.test(token) ? [] : [unquote(token)]));
    else {
      await call.simulation.step();
      call.ok = isSkipped ? false : undefined;
      const output: Stream = isSkipped ? streamOf('') : await command(session, words, stdin, depth);
      if (redirect && !isSkipped) call.files.write(redirect.path, redirect.appends ? 'append' : 'replace', output);
      else if (token !== '|') call.print(output);
      [words, stdin, isSkipped, redirect] = [
        [],
        token === '|' ? output : EMPTY,
        token === '&&' && call.ok === false,
        undefined,
      ];
    }
  }
}

async function runBatch(session: Session, text: string, depth: number): Promise<void> {
  for (const line of text.replace(/\^\r?\n/g, '').split(/\r?\n/)) {
    if (!/^\s*@?(?:rem\b|::)/i.test(line)) await runLine(session, line, depth);
  }
}

export async function cmd(call: Call): Promise<void> {
  // Git Bash needs the slash doubled.
  const start = call.args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg));
  const words = call.args.slice(start + 1).map((word) => word.replace(/^\/\/(?=\w$)/, '/'));
  const text =
    words.length === 1 ? words.join('') : words.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ');
  await runBatch(new Session(call), await call.code(start < 0 ? call.stdin : text), 0);
  call.ok = undefined;
}
