import { mapStrings, stringsOf } from '../core/strings.ts';
import { hasHidden, hidden } from '../state/markers.ts';
import type { Origin } from './own-values.ts';
import { secretsIn } from './redact.ts';

const SHORTEST_PART = 6;

/** Keeps the secrets of a text out of a value that was parsed from it, and puts them back while the text has them. */
export class SourceSecrets {
  constructor(
    private readonly text: string,
    private readonly origin: Origin,
  ) {}

  hide<T>(value: T): T {
    return this.replace(value, (text, secret) => text.replaceAll(secret, hidden(secret)));
  }

  restore<T>(value: T): T {
    if (!hasHidden(stringsOf(value))) return value;
    return this.replace(value, (text, secret) => text.replaceAll(hidden(secret), () => secret));
  }

  private replace<T>(value: T, step: (text: string, secret: string) => string): T {
    // A value that spans lines or has escapes is no longer the same once it is parsed, but its parts are.
    const parts = secretsIn(this.text, this.origin).flatMap((secret) => secret.value.split(/\s+|\\./));
    const secrets = parts.filter((part) => part.length >= SHORTEST_PART).sort((a, b) => b.length - a.length);
    return secrets.length > 0 ? mapStrings(value, (text) => secrets.reduce(step, text)) : value;
  }
}
