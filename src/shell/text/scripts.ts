import { MOST_LINE_LENGTH, regexSource, safeRegex } from '../patterns.ts';
import { asLines, FRESH, linesOf } from '../values.ts';

/** What a filter makes of known text, or `undefined` when that cannot be worked out. */
export type Transform = (text: string) => string | undefined;

/** A transform that works a line at a time. A line may become none, or several. */
export const eachLine =
  (change: (line: string, number: number) => string | string[]): Transform =>
  (text) => {
    const lines = linesOf(text);
    if (lines.some((line) => line.length > MOST_LINE_LENGTH)) return undefined;
    return asLines(lines.flatMap((line, index) => change(line, index + 1)));
  };

const ADDRESS = String.raw`(?:(\d+)(?:,(\d+|\$))?|/((?:[^/\\]|\\.)+)/)?\s*`;
const SUBSTITUTE = String.raw`s([^\w\s\\])((?:(?!\4)[^\\]|\\.)*)\4((?:(?!\4)[^\\]|\\.)*)\4([gipI]*)`;
const SED_COMMAND = new RegExp(String.raw`\s*${ADDRESS}(?:${SUBSTITUTE}|([dp]))\s*(?:[;\n]|$)`, 'gys');

/** sed's `s`, `d` and `p`, with plain addresses. */
export function sedTransform(script: string, quiet: boolean, extended: boolean): Transform | undefined {
  const matches = script.length > 1000 ? [] : [...script.matchAll(SED_COMMAND)];
  if (matches.map(([text]) => text).join('') !== script) return undefined;
  const commands = [];
  for (const [, from, to = from, address = '', , pattern = '', replacement = '', flags = '', letter = 's'] of matches) {
    const selects = safeRegex(regexSource(address, extended));
    const regex = safeRegex(regexSource(pattern, extended), flags.replace('p', '').toLowerCase());
    if (!selects || !regex) return undefined;
    const template = replacement.replace(/\\(.)|[&$]/gs, (token, escaped?: string) => {
      if (escaped === undefined) return token === '&' ? '$&' : '$$';
      return /\d/.test(escaped) ? `$${escaped}` : escaped === 'n' ? '\n' : escaped;
    });
    const applies = (line: string, number: number) =>
      selects.test(line) && (from === undefined || (number >= Number(from) && (to === '$' || number <= Number(to))));
    commands.push({ applies, letter, regex, template, prints: flags.includes('p') });
  }
  const program = commands;
  return eachLine((original, number) => {
    const printed: string[] = [];
    let line = original;
    for (const { applies, letter, regex, template, prints } of program) {
      if (line.length > MOST_LINE_LENGTH || !applies(line, number)) continue;
      if (letter === 'd') return printed;
      const matched = letter === 's' && line.search(regex) >= 0;
      if (matched) line = line.replace(regex, template);
      if (letter === 'p' || (matched && prints)) printed.push(line);
    }
    return quiet ? printed : [...printed, line];
  });
}

const AWK_RULE =
  /^\s*(?:(!)?\/((?:[^/\\]|\\.)+)\/|NR ?> ?(\d+)|NF)?\s*(?:\{\s*print\b((?:\s*(?:\$\d+|\$NF|"[^"\\]*"|,))*)[\s;]*\}\s*)?$/;

/** One awk rule that prints fields. */
export function awkTransform(program: string, separator = ' '): Transform | undefined {
  // A length is some number, which gives nothing of the text away.
  const rule = program.length > 200 ? null : AWK_RULE.exec(program.replace(/\blength\(\$\w+\)/g, `"${FRESH}"`));
  const [, negated, pattern = '', skipped = '0', printed] = rule ?? [];
  const selects = safeRegex(regexSource(pattern, true));
  if (!rule || !selects || separator.length !== 1) return undefined;
  const items = printed?.match(/\$\w+|"[^"]*"|,/g) ?? ['$0'];
  return eachLine((line, number) => {
    if (number <= Number(skipped) || selects.test(line) === Boolean(negated)) return [];
    const fields = [line, ...(separator === ' ' ? line.trim().split(/\s+/) : line.split(separator))];
    const spell = (item: string) =>
      item.startsWith('$') ? fields.at(item === '$NF' ? -1 : Number(item.slice(1))) : item.slice(1, -1);
    return items.map((item) => (item === ',' ? ' ' : (spell(item) ?? ''))).join('');
  });
}
