import type { Replacement } from '../core/event.ts';
import type { Rewrite } from '../core/strings.ts';
import { type Origin, ownValues } from './own-values.ts';
import { hasRandomStretch, isRandom, randomness } from './randomness.ts';
import { type OwnValue, scan } from './scan.ts';
import { fingerprintOf, type Secret } from './secret.ts';

/** What stands in a secret's place. */
export const markerOf = (secret: Secret): string => `[redacted ${secret.name} ${fingerprintOf(secret)}]`;

/** Hides these secrets wherever they stand. The longest comes first, in case one is a part of another. */
export const markersFor = (secrets: readonly Secret[]): Replacement[] =>
  [...new Map(secrets.map((secret) => [secret.value, secret])).values()]
    .sort((a, b) => b.value.length - a.value.length)
    .map((secret) => ({ from: secret.value, to: markerOf(secret) }));

/** `secrets` are those of `text`, in order. */
export function replaceSecrets(
  text: string,
  secrets: readonly Secret[],
  replacement: (secret: Secret) => string,
): string {
  const pieces = secrets.map(
    (secret, index) => text.slice(secrets[index - 1]?.end, secret.start) + replacement(secret),
  );
  return pieces.join('') + text.slice(secrets.at(-1)?.end);
}

/** For many texts at one moment. The disk is asked for the project's own values once, and only if a text could hold one. */
export function secretFinder(origin: Origin): (text: string) => Secret[] {
  let own: OwnValue[] | undefined;
  return (text) => scan(text, hasRandomStretch(text) ? (own ??= ownValues(origin)) : []);
}

export const secretsIn = (text: string, origin: Origin): Secret[] => secretFinder(origin)(text);

/** `redactSecrets` for many texts at one moment. */
export function redactorFor(origin: Origin): Rewrite {
  const find = secretFinder(origin);
  return (text) => replaceSecrets(text, find(text), markerOf);
}

/** `text` with a marker in the place of each secret, whether or not the policy allows it. */
export const redactSecrets = (text: string, origin: Origin): string => redactorFor(origin)(text);

/** Characters that mean nothing to a shell. */
const INERT = /[\w+/=.:@%~-]+/g;

/** Hides the most random stretch of a secret and any other that is random, and shows what a shell would act on. */
function maskInertParts(secret: Secret): string {
  const parts = secret.value.match(INERT) ?? [];
  const most = parts.reduce((best, part) => (randomness(part) > randomness(best) ? part : best), parts[0] ?? '');
  return secret.value.replace(INERT, (part) => (part === most || isRandom(part) ? markerOf(secret) : part));
}

/** For commands that a person is to vouch for, where `PASSWORD=…;./other` must not vanish behind one marker. */
export const redactForReview = (text: string, origin: Origin): string =>
  replaceSecrets(text, secretsIn(text, origin), (secret) =>
    secret.evidence === 'key' && !/[;&|`$<>()]/.test(secret.value) ? markerOf(secret) : maskInertParts(secret),
  );
