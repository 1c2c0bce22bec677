import { escapeRegex } from '../../core/text.ts';
import { escapeGlob } from '../patterns.ts';

/** A stretch of an expanded word. `bare` text may be a pattern, and `split` text is also cut into words. */
export interface Piece {
  text: string;
  mode: 'quoted' | 'bare' | 'split' | 'break';
}

/** Between the items of `"$@"`. */
export const BREAK: Piece = { text: ' ', mode: 'break' };

export interface Field {
  text: string;
  /** The same text, with its quoted parts escaped. */
  pattern: string;
}

export const textOf = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join('');

export const patternOf = (pieces: readonly Piece[]): string =>
  pieces.map(({ text, mode }) => (mode === 'quoted' ? escapeGlob(text) : text)).join('');

/** A delimiter is one of IFS's other characters with any of its white space around it, or that white space alone. */
export function delimiterOf(ifs: string): RegExp {
  const set = (characters: string) => `[${escapeRegex(characters).replaceAll('-', '\\-')}]`;
  const [white, other] = [set(ifs.replace(/\S/g, '')), set(ifs.replace(/\s/g, ''))];
  return new RegExp(`(${white}+(?:${other}${white}*)?|${other}${white}*)`);
}

export function splitFields(pieces: readonly Piece[], ifs: string): Field[] {
  const fields: Field[] = [];
  let current: Piece[] = [];
  const finish = (evenIfEmpty: boolean) => {
    if (evenIfEmpty || current.length > 0) fields.push({ text: textOf(current), pattern: patternOf(current) });
    current = [];
  };
  for (const piece of pieces) {
    if (piece.mode === 'break') finish(false);
    else if (piece.mode !== 'split') current.push(piece);
    else {
      for (const [index, text] of piece.text.split(delimiterOf(ifs)).entries()) {
        if (index % 2 === 1) finish(text.trim() !== '');
        else if (text !== '') current.push({ text, mode: 'bare' });
      }
    }
  }
  finish(false);
  return fields;
}
