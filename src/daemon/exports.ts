import type { Environment } from '../core/event.ts';

const EXPORT = /^(?:declare -\w+|export) (\w+)=(?:"([^"\\]*(?:\\.[^"\\]*)*)"|\$'([^'\\]*(?:\\.[^'\\]*)*)')$/gms;

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', E: '\x1b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

const unescapeAnsiC = (text: string) =>
  text.replace(/\\(?:([0-7]{3})|(.))/gs, (_match, octal: string | undefined, letter: string) =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
  );

/** Reads what bash's `export -p` prints, the only way for the relay to list its environment without a fork. */
export function parseExports(output: Buffer): Environment {
  const env: Record<string, string> = {};
  // Escapes stand for bytes, so text is decoded only after they are undone.
  for (const [, name = '', quoted, ansiC = ''] of output.toString('latin1').matchAll(EXPORT)) {
    const bytes = quoted?.replace(/\\(.)/gs, '$1') ?? unescapeAnsiC(ansiC);
    env[name] = Buffer.from(bytes, 'latin1').toString();
  }
  return env;
}
