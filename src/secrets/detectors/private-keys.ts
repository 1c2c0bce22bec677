import { isRandom, randomness } from '../randomness.ts';
import { type Detector, matchAt, type Secret, secretAt } from '../secret.ts';

const PEM_HEADER = /(?<=BEGIN [A-Z0-9 ]{0,20})PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const PEM_FOOTER = /(?<=END [A-Z0-9 ]{0,20})PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;

/** What may stand between two lines of a key in source code, a diff or numbered output. No text fits it in two ways. */
const GAP = `(?:${[
  String.raw`\\[nr]|&#\w{2,3};|[\s"'\x60+,;.#*>|:→\\-]|\/\/ |b(?=["'])|\d{1,7}(?=[\t:→])`,
  String.raw`(?:Proc-Type|DEK-Info): [\w,-]{1,60}(?![\w,-])|(?:Version|Comment): [^\n\\]{0,100}(?=[\n\\])`,
].join('|')})`;
const LINE = '[A-Za-z0-9/+]{20}[A-Za-z0-9/+]*={0,2}';
const FIRST_LINE = new RegExp(`${GAP}{0,200}?(${LINE})`, 'y');
const NEXT_LINE = new RegExp(`${GAP}{1,200}?(${LINE}|[A-Za-z0-9/+=]{1,19}(?=${GAP}{0,200}?(?:=|-{4})))`, 'y');
const NEAR_FOOTER = new RegExp(`${GAP}{0,200}?END `, 'y');

/** One line of a key, and where it starts. */
type Line = { start: number; text: string };

const endOf = (line: Line | undefined) => (line ? line.start + line.text.length : 0);

function linesInSource(text: string, from: number): Line[] {
  const lines: Line[] = [];
  for (let end = from; !text.startsWith('-----END', end); end = endOf(lines.at(-1))) {
    const [whole, line] = matchAt(lines.length === 0 ? FIRST_LINE : NEXT_LINE, text, end) ?? [];
    if (!whole || !line) break;
    lines.push({ start: end + whole.length - line.length, text: line });
  }
  return lines;
}

const LONGEST_ROW = 500;
/** Logs mix in the lines of other programs. */
const MOST_OTHER_ROWS = 5;
const FULL_LINE = /(?<![A-Za-z0-9/+])[A-Za-z0-9/+]{60,80}={0,2}(?![A-Za-z0-9/+])/g;
const SHORT_LINE = /(?<![A-Za-z0-9/+])[A-Za-z0-9/+]{1,80}={0,2}(?=\\[nr]|["']?[,}]?\r?$)/;

function fullLineIn({ start, text }: Line): Line | undefined {
  const match = [...text.matchAll(FULL_LINE)].find(([line]) => /[G-Z]/.test(line) && randomness(line) > 0);
  return match && { start: start + match.index, text: match[0] };
}

/** The rows of output after, or before, the one that holds `at`. */
function* rowsFrom(text: string, at: number, step: 1 | -1): Generator<Line> {
  const breakNear = (from: number) => {
    const start = step > 0 ? from : Math.max(0, from - LONGEST_ROW);
    const window = text.slice(start, step > 0 ? from + LONGEST_ROW : from);
    const found = step > 0 ? window.indexOf('\n') : window.lastIndexOf('\n');
    if (found >= 0) return start + found;
    return window.length < LONGEST_ROW ? (step > 0 ? text.length : -1) : undefined;
  };
  for (let edge = breakNear(at); edge !== undefined && edge >= 0 && edge < text.length;) {
    const next = breakNear(step > 0 ? edge + 1 : edge);
    if (next === undefined) return;
    const start = Math.min(edge, next) + 1;
    yield { start, text: text.slice(start, Math.max(edge, next)) };
    edge = next;
  }
}

/** Where each line has a prefix of any kind, as in a log, a search or a blame. Read down from a header, or up from a footer. */
function linesInRows(text: string, at: number, step: 1 | -1): Line[] {
  const lines: Line[] = [];
  let others: Line[] = [];
  let beforeFooter: Line[] = [];
  for (const row of rowsFrom(text, at, step)) {
    if (/-{4} ?(?:BEGIN|END) /.test(row.text)) {
      if (step > 0) beforeFooter = others;
      break;
    }
    const line = fullLineIn(row);
    if (!line && others.push(row) > MOST_OTHER_ROWS) break;
    if (!line) continue;
    if (step < 0 && lines.length === 0) beforeFooter = others.toReversed();
    lines.push(line);
    others = [];
  }
  if (lines.length === 0) return lines;
  const last = beforeFooter.flatMap((row) => {
    const match = SHORT_LINE.exec(row.text);
    return match ? { start: row.start + match.index, text: match[0] } : [];
  });
  return [...(step > 0 ? lines : lines.reverse()), ...last];
}

/** The secret is the body alone, so that a redacted key still shows what kind it is. */
function keyOf(text: string, lines: Line[]): Secret | number | undefined {
  const [first] = lines;
  if (!first) return undefined;
  const end = endOf(lines.at(-1));
  const body = lines.map((line) => line.text).join('');
  const isElided = body.length < 40 || (body.length < 130 && text.startsWith('...', end));
  const isFiller = randomness(body) <= 0 || new Set(body.slice(0, 256)).size < 16;
  if (isElided || isFiller || /example/i.test(first.text)) return end;
  // A short last line may be a line's number, and a plus sign may be a diff's.
  const sure = lines.flatMap((line) => (line.text.length > 20 ? line.text.replaceAll('+', '') : []));
  const identity = sure.join('').slice(0, 256) || body;
  return { ...secretAt(first.start, text.slice(first.start, end), 'private key', 'key'), identity };
}

const pem: Detector = {
  keywords: ['PRIVATE KEY'],
  detect(text, at) {
    const [header] = matchAt(PEM_HEADER, text, at) ?? [];
    if (!header) return undefined;
    const inSource = linesInSource(text, at + header.length);
    const isWhole = inSource.length > 0 && matchAt(NEAR_FOOTER, text, endOf(inSource.at(-1)));
    const inRows = isWhole ? [] : linesInRows(text, at, 1);
    return keyOf(text, endOf(inRows.at(-1)) > endOf(inSource.at(-1)) ? inRows : inSource);
  },
};

/** `tail` shows a key without its header. */
const pemTail: Detector = {
  keywords: ['PRIVATE KEY'],
  detect: (text, at) => (matchAt(PEM_FOOTER, text, at) ? keyOf(text, linesInRows(text, at, -1)) : undefined),
};

const BASE_64 = /[A-Za-z0-9+/]{100}[A-Za-z0-9+/]*={0,2}/y;

/** A PEM file in base64, as kubeconfigs and Kubernetes secrets hold it. */
const encodedPem: Detector = {
  keywords: ['LS0tLS1CRUdJTi'],
  detect(text, at) {
    const [value] = matchAt(BASE_64, text, at) ?? [];
    if (!value) return undefined;
    const isKey = Buffer.from(value.slice(0, 64), 'base64').includes('PRIVATE KEY');
    if (!isKey) return at + value.length;
    const plain = Buffer.from(value, 'base64').toString('latin1');
    const inner = pem.detect(plain, plain.indexOf('PRIVATE KEY'));
    return {
      ...secretAt(at, value, 'private key', 'key'),
      identity: typeof inner === 'object' ? inner.identity : value,
    };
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

export const privateKeys = [pem, pemTail, encodedPem, putty, jwk];
