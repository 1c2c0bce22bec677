import { setImmediate as nextTurn } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import * as z from 'zod';
import type { AuditRecord } from '../../audit/record.ts';
import { subjectOf, visible } from '../../audit/subject.ts';
import { auditRecord, eventFilter, receipt, stats } from '../../team/api.ts';
import type { EventFilter, EventPage, Receipt, StoredEvent } from '../../team/api.ts';
import { MEGABYTE } from '../access.ts';
import type { Database } from '../database/tables.ts';
import { redactBlind } from '../judge.ts';
import { refusal } from '../refusal.ts';
import type { Store } from '../store/events.ts';
import { eventById, searchEvents } from '../store/search.ts';
import { HOUR, readStats } from '../store/tallies.ts';
import { answers, byId, FAILED, jsonBody, openTo, problemOf, type Site } from './describe.ts';

const MOST_IN_BATCH = 5000;
const EXPORT_PAGE = 1000;

const CSV_COLUMNS = `time machine agent session project moment tool subject decision rule reason approval approver ms id`;

const storedEvent = auditRecord.extend({ machine: z.string() });

const whole = (least: number, most: number, usual: number) =>
  z.coerce.number().int().min(least).max(most).default(usual);

/** `escape_formulas` puts an apostrophe before a cell that a spreadsheet would run. Some trim a cell first. */
const toCsv = (events: StoredEvent[], isFirst: boolean) =>
  stringify(
    events.map((event) => ({ ...event, subject: subjectOf(event) })),
    {
      columns: CSV_COLUMNS.split(' '),
      header: isFirst,
      bom: isFirst,
      escape_formulas: true,
      cast: { string: (text) => visible(text).replace(/^(?= \s*[=+@-])/, "'") },
      record_delimiter: 'windows',
      quoted_match: /[\r\n;\t]/,
    },
  );

const FORMATS = {
  jsonl: {
    type: 'application/x-ndjson',
    write: (events: StoredEvent[]) => events.map((event) => `${JSON.stringify(event)}\n`).join(''),
  },
  csv: { type: 'text/csv; charset=utf-8', write: toCsv },
};

async function exportStream(database: Database, filter: EventFilter, format: keyof typeof FORMATS) {
  // Read before the reply begins, while a failure can still be told as one.
  const first = await searchEvents(database, filter, EXPORT_PAGE);
  let page: EventPage | undefined;
  return new ReadableStream<Uint8Array>({
    async pull(stream) {
      await nextTurn();
      page = page?.next ? await searchEvents(database, filter, EXPORT_PAGE, page.next) : first;
      stream.enqueue(Buffer.from(FORMATS[format].write(page.events, page === first)));
      if (!page.next) stream.close();
    },
  });
}

export function readingRoutes(site: Site, database: Database): void {
  const guard = openTo(site, ['approver']);
  site.app.openapi(
    {
      ...guard,
      method: 'get',
      path: '/v1/events',
      summary: 'Search the audit trail, the newest first',
      request: {
        query: eventFilter.extend({
          limit: whole(1, 1000, 50),
          cursor: z
            .string()
            .regex(/^\d{1,16}$/)
            .optional(),
        }),
      },
      responses: answers(
        z.object({ events: z.array(storedEvent), next: z.string().nullable() }) as unknown as z.ZodType<EventPage>,
      ),
    },
    async (c) => {
      const { limit, cursor, ...filter } = c.req.valid('query');
      return c.json(await searchEvents(database, filter, limit, cursor), 200);
    },
  );
  site.app.openapi(
    {
      ...guard,
      method: 'get',
      path: '/v1/events/export',
      summary: 'Export what a search finds, as JSON Lines or CSV',
      request: { query: eventFilter.extend({ format: z.enum(['jsonl', 'csv']).default('jsonl') }) },
      responses: { 200: { description: 'The file.' }, ...FAILED },
    },
    async (c) => {
      const { format, ...filter } = c.req.valid('query');
      return c.body(await exportStream(database, filter, format), 200, {
        'content-type': FORMATS[format].type,
        'content-disposition': `attachment; filename="gatehook-events.${format}"`,
      });
    },
  );
  site.app.openapi(
    {
      ...guard,
      method: 'get',
      path: '/v1/events/{id}',
      summary: 'One event',
      request: { params: byId },
      responses: answers(storedEvent as unknown as z.ZodType<StoredEvent>),
    },
    async (c) => {
      const event = await eventById(database, c.req.valid('param').id);
      if (!event) throw refusal(404, 'there is no such event.');
      return c.json(event, 200);
    },
  );
  site.app.openapi(
    {
      ...guard,
      method: 'get',
      path: '/v1/stats',
      summary: 'Decisions, findings and latency over time',
      request: {
        query: z.strictObject({
          hours: whole(1, 24, 1).describe('The length of a period.'),
          periods: whole(1, 100, 24),
          since: z.iso
            .datetime({ offset: true })
            .optional()
            .describe('By default, the last period ends with this hour.'),
        }),
      },
      responses: answers(stats),
    },
    async (c) => {
      const { hours, periods, since } = c.req.valid('query');
      const start = since ? Date.parse(since) : Date.now() - (hours * periods - 1) * HOUR;
      return c.json(await readStats(database, start, hours, periods), 200);
    },
  );
}

/** Keys whose values are gatehook's own words and names. */
const PLAIN_KEYS = new Set('id time agent session call event moment tool kind shell decision rule policy'.split(' '));

/** Machines redact before they write their logs, but anybody with a token can send a record. */
const withoutSecrets = (records: AuditRecord[]): string =>
  JSON.stringify(records, (key, value: unknown) =>
    typeof value === 'string' && !PLAIN_KEYS.has(key) ? redactBlind(value) : value,
  );

export function shippingRoute(site: Site, store: Store): void {
  site.app.openapi(
    {
      ...openTo(site, ['agent'], 8 * MEGABYTE),
      method: 'post',
      path: '/v1/events',
      summary: 'Ship audit records. The reply comes once they are stored, and an id counts once',
      request: {
        body: jsonBody(z.object({ events: z.array(z.unknown()).max(MOST_IN_BATCH).describe('Each an AuditRecord.') })),
      },
      responses: answers(receipt),
    },
    async (c) => {
      const [records, rejected]: [AuditRecord[], Receipt['rejected']] = [[], []];
      // One bad record must not hold up a machine's whole log.
      for (const [index, event] of c.req.valid('json').events.entries()) {
        const { error } = auditRecord.safeParse(event);
        if (error) rejected.push({ index, problem: problemOf(error) });
        else records.push(event as AuditRecord);
      }
      const stored = await store({ records: withoutSecrets(records), machine: c.var.token.name });
      return c.json({ stored, repeated: records.length - stored, rejected }, 200);
    },
  );
}
