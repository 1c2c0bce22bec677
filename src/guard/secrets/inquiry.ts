import { relative } from 'node:path';
import type { RuleInfo } from '../../core/rule.ts';
import { listSome, shellQuote } from '../../core/text.ts';
import type { Objection } from '../../core/verdict.ts';
import type { CheckContext } from '../../policy/check.ts';
import { ruleSetting } from '../../policy/sections/rules.ts';
import { ProjectScanner } from '../../secrets/findings.ts';
import { fingerprintOf, type Secret } from '../../secrets/secret.ts';
import { secretsByName, secretsByText } from '../../secrets/structured.ts';
import { isBinary, locator, readScannable } from '../../secrets/text.ts';
import { isWithin, slashed } from '../../workspace/paths.ts';

/** The secrets of one file. */
export interface Holding {
  path: string;
  text: string;
  secrets: Secret[];
}

/** What the checks on secrets share while they judge one event. */
export class Inquiry {
  readonly scanner: ProjectScanner;
  /** The files are on another machine, so only what the call itself spells out can be judged. */
  readonly isBlind: boolean;

  constructor(readonly context: CheckContext) {
    const { project, event, policy } = context;
    this.isBlind = context.facts?.blind === true;
    this.scanner = new ProjectScanner(
      { root: this.isBlind ? undefined : project.root, env: event.env },
      policy.secrets,
    );
  }

  gitIn(cwd = this.context.project.root) {
    return { cwd, env: this.context.event.env, signal: this.context.signal };
  }

  isInProject(path: string): boolean {
    return isWithin(path, this.context.project.root);
  }

  /** The path that the scanner and the policy know a file by. */
  fromRoot(path: string): string {
    return slashed(this.context.project.root, path);
  }

  /** A path as one word of a command that the agent may run. */
  word(path: string): string {
    return shellQuote(this.isInProject(path) ? relative(this.context.event.cwd, path) || '.' : path);
  }

  textOf(path: string): string {
    return this.isBlind ? '' : readScannable(path);
  }

  holding(path: string): Holding {
    const text = this.textOf(path);
    return { path, text, secrets: isBinary(text) ? [] : this.scanner.secrets(text, this.fromRoot(path)) };
  }

  /** The secrets of the tool's result. */
  secretsShown(): Secret[] {
    const { output = '', structure } = this.context.event.result ?? {};
    const find = (text: string) => this.scanner.secrets(text);
    return [...secretsByText(structure, output, find), ...secretsByName(structure, output, find)];
  }

  /** "src/a.ts holds a secret: npm token (line 3, s0123456789a)" */
  describe({ path, text, secrets }: Holding): string {
    const locate = locator(text);
    return `${this.word(path)} holds ${listSecrets(secrets, (secret) => `line ${locate(secret.start).line}, `)}`;
  }

  isOn(rule: RuleInfo): boolean {
    return ruleSetting(this.context.policy, rule) !== 'off';
  }

  object(rule: RuleInfo, reason: string, instead: string): Objection | undefined {
    const decision = ruleSetting(this.context.policy, rule);
    return decision === 'off' ? undefined : { decision, rule: rule.id, reason, instead };
  }
}

export const distinct = (secrets: readonly Secret[]): Secret[] =>
  [...new Map(secrets.toReversed().map((secret) => [secret.value, secret])).values()].sort((a, b) => a.start - b.start);

/** "2 secrets: npm token (s0123456789a), password (s123456789ab)" */
export function listSecrets(secrets: readonly Secret[], place: (secret: Secret) => string = () => ''): string {
  const items = distinct(secrets).map((secret) => `${secret.name} (${place(secret)}${fingerprintOf(secret)})`);
  return `${items.length === 1 ? 'a secret' : `${items.length} secrets`}: ${listSome(items)}`;
}

export const IF_NO_SECRET =
  'If it is no secret, the person can add its fingerprint to `secrets.allow` in gatehook.yaml.';

const URL_HOST = /\b(?:https?|wss?|ftp):\/\/(?:[^\s/@]{0,300}@)?(\[[\d:a-f]+\]|[^\s/:'"]+)/gi;
const LOOPBACK = /(?<![\w.-])(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?![\w.-])/;

export const namesRemoteUrl = (text: string): boolean =>
  [...text.matchAll(URL_HOST)].some(([, host = '']) => !LOOPBACK.test(host));

/** Trying out a server on this machine means handling the session tokens that it hands out. */
export const withoutLocalTokens = (secrets: Secret[], call: string): Secret[] =>
  LOOPBACK.test(call) && !namesRemoteUrl(call) ? secrets.filter((secret) => secret.evidence !== 'shape') : secrets;
