import { closest, distance } from 'fastest-levenshtein';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type Document } from 'yaml';
import type * as z from 'zod';
import { messageOf, notUtf8, UserError } from '../core/errors.ts';
import { withoutLoneReturns } from '../core/text.ts';
import type { PolicyFile } from './policy.ts';
import { policyJsonSchema, policySchema } from './schema.ts';

export type KeyPath = readonly PropertyKey[];

export interface ParsedPolicy {
  file: PolicyFile;
  /** An error that names the file, line and key. */
  errorAt(path: KeyPath, problem: string): UserError;
}

const MOST_CHARACTERS = 1_000_000;

export function didYouMean(word: string, known: readonly string[]): string {
  const nearest = known.length > 0 ? closest(word, known) : undefined;
  return nearest && distance(word, nearest) <= Math.max(2, word.length / 2) ? ` Did you mean "${nearest}"?` : '';
}

/** Where the deepest existing part of `path` is written. */
function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined;
    node = pair?.value ?? (isSeq(node) && typeof key === 'number' ? node.items[key] : undefined);
    const written = pair?.key ?? node;
    if (isNode(written)) offset = written.range?.[0] ?? offset;
  }
  return offset;
}

function keysAt(path: KeyPath): string[] {
  const whole = policyJsonSchema();
  const choices = (schema: unknown): z.core.JSONSchema.JSONSchema[] => {
    const object = (schema ?? {}) as z.core.JSONSchema.JSONSchema;
    if (object.$ref) return choices(Object(whole['definitions'])[object.$ref.replace(/.*\//, '')]);
    return (object.anyOf ?? object.oneOf ?? object.allOf)?.flatMap(choices) ?? [object];
  };
  let schemas = choices(whole);
  for (const key of path) {
    schemas = schemas.flatMap((schema) =>
      choices(
        typeof key === 'number' ? schema.items : (schema.properties?.[String(key)] ?? schema.additionalProperties),
      ),
    );
  }
  return schemas.flatMap((schema) => Object.keys(schema.properties ?? {}));
}

/** The issue that says most: a misspelt key rather than the missing one, and within a union the form that was meant. */
function clearest(issues: readonly z.core.$ZodIssue[], prefix: KeyPath = []): { path: KeyPath; problem: string } {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = [...prefix, ...(issue?.path ?? [])];
  if (issue?.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = keysAt(path);
    return { path: [...path, key], problem: `unknown key.${didYouMean(key, known) || ` Known: ${known.join(', ')}.`}` };
  }
  if (issue?.code === 'invalid_union') {
    const isWrongForm = ([first]: z.core.$ZodIssue[]) => first?.code === 'invalid_type' && first.path.length === 0;
    const meant = issue.errors.find((branch) => !isWrongForm(branch)) ?? issue.errors[0];
    if (meant) return clearest(meant, path);
  }
  const message = issue?.message
    .replace(/^Invalid (input|option): /, '')
    .replace('received undefined', 'but it is missing');
  return { path, problem: `${message}.` };
}

/** What copying from a page or a chat leaves behind, and YAML's own messages do not name. */
function pastingHint(text: string): string {
  if (/^```/m.test(text)) return ' Take out the lines that start with ```.';
  return text.includes('\u00a0') ? ' The file holds no-break spaces: make them plain ones.' : '';
}

/** Throws a `UserError` for the first thing wrong with the text. */
export function parsePolicy(text: string, fileName: string): ParsedPolicy {
  if (text.length > MOST_CHARACTERS) throw new UserError(`${fileName}: is larger than the limit of 1 MB.`);
  if (text.includes('\0')) throw notUtf8(fileName);
  const lineCounter = new LineCounter();
  // The parser knows no lone carriage return, so after a comment the whole file would be a part of it.
  const document = parseDocument(withoutLoneReturns(text), { lineCounter, prettyErrors: false, merge: true });
  const at = (offset: number) => `${fileName}:${lineCounter.linePos(offset).line}`;
  const errorAt = (path: KeyPath, problem: string) =>
    new UserError(`${at(offsetOf(document, path))}: ${path.map(String).join('.') || 'the policy'}: ${problem}`);

  // An unknown tag is only a warning to YAML, but `run: ! grep x` would lose its `!`.
  const [syntaxError] = [...document.errors, ...document.warnings];
  if (syntaxError) throw new UserError(`${at(syntaxError.pos[0])}: ${syntaxError.message}.${pastingHint(text)}`);
  visit(document, {
    // A key whose entries are all commented out means the same as no key.
    Pair: (_key, { value }) => (value === null || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined),
    Node(_key, node) {
      const offset = node.range?.[0] ?? 0;
      const isMisread =
        node.tag === '!' || ('source' in node && text[offset] === '*' && !/^[\w-]+$/.test(`${node.source}`));
      if (isMisread) throw new UserError(`${at(offset)}: a value that starts with * or ! needs quotes.`);
    },
  });

  let written: unknown;
  try {
    written = document.toJS() ?? {};
  } catch (error) {
    throw new UserError(`${fileName}: ${messageOf(error)}.`);
  }
  const result = policySchema.safeParse(written);
  if (result.success) return { file: result.data as PolicyFile, errorAt };
  const { path, problem } = clearest(result.error.issues);
  throw errorAt(path, problem + (path.some((key) => String(key).includes('\u00a0')) ? pastingHint(text) : ''));
}
