import type { Call } from '../../call.ts';
import type { Options } from '../../options.ts';
import { createdDatabases, embeddedFile, isScratch, refuseLoss, runSql } from './connection.ts';

const POSTGRES_VALUES = `-c --command -f --file -d --dbname -h --host -p --port -U --username -v --set --variable -o
  --output -F -P -R -T -L -O --owner -E -j -n -t`;
const MYSQL_VALUES = '-e --execute -h --host -u --user -P --port -D --database -S --socket --init-command';

/** The statements given as arguments or in files, or else on standard input. */
export async function sqlGiven(
  call: Call,
  inline: readonly string[],
  files: readonly string[] = [],
): Promise<string[]> {
  return inline.length > 0 && files.length === 0 ? [...inline] : [...inline, await call.text(call.input(files))];
}

const postgresHost = (call: Call, options: Options) => options.value('-h', '--host') ?? call.env('PGHOST');

async function psql(call: Call): Promise<void> {
  // For psql itself, -t, -n and -E are switches.
  const options = call.options({ values: POSTGRES_VALUES.replace(/ -[tnE]\b/g, '') });
  const database = options.value('-d', '--dbname') ?? options.operands[0] ?? call.env('PGDATABASE');
  const texts = await sqlGiven(call, options.values('-c', '--command'), options.values('-f', '--file'));
  for (const file of options.values('-o', '--output')) call.files.write(file, 'replace');
  await runSql(call, { dialect: 'postgres', database, host: postgresHost(call, options) }, texts);
}

function postgresHelper(call: Call): void {
  const options = call.options({ values: POSTGRES_VALUES.replace(call.name === 'pg_dump' ? '-c ' : /-[cf] /g, '') });
  const database = options.value('-d', '--dbname') ?? options.operands[0];
  const isPrecious = database !== undefined && !isScratch(call, { database, host: postgresHost(call, options) });
  if (call.name === 'createdb') call.simulation.memory(createdDatabases).add(database ?? '');
  if (call.name === 'dropdb' && isPrecious) refuseLoss(call, `drop the database ${database}`);
  if (call.name === 'pg_dump') for (const file of options.values('-f', '--file')) call.files.write(file, 'replace');
  if (call.name === 'pg_restore' && options.has('-c', '--clean') && options.has('-d', '--dbname') && isPrecious)
    refuseLoss(call, 'drop every table that the dump holds before restoring it');
}

async function mysql(call: Call): Promise<void> {
  const options = call.options({ values: MYSQL_VALUES, attached: '-p' });
  const host = options.value('-h', '--host') ?? call.env('MYSQL_HOST');
  if (call.name.endsWith('admin')) {
    const [verb, database] = options.operands;
    if (verb === 'drop' && !isScratch(call, { database, host })) refuseLoss(call, `drop the database ${database}`);
    return;
  }
  const database = options.value('-D', '--database') ?? options.operands[0];
  await runSql(call, { dialect: 'mysql', database, host }, await sqlGiven(call, options.values('-e', '--execute')));
}

async function embedded(call: Call): Promise<void> {
  const values = '-cmd --cmd -init --init -separator -newline -nullvalue -vfs -c -s -f';
  const options = call.options({ values, singleDash: true });
  const [name, ...statements] = options.operands;
  const file = options.has('-readonly', '--readonly') ? undefined : embeddedFile(name);
  const texts = await sqlGiven(call, [...statements, ...options.values('-c', '-s')], options.values('-init', '-f'));
  if (file === undefined) call.unknown();
  else await runSql(call, { dialect: 'sqlite', file }, [...options.values('-cmd', '--cmd'), ...texts]);
}

/** The options by which other clients take statements and files of them. */
const OTHER_CLIENTS: Record<string, [inline: string[], files: string[]]> = {
  sqlcmd: [['-Q', '-q'], ['-i']],
  cqlsh: [
    ['-e', '--execute'],
    ['-f', '--file'],
  ],
  cockroach: [
    ['-e', '--execute'],
    ['-f', '--file'],
  ],
  trino: [['--execute'], ['-f', '--file']],
  usql: [
    ['-c', '--command'],
    ['-f', '--file'],
  ],
};

async function otherClient(call: Call): Promise<void> {
  const [inline, files] = OTHER_CLIENTS[call.name] ?? [
    ['-q', '--query'],
    ['-f', '--filename', '--queries-file'],
  ];
  const options = call.options({ values: [...inline, ...files].join(' ') });
  call.unknown();
  await runSql(call, { dialect: 'other' }, await sqlGiven(call, options.values(...inline), options.values(...files)));
}

export async function sqlClient(call: Call): Promise<void> {
  if (call.args.includes('--help')) return;
  if (/^(?:psql|pgcli)$/.test(call.name)) await psql(call);
  else if (/^(?:pg_|createdb|dropdb)/.test(call.name)) postgresHelper(call);
  else if (/^(?:my|mariadb)/.test(call.name)) await mysql(call);
  else if (/^(?:sqlite|duckdb|litecli)/.test(call.name)) await embedded(call);
  else await otherClient(call);
}
