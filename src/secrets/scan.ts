import { beneathColours, isColoured } from './colours.ts';
import { assignments } from './detectors/assignments.ts';
import { calls } from './detectors/calls.ts';
import { jwt } from './detectors/jwt.ts';
import { logins } from './detectors/logins.ts';
import { markedTokens } from './detectors/marked.ts';
import { pairs } from './detectors/pairs.ts';
import { privateKeys } from './detectors/private-keys.ts';
import { isForBrowsers } from './detectors/public-keys.ts';
import { urls } from './detectors/urls.ts';
import { KeywordIndex } from './keywords.ts';
import { type Detector, type Secret, secretAt } from './secret.ts';
import { escapedIn } from './spellings.ts';

/** A secret that is known by its value. */
export interface OwnValue {
  variable: string;
  value: string;
}

let index: KeywordIndex<Detector> | undefined;

function buildIndex(): KeywordIndex<Detector> {
  const built = new KeywordIndex<Detector>();
  for (const detector of [...markedTokens, ...privateKeys, jwt, ...urls, ...assignments, pairs, ...logins, ...calls]) {
    for (const keyword of detector.keywords) built.add(keyword, detector);
  }
  return built;
}

const STRENGTH = { own: 4, key: 3, format: 2, url: 1, shape: 0 };

/** Secrets that overlap become one, which covers them all and is named after the best known. */
export function merge(found: Secret[], text: string): Secret[] {
  const merged: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || secret.start >= last.end) {
      merged.push(secret);
      continue;
    }
    const best = STRENGTH[secret.evidence] > STRENGTH[last.evidence] ? secret : last;
    const end = Math.max(last.end, secret.end);
    const identity = last.identity ?? secret.identity;
    merged[merged.length - 1] = { ...best, start: last.start, end, value: text.slice(last.start, end), identity };
  }
  return merged;
}

function search(text: string, own: readonly OwnValue[]): Secret[] {
  const found: Secret[] = [];
  const resumeAt = new Map<Detector, number>();
  (index ??= buildIndex()).search(text, (detector, at) => {
    if (at < (resumeAt.get(detector) ?? 0)) return;
    const result = detector.detect(text, at);
    if (result === undefined) return;
    resumeAt.set(detector, typeof result === 'number' ? result : result.end);
    if (typeof result !== 'number' && !isForBrowsers(result, text)) found.push(result);
  });
  for (const { variable, value } of own) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      found.push(secretAt(at, value, `value of ${variable}`, 'own'));
    }
    for (const { 0: spelled, index: at } of escapedIn(text, value)) {
      found.push({ ...secretAt(at, spelled, `value of ${variable}`, 'own'), identity: value });
    }
  }
  return merge(found, text);
}

/** The secrets in `text`, in order and without overlaps. Takes time in proportion to the text. */
export function scan(text: string, own: readonly OwnValue[] = []): Secret[] {
  const found = search(text, own);
  // A colour may also be all that parts a token from the word before it, so both readings count.
  return isColoured(text) ? merge([...beneathColours(text, (plain) => search(plain, own)), ...found], text) : found;
}
