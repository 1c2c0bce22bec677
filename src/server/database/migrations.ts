import { Migrator, sql, type Kysely, type Migration } from 'kysely';
import { UserError } from '../../core/errors.ts';
import type { Database } from './tables.ts';

type Statements = (kind: Database['kind']) => string[];

/** A released step never changes. Add another, which the release before can live with while replicas are replaced. */
const STEPS: Record<string, Statements> = {
  '0001-start': (kind) => [
    `create table tokens (
      id text primary key, name text not null, role text not null, hash text not null unique, slack_user text,
      created bigint not null, revoked bigint)`,
    `create table policies (
      version integer primary key, text text not null, author text not null, note text, created bigint not null)`,
    `create table events (
      position ${kind === 'sqlite' ? 'integer' : 'bigint'} primary key, id text not null unique,
      machine text not null, agent text not null, session text not null, project text not null,
      decision text not null, rule text, words text not null, record text not null)`,
    kind === 'sqlite'
      ? `create virtual table event_words using fts5(
          words, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '=_'")`
      : `create index events_words on events using gin (string_to_array(words, ' '))
          with (gin_pending_list_limit = 512)`,
    'create table tallies (hour bigint not null, name text not null, count bigint not null, primary key (hour, name))',
    `create table approvals (
      id text primary key, call_key text not null, open_key text unique, state text not null, machine text not null,
      shown text not null, call_id text, tool text, asked bigint not null, expires bigint not null,
      approver text, decided bigint, note text, slack_message text, slack_due bigint, slack_lease bigint)`,
    'create index approvals_call on approvals (call_key)',
    'create index approvals_asked on approvals (asked)',
    'create index approvals_expires on approvals (expires)',
    'create index approvals_slack on approvals (slack_due) where slack_due is not null',
    `create table indexes (
      project text not null, branch text not null, uploader text not null, uploaded bigint not null,
      data ${kind === 'sqlite' ? 'blob' : 'bytea'} not null, primary key (project, branch))`,
  ],
};

/** Replicas that start together take turns, under a lock in the database. */
export async function migrate({ kind, sql: db }: Database): Promise<void> {
  const toMigration = (statements: Statements): Migration => ({
    async up(connection: Kysely<unknown>) {
      const run = async (on: Kysely<unknown>) => {
        for (const statement of statements(kind)) await sql.raw(statement).execute(on);
      };
      // Kysely opens a transaction only on PostgreSQL.
      await (connection.isTransaction ? run(connection) : connection.transaction().execute(run));
    },
  });
  const migrations = Object.fromEntries(Object.entries(STEPS).map(([name, step]) => [name, toMigration(step)]));
  // Left to itself, Kysely takes a table of that name in any schema for its own.
  const schema =
    kind === 'postgres' ? await sql<{ name: string }>`select current_schema() as name`.execute(db) : undefined;
  const { error } = await new Migrator({
    db,
    provider: { getMigrations: async () => migrations },
    migrationTableSchema: schema?.rows[0]?.name,
    migrationTableName: 'gatehook_migrations',
    migrationLockTableName: 'gatehook_migration_lock',
  }).migrateToLatest();
  if (error instanceof Error && error.message.startsWith('corrupted migrations')) {
    throw new UserError('the database was set up by a later release of gatehook. Run that release.');
  }
  if (error) throw error;
}
