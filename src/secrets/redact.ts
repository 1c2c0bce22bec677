import { type Origin, ownValues } from './own-values.ts';
import { hasRandomStretch } from './randomness.ts';
import { scan } from './scan.ts';
import { fingerprintOf, type Secret } from './secret.ts';

/** What stands in a secret's place. */
export const markerOf = (secret: Secret): string => `[redacted ${secret.name} ${fingerprintOf(secret)}]`;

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

/** Every secret in `text`. The disk is asked for the project's own values only when the text could hold one. */
export const secretsIn = (text: string, origin: Origin): Secret[] =>
  scan(text, hasRandomStretch(text) ? ownValues(origin) : []);

/** `text` with a marker in the place of each secret, whether or not the policy allows it. */
export const redactSecrets = (text: string, origin: Origin): string =>
  replaceSecrets(text, secretsIn(text, origin), markerOf);
