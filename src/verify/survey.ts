import { join } from 'node:path';
import type { AnalysisRequest, AnalysisSettings, Analyzer, NotVerified } from '../analysis/api.ts';
import type { Finding, Location } from '../core/finding.ts';
import { readText } from '../state/files.ts';
import { keyOf } from './baseline.ts';
import { squash, unmatched, type Sighting } from './matching.ts';
import { suppressionAt } from './suppressions.ts';

/** Contents that stand in for the disk's. `null` is a file that does not exist. */
export type Overlay = Record<string, string | null>;

export interface Judged extends Sighting {
  /** The reason for which a comment accepts it. */
  suppressed?: string;
}

/** What the analysis says of one version of the project. */
export interface Survey {
  sightings: Judged[];
  notVerified: NotVerified[];
  verified: number;
  linesOf(path: string): readonly string[];
}

type Request = Omit<AnalysisRequest, 'settings'>;

export const placesOf = (finding: Finding): Location[] => [finding, ...(finding.trace ?? [])];

/** The findings that no comment accepts, by `keyOf`. */
export const presentIn = ({ sightings }: Survey): Map<string, Finding> =>
  new Map(sightings.flatMap(({ finding, suppressed }) => (suppressed ? [] : [[keyOf(finding), finding]])));

/** Analyses versions of one project, and tells what one has that another lacks. */
export class Surveyor {
  constructor(
    readonly root: string,
    private readonly analyzer: Analyzer,
    private readonly settings: AnalysisSettings,
  ) {}

  /** With `everywhere`, a deep survey also holds the findings that touch no named file. */
  async survey(request: Request, everywhere = true): Promise<Survey> {
    const { findings, elsewhere, notVerified, verified } = await this.analyzer.analyze({
      ...request,
      settings: this.settings,
    });
    const files = new Map<string, string[]>();
    const linesOf = (path: string) => {
      const standIn = request.overlay?.[path];
      const lines =
        files.get(path) ??
        ((standIn === undefined ? readText(join(this.root, path)) : standIn) ?? '').split(/\r\n?|\n/);
      files.set(path, lines);
      return lines;
    };
    const sightings = [...findings, ...(everywhere ? elsewhere : [])].map((finding): Judged => {
      const places = placesOf(finding).slice(0, 2);
      const ends = places.map(({ path, line, column }) => ({ path, line, column, lines: linesOf(path) }));
      const reason = suppressionAt(linesOf(finding.path), finding.line, finding.rule);
      if (reason !== '') return { finding, ends, suppressed: reason };
      const message = `${finding.message} Its gatehook-ignore comment gives no reason, so it does not count.`;
      return { finding: { ...finding, message }, ends };
    });
    return { sightings, notVerified, verified, linesOf };
  }

  /**
   * The project as `request` has it, and what is new there: findings, and suppressions of them. `before` gives the
   * overlay of the older version, which most edits never need.
   */
  async compare(
    request: Request & { paths: string[] },
    before: () => Overlay,
  ): Promise<Survey & { introduced: Judged[] }> {
    let now = await this.survey(request);
    const { notVerified, verified } = now;
    if (now.sightings.length === 0) return { ...now, introduced: [] };

    // An old flaw in another file may only now have a trace through a named one, so that file is asked about too.
    const reached = request.depth === 'standard' ? now.sightings.map(({ finding }) => finding.path) : [];
    const wider = { ...request, paths: [...new Set([...request.paths, ...reached])] };
    if (wider.paths.length > request.paths.length) now = await this.survey(wider);
    const old = await this.survey({ ...wider, overlay: before() });

    const fresh = [true, false].flatMap((isOpen) => {
      const alike = ({ sightings }: Survey) => sightings.filter(({ suppressed }) => !suppressed === isOpen);
      return unmatched(alike(now), alike(old));
    });
    const introduced = fresh.filter(({ finding }) => !wasHidden(finding, now, old));
    return { ...now, notVerified, verified, introduced };
  }
}

/** A file that could not be analysed, as in a merge conflict, hid its flaws. One whose every line was there is old. */
function wasHidden(finding: Finding, now: Survey, old: Survey): boolean {
  const places = placesOf(finding);
  if (!old.notVerified.some(({ path }) => places.some((place) => place.path === path))) return false;
  return places.every(({ path, line }) => {
    const code = squash(now.linesOf(path)[line - 1]);
    return old.linesOf(path).some((text) => squash(text) === code);
  });
}
