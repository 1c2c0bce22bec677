import { parse, type Word } from 'unbash';
import { UNKNOWN } from '../values.ts';

const MOST_WORDS = 4096;

/** Whatever hides a brace or a comma is one token. */
const TOKEN = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\$\{[^}]*\}|\$\([^)]*\)|[{},]|[^\\'"`${},]+|./gs;

function sequence(body: string): string[] | undefined {
  const [, from, to, by = '1'] = /^(-?\d+|[A-Za-z])\.\.(-?\d+|[A-Za-z])(?:\.\.(-?\d+))?$/.exec(body) ?? [];
  if (from === undefined || to === undefined || /\d/.test(from) !== /\d/.test(to)) return undefined;
  const isNumeric = /\d/.test(from);
  const [start = 0, end = 0] = [from, to].map((bound) => (isNumeric ? Number(bound) : bound.charCodeAt(0)));
  const step = (Math.abs(Number(by)) || 1) * (start <= end ? 1 : -1);
  const length = Math.floor((end - start) / step) + 1;
  if (length > MOST_WORDS) return [from, UNKNOWN];
  const width = [from, to].some((bound) => /^-?0\d/.test(bound)) ? Math.max(from.length, to.length) : 0;
  const spell = (n: number) => (n < 0 ? `-${String(-n).padStart(width - 1, '0')}` : String(n).padStart(width, '0'));
  return Array.from({ length }, (_, index) => (isNumeric ? spell : String.fromCharCode)(start + index * step));
}

/** The choices in the braces that open at `start`, and where they close. */
function choicesAt(tokens: readonly string[], start: number): { choices: string[]; end: number } | undefined {
  const choices = [''];
  let depth = 0;
  for (let end = start + 1; end < tokens.length; end++) {
    const token = tokens[end] ?? '';
    if (token === '}' && depth === 0) {
      const all = choices.length > 1 ? choices : sequence(choices[0] ?? '');
      return all && { choices: all, end };
    }
    depth += Number(token === '{') - Number(token === '}');
    if (token === ',' && depth === 0) choices.push('');
    else choices[choices.length - 1] += token;
  }
  return undefined;
}

function expandOnce(text: string): string[] | undefined {
  const tokens = text.match(TOKEN) ?? [];
  for (const [start, token] of tokens.entries()) {
    const found = token === '{' && choicesAt(tokens, start);
    if (!found) continue;
    const [before, after] = [tokens.slice(0, start).join(''), tokens.slice(found.end + 1).join('')];
    return found.choices.map((choice) => before + choice + after);
  }
  return undefined;
}

function parseWord(text: string): Word[] {
  const command = parse(`: ${text.replace(/^#/, '\\#')}`).commands[0]?.command;
  return command?.type === 'Command' ? command.args.filter((arg) => arg.type === 'Word') : [];
}

/** Brace expansion works on a word's text, before any other. Past a few thousand words, the rest are unknown. */
export function expandBraces(word: Word): Word[] {
  if (!word.parts?.some((part) => part.type === 'BraceExpansion')) return [word];
  const done: string[] = [];
  const pending = [word.text];
  let budget = MOST_WORDS * 1000;
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    budget -= text.length * (1 + text.length / 1000);
    if (done.length >= MOST_WORDS || budget < 0) {
      done.push(/^[\w./~-]*/.exec(word.text)?.[0] + UNKNOWN);
      break;
    }
    const expanded = expandOnce(text);
    if (expanded) for (const each of expanded.reverse()) pending.push(each);
    else done.push(text);
  }
  return done.flatMap(parseWord);
}
