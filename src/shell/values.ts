import type { ReadEffect, Search } from '../core/effect.ts';

/*
 * Words and streams are plain strings. A stretch of text that cannot be worked out is a hole: one character of the
 * last private-use plane. Holes survive joining and splitting, and each can remember where its text comes from.
 */
const FIRST_HOLE = 0x100000;
const LAST_HOLE = 0x10fffd;
const HOLE = /[\u{100000}-\u{10fffd}]/u;
const HOLES = /[\u{100000}-\u{10fffd}]/gu;

/** Any text at all. */
export const UNKNOWN = String.fromCodePoint(FIRST_HOLE);

/** Text that is part of no existing file's name, such as a process id or a timestamp. */
export const FRESH = String.fromCodePoint(FIRST_HOLE + 1);

export const isKnown = (text: string): boolean => !HOLE.test(text);

/** Whether a word names one path, though perhaps a new one. */
export const isDefinite = (text: string): boolean => isKnown(text.replaceAll(FRESH, ''));

export const startsKnown = (text: string): boolean => isDefinite(text.slice(0, 2));

export const fillHoles = (text: string, filling: string): string => text.replace(HOLES, filling);

/** For messages. */
export const display = (text: string): string => fillHoles(text, '…');

export type Origin =
  /** `stored`: it has been read to its end and kept elsewhere. `committed`: it is the file as some commit has it. */
  | { kind: 'file'; read: ReadEffect; stored?: boolean; committed?: boolean }
  | { kind: 'download'; url: string }
  /** With no name, the whole environment. */
  | { kind: 'variable'; name?: string; search?: Search }
  /** A program such as `gh auth token` printed it. */
  | { kind: 'credential'; command: string }
  /** This program printed it, or passed it on. */
  | { kind: 'output'; argv: readonly string[] };

/** What flows through a pipe. The text is worked out only if something depends on it. */
export interface Stream {
  readonly origins: readonly Origin[];
  /** `effort` is the number of files that it is worth looking at. */
  text(effort?: number): Promise<string>;
}

export const EFFORT = { glance: 400, usual: 5_000, thorough: 60_000 };

export const streamOf = (text: string, origins: readonly Origin[] = []): Stream => ({
  origins,
  text: () => Promise.resolve(text),
});

export const unknownStream = (origins: readonly Origin[] = []): Stream => streamOf(UNKNOWN, origins);

export const EMPTY = streamOf('');

const MOST_STREAM_LENGTH = 8 * 1024 * 1024;

export function concat(streams: readonly Stream[]): Stream {
  const parts = [...streams];
  if (parts.length <= 1) return parts[0] ?? EMPTY;
  let joined: Promise<string> | undefined;
  const join = async (effort?: number) => {
    let text = '';
    for (const part of parts) {
      text += await part.text(effort);
      if (text.length > MOST_STREAM_LENGTH) return UNKNOWN;
    }
    return text;
  };
  return { origins: [...new Set(parts.flatMap((part) => part.origins))], text: (effort) => (joined ??= join(effort)) };
}

export const stored = (origins: readonly Origin[]): Origin[] =>
  origins.map((origin) => (origin.kind === 'file' ? { ...origin, stored: true } : origin));

/** One word that stands for any of several: what they all start and end with, around a hole. */
export function anyOf(words: readonly string[]): string {
  const [first = ''] = words;
  const shared = (pattern: RegExp, test: (word: string, part: string) => boolean) => {
    const part = pattern.exec(first)?.[0] ?? '';
    return words.every((word) => test(word, part)) ? part : '';
  };
  const start = [/^.*\//, /^\.?\/?[^/]*\//]
    .map((folder) => shared(folder, (word, part) => word.startsWith(part)))
    .find(Boolean);
  return (start ?? '') + UNKNOWN + shared(/\.\w+$/, (word, part) => word.endsWith(part));
}

export const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

export const asLines = (lines: readonly string[], end = '\n'): string => lines.map((line) => line + end).join('');

/** Shorter text could turn up anywhere by chance. */
const LEAST_PASTED = 32;

/** Remembers the origins of the holes in one tool call. */
export class Holes {
  private readonly origins = new Map<string, readonly Origin[]>();
  /** The latest known texts that came out of files. */
  private pasted: { text: string; origins: readonly Origin[] }[] = [];

  make(origins: readonly Origin[]): string {
    const code = FIRST_HOLE + 2 + this.origins.size;
    if (origins.length === 0 || code > LAST_HOLE) return UNKNOWN;
    const hole = String.fromCodePoint(code);
    this.origins.set(hole, origins);
    return hole;
  }

  originsOf(text: string): Origin[] {
    const ofHoles = text.match(HOLES)?.flatMap((hole) => this.origins.get(hole) ?? []) ?? [];
    return [...new Set([...ofHoles, ...this.pasted.flatMap((each) => (text.includes(each.text) ? each.origins : []))])];
  }

  /** One hole for something made from `text`. */
  blur(text: string): string {
    return this.make(this.originsOf(text));
  }

  /** A stream's text, with holes that remember where the stream came from. */
  async capture(stream: Stream, effort = EFFORT.usual): Promise<string> {
    const text = await stream.text(effort);
    if (text.trim().length > LEAST_PASTED && isKnown(text) && stream.origins.some(({ kind }) => kind === 'file')) {
      this.pasted = [...this.pasted.slice(-7), { text: text.trim(), origins: stored(stream.origins) }];
    }
    return text.includes(UNKNOWN) ? text.replaceAll(UNKNOWN, this.make(stored(stream.origins))) : text;
  }

  stream(text: string): Stream {
    return streamOf(text, this.originsOf(text));
  }
}
