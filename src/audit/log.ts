import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writeSync,
  type Stats,
} from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../core/errors.ts';
import { makePrivateFolder } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import type { AuditRecord } from './record.ts';

const ROTATION = { segmentBytes: 10_000_000, segments: 50 };
const RECORD_START = '{"v":1,"id":"';

export const auditFolder = ({ state }: Locations): string => join(state, 'audit');

const segmentPath = (locations: Locations, number: number) =>
  join(auditFolder(locations), `${String(number).padStart(6, '0')}.jsonl`);

/** The log's files by number, the oldest first. */
export function segments(locations: Locations): number[] {
  const folder = auditFolder(locations);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^\d+\.jsonl$/.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((a, b) => a - b);
}

/** Parallel writers need no lock: a record is one write in append mode, and files are numbered, never renamed. */
export function appendRecord(locations: Locations, record: AuditRecord, rotation = ROTATION): void {
  const existing = segments(locations);
  let current = existing.at(-1) ?? 1;
  if (existing.length === 0) makePrivateFolder(auditFolder(locations));
  else if (statSync(segmentPath(locations, current)).size >= rotation.segmentBytes) current++;

  const line = Buffer.from(`${JSON.stringify(record)}\n`);
  const file = openSync(segmentPath(locations, current), 'a', 0o600);
  try {
    if (writeSync(file, line) < line.length) throw new Error('the disk is full');
  } finally {
    closeSync(file);
  }
  for (const number of existing.filter((number) => number <= current - rotation.segments)) {
    rmSync(segmentPath(locations, number), { force: true });
  }
}

export const segmentStats = (locations: Locations, number: number): Stats | undefined =>
  statSync(segmentPath(locations, number), { throwIfNoEntry: false });

function parseLine(line: string): AuditRecord[] {
  try {
    // A full disk can leave the start of one record in front of the next.
    return [JSON.parse(line.slice(line.lastIndexOf(RECORD_START))) as AuditRecord];
  } catch {
    return [];
  }
}

/**
 * The whole records of one file from a byte offset on, and the offset at which to read on later. It reads more than
 * `mostBytes` only for a single record that is longer.
 */
export function readSegment(
  locations: Locations,
  number: number,
  offset = 0,
  mostBytes = Infinity,
): { records: AuditRecord[]; end: number } {
  let file: number;
  try {
    file = openSync(segmentPath(locations, number), 'r');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return { records: [], end: offset };
    throw error;
  }
  try {
    const left = Math.max(0, fstatSync(file).size - offset);
    const bytes = Buffer.alloc(Math.min(left, mostBytes));
    readSync(file, bytes, 0, bytes.length, offset);
    const whole = bytes.lastIndexOf('\n') + 1;
    if (whole === 0 && left > mostBytes) return readSegment(locations, number, offset, 2 * mostBytes);
    const lines = bytes.toString('utf8', 0, whole).split('\n');
    return { records: lines.filter((line) => line.includes(RECORD_START)).flatMap(parseLine), end: offset + whole };
  } finally {
    closeSync(file);
  }
}

/** Remembers how far it has read, so that following the log misses nothing and repeats nothing. */
export class LogReader {
  private readonly offsets = new Map<number, number>();

  constructor(private readonly locations: Locations) {}

  /** The last `limit` records that `wanted` accepts, the oldest first. */
  latest(wanted: (record: AuditRecord) => boolean, limit: number): AuditRecord[] {
    let found: AuditRecord[] = [];
    for (const number of segments(this.locations).reverse()) {
      if (found.length < limit) found = [...this.readOn(number).filter(wanted), ...found];
      else this.offsets.set(number, Infinity);
    }
    return found.slice(-limit);
  }

  /** What has been written since the last call. */
  added(): AuditRecord[] {
    return segments(this.locations).flatMap((number) => this.readOn(number));
  }

  private readOn(number: number): AuditRecord[] {
    const offset = this.offsets.get(number) ?? 0;
    if (offset === Infinity) return [];
    const { records, end } = readSegment(this.locations, number, offset);
    this.offsets.set(number, end);
    return records;
  }
}
