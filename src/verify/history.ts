import { join } from 'node:path';
import type { Environment, Event } from '../core/event.ts';
import type { Finding } from '../core/finding.ts';
import { digest } from '../core/text.ts';
import { StoredPaths } from '../secrets/stored-paths.ts';
import { projectFolder, sessionFolder } from '../state/folders.ts';
import type { Locations } from '../state/locations.ts';
import { keyOf, type BaselineEntry } from './baseline.ts';

type Session = Pick<Event, 'agent' | 'sessionId'>;

export interface Mistake extends BaselineEntry {
  time: string;
}

const MOST_MISTAKES = 500;

/** What a session's agent introduced in a project and has not mended, as it was last seen. */
const openIn = (locations: Locations, session: Session, root: string, env: Environment) =>
  new StoredPaths<Finding[]>(join(sessionFolder(locations, session), `findings-${digest(root)}.json`), 1, {
    root,
    env,
  });

const mistakesIn = (locations: Locations, root: string, env: Environment = {}) =>
  new StoredPaths<Mistake[]>(join(projectFolder(locations, root), 'mistakes.json'), 1, { root, env });

/** The findings that agents have introduced in a project, mended or not, the latest last. */
export const mistakes = (locations: Locations, root: string): Mistake[] => mistakesIn(locations, root).read() ?? [];

/** How often agents have broken each rule in a project, the most frequent first. */
export function frequentMistakes(locations: Locations, root: string): { rule: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { rule } of mistakes(locations, root)) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  return [...counts].map(([rule, count]) => ({ rule, count })).sort((a, b) => b.count - a.count);
}

/**
 * Adds `introduced` to a session's open findings, and drops those that are gone. `refresh` gives an open finding as it
 * now stands, if it still does. Returns those that were not open before.
 */
export function noteFindings(
  { locations, event }: { locations: Locations; event: Session & Pick<Event, 'env'> },
  root: string,
  introduced: readonly Finding[],
  refresh: (open: Finding) => Finding | undefined,
): Finding[] {
  const stored = openIn(locations, event, root, event.env);
  const before = stored.read() ?? [];
  const known = new Set(before.map(keyOf));
  const fresh = introduced.filter((finding) => !known.has(keyOf(finding)));
  if (before.length + fresh.length > 0) stored.write([...before.flatMap((open) => refresh(open) ?? []), ...fresh]);
  if (fresh.length > 0) {
    const time = new Date().toISOString();
    const added = fresh.map(({ path, rule, fingerprint }) => ({ path, rule, fingerprint, time }));
    const past = mistakesIn(locations, root, event.env);
    past.write([...(past.read() ?? []), ...added].slice(-MOST_MISTAKES));
  }
  return fresh;
}
