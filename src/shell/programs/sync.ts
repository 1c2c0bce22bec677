import { basename, posix } from 'node:path';
import { hasDisposableName } from '../../workspace/disposable.ts';
import { REMOTE_HOME, type Call } from '../call.ts';
import { Files } from '../files.ts';
import type { Options } from '../options.ts';
import { globTest } from '../patterns.ts';
import type { Program } from '../program.ts';
import { UNKNOWN } from '../values.ts';

const RSYNC_VALUES = `-e -f -T -B --rsh --exclude --include --exclude-from --include-from --files-from --filter --chmod
  --chown --port --bwlimit --timeout --backup-dir --suffix --link-dest --rsync-path --log-file`;

/** The host and the path of `user@host:path`. */
function remoteOf(word: string): { host: string; path: string } | undefined {
  const [, host, path = ''] = /^(?:[^/:@]+@)?([^/:]{2,}):(.*)/s.exec(word) ?? [];
  return host === undefined ? undefined : { host, path };
}

/** A test for paths from the top of the transfer. */
function exclusionTest(patterns: readonly string[]): (path: string) => boolean {
  const tests = patterns.map((pattern) => {
    const trimmed = pattern.replace(/\/\**$/, '');
    return globTest(trimmed.startsWith('/') ? trimmed : `*/${trimmed}`);
  });
  return (path) => tests.some((test) => test(path));
}

/** Deletes what is in `to` and not in `from`. */
function deleteExtras(
  files: Files,
  from: string,
  to: string,
  isExcluded: (path: string) => boolean,
  within = '',
): void {
  for (const { name, type } of files.list(to + within)) {
    const path = `${within}/${name}`;
    if (isExcluded(path)) continue;
    const counterpart = files.type(from + path, false);
    if (counterpart === 'missing' || counterpart === 'unknown') files.remove(to + path, { recursive: true });
    else if (type === 'folder' && !hasDisposableName(name)) deleteExtras(files, from, to, isExcluded, path);
  }
}

function upload(
  call: Call,
  sources: string[],
  { host, path }: { host: string; path: string },
  excluded: string[],
  deletes: boolean,
): void {
  const search = { globs: excluded.map((pattern) => `!${pattern}`) };
  for (const source of sources.filter((word) => !remoteOf(word))) {
    call.send(call.files.read(source, call.files.type(source) === 'folder' ? search : undefined), host);
  }
  if (!deletes) return;
  const context = { ...call.context, remote: { name: host } };
  new Files(`${call.name} --delete`, call.simulation, REMOTE_HOME, context).remove(posix.join(path, '*'), {
    recursive: true,
  });
}

async function excludedPatterns(call: Call, options: Options): Promise<string[]> {
  const lists = await Promise.all(options.values('--exclude-from').map((file) => call.files.peek(file)));
  const merged = options.values('-f', '--filter').some((rule) => rule.includes('.gitignore'))
    ? await call.files.peek('.gitignore')
    : '';
  const filters = options.values('-f', '--filter').flatMap((rule) => /^[-P] (.+)/.exec(rule)?.[1] ?? []);
  return [
    ...options.values('--exclude'),
    ...filters,
    ...[...lists, merged].flatMap((text) => text?.match(/^[^#\s].*/gm) ?? []),
  ];
}

async function transfer(call: Call): Promise<void> {
  const { files } = call;
  const isRsync = call.name === 'rsync';
  const options = call.options({ values: isRsync ? RSYNC_VALUES : '-P -i -o -F -c -l -J -S' });
  const sources = options.operands.slice(0, -1);
  const target = options.operands.at(-1) ?? '';
  if (sources.length === 0 || (isRsync && options.has('-n', '--dry-run', '--list-only'))) return;
  const excluded = await excludedPatterns(call, options);
  const deletes = options.given.some(({ name }) => /^--del(?:ete.*)?$/.test(name));
  const remote = remoteOf(target);
  if (remote) upload(call, sources, remote, excluded, deletes);
  const isExcluded = exclusionTest(excluded);
  const spares = isRsync && options.has('--ignore-existing', '-b', '--backup');
  for (const source of sources) {
    const elsewhere = remoteOf(source);
    const isContents = isRsync && /(?:\/|^\.|\/\.)$/.test(source);
    const isInto =
      !isContents &&
      (files.type(target) === 'folder' || (isRsync && files.type(source) === 'folder') || sources.length > 1);
    const to = isInto ? `${target}/${basename(elsewhere?.path ?? source)}` : target;
    const from = elsewhere ? UNKNOWN : source;
    if (!remote) {
      if (deletes && !spares)
        deleteExtras(files, from, to, options.has('--delete-excluded') ? () => false : isExcluded);
      const keep = (child: string, place: string) =>
        !isExcluded(child.slice(from.length)) && !(spares && files.type(place) === 'file');
      if (elsewhere && files.type(to) === 'folder') call.unknown();
      else if (keep(from, to)) files.copy(from, to, keep);
    }
    if (options.has('--remove-source-files') && !elsewhere) files.remove(source, { recursive: true });
  }
}

export const programs: Program[] = [{ names: ['rsync', 'scp'], run: transfer }];
