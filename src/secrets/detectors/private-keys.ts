import { isRandom, randomness } from '../randomness.ts';
import { type Detector, matchAt, secretAt } from '../secret.ts';

const PEM_HEADER = /(?<=BEGIN [A-Z0-9 ]{0,20})PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;

/** What may stand between two lines of a key in source code, a diff or numbered output. No text fits it in two ways. */
const GAP = `(?:${[
  String.raw`\\[nr]|&#\w{2,3};|[\s"'\x60+,;.#*>|:→\\-]|\/\/ |b(?=["'])|\d{1,7}(?=[\t:→])`,
  String.raw`(?:Proc-Type|DEK-Info): [\w,-]{1,60}(?![\w,-])|(?:Version|Comment): [^\n\\]{0,100}(?=[\n\\])`,
].join('|')})`;
const LINE = '[A-Za-z0-9/+]{20}[A-Za-z0-9/+]*={0,2}';
const FIRST_LINE = new RegExp(`${GAP}{0,200}?(${LINE})`, 'y');
const NEXT_LINE = new RegExp(`${GAP}{1,200}?(${LINE}|[A-Za-z0-9/+=]{1,19}(?=${GAP}{0,200}?(?:=|-{4})))`, 'y');

/** The secret is the body alone, so that a redacted key still shows what kind it is. */
const pem: Detector = {
  keywords: ['PRIVATE KEY'],
  detect(text, at) {
    const header = matchAt(PEM_HEADER, text, at);
    const first = header && matchAt(FIRST_LINE, text, at + header[0].length);
    if (!first?.[1]) return undefined;
    let end = FIRST_LINE.lastIndex;
    const start = end - first[1].length;
    while (!text.startsWith('-----END', end) && matchAt(NEXT_LINE, text, end)) end = NEXT_LINE.lastIndex;
    const body = text.slice(start, end);
    const isElided = body.length < 40 || (body.length < 130 && text.startsWith('...', end));
    const isFiller = randomness(body) <= 0 || new Set(body.slice(0, 256)).size < 16;
    return isElided || isFiller || /example/i.test(first[1]) ? end : secretAt(start, body, 'private key', 'key');
  },
};

const BASE_64 = /[A-Za-z0-9+/]{100}[A-Za-z0-9+/]*={0,2}/y;

/** A PEM file in base64, as kubeconfigs and Kubernetes secrets hold it. */
const encodedPem: Detector = {
  keywords: ['LS0tLS1CRUdJTi'],
  detect(text, at) {
    const [value] = matchAt(BASE_64, text, at) ?? [];
    if (!value) return undefined;
    const isKey = Buffer.from(value.slice(0, 64), 'base64').includes('PRIVATE KEY');
    return isKey ? secretAt(at, value, 'private key', 'key') : at + value.length;
  },
};

const PUTTY_LINES = /(Private-Lines: \d{1,3}\r?\n)((?:[A-Za-z0-9+/=]{1,64}\r?\n){1,200})/y;

const putty: Detector = {
  keywords: ['Private-Lines: '],
  detect(text, at) {
    const [, header, body] = matchAt(PUTTY_LINES, text, at) ?? [];
    return header && body ? secretAt(at + header.length, body.trimEnd(), 'private key', 'key') : undefined;
  },
};

const JWK_MEMBER = /("\w\w?" ?: ?")([\w-]{40,2048})"/y;
const JWK_REACH = 4000;

/** The private members of a JSON Web Key. */
const jwk: Detector = {
  keywords: ['"d"', '"p"', '"q"', '"k"', '"dp"', '"dq"', '"qi"'],
  detect(text, at) {
    const [, lead, value] = matchAt(JWK_MEMBER, text, at) ?? [];
    if (!lead || !value || !text.slice(Math.max(0, at - JWK_REACH), at + JWK_REACH).includes('"kty"')) return undefined;
    return isRandom(value) ? secretAt(at + lead.length, value, 'private key', 'key') : undefined;
  },
};

export const privateKeys = [pem, encodedPem, putty, jwk];
