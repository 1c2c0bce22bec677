import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeAddress } from '../../src/daemon/address.ts';
import { eventually } from '../support/wait.ts';

const signal = (pids, name) =>
  pids.forEach((pid) => {
    try {
      process.kill(pid, name);
    } catch {
      // It has left by itself.
    }
  });

const pidsOf = async (installed) => (await installed.daemons()).map(({ pid }) => pid);

const addressOf = ({ state, dist }) => join(state, 'daemons', fs.readFileSync(join(dist, 'build-id'), 'utf8').trim());

/** Strikes within the first milliseconds of the next call. */
const inMidCall = (strike, mend?) => async (installed, dice) => {
  const pids = await pidsOf(installed);
  const struck = sleep(dice.below(25)).then(() => strike(pids, installed, dice));
  return { mend: () => struck.then(() => mend?.(pids, installed)) };
};

/** Half of the time the fault meets the in-process path, and not a running daemon. */
const onEitherPath = (fault) => async (installed, dice) => {
  if (dice.below(2)) signal(await pidsOf(installed), 'SIGKILL');
  return fault(installed, dice);
};

/** As npm does it: the folder goes, and another build takes its place. */
async function upgrade(_pids, { dist }, dice) {
  fs.renameSync(dist, `${dist}.old`);
  fs.writeFileSync(join(`${dist}.old`, 'build-id'), `0.1.0-${dice.below(3)}\n`);
  await sleep(dice.below(20));
  fs.renameSync(`${dist}.old`, dist);
}

const STRANGERS = [
  (socket) => socket.end(),
  (socket) => socket.write('guess\n=0\n\0\0'),
  (socket) => socket.write('HTTP/1.1 400 Bad Request\r\n\r\n'),
  (socket) => socket.on('data', (chunk) => socket.write(chunk)),
  () => {},
];

const DAMAGE = [
  () => '',
  (bytes, dice) => bytes.subarray(0, dice.below(bytes.length + 1)),
  (bytes) => Buffer.alloc(bytes.length),
  (bytes, dice) => bytes.map((byte) => (dice.below(50) ? byte : dice.below(256))),
  (_bytes, dice) => dice.pick(['null', '[]', '{}', '{"version":1}', '{"version":1,"value":{}}', '{"version":99}']),
];

const withGit = (script) => (installed) => {
  const folder = join(installed.base, 'bin');
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  if (script) fs.writeFileSync(join(folder, 'git'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { env: { PATH: folder } };
};

const remount = (state, mode) => eventually(() => execFileSync('mount', ['-o', `remount,${mode}`, state]));

/**
 * Each sets a fault up, and returns how the calls are to be made and how a person would mend it. With `spoils`, the
 * fault may hold a harmless call back, which must then name the mend.
 */
export const FAULTS = {
  'the daemon is killed': inMidCall((pids) => signal(pids, 'SIGKILL')),
  'the daemon is told to end': inMidCall((pids) => signal(pids, 'SIGTERM')),
  'the daemon is stopped': inMidCall(
    (pids) => signal(pids, 'SIGSTOP'),
    (pids) => signal(pids, 'SIGCONT'),
  ),
  'the package is upgraded': async (installed, dice) => ({
    ...(await inMidCall(upgrade)(installed, dice)),
    spoils: true,
  }),
  async 'the address is stale'(installed) {
    writeAddress(addressOf(installed), { port: 1, knock: 'knock', proof: 'proof', pid: 0 });
    return {};
  },
  async 'a stranger listens'(installed, dice) {
    const behave = dice.pick(STRANGERS);
    const stranger = createServer((socket) => behave(socket.on('error', () => {}).unref()));
    await once(stranger.listen(0, '127.0.0.1'), 'listening');
    writeAddress(addressOf(installed), { port: stranger.address().port, knock: 'knock', proof: 'proof', pid: 0 });
    return { mend: () => void stranger.close() };
  },
  'the state folder is full': onEitherPath(({ state }) => {
    const filler = join(state, 'filler');
    try {
      fs.writeFileSync(filler, Buffer.alloc(32 << 20));
    } catch {
      // That is the point.
    }
    return { mend: () => fs.rmSync(filler), spoils: true };
  }),
  'the state folder is read-only': onEitherPath(async ({ state }) => {
    await remount(state, 'ro');
    return { mend: () => remount(state, 'rw'), spoils: true };
  }),
  'state is corrupt': onEitherPath(({ state }, dice) => {
    const names = fs.readdirSync(state, { recursive: true, encoding: 'utf8' }).sort();
    for (const path of names.map((name) => join(state, name))) {
      const isFile = fs.statSync(path, { throwIfNoEntry: false })?.isFile();
      if (isFile && dice.below(3) === 0) fs.writeFileSync(path, dice.pick(DAMAGE)(fs.readFileSync(path), dice));
    }
    return {};
  }),
  'the state is deleted': onEitherPath(({ state }) => {
    for (const name of fs.readdirSync(state)) fs.rmSync(join(state, name), { recursive: true, maxRetries: 3 });
    return {};
  }),
  'git is missing': onEitherPath((installed) => ({ ...withGit(undefined)(installed), spoils: true })),
  'git fails': onEitherPath((installed) => ({ ...withGit('echo fatal: no >&2; exit 128')(installed), spoils: true })),
  'git is locked': onEitherPath(({ project }) => {
    const lock = join(project, '.git/index.lock');
    fs.writeFileSync(lock, '');
    return { mend: () => fs.rmSync(lock) };
  }),
  'the payload is empty': onEitherPath(() => ({ garble: () => '', spoils: true })),
  'the payload is cut short': onEitherPath((_installed, dice) => ({
    garble: (payload) => payload.slice(0, dice.below(payload.length)),
    spoils: true,
  })),
  'the payload has 50 MB': onEitherPath(() => ({
    garble: (payload) => `{"padding":"${'x'.repeat(50e6)}",${payload.slice(1)}`,
    spoils: true,
  })),
};
