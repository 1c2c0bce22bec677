import type { Secret } from './secret.ts';

const ESCAPE = '\u001b';
/** A terminal's colour, also as JSON spells it. */
const COLOUR = new RegExp(String.raw`(?:${ESCAPE}|\\u001b)\[[\d;:]{0,40}[mK]`, 'g');

export const isColoured = (text: string): boolean => text.includes(`${ESCAPE}[`) || text.includes('\\u001b[');

/** Turns offsets in the text without its colours, asked for in rising order, into offsets in `text`. */
function offsetsIn(text: string): (offset: number) => number {
  const colours = text.matchAll(COLOUR);
  let colour = colours.next().value;
  let skipped = 0;
  return (offset) => {
    for (; colour && colour.index <= offset + skipped; colour = colours.next().value) skipped += colour[0].length;
    return offset + skipped;
  };
}

/** What `find` sees once the colours are gone, which may part a name from its value, or a token from its prefix. */
export function beneathColours(text: string, find: (plain: string) => Secret[]): Secret[] {
  const offsetOf = offsetsIn(text);
  return find(text.replace(COLOUR, '')).map((secret) => {
    const [start, end] = [offsetOf(secret.start), offsetOf(secret.end - 1) + 1];
    return { ...secret, start, end, value: text.slice(start, end), identity: secret.identity ?? secret.value };
  });
}
