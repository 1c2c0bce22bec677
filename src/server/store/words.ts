/**
 * One index serves every filter. It holds an event's words, and beside them a term such as `decision=deny` for each
 * facet. A term may stand for several values, so the facet's own column has the last word.
 */
import type { AuditRecord } from '../../audit/record.ts';
import type { EventFilter } from '../../team/api.ts';

export const FACETS = ['machine', 'agent', 'session', 'project', 'decision', 'rule'] as const;
export type Facet = (typeof FACETS)[number];

const LONGEST_TERM = 64;
/** A longer word counts as several. */
const WORD = /[\p{L}\p{N}\p{M}]{1,64}/gu;

const wordsIn = (text: string): string[] => text.normalize('NFC').toLowerCase().match(WORD) ?? [];

const termOf = (facet: string, value: string) =>
  `${facet}=${value.slice(-LONGEST_TERM).replace(/\W/g, '_').toLowerCase()}`;

const termsOf = (facets: Partial<Record<Facet, string | null>>, hasFindings: boolean) => [
  ...FACETS.flatMap((facet) => (facets[facet] ? termOf(facet, facets[facet]) : [])),
  ...(hasFindings ? ['has=findings'] : []),
];

export function wordsOfEvent(record: AuditRecord, facets: Record<Facet, string | null>): string {
  const { actions, findings = [], tool, rule, reason, approver, prompt } = record;
  const texts = [tool, rule, reason, approver, prompt];
  for (const each of actions) texts.push(each.command, each.path, each.movedTo, each.url, each.server, each.tool);
  for (const each of findings) texts.push(each.rule, each.path, each.severity);
  return [...new Set([...wordsIn(texts.join(' ')), ...termsOf(facets, findings.length > 0)])].join(' ');
}

/** `undefined` when the filter asks for text with no word in it, which nothing matches. */
export function wordsOfFilter(filter: EventFilter): string[] | undefined {
  const words = wordsIn(filter.q ?? '');
  if (words.length === 0 && filter.q?.trim()) return undefined;
  return [...new Set([...words, ...termsOf(filter, filter.has === 'findings')])];
}
