import { linkName } from './link-names.ts';

const NOISE = /\/\*[^]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|^[ \t]*#(?:\\\r?\n|.)*/gm;
/** Longer than any function's or class's head. */
const LONGEST_HEAD = 1000;

function* wordsOfHead(head: string, hasBody: boolean, prefix: string): Iterable<string> {
  const record = hasBody && /\b(?:class|struct)\s[^()=]*$/.exec(head)?.[0];
  if (record) return yield* record.match(/\w+/g) ?? [];
  if (!hasBody && /\b(?:extern|typedef|using)\b|^[^=]*\)[\w\s]*$/.test(head)) return undefined;
  const [declarators = ''] = hasBody ? [head] : head.split('=', 1);
  for (const [, name = ''] of declarators.matchAll(/(?<![\w:])([\w:~]+)(?:<[^<>()]*>::[\w~]+)?\s*(?=[(,=[]|$)/g)) {
    yield `${linkName(prefix + name)}()`;
    yield* name.split('::').slice(-2, -1);
    if (head.includes(`${name}<`)) yield name;
  }
  return undefined;
}

/** The classes that a file defines, derives from or has methods of, and its functions and variables by their full names. */
export function* definedWords(text: string): Iterable<string> {
  const code = text.replaceAll(NOISE, ' ');
  // What each open brace adds to a name. Only a namespace and `extern "C"` hold definitions.
  const open: (string | undefined)[] = [];
  let from = 0;
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    const head = code.slice(Math.max(from, index - LONGEST_HEAD), index);
    const isOutside = !open.includes(undefined);
    from = index + 1;
    if (mark === '}') {
      // Branches of an `#if` may each open the same brace. One in the first column closes them all.
      do open.pop();
      while (code[index - 1] === '\n' && open.includes(undefined));
      continue;
    }
    const space = mark === '{' && isOutside ? /\bnamespace\s*([\w:]*)\s*$|\bextern\s*$/.exec(head) : null;
    if (!space && (isOutside || (mark === '{' && /\b(?:class|struct)\s/.test(head)))) {
      yield* wordsOfHead(head, mark === '{', open.join(''));
    }
    if (mark === '{') open.push(space ? (space[1] ? `${space[1]}::` : '') : undefined);
  }
}
