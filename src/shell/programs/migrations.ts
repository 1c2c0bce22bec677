import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { erases, isLoopback, tool, when, withSwitch, type Subcommand, type ToolSpec } from '../subcommands.ts';
import { sendsSql } from './databases.ts';

const ENVIRONMENT_NAMES = ['RAILS_ENV', 'RACK_ENV', 'MIX_ENV', 'APP_ENV', 'NODE_ENV'];

/** Whether the command itself points the tool at a test or a scratch database. */
function isForTests(call: Call): boolean {
  const setHere = (name: string) => (call.state.variables.has(name) ? call.env(name) : undefined);
  const url = setHere('DATABASE_URL');
  if (url !== undefined)
    return /^(?:file|sqlite3?):\/*(?:\/tmp\/|:memory:)/.test(url) || (isLoopback(url) && /[/_-]test/.test(url));
  const named = /(?:^| )(?:(?:--env|--environment|-e)[ =]|\w+_ENV=)(\w+)/.exec(call.args.join(' '))?.[1];
  // NODE_ENV does not choose Prisma's database.
  const variables = call.name === 'prisma' ? [] : ENVIRONMENT_NAMES.map(setHere);
  return [named, ...variables].some((name) => name === 'test' || name === 'testing');
}

const resets = (what: string): Subcommand =>
  when((_, call) => !isForTests(call), erases(what, 'Apply only the pending migrations, or name the test environment'));

const dropsTables = resets('drop every table with its rows');
const dropsDatabase = resets('drop the database');
const emptiesTables = resets('delete the rows of every table');
const undoesAll = resets('undo every migration, which drops their tables');

const withOperand = (pattern: RegExp, then: Subcommand): Subcommand =>
  when(({ operands }) => operands.some((word) => pattern.test(word)), then);

const migrator = (names: string, subcommands: Record<string, Subcommand>, spec: ToolSpec = {}): Program =>
  tool(names, subcommands, { ...spec, partial: true });

const RAILS_RESET =
  /^db:(?:drop|reset|purge|truncate_all|setup|schema:load|structure:load|migrate:reset|seed:replant)(?::|$)/;

export const programs: Program[] = [
  migrator('prisma', {
    'migrate reset': dropsTables,
    'db push': withSwitch('--force-reset --accept-data-loss', resets('drop whatever data does not fit the new schema')),
    'migrate diff': when(
      (_, { args }) => /--shadow-database-url[ =](?!\S*(?:shadow|test|te?mp))/.test(args.join(' ')),
      erases(
        'empty the database that is given as the shadow database',
        'Give it a database of its own with `shadow` in its name',
      ),
    ),
    'db execute': sendsSql('', '--file'),
  }),
  migrator('drizzle-kit', {
    'push(?::.*)?': withSwitch('--force', resets('drop whatever data does not fit the new schema')),
  }),
  migrator('sequelize sequelize-cli', { 'db:drop': dropsDatabase, 'db:(?:migrate|seed):undo:all': undoesAll }),
  migrator('typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm', {
    'schema:drop|schema:fresh|migration:fresh': dropsTables,
    query: sendsSql(),
  }),
  migrator('knex', { 'migrate:rollback': withSwitch('--all', undoesAll) }),
  migrator(
    'rails rake',
    {
      'db:migrate': withOperand(/^VERSION=0$|^db:(?:drop|reset)$/, undoesAll),
      '': withOperand(RAILS_RESET, dropsTables),
    },
    { rehearsal: '-T --tasks -n' },
  ),
  migrator('manage.py django-admin django', {
    flush: emptiesTables,
    'reset_db|reset_schema': dropsTables,
    migrate: when((rest) => rest.operands.includes('zero') && !rest.has('--plan', '--fake'), undoesAll),
    dbshell: sendsSql('-c -e'),
  }),
  migrator('alembic', { downgrade: withOperand(/^base$/, undoesAll) }, { rehearsal: '--sql' }),
  migrator('flask', { 'db downgrade': withOperand(/^base$/, undoesAll) }, { rehearsal: '--sql' }),
  migrator('artisan ace', {
    'migrat(?:e|ion):(?:fresh|refresh|reset)|db:wipe': dropsTables,
    'db:truncate': emptiesTables,
  }),
  migrator('console', {
    'doctrine:(?:database|schema):drop|d:[ds]:d': withSwitch('--force -f', dropsDatabase),
    'doctrine:fixtures:load|d:f:l': when((rest) => !rest.has('--append'), emptiesTables),
  }),
  migrator('wp', { 'db reset|drop|clean': dropsTables, 'site empty': emptiesTables, 'db query': sendsSql() }),
  migrator('drush', { 'sql[:-]drop|site[:-]install|si': dropsTables }),
  migrator('mix', {
    'ecto.rollback': withSwitch('--all', undoesAll),
    '': withOperand(/^ecto\.(?:drop|reset),?$/, dropsDatabase),
  }),
  migrator('dotnet', { 'ef database drop': dropsDatabase, 'ef database update 0': undoesAll }),
  migrator('flyway', { '': withOperand(/^clean$/, dropsTables) }),
  migrator('liquibase', { 'drop-?[aA]ll': dropsTables }),
  migrator('mvn mvnw gradle gradlew', { '': withOperand(/^(?:flyway:?[cC]lean|liquibase:dropAll)$/, dropsTables) }),
  migrator('diesel sqlx', { 'database|db reset|drop': dropsDatabase }),
  migrator('dbmate migrate', { drop: dropsDatabase, down: withSwitch('-all', undoesAll) }),
  migrator('goose', { '': withOperand(/^reset$/, undoesAll) }),
  migrator('atlas', { 'schema clean': dropsTables }),
  migrator('supabase', { 'db reset': dropsTables, stop: withSwitch('--no-backup', dropsDatabase) }),
  {
    // These take the framework's own script as their first operand.
    names: ['php', 'sail', 'symfony'],
    partial: true,
    async run(call) {
      const { operands } = call.options({ values: '-d -c', stopAtOperand: true });
      const script = /(?:^|\/)(artisan|console)$/.exec(operands[0] ?? '')?.[1];
      if (script) await call.exec([script, ...operands.slice(1)]);
    },
  },
];
