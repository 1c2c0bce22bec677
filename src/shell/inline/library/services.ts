import { embeddedFile, refuseLoss, runSql } from '../../programs/sql/connection.ts';
import { isDefinite } from '../../values.ts';
import type { Invocation } from '../invocation.ts';
import type { Thing } from '../values.ts';

const SQL_LIBRARY =
  /^(?:psycopg2?|asyncpg|pymysql|mysql2?|MySQLdb|sqlalchemy|django|pg|postgres|knex|sequelize|@prisma\/client|PG|Mysql2|ActiveRecord|Sequel|DBI)\b/;
const SENDS_SQL =
  /\.(?:execute\w*|exec|exec_driver_sql|query|prepare|run|do|raw|sql|unsafe|\$(?:execute|query)Raw\w*)$/;
const DOCUMENT_STORE = /^(?:db|pymongo|motor|mongodb|mongoose|Mongo|connect|@prisma\/client)\b/;

/** By the dotted name of the call, which holds every step of a chain. */
const LOSSES: [name: RegExp, what: string][] = [
  [/\.(?:dropDatabase|drop_database)$/, 'drop the database'],
  [/\.(?:drop_all|drop_collection|dropCollection)$/, 'drop tables or collections'],
  [/[rR]edis.*\.flush(?:all|db)$/i, 'erase every key'],
  [/\.objects\.all\.delete$|^[A-Z]\w*(?:\.all)?\.(?:delete_all|destroy_all)$/, 'delete every row of a table'],
];

function documentLoss({ name, args: [filter] }: Invocation): string | undefined {
  const isEverything = filter === undefined || (filter instanceof Map && filter.size === 0);
  if (name.endsWith('.drop')) return 'drop a collection';
  if (/\.(?:deleteMany|delete_many|remove)$/.test(name) && isEverything) return 'delete every document of a collection';
  if (/\.(?:updateMany|update_many)$/.test(name) && isEverything) return 'overwrite values in every document';
  return /\.(?:run|admin)Command$/.test(name) &&
    filter instanceof Map &&
    (filter.has('dropDatabase') || filter.has('drop'))
    ? 'drop a database or a collection'
    : undefined;
}

/** Data frames read and write files by name. A frame that goes back to the file it came from is an edit. */
function useTable(it: Invocation): void {
  const { name, positional, scene } = it;
  const [path] = positional;
  const verb = /\.(read|scan|to|write)_(?:csv|json|parquet|excel|pickle|feather|markdown)$/.exec(name)?.[1];
  if (verb === undefined || typeof path !== 'string' || !isDefinite(path)) return;
  if (verb === 'read' || verb === 'scan') scene.read(path);
  else scene.write(path, it.option('mode') === 'a' ? 'append' : 'replace');
}

/** A call on a client of a database or a cloud, which is known by the library that it came from. */
export async function callService(it: Invocation, { subject }: Thing): Promise<void> {
  const { name, call, scene } = it;
  const isEmbedded = name.startsWith('embedded.');
  if (SENDS_SQL.test(name) && (isEmbedded || SQL_LIBRARY.test(name))) {
    const file = isEmbedded ? embeddedFile(subject) : undefined;
    if (isEmbedded && (file === undefined || (scene.isScript && !isDefinite(file)))) return;
    const dialect = isEmbedded ? 'sqlite' : /mysql/i.test(name) ? 'mysql' : 'postgres';
    return runSql(call, { dialect, file: file && scene.place(file) }, [await scene.spell(it.text())]);
  }
  if (/^(?:pandas|polars)\b/.test(name)) return useTable(it);
  const loss =
    LOSSES.find(([pattern]) => pattern.test(name))?.[1] ?? (DOCUMENT_STORE.test(name) ? documentLoss(it) : undefined);
  if (loss) refuseLoss(call, loss);
  const action = /^boto3\..*\.((?:delete|terminate)(?!_message)\w*)$/.exec(name)?.[1];
  if (action)
    call.hazard(
      'infra-destroy',
      `The call of \`${action}\` would delete cloud resources, with the data in them.`,
      'List them, and leave this step to a person.',
    );
}
