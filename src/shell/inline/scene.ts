import { isAbsolute } from 'node:path';
import type { Call, Launch } from '../call.ts';
import { isKnown, linesOf, stored, streamOf, UNKNOWN, unknownStream, type Stream } from '../values.ts';
import type { Language } from './tokens.ts';
import { Closure, isPath, Thing, type Dictionary, type Value } from './values.ts';

export const ENVIRONMENT = /^(?:os\.environ|(?:process|Bun|Deno)\.env|\$?ENV)$/;
const STANDARD_INPUT = /^(?:sys\.stdin|process\.stdin|STDIN|ARGF|\$stdin|\$<)(?:\.buffer)?$/;
const MOST_SPELLED_LENGTH = 20_000;
const MOST_SPELLED_FILES = 20;
const MOST_TEXT_LENGTH = 1_000_000;

/** One run of an interpreter: its folder and environment, and the ways in which its values reach the world. */
export class Scene {
  /** Relative to the folder in which the interpreter started. */
  private cwd: string | undefined;
  readonly env: Record<string, string> = {};
  /** Modules whose names may be used bare. */
  readonly included = ['FileUtils'];
  /** What a command-line parser will return. */
  readonly parsedArguments: Dictionary = new Map();
  /** With `perl -i`, what is printed goes back into the file. */
  isSilent = false;
  hasPrinted = false;
  /** What Perl's `$1` holds. */
  captured = UNKNOWN;
  input: Stream;
  private readonly filesRead = new Set<string | undefined>();
  private readonly contents = new Map<string, Stream>();
  /** The lines that `spell` has handed out as plain text, by the hole that they came from. */
  private readonly spelledLines = new Map<string, string[]>();

  constructor(
    readonly call: Call,
    readonly language: Language,
    readonly args: readonly string[],
  ) {
    this.input = call.stdin;
  }

  /** It is one of the project's own files, and not code that came with the call. */
  get isScript(): boolean {
    return this.call.context.script !== undefined;
  }

  /** A path as the interpreter's parent would spell it. */
  place(path: string): string {
    return this.cwd === undefined || path === '' || isAbsolute(path) ? path : `${this.cwd}/${path}`;
  }

  absolute(path: string): string {
    const placed = this.place(path);
    return (
      this.call.files.resolve(placed, false) ??
      (isAbsolute(placed) || !isKnown(placed.slice(0, 2)) ? placed : `${this.call.state.cwd}/${placed}`)
    );
  }

  /** Returns the way back. */
  enter(folder: string): () => void {
    const before = this.cwd;
    this.cwd = this.place(folder);
    return () => (this.cwd = before);
  }

  launch(cwd?: string): Launch {
    return { cwd: cwd === undefined ? this.cwd : this.place(cwd), env: this.env };
  }

  variable(name: string): Value {
    if (!isKnown(name)) return UNKNOWN;
    return (Object.hasOwn(this.env, name) ? this.env[name] : this.call.env(name)) ?? null;
  }

  /** A hole that stands for a stream's text, which is looked at only if something depends on it. */
  contentOf(stream: Stream): string {
    const own = { kind: 'output', argv: [this.call.name] } as const;
    const hole = this.call.simulation.holes.make([...stored(stream.origins), own]);
    if (hole !== UNKNOWN) this.contents.set(hole, stream);
    return hole;
  }

  /** The text that a hole from `contentOf` stands for, if it is short. */
  async spell(text: string): Promise<string> {
    const stream = this.contents.get(text);
    const spelled = stream && (await this.call.text(stream));
    if (spelled === undefined || spelled.length > MOST_SPELLED_LENGTH) return text;
    const isPlainFile = isKnown(spelled) && stream?.origins.some(({ kind }) => kind === 'file');
    if (isPlainFile && this.spelledLines.size < MOST_SPELLED_FILES)
      this.spelledLines.set(
        text,
        linesOf(spelled)
          .map((line) => line.trim())
          .filter((line) => line.length > 20),
      );
    return spelled;
  }

  read(path: string): string {
    this.filesRead.add(this.call.files.resolve(this.place(path)));
    return this.contentOf(this.call.files.read(this.place(path)));
  }

  /** The variables that an env file sets. Each value that may be a secret is a hole. */
  async variablesIn(content: string): Promise<Map<string, string>> {
    const lines = (await this.spell(content)).matchAll(/^(?:export )?(\w+)=(.*)/gm);
    return new Map([...lines].map(([, name = '', value = '']) => [name, value]));
  }

  async loadVariables(path: string): Promise<Map<string, string>> {
    const values = await this.variablesIn(this.read(path));
    Object.assign(this.env, Object.fromEntries(values));
    return values;
  }

  /** To write back a file that was read is to edit it, and a project's script makes its own output anew. */
  write(path: string, mode: 'replace' | 'append' | 'edit', content = UNKNOWN): void {
    const { files } = this.call;
    const resolved = files.resolve(this.place(path));
    const isEdit =
      mode === 'replace' &&
      content !== '' &&
      (this.filesRead.has(resolved) || (this.isScript && files.type(this.place(path)) === 'file'));
    files.write(this.place(path), isEdit ? 'edit' : mode, content);
  }

  print(text: string): void {
    this.hasPrinted = true;
    if (this.isSilent) return;
    // To print a line of a file is to show that file.
    const sources = [...this.spelledLines].flatMap(([hole, lines]) =>
      lines.some((line) => text.includes(line)) ? hole : [],
    );
    this.call.print(streamOf(text, this.call.originsOf(text + sources.join(''))));
  }

  /** An unknown value that may hold whatever these hold. */
  blur(...values: Value[]): string {
    return this.call.simulation.holes.blur(values.map((value) => this.text(value)).join(''));
  }

  text(value: Value | undefined, depth = 0): string {
    if (typeof value === 'string') return value;
    if (value === null || value === undefined)
      return this.language === 'perl' || this.language === 'ruby' ? '' : 'undefined';
    if (typeof value !== 'object') return String(value);
    if (value instanceof Thing) return this.textOfThing(value);
    if (value instanceof RegExp || value instanceof Closure || depth > 3) return UNKNOWN;
    return this.join(
      [...value.values()].slice(0, 500).map((item) => this.text(item, depth + 1)),
      ' ',
    );
  }

  join(texts: readonly string[], separator = ''): string {
    const length = texts.reduce((sum, text) => sum + text.length + separator.length, 0);
    return length > MOST_TEXT_LENGTH ? UNKNOWN : texts.join(separator);
  }

  private textOfThing(thing: Thing): string {
    if (isPath(thing)) return thing.subject ?? UNKNOWN;
    if (thing.name === 'file' && thing.subject !== undefined) return this.read(thing.subject);
    if (STANDARD_INPUT.test(thing.name)) return this.contentOf(this.input);
    if (!ENVIRONMENT.test(thing.name)) return UNKNOWN;
    return this.contentOf(
      unknownStream([{ kind: 'variable' }, ...this.call.originsOf(Object.values(this.env).join(''))]),
    );
  }

  isReadable(value: Value): boolean {
    return value instanceof Thing && (value.name === 'file' || STANDARD_INPUT.test(value.name));
  }

  /** What a loop over a value goes through. One unknown item stands for any number. */
  async items(value: Value): Promise<Value[]> {
    if (Array.isArray(value)) return value;
    if (value instanceof Map) return this.language === 'ruby' ? [...value] : [...value.keys()];
    if (value instanceof Thing && ENVIRONMENT.test(value.name))
      return [this.language === 'ruby' ? [UNKNOWN, this.text(value)] : UNKNOWN];
    return linesOf(await this.spell(this.text(value)));
  }
}
