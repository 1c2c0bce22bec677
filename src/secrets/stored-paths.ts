import { mapStrings, stringsOf } from '../core/strings.ts';
import { hasHidden, hidden, restorePaths } from '../state/markers.ts';
import { Stored } from '../state/stored.ts';
import type { Origin } from './own-values.ts';
import { replaceSecrets, secretFinder } from './redact.ts';
import type { Secret } from './secret.ts';

const NAME = /[^\\/]+/g;

/** A secret with slashes in it is several names, and each must be found again by itself. */
const markNames = (secret: Secret): string => secret.value.replace(NAME, (name) => hidden(name));

/** `value` without secrets, in a form from which `restorePaths` gets its paths back. */
export function hideInPaths<T>(value: T, origin: Origin): T {
  const secretsIn = secretFinder(origin);
  if (secretsIn(stringsOf(value)).length === 0) return value;
  return mapStrings(value, (text) => replaceSecrets(text, secretsIn(text), markNames));
}

/** A stored value with paths in it. They are absolute, or count from the origin's root. */
export class StoredPaths<T> extends Stored<T> {
  /** What was stored as a secret stays one, even if the env file that told so has gone. */
  private readonly storedAs = new Map<string, string>();

  constructor(
    path: string,
    version: number,
    private readonly origin: Origin,
  ) {
    super(path, version);
  }

  protected override revive(value: T, text: string): T {
    if (!hasHidden(text)) return value;
    return restorePaths(value, this.origin.root, (name, stored) => this.storedAs.set(name, stored));
  }

  override write(value: T): void {
    const asBefore = (text: string) => text.replace(NAME, (name) => this.storedAs.get(name) ?? name);
    super.write(hideInPaths(this.storedAs.size > 0 ? mapStrings(value, asBefore) : value, this.origin));
  }
}
