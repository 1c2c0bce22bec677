// A PostgreSQL cluster of its own in a temporary folder, for the tests and the benchmark.
import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const INSTALLED = '/usr/lib/postgresql';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL refuses to run as root. */
function owner() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
}

export async function startPostgres() {
  const bin = join(INSTALLED, String(Math.max(...readdirSync(INSTALLED).map(Number))), 'bin');
  const [folder, port, user] = [mkdtempSync(join(tmpdir(), 'gatehook-postgres-')), await freePort(), owner()];
  const password = randomBytes(12).toString('hex');
  if (user.uid) chownSync(folder, user.uid, user.gid);
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  const run = (program, ...args) =>
    promisify(execFile)(join(bin, program), ['-D', 'data', ...args], { cwd: folder, env: {}, ...user });
  await run('initdb', '-U', 'gatehook', '--pwfile=password', '-A', 'scram-sha-256', '-E', 'UTF8', '--no-sync');

  const start = () => run('pg_ctl', '-l', 'log', '-o', `-p ${port} -h 127.0.0.1 -k ''`, 'start');
  /** With no checkpoint and no word to its clients, so that the next start has to recover. */
  const crash = () => run('pg_ctl', '-m', 'immediate', 'stop');
  await start();
  return {
    url: `postgres://gatehook:${password}@127.0.0.1:${port}/postgres`,
    start,
    crash,
    remove: () => crash().finally(() => rmSync(folder, { recursive: true, force: true })),
  };
}
