import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/text.ts';
import { StoredPaths } from '../secrets/stored-paths.ts';
import type { Locations } from '../state/locations.ts';
import { restorePaths } from '../state/markers.ts';
import { Stored } from '../state/stored.ts';
import type { Project } from '../workspace/project.ts';
import { partsOf, type PolicyFile, type SectionName } from './policy.ts';

/** Branches and worktrees may each hold their own version of a section. */
const VERSIONS_KEPT = 500;

interface TrustRecord {
  repository: string;
  /** Digests of the contents that a person accepted, the newest last. */
  sections: Partial<Record<SectionName, string[]>>;
}

/** Keys are sorted, so that the digest outlives a change in the order of a schema's keys. */
const contentDigest = (written: unknown) =>
  digest(
    JSON.stringify(written, (_key, value: unknown) =>
      value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value,
    ),
  );

/**
 * What a person has accepted of one repository's policy. Each section, or part of one, is pinned by itself, so that
 * protecting one more path or adding a gate does not switch the other gates off.
 */
export class Trust {
  private readonly stored: Stored<TrustRecord>;
  private readonly record: TrustRecord;

  constructor(project: Project, locations: Locations) {
    const repository = project.git?.common ?? project.root;
    this.stored = new StoredPaths(join(locations.state, 'trust', `${digest(repository)}.json`), 1, {
      root: project.root,
      env: process.env,
    });
    this.record = this.stored.read() ?? { repository, sections: {} };
  }

  /** The git folders, or plain folders, for which a person has trusted one of these sections. */
  static repositories(locations: Locations, names: readonly SectionName[]): string[] {
    const folder = join(locations.state, 'trust');
    return (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => /^\w+\.json$/.test(name))
      .flatMap((name) => restorePaths(new Stored<TrustRecord>(join(folder, name), 1).read()) ?? [])
      .filter(({ repository, sections }) => names.some((name) => sections[name]) && existsSync(repository))
      .map(({ repository }) => repository);
  }

  covers(name: SectionName, part: unknown): boolean {
    return this.record.sections[name]?.includes(contentDigest(part)) ?? false;
  }

  grant(file: PolicyFile, names: readonly SectionName[]): void {
    for (const name of names) {
      const digests = partsOf(file, name).map(contentDigest);
      const earlier = (this.record.sections[name] ?? []).filter((each) => !digests.includes(each));
      this.record.sections[name] = [...earlier.slice(-VERSIONS_KEPT), ...digests];
    }
    this.stored.write(this.record);
  }

  revoke(): void {
    this.stored.remove();
  }
}
