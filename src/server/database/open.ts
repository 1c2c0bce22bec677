import { closeSync, openSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Kysely, PostgresDialect, SqliteDialect, type SqliteDatabase } from 'kysely';
import { UserError } from '../../core/errors.ts';
import { makePrivateFolder } from '../../state/files.ts';
import { causeOf } from '../cause.ts';
import { migrate } from './migrations.ts';
import type { Database, Tables } from './tables.ts';

export const IN_MEMORY = ':memory:';

async function openSqlite(file: string): Promise<Database> {
  const { default: Sqlite } = await import('libsql');
  if (file !== IN_MEMORY) {
    makePrivateFolder(dirname(file));
    // SQLite gives its other files the mode of this one.
    closeSync(openSync(file, 'a', 0o600));
  }
  const database = new Sqlite(file, { timeout: 5000 });
  // What the server has acknowledged must outlast a power cut.
  database.exec('pragma journal_mode = wal; pragma synchronous = full; pragma cache_size = -65536');
  // A transaction that begins by reading could not wait for another thread's, and would fail at its first write.
  const prepare = (text: string) => database.prepare(text === 'begin' ? 'begin immediate' : text);
  const dialect = new SqliteDialect({ database: { prepare, close: () => void database.close() } as SqliteDatabase });
  return { kind: 'sqlite', sql: new Kysely<Tables>({ dialect }) };
}

async function openPostgres(connectionString: string): Promise<Database> {
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString,
    types,
    application_name: 'gatehook',
    connectionTimeoutMillis: 5000,
    query_timeout: 60_000,
    // A replica that vanishes must not hold its locks until the network notices.
    idle_in_transaction_session_timeout: 10_000,
    keepAlive: true,
  });
  // A lost connection fails the query that is using it. As an event with no listener it would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  return { kind: 'postgres', sql: new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) }) };
}

const isPostgres = (address: string) => /^postgres(?:ql)?:\/\//.test(address);

/** `address` is a `postgres://` URL or an SQLite file. */
export function connect(address: string): Promise<Database> {
  if (isPostgres(address)) return openPostgres(address);
  const file = address.replace(/^(?:sqlite|file):(?:\/\/)?/, '');
  if (/:\/\/|^postgres.*:|\bhost=/.test(file) || file === '') {
    throw new UserError('the database is either a postgres:// URL or the path of an SQLite file.');
  }
  return openSqlite(file === IN_MEMORY ? file : resolve(file));
}

/** Connects, and brings the tables up to date. */
export async function openDatabase(address: string): Promise<Database> {
  let database: Database | undefined;
  try {
    database = await connect(address);
    await migrate(database);
    return database;
  } catch (error) {
    await database?.sql.destroy();
    if (error instanceof UserError) throw error;
    // The URL may hold a password.
    const name = isPostgres(address) ? 'the PostgreSQL database' : address;
    throw new UserError(`${name} cannot be opened: ${causeOf(error)}.`);
  }
}
