import { setImmediate as breathe } from 'node:timers/promises';
import { isForeign } from '../../analysis/index/listing.ts';
import { Program, type ProgramQuery } from '../../analysis/index/program.ts';
import { type Failure, type Source, Sources } from '../../analysis/index/sources.ts';
import { Store } from '../../analysis/index/store.ts';
import { Unit } from '../../analysis/index/unit.ts';
import { loadLanguage, NotLoaded, Units } from '../../analysis/index/units.ts';
import type { Language, Resolution } from '../../analysis/languages/language.ts';
import { languageOf } from '../../analysis/languages/registry.ts';
import { Library } from '../../analysis/models/library.ts';
import { UserError } from '../../core/errors.ts';
import { buildId } from '../../core/package.ts';
import { replaceSecrets, markerOf, secretsIn } from '../../secrets/redact.ts';
import { type Origin, secretVariables } from '../../secrets/own-values.ts';
import { CodeFile } from './code-file.ts';
import { findWord, writtenName } from './draft.ts';
import { outlineOf } from './extract.ts';
import type { Outline } from './outline.ts';

const SHARDS_PER_FILE = 3;
const SPARE_SHARDS = 500;
const LINE_BREAK = /\r\n?|\n/g;

const outlineQuery: ProgramQuery<Outline | Failure | undefined> = {
  id: 'outline',
  compute(program, path) {
    const language = languageOf(path);
    const unit = program.lowered(path);
    if (!language || !(unit instanceof Unit)) return unit as Failure | undefined;
    try {
      return outlineOf(unit.file, language);
    } catch (error) {
      if (error instanceof RangeError) return { cause: 'too-complex', detail: 'nested too deeply' };
      throw error;
    }
  },
};

/** Lowered code is many times the size of its outline, so none is kept. */
class PassingUnits extends Units {
  constructor(private readonly files: Sources) {
    super(files);
  }

  override get(...request: Parameters<Units['get']>): Unit | Failure {
    return new Units(this.files).get(...request);
  }
}

/** The outlines of a project's files, each made or loaded when a question first needs it. */
export class CodeIndex {
  /** The files of the analysed languages. */
  paths: readonly string[] = [];
  /** Files that the running request needed and that have no outline. */
  readonly unread = new Map<string, Failure>();
  /** Goes up whenever something that was worked out from the files may no longer hold. */
  generation = 0;
  private readonly sources: Sources;
  private readonly resolvers: Units;
  private readonly store: Store;
  private readonly queries: Program['queries'];
  private readonly files = new Map<string, { source: Source; file: CodeFile | Failure }>();
  /** The paths that have no outline of their present content. */
  private waiting = new Set<string>();
  /** From each name to the other paths that mention it. */
  private readonly byName = new Map<string, Set<string>>();
  private readonly shown = new WeakMap<Source, string[]>();
  private listed: readonly string[] = [];
  private isWarming = false;
  private isClosed = false;

  constructor(
    private readonly origin: Origin & { root: string },
    folder: string,
  ) {
    this.sources = new Sources(origin.root);
    this.resolvers = new PassingUnits(this.sources);
    this.store = new Store(folder, buildId(), this.sources);
    this.store.secrets.add(secretVariables(origin.env).map(({ value }) => value));
    this.queries = new Program(this.sources, this.resolvers, this.store, () => new Library([], []), []).queries;
  }

  /** Runs one request on the files as they are now. */
  async read<T>(work: () => T): Promise<T> {
    for (;;) {
      this.refresh();
      try {
        return work();
      } catch (error) {
        // A question that is merely wrong has left nothing half done.
        if (!(error instanceof UserError)) this.generation++;
        if (!(error instanceof NotLoaded)) throw error;
        await loadLanguage(error.language);
      }
    }
  }

  /** Once the code has been asked about, outlines the rest of it between requests. */
  warmSoon(): void {
    if (this.isWarming) return;
    this.isWarming = true;
    void this.warm()
      // Whatever goes wrong here is met again by the request that needs the file.
      .catch(() => undefined)
      .finally(() => (this.isWarming = false));
  }

  close(): void {
    this.isClosed = true;
    this.save();
    if (this.paths.length > 0) this.store.prune(SPARE_SHARDS + SHARDS_PER_FILE * this.paths.length);
  }

  file(path: string): CodeFile | undefined {
    const file = this.sources.has(path) ? this.load(path) : undefined;
    if (file instanceof CodeFile) return file;
    if (file && file.cause !== 'generated') this.unread.set(path, file);
    return undefined;
  }

  /** The files that define or use a name, in order. Of those with no outline yet, only ones whose text holds it are parsed. */
  mentioning(name: string, among?: readonly string[]): CodeFile[] {
    const word = writtenName(name);
    for (const path of among ?? this.waiting) {
      if (this.waiting.has(path) && findWord(this.text(path), word) >= 0) this.file(path);
    }
    const paths = among ?? [...(this.byName.get(name) ?? [])].sort();
    return paths.flatMap((path) => (this.byName.get(name)?.has(path) && this.file(path)) || []);
  }

  /** For choosing files only: it may hold secrets. */
  text(path: string): string {
    return this.sources.get(path).text;
  }

  /** Redacted as a whole, since a part of a secret is not recognised. Line numbers stay as they are. */
  lines(path: string): string[] {
    const source = this.sources.get(path);
    let lines = this.shown.get(source);
    if (!lines) {
      const { text } = source;
      const breaks = (start: number, end: number) => text.slice(start, end).match(LINE_BREAK)?.join('') ?? '';
      const secrets = secretsIn(text, this.origin);
      lines = replaceSecrets(text, secrets, (secret) => markerOf(secret) + breaks(secret.start, secret.end)).split(
        LINE_BREAK,
      );
      this.shown.set(source, lines);
    }
    return lines;
  }

  resolve({ path, language }: CodeFile, specifier: string): Resolution {
    const found = this.resolvers.resolve(language, `${path}\0${specifier}`, (resolver) =>
      resolver.resolve(specifier, path),
    );
    return found ?? { kind: 'opaque' };
  }

  submodule(language: Language, module: string, name: string): Resolution | undefined {
    return this.resolvers.resolve(language, `\0${module}\0${name}`, (resolver) => resolver.submodule?.(module, name));
  }

  private async warm(): Promise<void> {
    for (const path of this.paths) {
      const language = languageOf(path);
      if (!language || this.files.has(path)) continue;
      await breathe();
      if (this.isClosed) return;
      await loadLanguage(language);
      this.load(path);
      this.save();
    }
    await breathe();
    this.save();
  }

  private save(): void {
    try {
      this.store.save();
    } catch {
      // On a full or read-only disk the outlines live on in memory, and the answers are the same.
    }
  }

  private refresh(): void {
    this.sources.refresh({}, []);
    const { mark } = this.sources.changes;
    this.resolvers.reset();
    this.queries.reset();
    if (this.listed !== this.sources.paths) {
      this.generation++;
      this.listed = this.sources.paths;
      this.paths = this.listed.filter((path) => languageOf(path) && !isForeign(path));
    }
    for (const [path, { source }] of this.files) {
      if (!this.sources.has(path) || this.sources.get(path) !== source) this.forget(path);
    }
    if (this.sources.changes.mark !== mark) this.generation++;
    this.unread.clear();
    this.waiting = new Set(this.paths.filter((path) => !(this.files.get(path)?.file instanceof CodeFile)));
  }

  private forget(path: string): void {
    const { file } = this.files.get(path) ?? {};
    if (this.files.delete(path)) this.generation++;
    for (const name of file instanceof CodeFile ? file.names() : []) {
      const paths = this.byName.get(name);
      if (paths?.delete(path) && paths.size === 0) this.byName.delete(name);
    }
  }

  private load(path: string): CodeFile | Failure | undefined {
    const known = this.files.get(path)?.file;
    if (known && !(known instanceof CodeFile && known.language.hasSurroundings)) return known;
    const [source, language] = [this.sources.get(path), languageOf(path)];
    const outline = source.hash ? this.queries.get(outlineQuery, path) : undefined;
    if (!outline || !language) return undefined;
    if (known?.outline === outline) return known;
    this.forget(path);
    const file = 'terms' in outline ? new CodeFile(path, language, outline) : outline;
    this.files.set(path, { source, file });
    if (!(file instanceof CodeFile)) return file;
    this.waiting.delete(path);
    for (const name of file.names()) this.byName.set(name, (this.byName.get(name) ?? new Set<string>()).add(path));
    return file;
  }
}
