import { UUID } from '../formats/format.ts';
import { NAMED_FORMATS } from '../formats/named.ts';
import { isProtocolName, secretKindOf } from '../names.ts';
import { isJumbled, isRandom } from '../randomness.ts';
import { type Detector, matchAt, type Secret, secretAt } from '../secret.ts';
import { NEXT_ITEM } from './lists.ts';
import { quotedAt } from './quoted.ts';

const QUOTE = String.raw`\\?["'\x60]`;
/** `: string`, ` String`, `[]`, `: &'static str`. */
const TYPE = String.raw`(?:: ?[\w&' .<>[\]?]{1,24}?| [Ss]tring|\[\d{0,4}\])`;
/** The value may be on the next line, if it is quoted or alone there. */
const NEXT_LINE = String.raw`(?: ?[|>[]?-?\r?\n(?=[ \t]{1,40}(?:["']|[\w+/-]{20,200}=*\r?(?:\n|$))))?`;
const OPERATOR = [
  String.raw`(?:${QUOTE}|\*\*)?\]?${TYPE}?[ \t]{0,40}(?:=>|:=|\?\?=?|\|\||\?=|={1,3}|:-?)${NEXT_LINE}[ \t]{0,40}`,
  // `getenv("TOKEN", "...")`, `setPassword("...")`, `#define TOKEN "..."`
  String.raw`(?:${QUOTE}, ?|\(|[ \t]{1,20})(?=${QUOTE})`,
  // XML elements and attributes, property lists, a Kubernetes `name:` with its `value:`, a Terraform default
  String.raw`"?>|<\/key>\s{0,40}<string>|"?\s{1,40}value(?:=|: )|" \{[^{}]{0,200}?default {1,20}= `,
  // An option in a list of arguments, unless another follows it
  String.raw`${NEXT_ITEM}(?<=(?<![\w-])--?\w[\w-]{1,60}${NEXT_ITEM})(?!(?:${QUOTE})?--)`,
  // `--token ...`, `ENV TOKEN ...`, .netrc
  ' ',
].join('|');
const WRAPPER = String.raw`(?:(?:\[\]byte|Buffer\.from|String::from|new [A-Za-z]{1,20})\(|(?:[bru@L[]|""|'')(?=["']))?`;
const ASSIGNMENT = new RegExp(
  String.raw`([\w-]{3,40})(?![\w-])(${OPERATOR})${WRAPPER}(?:(${QUOTE})(?=[^\s"'\x60]\S{9})|(?=[^\s"'\x60]{10}))`,
  'y',
);
const QUOTED_VALUE = /[^\s"'`\\]{0,4096}/y;
/** In a query string, the value ends at the next parameter. */
const BARE_VALUE = /(?:[^\s"'`\\,;<>(){}[\]&]|&(?!amp;|[\w.-]{1,40}=)){0,4096}/y;
/** In a file of settings, a value that fills its line may hold any character. */
const LINE_START = /(?<=(?:^|\n)[ \t]{0,40}(?:export |- )?[\w.-]{0,60})/y;
const REST_OF_SETTING = /(?![,;&][\w.-]{1,40}[=:]|\\[nr])\S{0,200}[^\s,;](?=[,;]?[ \t]{0,40}(?:[\r\n]|$| #))/y;
const NAME_START = /(?<=((?:api )?[\w.-]{0,60}))/iy;

const WHOLE_UUID = new RegExp(`^${UUID}$`);

/** Random, yet no secret. */
const HARMLESS = new RegExp(
  [
    // Password hashes, digests, and values that are encrypted already.
    String.raw`^\$\w{1,14}\$|^(?:sha\d+|md5|pbkdf2\w*|scrypt|argon2\w*|h1)[-:$]|^\{\w+\}|^ENC[[(]|^encrypted:|^AQAAAA`,
    // Keys and ids that are meant for browsers.
    String.raw`^(?:pk[_.]|phc_|pub[_-]?key|sb_publishable_|price_|prod_|6L[\w-]{38}$|0x[\da-fA-F]{40}$)`,
    // References, templates and code.
    String.raw`\$[{(]|^[$%@]\w+%?$|\{\{|#\{|\{\w*\}|^<.*>$|^\w+:\/\/|^[au]rn:|::|->|^[\w.]+\(.*\)$|\[[a-z0A]-[z9Zf]`,
    String.raw`^[.~]{1,2}\/|^\/[a-z]+\/[a-z.]|^[A-Za-z_$][\w$]{0,19}(?:[?!]?\.[A-Za-z_$][A-Za-z_\d$]{0,24})+$|\.(?:pem|key|json|txt|ya?ml|p12|jks|png|jpe?g|pdf|csv|zip|gz|js|css)$`,
    String.raw`^[A-Z][A-Z\d]{0,11}(?:_[A-Z\d]{1,12}){2,}$|^[a-z][a-z\d]{0,11}(?:_[a-z\d]{1,12}){2,}$`,
    // The fingerprint in a marker, so that text can be redacted twice.
    String.raw`^s[\da-f]{11}(?:$|\])`,
    // Typed by hand, a time, or the id of a GPG key.
    String.raw`abc123|123456|qwerty|asdfgh|^\d{4}-\d\d-\d\d|^[\dA-F]{16}$`,
    // Whole JWTs and PEM files, which have detectors of their own, public keys, and prose.
    String.raw`^eyJ[\w-]+\.|^LS0tLS1|^MI[IG]..(?:jAN|MA0)|[^ -~]`,
  ].join('|'),
);

/** The text that a value spells in base64, if it does. */
function plainText(value: string): string | undefined {
  if (!/^[A-Za-z0-9+/]+={0,2}$/.test(value)) return undefined;
  const text = Buffer.from(value, 'base64').toString('latin1');
  return /^[ -~]+\n?$/.test(text) ? text : undefined;
}

/** Whether a value looks generated, and is none of the random things that are safe to show. */
export const isSecretValue = (value: string): boolean =>
  isRandom(value) && !HARMLESS.test(value) && isRandom(plainText(value) ?? value);

/** Whole references, patterns and calls. A generated password may hold a piece of any of them by chance. */
const CODE =
  /^[$%@#]?[{(<[].*[})>\]]$|[$#%]?\{[A-Za-z_][\w.:-]{3,}\}|\{\d?\}.*\{\d?\}|\$\(\w{3}|\{\{.*\}\}|^[$%@](?:[A-Z\d_]+|[a-z\d_]+|[A-Za-z]{5}\w*)%?$|^\$\w{1,14}\$.{20}|^\{\w{3,}\}|^ENC[[(]|^\^.*\$$|\[[a-z0A]-[z9Zf]|^[\w.]+\(.*\)$|:\/\/|\\[dws]|[^ -~]/;

/** Between quotes, a short run of all kinds of characters is a generated password too. */
export const isQuotedSecret = (value: string, isPassword = false): boolean =>
  isSecretValue(value) ||
  ((/[!@#$%^&*?<>[\]{}()]/.test(value) || (isPassword && /^[A-Za-z\d]+$/.test(value))) &&
    isJumbled(value) &&
    !CODE.test(value) &&
    plainText(value) === undefined);

export const isUuid = (value: string): boolean => WHOLE_UUID.test(value);

function namedFormat(name: string, value: string) {
  const letters = name.toLowerCase().replace(/[^a-z]/g, '');
  return NAMED_FORMATS.find(({ word, shape }) => letters.includes(word) && new RegExp(`^${shape}$`).test(value));
}

const SHORTEST = { password: 10, credential: 16, key: 24 };

/** A digest with labels, as a build names its caches: `Linux-node-<digest>`. */
const LABELLED_DIGEST = /^(?:[A-Za-z\d]{1,16}[-_]{1,2}){1,12}[\da-f]{32,128}(?:[-_][A-Za-z\d]{0,64}){0,6}$/;

/** Not a hex string, which may as well be a hash, nor a name. For where the surroundings say little. */
export const isPlainlyToken = (value: string) =>
  /^(?![a-z]{3,}(?:\/|-[a-z]{4}))(?=.*[G-Z])(?=.*[g-z])[\w+/=-]{20,}$/.test(value) &&
  /\d/.test(value) &&
  !LABELLED_DIGEST.test(value);

/** git and build tools name a GPG key by its fingerprint. */
const isGpgFingerprint = (name: string, value: string) =>
  /^(?:0x)?[\da-f]{40}!?$/i.test(value) &&
  (/(?:^|\.)signingkey$|(?:[Gg]pg|GPG|[Pp]gp|PGP)\w*(?:[Kk]ey|KEY)$/.test(name) ||
    (/sign\w*[.-]?key/i.test(name) && !/[a-f]/.test(value)));

/** A list of checksums, by the name of a package such as `FirebaseAuth`. */
const isPackageDigest = (name: string, operator: string, value: string) =>
  /^[A-Z]\w*Auth$/.test(name) && operator === ': ' && /^[\da-f]{40}$/.test(value);

/** Beside a bucket, a key is the name of an object. */
const isObjectKey = (name: string, text: string, at: number) =>
  /^(?:--key|Key)$/.test(name) && /bucket|s3api/i.test(text.slice(Math.max(0, at - 200), at + 200));

/** What to call the value assigned to `name`, if it is a secret. */
export function judge(
  name: string,
  operator: string,
  value: string,
  isQuoted: boolean,
): Pick<Secret, 'name' | 'evidence'> | undefined {
  const kind = secretKindOf(name);
  if (!kind || value.length < SHORTEST[kind]) return undefined;
  const format = isRandom(value) && namedFormat(name, value);
  if (format) return { name: format.name, evidence: 'format' };
  if (name.toLowerCase() === 'key' && !operator.includes('=')) return undefined;
  const isVague = kind === 'key' || (operator === ' ' && !/^--|^[A-Z_]+$|^(?:password|requirepass)$/.test(name));
  if (isUuid(value) || (isVague && !isPlainlyToken(value))) return undefined;
  if (!(isQuoted ? isQuotedSecret(value, kind === 'password') : isSecretValue(value))) return undefined;
  if (isGpgFingerprint(name, value) || isPackageDigest(name, operator, value)) return undefined;
  return { name: kind === 'password' ? 'password' : 'generic secret', evidence: 'shape' };
}

const assignment: Detector = {
  keywords: ['key', 'token', 'secret', 'pass', 'pwd', 'auth', 'credential', '_pat'],
  detect(text, at) {
    const match = matchAt(ASSIGNMENT, text, at);
    if (!match) return undefined;
    const [lead, nameEnd = '', operator = '', quote] = match;
    const start = at + lead.length;
    const [run = ''] = matchAt(quote ? QUOTED_VALUE : BARE_VALUE, text, start) ?? [];
    const end = start + run.length;
    const isLiteral = !(quote ? / / : /[([{]/).test(text.charAt(end));
    const name = (matchAt(NAME_START, text, at)?.[1] ?? '') + nameEnd;
    const plain = quote ? run : run.replace(/[.:]$/, '');
    const whole = quote ? quotedAt(text, start, quote) : undefined;
    const found =
      (whole && whole !== plain && judge(name, operator, whole, true)) ||
      (isLiteral && judge(name, operator, plain, whole === plain));
    // What was taken for a value may end in another name, as in `token = env.TOKEN || "..."`.
    if (!found || isObjectKey(name, text, at)) return Math.max(start, end - 24);
    const rest =
      !quote &&
      /^ ?[=:] ?$|\n\s*- +$/.test(operator) &&
      matchAt(LINE_START, text, at) &&
      matchAt(REST_OF_SETTING, text, end);
    const value = rest && /[A-Za-z\d]/.test(rest[0]) ? run + rest[0] : (whole ?? plain);
    return secretAt(start, value, found.name, found.evidence);
  },
};

const SCHEME =
  /(?<![A-Za-z])((?:Bearer|bearer|Basic) |(?<=[Aa]uthorization\W{1,5})(?:[Tt]oken|Bot|ApiKey) )([\w.~+/-]{16,2048}={0,2})/y;

const authorization: Detector = {
  keywords: ['bearer ', 'basic ', 'token ', 'bot ', 'apikey '],
  detect(text, at) {
    const [, scheme, value] = matchAt(SCHEME, text, at) ?? [];
    if (!scheme || !value) return undefined;
    const isCredential = isSecretValue(value) && (scheme !== 'Basic ' || plainText(value)?.includes(':'));
    return isCredential ? secretAt(at + scheme.length, value, 'authorization header', 'shape') : at + value.length;
  },
};

const STATED =
  /(?<![A-Za-z])((?:key|token|secret|password)((?: [A-Za-z]{1,12}){0,5}?)(?: is:?|:)\s{1,4}["'`]?)([^\s"'`]{12,256}?)[.,;]?(?![^\s"'`])/iy;
const WITH_WORD_BEFORE = /(?<=([A-Za-z]{0,20} ))[A-Za-z]+/y;
const CREDENTIAL_KEY = /(?<=\b(?:api|access|secret|private|licen[cs]e) )/iy;

/** How people hand over a secret in a prompt: "the password is ...", "my key for staging: ...". */
const sentence: Detector = {
  keywords: ['key ', 'key:', 'token ', 'secret ', 'password '],
  detect(text, at) {
    const [, lead, between, value] = matchAt(STATED, text, at) ?? [];
    if (!lead || !value || text[at - 1] !== ' ' || !/\d/.test(value) || isUuid(value)) return undefined;
    const isDirect = !between && (!/^key/i.test(lead) || matchAt(CREDENTIAL_KEY, text, at));
    const isSentence = /[A-Za-z]/.test(text.charAt(at - 2));
    const isSecret = isSentence && (isDirect || isPlainlyToken(value)) && isSecretValue(value);
    if (!isSecret) return undefined;
    const [noun = '', before = ''] = matchAt(WITH_WORD_BEFORE, text, at) ?? [];
    if (isProtocolName(before + noun)) return undefined;
    const start = at + lead.length;
    return secretAt(start, quotedAt(text, start, lead.slice(-1)) ?? value, 'generic secret', 'shape');
  },
};

export const assignments = [assignment, authorization, sentence];
