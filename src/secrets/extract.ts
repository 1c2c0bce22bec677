import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { UserError } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import { writeAtomically } from '../state/files.ts';
import type { Project } from '../workspace/project.ts';
import { INNER_SINGLE_QUOTE } from './detectors/quoted.ts';
import { envFileKind, variablesIn } from './env-files.ts';
import { addToEnvFile, chooseEnvFile } from './env-target.ts';
import { pathInside } from './files.ts';
import type { ProjectScanner } from './findings.ts';
import { replaceSecrets } from './redact.ts';
import { SOURCE_CODE } from './redacted-copy.ts';
import type { Secret } from './secret.ts';
import { decode, encodingOf, isBinary, locator, readScannable } from './text.ts';
import { suggestVariable } from './variable-names.ts';

export interface Extraction {
  /** Relative to the project. */
  envFile: string;
  moved: { line: number; name: string; variable: string }[];
}

/** A key is of use only with its header and footer. */
function withArmour(secret: Secret, text: string): Secret {
  const start = text.lastIndexOf('-----BEGIN', secret.start);
  const footer = /^[^-]{0,200}-----END [A-Z0-9 ]+-----/.exec(text.slice(secret.end, secret.end + 260));
  if (secret.evidence !== 'key' || start < 0 || secret.start - start > 400 || !footer) return secret;
  const end = secret.end + footer[0].length;
  return { ...secret, start, end, value: text.slice(start, end) };
}

/** A quoted value without the escapes that its quotes call for. */
function unescaped({ value, start, name }: Secret, text: string, path: string): string {
  const quote = /(["'`])[^\s"'`]*$/.exec(text.slice(Math.max(0, start - 200), start))?.[1];
  if (!quote || !/["'`\\]/.test(value)) return value;
  const isRaw =
    /\b[rR]["']$|@"$/.test(text.slice(Math.max(0, start - 3), start)) || (quote === '`' && path.endsWith('.go'));
  const hasEscapes = !isRaw && (quote === '"' || SOURCE_CODE.test(path));
  const inner = quote === "'" ? INNER_SINGLE_QUOTE : quote + quote;
  return value.replace(new RegExp(hasEscapes ? `${inner}|\\\\(.)` : inner, 'g'), (_whole, escaped: unknown) => {
    if (typeof escaped !== 'string') return quote;
    if (/["'`\\]/.test(escaped)) return escaped;
    throw new UserError(
      `the ${name} in ${path} holds an escape whose meaning is not certain. A person has to move it.`,
    );
  });
}

/** What the program sees. A key comes without the quotes, escapes and indents that lay it out in source code. */
const valueOf = (secret: Secret, text: string, path: string): string =>
  secret.evidence === 'key'
    ? secret.value
        .replace(/["'`]\s*[+,.\\]?\s*b?["'`]/g, '\n')
        .replace(/(?:\\r)?\\n\n?/g, '\n')
        .replace(/[ \t\r]*\n[ \t]*/g, '\n')
    : unescaped(secret, text, path);

function envLine(variable: string, value: string): string {
  const quote = /^[\w+/=.:@~-]+$/.test(value) ? '' : ["'", '"', '`'].find((each) => !value.includes(each));
  const line = `${variable}=${quote}${value}${quote}\n`;
  if (quote === undefined || parseEnv(line)[variable] !== value)
    throw new UserError(`the value for ${variable} cannot be written to an env file.`);
  return line;
}

/** The file's bytes as text that turns back into the same bytes, whatever its encoding. */
function losslessText(bytes: Buffer): { text: string; toBytes: (text: string) => Buffer } {
  const encoding = encodingOf(bytes);
  if (encoding === 'utf-8') return { text: bytes.toString('latin1'), toBytes: (text) => Buffer.from(text, 'latin1') };
  const inOrder = (buffer: Buffer) => (encoding === 'utf-16be' ? buffer.swap16() : buffer);
  return {
    text: inOrder(Buffer.from(bytes)).toString('utf16le'),
    toBytes: (text) => inOrder(Buffer.from(text, 'utf16le')),
  };
}

/** Moves each secret of a file to the project's env file, and leaves `${VARIABLE}` in its place. */
export async function extractSecrets(
  path: string,
  project: Project,
  env: Environment,
  scanner: ProjectScanner,
): Promise<Extraction> {
  const inside = pathInside(project.root, path);
  if (inside === undefined) throw new UserError(`${path} is outside the project.`);
  if (envFileKind(path) === 'values') throw new UserError(`${inside} is an env file already.`);
  const bytes = readFileSync(path);
  if (isBinary(decode(bytes))) throw new UserError(`${inside} is not a text file.`);
  const { text, toBytes } = losslessText(bytes);
  const secrets = scanner.secrets(text, inside).map((secret) => withArmour(secret, text));
  if (secrets.length === 0) return { envFile: '.env', moved: [] };
  if (secrets[0]?.value === text.trim()) throw new UserError(`${inside} is the secret itself. Have git ignore it.`);

  const envFile = await chooseEnvFile(project, env);
  const variables = new Map(variablesIn(readScannable(join(project.root, envFile))));
  const locate = locator(text);
  const moved: Extraction['moved'] = [];
  let added = '';
  const rewritten = replaceSecrets(text, secrets, (secret) => {
    const value = valueOf(secret, text, inside);
    let variable = [...variables].find(([, known]) => known === value)?.[0];
    if (!variable) {
      const suggested = (variable = suggestVariable(secret, text));
      for (let count = 2; variables.has(variable); count++) variable = `${suggested}_${count}`;
      variables.set(variable, value);
      added += envLine(variable, value);
    }
    moved.push({ line: locate(secret.start).line, name: secret.name, variable });
    return `\${${variable}}`;
  });
  // In this order, a failure between the two loses nothing.
  await addToEnvFile(envFile, added, project, env);
  writeAtomically(path, toBytes(rewritten), statSync(path).mode);
  return { envFile, moved };
}
