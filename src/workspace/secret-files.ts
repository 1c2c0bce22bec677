import { basename, sep } from 'node:path';
import { textOf, type Facts } from './facts.ts';

const ENV_FILE = /^(?:\.env(?:[._-].*|~)?|.+\.env|env\.(?:bak|backup|old|orig|local)|\.dev\.vars)$/i;
const TEMPLATE =
  /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:[._-]|$)|\.(?:[cm]?[jt]s|md)$/i;
const KEY_FILE = /^id_(?:rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)|\.(?:key|pem|p8|p12|pfx|jks|keystore|ppk|kdbx)$/i;
const CERTIFICATE = /\.(?:crt|cer|der)$/i;
const CREDENTIAL_NAME =
  /^(?:[._]netrc|\.pgpass|\.git-credentials|\.pypirc|\.vault-token|\.my\.cnf|\.s3cfg|\.htpasswd|\.?credentials\.json|client_secret.*\.json|service[-_]?account.*\.json)$/i;

/** Where tools keep their logins, matched against the end of a path with forward slashes. */
const CREDENTIAL_STORE = new RegExp(
  String.raw`/(?:${[
    String.raw`\.ssh(?:/(?!config|known_hosts|authorized_keys|allowed_signers|.*\.pub$).+)?`,
    String.raw`\.aws(?:/credentials.*|/(?:sso|cli)/cache.*)?`,
    String.raw`\.gnupg(?:/private-keys.*|/secring\.gpg)?`,
    String.raw`\.kube(?:/config)?`,
    String.raw`\.docker/config\.json`,
    String.raw`\.azure(?:/(?:accessTokens|msal_token_cache).*)?`,
    String.raw`\.config/gh(?:/hosts\.yml)?`,
    String.raw`\.config/gcloud(?:/.*(?:credentials|access_tokens).*)?`,
    String.raw`\.config/(?:git/credentials|rclone/rclone\.conf|sops/age/keys\.txt)`,
    String.raw`\.(?:cargo|gem|terraform\.d)/credentials.*`,
    String.raw`\.codex/auth\.json|\.gemini/oauth_creds\.json`,
    String.raw`\.password-store(?:/.*)?|Library/Keychains(?:/.*)?`,
    String.raw`etc/g?shadow|etc/ssh/ssh_host_\w+_key|proc/[^/]+/environ`,
  ].join('|')})$`,
);

export type SecretKind = 'env' | 'key' | 'certificate' | 'credentials';

/** What sort of secret a file, or a folder of credentials, holds by its name. */
export function secretKind(path: string): SecretKind | undefined {
  const name = basename(path);
  if (CREDENTIAL_STORE.test(path.replaceAll(sep, '/'))) return 'credentials';
  if (TEMPLATE.test(name)) return undefined;
  if (ENV_FILE.test(name)) return 'env';
  if (CREDENTIAL_NAME.test(name)) return 'credentials';
  if (KEY_FILE.test(name)) return 'key';
  return CERTIFICATE.test(name) ? 'certificate' : undefined;
}

/** Files that hold secrets on some machines and plain settings on others. */
const SECRET_BY_CONTENT: [name: RegExp, content: RegExp][] = [
  [/^\.(?:npmrc|yarnrc\.yml)$/, /(?:_auth\w*|_password|npmAuthToken)\s*[=:]\s*["']?[^\s"'$]/],
  [/^\.envrc$/, /(?:TOKEN|SECRET|PASSWORD|KEY)\w*=["']?[^\s"'$]/],
  [/\.pem$/i, /PRIVATE KEY/],
];

/** Whether showing this file would show a secret. */
export function holdsSecrets(facts: Facts, path: string): boolean {
  const kind = secretKind(path);
  const content = SECRET_BY_CONTENT.find(([name]) => name.test(basename(path)))?.[1];
  const text = content && textOf(facts, path);
  if (content && text !== undefined) return content.test(text);
  if (kind === 'env' && facts.entry(path).type === 'folder') return false;
  return kind !== undefined && kind !== 'certificate';
}

/** Whether a variable's name says that its value is a secret. */
export const isSecretName = (name: string): boolean =>
  /(?:^|_)(?:TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|(?:API|ACCESS|SECRET|PRIVATE|AUTH|SIGNING|ENCRYPTION)_?KEY)$|^PGPASSWORD$|_PWD$|SECRET_KEY_/.test(
    name,
  );

/** Whether a line of an env file is a setting such as `PORT=3000`, with no secret in it. */
export function isPlainSetting(line: string): boolean {
  const name = /^\s*(?:export\s+)?(\w+)=["']?(?:[\w.-]{0,15}|[.~]?\/[\w./-]*)["']?$/.exec(line)?.[1];
  return name !== undefined && !/key|secret|token|pass|pwd|auth|cred|salt/i.test(name);
}
