import type { Finding } from '../core/finding.ts';
import { globMatcher } from '../policy/globs.ts';
import type { Policy } from '../policy/policy.ts';
import { type Origin, ownValues } from './own-values.ts';
import { hasRandomStretch } from './randomness.ts';
import { type OwnValue, scan } from './scan.ts';
import { fingerprintOf, type Secret } from './secret.ts';
import { decode, locator } from './text.ts';

const TESTS =
  /(?:^|\/)(?:tests?|__tests__|specs?|testdata|test[-_]data|(?:__)?(?:fixtures?|mocks?|snapshots)(?:__)?|[^/]+[.-][Tt]ests|[^/]+\.\w+Tests)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)(?:test_[^/]+|conftest)\.py$|Tests?\.(?:java|kt|cs)$/;
const DOCS = /(?:^|\/)(?:docs?|documentation|examples?|samples?)\/|\.(?:mdx?|rst|adoc)$/;

/** Tests and manuals are full of values that were made up to look real. There, it takes better evidence. */
function isSample({ evidence, madeUp }: Secret, path: string): boolean {
  if (evidence === 'own') return false;
  if (TESTS.test(path)) return evidence !== 'format' || madeUp === true;
  return evidence === 'shape' && DOCS.test(path);
}

/** The scanner as one project sees it: with its own values, and without what its policy allows. */
export class ProjectScanner {
  private own: OwnValue[] | undefined;
  private readonly isAllowedPath: (path: string) => boolean;

  constructor(
    private readonly origin: Origin,
    private readonly policy: Policy['secrets'],
  ) {
    this.isAllowedPath = globMatcher(policy.allowPaths);
  }

  /** `path` is that of the file that holds the text, relative to the project and with forward slashes. */
  secrets(text: string, path?: string): Secret[] {
    if (path !== undefined && this.isAllowedPath(path)) return [];
    if (!this.own && hasRandomStretch(text)) this.own = ownValues(this.origin);
    return scan(text, this.own).filter((secret) => !(path && isSample(secret, path)) && !this.allows(secret));
  }

  allows(secret: Pick<Secret, 'value'>): boolean {
    return this.policy.allow.length > 0 && this.policy.allow.includes(fingerprintOf(secret));
  }

  /** For a file's content. A binary file has none. */
  findings(path: string, content: Uint8Array | string): Finding[] {
    const text = typeof content === 'string' ? content : decode(content);
    if (text.slice(0, 8000).includes('\0')) return [];
    const locate = locator(text);
    return this.secrets(text, path).map((secret) => ({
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
}
