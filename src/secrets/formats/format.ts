/** A credential that its issuer marks with fixed text. Patterns are regular expressions without capturing groups. */
export interface MarkedFormat {
  name: string;
  /** The fixed text, or its variants, with a space between them. Each has three characters or more. */
  mark: string;
  /** What follows the mark. Only its last part may repeat without a bound, which keeps the scan linear. */
  rest: string;
  /** What precedes the mark, when the mark is not a prefix. */
  lead?: string;
  /** The last six characters are the CRC-32, in base 62, of the others after the mark. */
  checksum?: true;
}

/** A credential with nothing to tell it by but its shape and the name that it is assigned to. */
export interface NamedFormat {
  name: string;
  /** Part of the variable's name, in lower case. */
  word: string;
  shape: string;
}

/** `{n,}` would overflow the matcher's stack on a very long run, where `*` does not. */
const run =
  (characters: string) =>
  (least: number, most = least) =>
    most === Infinity ? `[${characters}]{${least}}[${characters}]*` : `[${characters}]{${least},${most}}`;

export const digits = run('0-9');
export const hex = run('0-9a-f');
export const anyHex = run('0-9a-fA-F');
export const letters = run('A-Za-z');
export const lower = run('a-z0-9');
export const upper = run('A-Z0-9');
export const alnum = run('A-Za-z0-9');
export const word = run('A-Za-z0-9_');
export const urlSafe = run('A-Za-z0-9_-');
export const dotted = run('A-Za-z0-9_.-');
export const base64 = (least: number, most?: number): string => `${run('A-Za-z0-9+/')(least, most)}={0,2}`;
export const UUID = [8, 4, 4, 4, 12].map((length) => anyHex(length)).join('-');
