import { fingerprint } from '../state/markers.ts';

/** One secret in a text. It holds the value, so it is never stored, sent or shown. */
export interface Secret {
  /** What it is, fit to follow "the": `GitHub OAuth token`, `value of API_TOKEN`. */
  name: string;
  value: string;
  start: number;
  end: number;
  /**
   * What marks it out: it is one of the project's `own` values, it has a provider's `format`, it is a private `key`,
   * the password in a `url`, or only its `shape` and surroundings suggest it.
   */
  evidence: 'own' | 'format' | 'key' | 'url' | 'shape';
  /** It fails its format's checksum or layout. It is made up, or a real one with a slip in it. */
  madeUp?: boolean;
  /** What stays the same however a key is laid out or a value is escaped. */
  identity?: string;
}

/** Looks closer at the places where one of its keywords stands. */
export interface Detector {
  /** Three characters or more each. Met in any case. */
  keywords: readonly string[];
  /** A secret; or the offset up to which this detector need not be asked again; or nothing. */
  detect(text: string, at: number): Secret | number | undefined;
}

export const secretAt = (start: number, value: string, name: string, evidence: Secret['evidence']): Secret => ({
  name,
  value,
  start,
  end: start + value.length,
  evidence,
});

export const fingerprintOf = ({ value, identity = value }: Pick<Secret, 'value' | 'identity'>): string =>
  fingerprint(identity);

/** Runs a sticky expression at one offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
