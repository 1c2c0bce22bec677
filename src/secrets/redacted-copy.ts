import { isSecretValue } from './detectors/assignments.ts';
import { isCredentialName } from './names.ts';
import { type Origin, ownValues } from './own-values.ts';
import { markerOf, replaceSecrets } from './redact.ts';
import { merge, scan } from './scan.ts';
import { type Secret, secretAt } from './secret.ts';

export const SOURCE_CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kts?|scala|cs|swift|dart|exs?|[ch](?:pp)?|cc)$/;

const SETTING =
  /(?<![\w.-])([\w.-]{1,80})["']?(?:[ \t]{0,40}[=:>][ \t]{0,40}|(?<=password) )("(?:[^"\\]|\\.){0,8192}"(?!["'\w])|'(?:[^']|''){0,8192}'(?!["'\w\\])|)/g;
/** The password of a URL, and of a line in `.pgpass`. */
const OTHER_VALUES = [/:\/\/[^\s:/]{0,100}:(\S{1,256})(?=@)/dg, /^(?:[^\s:]{1,255}:){4}(.+)/dgm];
const LONG_WORD = /[\w+/~-]{16,4096}=*/g;
const REST_OF_LINE = /[^\r\n]*/y;

/** A settings file may hold a weak password, or a token under a name that says nothing. */
function doubtful(text: string): Secret[] {
  const found: Secret[] = [];
  const add = (start: number, value: string) => found.push(secretAt(start, value, 'value', 'shape'));
  for (const { 0: whole, 1: name = '', 2: quoted = '', index } of text.matchAll(SETTING)) {
    const end = index + whole.length;
    if (!isCredentialName(name) || end <= (found.at(-1)?.end ?? 0)) continue;
    REST_OF_LINE.lastIndex = end;
    const value = quoted ? quoted.slice(1, -1) : (REST_OF_LINE.exec(text)?.[0].trimEnd() ?? '');
    if (!/^(?:[{[|>]?|true|false|\$\{\w+\})$/.test(value)) add(quoted ? end - quoted.length + 1 : end, value);
  }
  for (const { 1: value = '', indices } of OTHER_VALUES.flatMap((pattern) => [...text.matchAll(pattern)])) {
    add(indices?.[1]?.[0] ?? 0, value);
  }
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) if (isSecretValue(word)) add(index, word);
  return found;
}

/** A file's text for someone who may not see its secrets. Outside source code it errs towards hiding. */
export function redactedCopy(text: string, path: string, origin: Origin): string {
  const certain = scan(text, ownValues(origin));
  const secrets = SOURCE_CODE.test(path) ? certain : merge([...certain, ...doubtful(text)], text);
  return replaceSecrets(text, secrets, (secret) => {
    // A weak password could be guessed from its fingerprint.
    const marker = secret.name === 'value' ? '[redacted]' : markerOf(secret);
    return marker + (secret.value.match(/\r?\n/g) ?? []).join('');
  });
}
