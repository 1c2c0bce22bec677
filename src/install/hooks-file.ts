import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { valueAt, type AgentSettings, type Hook, type PlacedHook } from '../agents/settings/settings.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { digest, isRecord, listOf } from '../core/text.ts';
import { isSymlink } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import { Stored } from '../state/stored.ts';
import { lineage } from '../workspace/paths.ts';
import { scopeOf } from './hook-command.ts';
import { JsonText, type JsonPath } from './json-text.ts';
import { deleteWithFolders, readTheirFile, writeTheirFile } from './their-files.ts';

/** What a file was like before gatehook first wrote to it, so that uninstalling takes away no more than was added. */
interface Before {
  existed: boolean;
  /** The folders that had to be made for it, innermost first. They count from its own. */
  folders: string[];
  hadVersion: boolean;
  hadHooks: boolean;
  events: string[];
}

/** Regardless of the order of keys, which agents and formatters change. */
const identity = ({ event, matcher, handler }: Hook): string =>
  JSON.stringify([event, matcher, Object.entries(handler).toSorted(([a], [b]) => (a < b ? -1 : 1))]);

/** One agent's settings file, of which only gatehook's own hooks are ever changed. Edits wait in memory until `save`. */
export class HooksFile {
  private readonly original: string | undefined;
  private readonly json: JsonText;
  private readonly loaded: string;
  private readonly record: Stored<Before>;
  private readonly before: Before;

  /** Throws a `UserError` for a file that cannot be understood. */
  constructor(
    readonly path: string,
    private readonly settings: AgentSettings,
    locations: Locations,
  ) {
    this.original = readTheirFile(path);
    try {
      this.json = new JsonText(this.original?.trim() ? this.original : '{}\n');
    } catch (error) {
      throw new UserError(`${path} is not valid JSON (${messageOf(error)}).`);
    }
    this.loaded = this.json.text;
    if (!isRecord(this.json.get([]))) throw new UserError(`${path} does not hold a JSON object.`);
    const hooks = this.json.get(['hooks']);
    if (hooks !== undefined && !isRecord(hooks)) throw new UserError(`"hooks" in ${path} is not an object.`);

    this.record = new Stored(join(locations.state, 'installs', `${digest(path)}.json`), 1);
    const untouched = {
      existed: this.original !== undefined,
      folders: [...lineage(dirname(path))]
        .filter((folder) => !existsSync(folder))
        .map((folder) => relative(dirname(path), folder)),
      hadVersion: this.json.get(['version']) !== undefined,
      hadHooks: hooks !== undefined,
      events: Object.keys(hooks ?? {}),
    };
    // Without a record, as in a clone, whatever our hooks leave empty is taken to be ours.
    const unknown = { existed: false, folders: [], hadVersion: true, hadHooks: false, events: [] };
    this.before = this.ours().length === 0 ? untouched : (this.record.read() ?? unknown);
  }

  get isChanged(): boolean {
    return this.json.text !== this.loaded;
  }

  get hasHooks(): boolean {
    return this.json.get(['hooks']) !== undefined;
  }

  get predatesGatehook(): boolean {
    return this.before.existed;
  }

  /** Why the agent would load nothing from this file. */
  get flaw(): string | undefined {
    const { tolerates, title } = this.settings;
    if (this.json.hasComments && !tolerates.comments) {
      return `Take the comments out of ${this.path}: ${title} ignores a file that has any.`;
    }
    if (this.json.hasByteOrderMark && !tolerates.byteOrderMark) {
      return `Save ${this.path} without a byte order mark: ${title} cannot read a file that has one.`;
    }
    return undefined;
  }

  ours(): PlacedHook[] {
    const hooks = this.json.get(['hooks']);
    const all = Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, entries]) =>
      listOf(entries).flatMap((entry, index) => {
        if (this.settings.layout === 'flat') return [{ event, handler: entry, position: [index] }];
        const matcher = valueAt(entry, 'matcher');
        return listOf(valueAt(entry, 'hooks')).map((handler, inner) => ({
          event,
          matcher: typeof matcher === 'string' ? matcher : undefined,
          handler,
          position: [index, inner],
        }));
      }),
    );
    return all.flatMap(({ handler, ...hook }) =>
      isRecord(handler) && scopeOf(handler) ? [{ ...hook, handler, file: this.path }] : [],
    );
  }

  /** Whether each of these hooks is in this file, once. There may be more, for handlers. */
  holds(wanted: Hook[]): boolean {
    const plain = (hook: Hook) => identity({ ...hook, handler: { ...hook.handler, statusMessage: '' } });
    const present = this.ours().map(plain);
    return wanted.every((hook) => present.filter((each) => each === plain(hook)).length === 1);
  }

  /** Codex trusts a hook by its position, so ours are changed where they stand, and otherwise go last. */
  register(wanted: Hook[]): void {
    if (this.settings.layout === 'flat' && this.json.get(['version']) === undefined) this.json.set(['version'], 1);
    const kept = new Set<string>();
    for (const hook of wanted) {
      const { event, matcher, handler } = hook;
      const entries = this.json.get(['hooks', event]);
      if (entries !== undefined && !Array.isArray(entries)) {
        throw new UserError(`"hooks.${event}" in ${this.path} is not a list.`);
      }
      const existing = this.ours().filter((placed) => placed.event === event);
      const same = existing.find((placed) => identity(placed) === identity(hook));
      const isSpare = (placed: PlacedHook) =>
        this.isAlone(placed) &&
        !kept.has([event, ...placed.position].join()) &&
        !wanted.some((other) => identity(other) === identity(placed));
      const index = existing.find(isSpare)?.position[0] ?? listOf(entries).length;
      const isFlat = this.settings.layout === 'flat';
      if (!same) this.json.set(['hooks', event, index], isFlat ? handler : { matcher, hooks: [handler] });
      kept.add([event, ...(same?.position ?? (isFlat ? [index] : [index, 0]))].join());
    }
    this.remove(this.ours().filter(({ event, position }) => !kept.has([event, ...position].join())));
  }

  unregister(): void {
    const ours = this.ours();
    if (ours.length === 0) return;
    this.remove(ours);
    if (!this.before.hadHooks) this.removeIfEmpty(['hooks']);
    if (this.settings.layout === 'flat' && this.json.get(['hooks']) === undefined) {
      if (!this.before.hadVersion || !this.before.existed) this.json.remove(['version']);
    }
  }

  save(): void {
    if (!this.isChanged) return;
    if (readTheirFile(this.path) !== this.original) throw new UserError(`${this.path} changed meanwhile. Try again.`);
    if (!this.before.existed && this.json.text.trim() === '{}' && !isSymlink(this.path))
      deleteWithFolders(
        this.path,
        this.before.folders.map((folder) => resolve(dirname(this.path), folder)),
      );
    else writeTheirFile(this.path, this.json.text);
    if (this.ours().length > 0) this.record.write(this.before);
    else this.record.remove();
  }

  /** Whether the hook's entry in its event's list holds nobody else's handler. */
  private isAlone({ event, position: [index = 0, inner] }: PlacedHook): boolean {
    return inner === undefined || listOf(this.json.get(['hooks', event, index, 'hooks'])).length === 1;
  }

  private remove(hooks: PlacedHook[]): void {
    for (const hook of hooks.toReversed()) {
      const { event, position } = hook;
      const [index = 0, inner = 0] = position;
      this.json.remove(this.isAlone(hook) ? ['hooks', event, index] : ['hooks', event, index, 'hooks', inner]);
      if (!this.before.events.includes(event)) this.removeIfEmpty(['hooks', event]);
    }
  }

  private removeIfEmpty(path: JsonPath): void {
    if (this.json.isEmpty(path)) this.json.remove(path);
  }
}
