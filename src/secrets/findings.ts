import type { Finding } from '../core/finding.ts';
import { digest } from '../core/text.ts';
import { globMatcher } from '../policy/globs.ts';
import type { Policy } from '../policy/policy.ts';
import { type Origin, ownValues } from './own-values.ts';
import { hasRandomStretch } from './randomness.ts';
import { type OwnValue, scan } from './scan.ts';
import { fingerprintOf, type Secret } from './secret.ts';
import { decode, isBinary, locator } from './text.ts';

const TESTS =
  /(?:^|\/)(?:(?:[\w-]+-)?tests?|__tests__|specs?|testdata|test[-_]data|(?:__)?(?:fixtures?|mocks?|snapshots)(?:__)?|[^/]+\.\w*Tests)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)(?:test_[^/]+|conftest)\.py$|Tests?\.(?:java|kt|cs)$/;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|\.cargo\/registry|pkg\/mod)\//;
const DOCS = /(?:^|\/)(?:docs?|documentation|examples?|samples?)\/|\.(?:mdx?|rst|adoc)$/;

const LOCK_FILE =
  /(?:\.(?:lock|lockfile|resolved|sums?|sha\d+|md5)|[-.]lock\.\w+|(?:^|\/)(?:(?:npm-)?shrinkwrap\.\w+|pylock[\w.-]*\.toml|verification-metadata\.xml|[\w.-]*(?:sha\d+|md5|check)sums?(?:\.\w+)?))$/i;
const DIGEST = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64}|[\da-f]{128}|[\w+/]{22,86}={1,2})$/i;

/** A lock file lists digests by the names of packages, which may be any word. A token in a URL there still counts. */
const isLockedDigest = ({ evidence, value, start }: Secret, text: string, path: string) =>
  evidence === 'shape' &&
  LOCK_FILE.test(path) &&
  DIGEST.test(value) &&
  !/[?&]\w+=$/.test(text.slice(Math.max(0, start - 40), start));

/** Tests and manuals are full of values that were made up to look real, and packages are public. */
function isSample({ evidence, madeUp }: Secret, path: string): boolean {
  if (evidence === 'own') return false;
  if (INSTALLED.test(path)) return true;
  if (TESTS.test(path)) return evidence !== 'format' || madeUp === true;
  return evidence === 'shape' && DOCS.test(path);
}

export function findingsOf(secrets: readonly Secret[], text: string, path: string): Finding[] {
  const locate = locator(text);
  return secrets.map((secret) => ({
    rule: 'hardcoded-secret',
    severity: secret.evidence === 'shape' || secret.madeUp ? 'high' : 'critical',
    cwe: 798,
    path,
    ...locate(secret.start),
    message: `Hard-coded ${secret.name}.`,
    fix: 'Read it from the environment, and replace it if it was ever shared. `gatehook secrets --extract FILE` moves it to .env.',
    fingerprint: fingerprintOf(secret),
  }));
}

/**
 * The scanner as one project sees it: with its own values, and without what its policy allows. Make one for each
 * event or run. Each `path` is that of the file with the text, relative to the project and with forward slashes.
 */
export class ProjectScanner {
  readonly isAllowedPath: (path: string) => boolean;
  private own: OwnValue[] | undefined;

  constructor(
    private readonly origin: Origin,
    private readonly policy: Policy['secrets'],
  ) {
    this.isAllowedPath = globMatcher(policy.allowPaths);
  }

  /** In a file as it stands, or in text from no file. */
  secrets(text: string, path?: string): Secret[] {
    return this.scan(text, path).filter((secret) => !(path && isSample(secret, path)));
  }

  /** In new text, and not in what it replaces. Now is the time to doubt it, so only a test may make up a token. */
  added(text: string, before: () => string, path?: string): Secret[] {
    const isTest = path !== undefined && TESTS.test(path);
    const found = this.scan(text, path).filter((secret) => !(isTest && secret.evidence === 'shape'));
    const old = new Set(found.length > 0 ? scan(before(), this.own).map(fingerprintOf) : []);
    return found.filter((secret) => !old.has(fingerprintOf(secret)));
  }

  /** A binary file has none. */
  findings(path: string, content: Uint8Array | string): Finding[] {
    if (typeof content !== 'string' && isBinary(decode(content.subarray(0, 8000)))) return [];
    const text = typeof content === 'string' ? content : decode(content);
    return findingsOf(this.secrets(text, path), text, path);
  }

  ownValues(): OwnValue[] {
    return (this.own ??= ownValues(this.origin));
  }

  allows(secret: Pick<Secret, 'value' | 'identity'>): boolean {
    return this.policy.allow.length > 0 && this.policy.allow.includes(fingerprintOf(secret));
  }

  /** Stays the same for as long as the same file gives the same secrets. */
  knowledge(): string {
    return digest(JSON.stringify([this.origin.root, this.policy, this.ownValues()]));
  }

  private scan(text: string, path: string | undefined): Secret[] {
    if (text === '' || (path !== undefined && this.isAllowedPath(path))) return [];
    const own = this.own ?? (hasRandomStretch(text) ? this.ownValues() : []);
    return scan(text, own).filter((secret) => !this.allows(secret) && !isLockedDigest(secret, text, path ?? ''));
  }
}
