import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/text.ts';
import { StoredPaths } from '../secrets/stored-paths.ts';
import type { Locations } from '../state/locations.ts';
import type { Stored } from '../state/stored.ts';
import type { Project } from '../workspace/project.ts';

/** Branches and worktrees may each hold their own version of a script. */
const VERSIONS_KEPT = 50;
const MOST_HASHED_BYTES = 64 * 1024 * 1024;

/** Something that runs: a hook or an MCP server in an agent's settings, or a handler or a check in the policy. */
export interface Pinnable {
  id: string;
  /** For the person. It holds no secret. */
  label: string;
  /** The agent's file that defines it. What the policy defines is pinned with its section instead. */
  file?: string;
  /** The digests of the project's scripts that it names, by their paths from the root. */
  scripts: Record<string, string>;
}

interface PinRecord {
  isWhole?: boolean;
  items: Record<string, Omit<Pinnable, 'id' | 'scripts'> & { scripts: string[]; gone?: boolean }>;
  /** The digests that a person accepted of each script, the newest last. */
  versions: Record<string, string[]>;
}

/** The id of a command of the policy's. */
export const commandId = (command = '', args: readonly string[] = []): string =>
  digest(JSON.stringify([command, args]));

/** Empty for what is not a file, and so cannot run. */
export function scriptDigest(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return '';
    return digest(stats.size > MOST_HASHED_BYTES ? `${stats.size} ${stats.mtimeMs}` : readFileSync(path));
  } catch {
    return '';
  }
}

const pinsPath = ({ git, root }: Project, locations: Locations): string =>
  join(locations.state, 'trust', `${digest(git?.common ?? root)}.pins.json`);

/** What a repository would run, as it was when a person last ran `gatehook trust`. */
export class Pins {
  private readonly stored: Stored<PinRecord>;
  private readonly record: PinRecord;

  constructor(
    private readonly project: Project,
    locations: Locations,
  ) {
    this.stored = new StoredPaths(pinsPath(project, locations), 1, { root: project.root, env: process.env });
    this.record = this.stored.read() ?? { items: {}, versions: {} };
  }

  /** Whether a person has seen the agents' own files, so that whatever else turns up in them is news. */
  get coverAgents(): boolean {
    return this.record.isWhole === true;
  }

  has(id: string): boolean {
    return id in this.record.items;
  }

  accepts(script: string, content: string): boolean {
    return content === '' || (this.record.versions[script]?.includes(content) ?? false);
  }

  /** The scripts of a pinned item that are no longer as they were. */
  changedScripts(id: string): string[] {
    const scripts = this.record.items[id]?.scripts ?? [];
    return scripts.filter((script) => !this.accepts(script, scriptDigest(join(this.project.root, script))));
  }

  /** What the agents' files defined at the last trust. */
  definitions(): { id: string; label: string; file: string }[] {
    return Object.entries(this.record.items).flatMap(([id, { label, file, gone }]) =>
      file && !gone ? [{ id, label, file }] : [],
    );
  }

  /** With `isWhole`, `items` are all that there is. An earlier one stays accepted, since another branch may have it. */
  grant(items: readonly Pinnable[], isWhole = true): void {
    if (isWhole) for (const item of Object.values(this.record.items)) item.gone = true;
    this.record.isWhole ||= isWhole;
    for (const { id, scripts, ...item } of items) {
      this.record.items[id] = { ...item, scripts: Object.keys(scripts) };
      for (const [script, content] of Object.entries(scripts)) {
        const others = (this.record.versions[script] ?? []).filter((version) => version !== content);
        this.record.versions[script] = [...others, content].slice(-VERSIONS_KEPT);
      }
    }
    this.stored.write(this.record);
  }

  revoke(): void {
    this.stored.remove();
  }
}
