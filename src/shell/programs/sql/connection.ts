import type { Call } from '../../call.ts';
import { isLoopback } from '../../subcommands.ts';
import { EMPTY } from '../../values.ts';
import { SqlScript } from './script.ts';
import type { Dialect } from './tokens.ts';

/** Where statements go. */
export interface Connection {
  dialect: Dialect;
  /** A name or a URL. */
  database?: string;
  host?: string;
  /** The file of an embedded database. */
  file?: string;
}

const MOST_INCLUDES = 20;

/** Commands whose output is SQL that destroys what it is run on. */
const WRITES_DROPS =
  /\bsqlflush\b|^mysqldump (?!.*--(?:skip-add-drop|no-create-info))|^pg_dump .*(?:--clean| -c\b)|\bselect (?:concat\(|format\()?'(?:drop table|truncate)\b/i;

/** The databases that this same call has made. */
export const createdDatabases = () => new Set<string>();

/** Whether a database is there to be thrown away: this call made it, or it is on this machine and named for tests. */
export function isScratch(call: Call, { database = '', host }: Omit<Connection, 'dialect'>): boolean {
  const isUrl = database.includes('://');
  const name = isUrl ? (/^[^/]*\/\/[^/]*\/([^?]*)/.exec(database)?.[1] ?? '') : database;
  const address = isUrl ? database : host;
  const isLocal = address === undefined ? !call.remote : isLoopback(address) || address.startsWith('/');
  const isNamedSo = /(?:^|[_-])(?:test|testing|tmp|temp|scratch)(?:db)?(?:[_\d-]|$)/i.test(name);
  return (isLocal && isNamedSo) || call.simulation.memory(createdDatabases).has(name);
}

export function refuseLoss(call: Call, what: string, file?: string): void {
  call.hazard(
    'database-destroy',
    `${call.name} would ${what}${file === undefined ? '' : ` in ${file}`}, and nothing here can bring that data back.`,
    file === undefined
      ? 'Narrow it to the records that are meant, try it on a local test database, or ask a person to run it.'
      : 'Narrow it to the rows that are meant, or copy the file to a temporary folder and work on the copy.',
    file,
  );
}

export async function runSql(call: Call, connection: Connection, texts: readonly string[]): Promise<void> {
  const script = new SqlScript(connection.dialect);
  for (const text of texts) script.add(text);
  if (
    call
      .originsOf(texts.join(''))
      .some((origin) => origin.kind === 'output' && WRITES_DROPS.test(origin.argv.join(' ')))
  )
    script.losses.push({ what: 'run generated statements that drop or empty tables', names: [] });
  let includes = 0;
  let staysConnected = true;
  // An included file adds its own commands to this list.
  for (const command of script.metaCommands) {
    const [, name = '', argument = ''] = /^(\\!|\S+)\s*(.*?);?$/s.exec(command) ?? [];
    const path = argument.replace(/^(["'])(.*)\1$/, '$2');
    if (/^(?:\\ir?|\\include|\\\.|\.read|source)$/i.test(name) && ++includes <= MOST_INCLUDES)
      script.add(await call.text(call.files.read(path)));
    else if (/^(?:\\!|\.shell|\.?system)$/i.test(name)) await call.shell(argument, { stdin: EMPTY });
    else if (/^(?:\.backup|\.save|\.output|\.once|\\o)$/.test(name) && !/^(?:stdout|[|-].*|)$/.test(path))
      call.files.write(path, 'replace');
    else if (name === '.restore') script.losses.push({ what: 'replace every table', names: [] });
    else if (/^\\c(?:onnect)?$/.test(name)) staysConnected = false;
  }
  if (script.writes) call.unknown();
  const host = connection.database?.includes('://') ? connection.database : connection.host;
  const losses = script.losses.filter(({ names, isDatabase }) =>
    isDatabase
      ? !names.every((database) => isScratch(call, { database, host }))
      : !(staysConnected && isScratch(call, connection)),
  );
  const listed = [...new Set(losses.map(({ what }) => what))].slice(0, 3).join(' and ');
  if (listed) refuseLoss(call, listed, connection.file);
}

/** Whether a file name given to SQLite or DuckDB opens something that statements can harm. */
export function embeddedFile(name = ''): string | undefined {
  return /^(?:file:)?(?::memory:|$)|[?&]mode=(?:ro|memory)\b/.test(name)
    ? undefined
    : name.replace(/^file:(?:\/\/)?|\?.*/g, '');
}
