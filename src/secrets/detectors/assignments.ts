import { UUID } from '../formats/format.ts';
import { NAMED_FORMATS } from '../formats/named.ts';
import { secretKindOf } from '../names.ts';
import { isPlaceholder, isRandom } from '../randomness.ts';
import { type Detector, matchAt, secretAt } from '../secret.ts';

const QUOTE = String.raw`\\?["'\x60]`;
/** `: string`, ` String`, `[]`, `: &'static str`. */
const TYPE = String.raw`(?:: ?[\w&' .<>[\]?]{1,24}?| [Ss]tring|\[\d{0,4}\])`;
const OPERATOR = [
  String.raw`(?:${QUOTE})?\]?${TYPE}?[ \t]{0,40}(?:=>|:=|\?\?=?|\|\||\?=|={1,3}|:-?)(?:[ \t]{0,40}\r?\n(?=[ \t]{0,40}["']))?[ \t]{0,40}`,
  // `getenv("TOKEN", "...")`, `setPassword("...")`, `IDENTIFIED BY '...'`, `#define TOKEN "..."`
  String.raw`(?:${QUOTE}, ?|\(|[ \t]{1,20})(?=${QUOTE})`,
  // `<password>...`, `<add key="Token" value="..."`, and a Kubernetes `name:` with its `value:`
  String.raw`>|"?\s{1,40}value(?:=|: )`,
  // `--token ...`, `ENV TOKEN ...`, .netrc
  ' ',
].join('|');
const WRAPPER = String.raw`(?:(?:\[\]byte|Buffer\.from|String::from|new [A-Za-z]{1,20})\(|[bru@L](?=["']))?`;
const VALUE = String.raw`${QUOTE}([^\s"'\x60\\]{10,2048})${QUOTE}|([^\s"'\x60\\,;<>(){}[\]]{10,2048})(?![^\s"'\x60\\,;<)}\]])`;
const ASSIGNMENT = new RegExp(String.raw`([\w-]{3,40})(?![\w-])(${OPERATOR})${WRAPPER}(?:${VALUE})`, 'y');
const NAME_START = /(?<=([\w.-]{0,60}))/y;

const WHOLE_UUID = new RegExp(`^${UUID}$`);

/** Random, yet no secret. */
const HARMLESS = new RegExp(
  [
    // Password hashes, digests, and values that are encrypted already.
    String.raw`^\$\w{1,14}\$|^(?:sha\d+|md5|pbkdf2\w*|scrypt|argon2\w*|h1)[-:$]|^\{\w+\}|^ENC[[(]|^encrypted:|^AQAAAA`,
    // Keys and ids that are meant for browsers.
    String.raw`^(?:pk[_.]|phc_|pub[_-]?key|sb_publishable_|price_|prod_|6L[\w-]{38}$|0x[\da-fA-F]{40}$)`,
    // References, templates and code.
    String.raw`\$[{(]|^[$%@]\w+%?$|\{\{|#\{|\{\w*\}|^<.*>$|^\w+:\/\/|^arn:|::|->|^[\w.]+\(.*\)$|\[[a-z0A]-[z9Zf]`,
    String.raw`^[.~]{1,2}\/|^\/[a-z]+\/[a-z.]|^[A-Za-z_$][\w$]{0,19}(?:[?!]?\.[A-Za-z_$][A-Za-z_\d$]{0,24})+$|\.(?:pem|key|json|txt|ya?ml|p12|jks)$`,
    // Whole JWTs and PEM files have detectors of their own.
    String.raw`^eyJ[\w-]+\.|^LS0tLS1|[^ -~]`,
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

export const isUuid = (value: string): boolean => WHOLE_UUID.test(value);

function namedFormat(name: string, value: string) {
  const letters = name.toLowerCase().replace(/[^a-z]/g, '');
  return NAMED_FORMATS.find(({ word, shape }) => letters.includes(word) && new RegExp(`^${shape}$`).test(value));
}

const SHORTEST = { password: 10, credential: 16 };

const assignment: Detector = {
  keywords: ['key', 'token', 'secret', 'pass', 'pwd', 'auth', 'credential', '_pat'],
  detect(text, at) {
    const match = matchAt(ASSIGNMENT, text, at);
    if (!match) return undefined;
    const [whole, nameEnd = '', operator, quoted, bare = ''] = match;
    const start = at + whole.lastIndexOf(quoted ?? bare);
    // In a query string the value ends at the next parameter, and in a sentence before the full stop.
    const value = quoted ?? bare.replace(/&(?:amp|[\w.-]{1,40}=).*|[.:]$/, '');
    const name = (matchAt(NAME_START, text, at)?.[1] ?? '') + nameEnd;
    const kind = secretKindOf(name);
    if (!kind || value.length < SHORTEST[kind]) return undefined;
    const format = namedFormat(name, value);
    if (format && !isPlaceholder(value) && isRandom(value)) return secretAt(start, value, format.name, 'format');
    // After a mere space, as in prose, a hex string is more likely a hash.
    const isLoose = operator === ' ' && !/^--|^[A-Z_]+$|^password$/.test(name);
    if (isUuid(value) || (isLoose && !/^(?=.*\d)(?=.*[G-Zg-z])[\w+/=-]{20,}$/.test(value))) return start + value.length;
    if (!isSecretValue(value)) return start + value.length;
    return secretAt(start, value, kind === 'password' ? 'password' : 'generic secret', 'shape');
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
  /(?<![A-Za-z])((?:api key|access key|secret key|token|secret|password) is:? ["'`]?)([^\s"'`]{12,256}?)[.,;]?(?![^\s"'`])/iy;

/** How people hand over a secret in a prompt: "the password is ...". */
const sentence: Detector = {
  keywords: ['api key is', 'access key is', 'secret key is', 'token is', 'secret is', 'password is'],
  detect(text, at) {
    const [, lead, value] = matchAt(STATED, text, at) ?? [];
    const isSecret = lead && value && /\d/.test(value) && !isUuid(value) && isSecretValue(value);
    return isSecret ? secretAt(at + lead.length, value, 'generic secret', 'shape') : undefined;
  },
};

const LOGIN = /(?<=\s)((?:-u |--user[ =])["']?[^\s:"']{1,100}:)([^\s"']{12,256})/y;
const MYSQL = /((?:mysql|mariadb)\w{0,5} [^\n|;&]{0,200}?(?<= )-p["']?)([^\s"']{12,256})/y;

/** `curl -u name:password` and `mysql -pPASSWORD`. */
const commandLine: Detector = {
  keywords: ['-u ', '--user', 'mysql', 'mariadb'],
  detect(text, at) {
    const [, lead, value] = matchAt(text[at] === '-' ? LOGIN : MYSQL, text, at) ?? [];
    return lead && value && isSecretValue(value) ? secretAt(at + lead.length, value, 'password', 'shape') : undefined;
  },
};

export const assignments = [assignment, authorization, sentence, commandLine];
