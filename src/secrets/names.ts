/** `awsSecretKey` and `AWS_SECRET_KEY` both give aws, secret, key. */
const wordsOf = (name: string): string[] =>
  name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g)?.map((word) => word.toLowerCase()) ?? [];

const set = (words: string) => new Set(words.split(' '));

/** What may follow the telling word, as in `SECRET_KEY_BASE` or `tokenValue`. */
const SUFFIXES = set('value val str string base hex b raw plain text prod production live dev staging test old new v');

const PASSWORD = /(?:password|passwd|passphrase|requirepass)s?$|^(?:pass|pwd|pw)$/;
const CREDENTIAL =
  /(?:secret|token|credential)s?$|(?:api|access|secret|private|auth|app)keys?$|^(?:auth|authorization|pat|bearer)$/;

/** Most keys index something. These words make one a credential. */
const KEY_KINDS = set(
  'api access secret private priv auth app application client master admin service account signing sign encryption ' +
    'encrypt crypto aes hmac jwt session license licence subscription consumer shared webhook deploy server security ' +
    'write root functions preshared',
);

/** Values that are random, and meant to be seen. */
const PUBLIC = set('public pub publishable site anon verification fingerprint example sample fake mock dummy');
const NOT_A_CREDENTIAL = set(
  'csrf xsrf page next continuation sync cursor cancel cancellation hashed encrypted idempotency cache contract address',
);

const IDENTIFIERS = set(
  'id ids sid uuid arn url uri host hostname domain endpoint origin path dir file name user username email bucket ' +
    'region project sha commit hash digest version tag image model address ref dsn checksum etag nonce type',
);

const INDEXING = set('gpg pgp host primary foreign storage sort partition row object lookup hash unique ssh');

/** These words clear a name only right before its last: `RESUME_API_TOKEN` is a credential. */
const PROTOCOL =
  /(?:^| )(?:(?:page|paging|pagination|next|continuation|continue|skip|starting|scroll|resume|resumption|sequence|lock|idempotency|client request) ?token|sec web ?socket key)$/;
/** Only as AWS and Microsoft Graph spell them. Vault's `client_token` is a credential. */
const VENDORS_PROTOCOL =
  /^(?:[Cc](?:lient|hange|reation)Token|--(?:client|change|creation)-token|creation_token|delta[Tt]oken)$/;

/** Whether a name is that of a value for paging, idempotency or a handshake, which opens nothing. */
export const isProtocolName = (name: string): boolean =>
  VENDORS_PROTOCOL.test(name) || PROTOCOL.test(wordsOf(name).join(' '));

/** What a value assigned to `name` likely is: a password, another credential, or a key that may be either or neither. */
export function secretKindOf(name: string): 'password' | 'credential' | 'key' | undefined {
  const words = wordsOf(name);
  while (SUFFIXES.has(words.at(-1) ?? '')) words.pop();
  const last = words.at(-1) ?? '';
  if (words.slice(-4).some((word) => PUBLIC.has(word) || NOT_A_CREDENTIAL.has(word))) return undefined;
  if (PASSWORD.test(last)) return 'password';
  if (/(?:token|key)$/.test(last) && isProtocolName(name)) return undefined;
  if (CREDENTIAL.test(last)) return 'credential';
  if (last !== 'key' && last !== 'keys') {
    // `API_KEY_OPENAI` is one, and `token_id` is not.
    const isQualified = /api,key,|secret,|token,|password,/.test(words.join()) && !IDENTIFIERS.has(last);
    return isQualified ? 'key' : undefined;
  }
  if (words.some((word) => KEY_KINDS.has(word))) return 'credential';
  if (words.some((word) => INDEXING.has(word))) return undefined;
  return /^[A-Z][A-Z0-9_]*_KEY$/.test(name) ? 'credential' : 'key';
}

/** Whether a variable of an env file holds something that is no secret, however random it looks. */
export function isPublicName(name: string): boolean {
  const words = wordsOf(name);
  if (words.some((word) => PUBLIC.has(word))) return true;
  return !secretKindOf(name) && words.some((word) => IDENTIFIERS.has(word));
}

const HINT =
  /secret|token|keys?$|pass(?:word|wd|phrase)?$|auth$|^(?:pwd?|cred\w*|salt|pepper|seed|hmac|jwt|sign(?:ing|ature)?|private|encryption|licen[cs]e)$/;

/** Looser than `secretKindOf`: whether any word of a name points to a secret. */
export const hintsAtSecret = (name: string): boolean => wordsOf(name).some((word) => HINT.test(word));

/** Whether the name alone, whatever the value, says that it is a secret. */
export const isCredentialName = (name: string): boolean => (secretKindOf(name) ?? 'key') !== 'key';
