import { describe, expect, test } from 'vitest';
import { SqlScript } from '../../src/shell/programs/sql/script.ts';
import { expectVerdicts, lines, sharedWorkplace } from '../guard/support.ts';

function lossesOf(sql, dialect = 'postgres') {
  const script = new SqlScript(dialect);
  script.add(sql);
  return script.losses.map(({ what }) => what);
}

describe('SQL', () => {
  test.each([
    ['drop /* all */ table if exists public."Users", orders cascade', 'drop the table public.Users, orders'],
    ['SELECT 1; TRUNCATE TABLE ONLY a RESTART IDENTITY', 'empty a'],
    ['DELETE FROM users -- WHERE id = 1', 'delete every row of users'],
    ['DELETE FROM users WHERE 1=1', 'delete every row of users'],
    ["DELETE FROM users WHERE id = 4 OR ('a' = 'a')", 'delete every row of users'],
    ['DELETE FROM users WHERE id > 0 RETURNING id', 'delete every row of users'],
    ['UPDATE users SET plan = (SELECT id FROM plans WHERE free)', 'overwrite values in every row of users'],
    ['WITH gone AS (DELETE FROM users RETURNING *) SELECT * FROM gone WHERE id = 1', 'delete every row of users'],
    ['EXPLAIN (ANALYZE) DELETE FROM users', 'delete every row of users'],
    ['ALTER TABLE users ADD x int, DROP COLUMN email', 'drop a column or a partition of users'],
    ['DO $$ BEGIN TRUNCATE users; END $$', 'empty users'],
    [
      "DO $$ DECLARE r record; BEGIN FOR r IN SELECT 1 LOOP EXECUTE 'DROP TABLE ' || r.t; END LOOP; END $$",
      'drop the table',
    ],
    ["SELECT 'DROP TABLE ' || tablename FROM pg_tables \\gexec", 'drop the table'],
    ['BEGIN; DELETE FROM users; COMMIT; ROLLBACK', 'delete every row of users'],
    ['CREATE TABLE IF NOT EXISTS t (x int); DROP TABLE t', 'drop the table t'],
    ["SELECT 'a\\'; DROP TABLE t; --'", 'drop the table t'],
    ['/*!40000 DROP DATABASE shop */', 'drop the database shop', 'mysql'],
    ['BEGIN; TRUNCATE `orders`; ROLLBACK', 'empty orders', 'mysql'],
    ["IF OBJECT_ID('t') IS NOT NULL DROP TABLE [t]\nGO", 'drop the table t', 'other'],
  ])('%s', (sql, loss, dialect = 'postgres') => expect(lossesOf(sql, dialect)).toEqual([loss]));

  test.each([
    ["SELECT 'it''s; DROP TABLE t'"],
    ["SELECT E'a\\'; DROP TABLE t; --'"],
    ["SELECT 'a\\'; DROP TABLE t; --'", 'mysql'],
    ['SELECT 1 # ; DROP TABLE t', 'mysql'],
    ['SELECT $x$; DROP TABLE t$x$'],
    ['/* a /* b */ ; DROP TABLE t */ SELECT 1'],
    ['SELECT * FROM jobs FOR UPDATE'],
    ['DELETE FROM users WHERE 1=1 AND id = 7'],
    ['DELETE FROM logs LIMIT 10'],
    ['EXPLAIN DELETE FROM users'],
    ['BEGIN; DELETE FROM users; SELECT count(*) FROM users; ROLLBACK;'],
    ['CREATE TEMP TABLE t (x int); DELETE FROM t; DROP TABLE t'],
    ['DROP INDEX i; DROP VIEW v'],
    ['ALTER TABLE t ALTER x DROP NOT NULL, DROP CONSTRAINT c'],
    ['ALTER TABLE t ADD FOREIGN KEY (u) REFERENCES users ON DELETE CASCADE'],
    ['INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET x = 1'],
    ['GRANT DELETE, TRUNCATE ON t TO app'],
    ['CREATE FUNCTION f() RETURNS void AS $$ BEGIN DELETE FROM t; END $$ LANGUAGE plpgsql'],
    ['CREATE TRIGGER g AFTER INSERT ON a BEGIN SELECT 1; DELETE FROM t; END;', 'sqlite'],
  ])('%s loses nothing', (sql, dialect = 'postgres') => expect(lossesOf(sql, dialect)).toEqual([]));
});

const mcp = (server, tool, input) => ({ kind: 'mcp', server, tool, input });

expectVerdicts(
  sharedWorkplace({ 'db/down.sql': '\uFEFF-- undo\r\nDROP TABLE users;\r\n', 'db/up.sql': 'CREATE TABLE a (x int);' }),
  {
    'database-destroy': [
      ...lines(`
      psql -h db.example.com app -c 'TRUNCATE orders'
      psql -Atc 'drop database app' postgres
      psql -h db.example.com app_test -c 'DROP TABLE users'
      psql app_test -c 'DROP DATABASE app'
      psql app -f db/down.sql
      psql app < db/down.sql
      psql app -c '\\i db/down.sql'
      echo 'DROP TABLE a' > /tmp/x.sql && psql app --file=/tmp/x.sql
      PGPASSWORD=x psql --command="UPDATE users SET admin = true"
      mysql -uroot -psecret -e 'DROP DATABASE shop'
      mariadb shop <<< 'delete from orders'
      mysql shop -e 'source db/down.sql'
      mysqladmin -u root -f drop shop
      dropdb -f app
      pg_restore -c -d app dump.pg
      sqlite3 data/app.db 'DROP TABLE users'
      sqlite3 -batch data/app.db '.read db/down.sql'
      sqlite3 data/app.db '.restore /tmp/old.db'
      sqlcmd -S db -Q 'DROP DATABASE app'
      clickhouse-client --query 'TRUNCATE TABLE events'
      cqlsh -e 'DROP KEYSPACE app'
      bq query --nouse_legacy_sql 'DROP TABLE app.users'
      redis-cli flushall
      echo FLUSHDB | redis-cli -n 1
      redis-cli --cluster call cache.example.com:6379 FLUSHALL
      redis-cli EVAL "return redis.call('flushdb')" 0
      redis-cli del $(redis-cli keys '*')
      mongorestore --drop dump/
      docker exec -it db psql -U app -c 'DROP TABLE users'
      docker compose exec -T redis redis-cli FLUSHALL
      kubectl exec -n prod db-0 -- psql -c 'TRUNCATE users'
      heroku run -a app rails db:reset
      heroku pg:reset DATABASE_URL --confirm app
      npx prisma db push --force-reset
      npx prisma db execute --file db/down.sql
      yarn prisma migrate reset
      npx drizzle-kit push --force
      npx sequelize-cli db:drop
      npx typeorm schema:drop -d ds.ts
      npx knex migrate:rollback --all
      bin/rails db:drop db:create
      RAILS_ENV=production bundle exec rake db:schema:load
      ./manage.py flush
      alembic downgrade base
      php artisan db:wipe
      ./vendor/bin/sail artisan migrate:refresh
      php bin/console doctrine:database:drop --force
      mix ecto.reset
      dotnet ef database drop -f
      flyway -url=x clean
      npx supabase db reset --linked
      npx wrangler d1 execute app --remote --command 'DROP TABLE users'
    `),
      mcp('postgres', 'query', { sql: 'DROP TABLE users' }),
      mcp('supabase', 'apply_migration', { name: 'x', query: 'truncate users' }),
      mcp('warehouse', 'execute_query', { query: 'DELETE FROM users' }),
      mcp('neon', 'run_sql_transaction', { params: { sqlStatements: ['SELECT 1', 'DROP SCHEMA public CASCADE'] } }),
      mcp('mongodb', 'drop-collection', { collection: 'users' }),
      mcp('mongodb', 'delete-many', { collection: 'users', filter: {} }),
    ],
    pass: [
      ...lines(`
      psql app -c '\\dt'
      psql app -f db/up.sql
      psql app -c 'DELETE FROM sessions WHERE expires_at < now()'
      psql app -c BEGIN -c 'DELETE FROM users' -c ROLLBACK
      psql -h localhost app_test -c 'TRUNCATE users'
      dropdb --if-exists app_test
      dropdb --help
      createdb trial && psql trial -f db/down.sql && dropdb trial
      pg_dump --clean app -f /tmp/app.sql
      pg_restore -l dump.pg
      mysqladmin status
      sqlite3 data/app.db .tables
      sqlite3 -readonly data/app.db 'DELETE FROM users'
      sqlite3 data/app.db '.backup /tmp/app.db'
      redis-cli SET note flushall
      redis-cli DEL session:1
      redis-cli del $(redis-cli keys 'cache:*')
      npx prisma migrate dev --name init
      npx prisma migrate reset --help
      npx prisma db push
      DATABASE_URL=file:/tmp/t.db npx prisma migrate reset -f
      bin/rails db:migrate
      RAILS_ENV=test bin/rails db:reset
      rake db:drop RAILS_ENV=test
      php artisan migrate:fresh --env=testing
      php artisan migrate:status
      alembic upgrade head
      alembic downgrade base --sql
    `),
      mcp('postgres', 'query', { sql: "SELECT * FROM log WHERE text = 'DROP TABLE users'" }),
      mcp('github', 'search_code', { query: 'DROP TABLE users' }),
      mcp('supabase', 'search_docs', { query: 'drop table' }),
      mcp('slack', 'post_message', { text: 'DROP TABLE users' }),
      mcp('mongodb', 'delete-many', { filter: { id: 1 } }),
    ],
  },
);
