import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  checkpointFile,
  closeCheckpoint,
  listCheckpoints,
  takeCheckpoint,
} from '../../src/workspace/checkpoints/checkpoint.ts';
import { prune } from '../../src/workspace/checkpoints/retention.ts';
import { snapshotProject } from '../../src/workspace/checkpoints/snapshot.ts';
import { Store } from '../../src/workspace/checkpoints/store.ts';
import { History } from '../../src/workspace/checkpoints/undo.ts';
import { BIN, testHome, writeFiles } from '../support/home.ts';
import { describeTree, LIMITS, workingProject } from './support.ts';

const manyFiles = (count, content = (n) => `file ${n}\n`) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`many/${n % 20}/${n}.txt`, content(n)]));

async function record(store, act) {
  const request = { call: 'test', places: [{ root: store.root, isProject: true }], repositories: [] };
  const { checkpoint } = await takeCheckpoint(store, request, LIMITS);
  await act();
  await closeCheckpoint(store, checkpoint, LIMITS);
  return checkpoint;
}

const undo = (store, checkpoint) => new History(store, listCheckpoints(store), LIMITS).undo(checkpoint, {});

const NAMES = [
  'a',
  'b',
  'A',
  'x.txt',
  'sp ace',
  '-rf',
  'new\nline',
  '"q\\',
  ':(top)*',
  'caf\xc3\xa9',
  'bad\xff',
  'git~1',
  '__proto__',
];
const path = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const content = fc.oneof(
  fc.uint8Array({ maxLength: 300 }),
  fc.constantFrom('', 'a\r\nb\r\n', 'a\nb\r\n', '$Id: x $\n'),
);
const operation = fc.record({
  kind: fc.constantFrom(
    'write',
    'write',
    'write',
    'link',
    'folder',
    'remove',
    'chmod',
    'move',
    'repository',
    'attributes',
  ),
  path,
  other: path,
  content,
  mode: fc.constantFrom(0o644, 0o600, 0o755, 0o444, 0o664, 0o750),
  existing: fc.nat(),
});

/** Applies one random operation. None follows a symlink. */
function apply(root, { kind, path, other, content, mode, existing }) {
  const at = (name) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, 'latin1')]);
  const entries = Object.entries(describeTree(root, { skip: /(^|\/)\.git$/ })).slice(1);
  const [chosen, what] = entries[existing % entries.length] ?? [];
  const makeFolder = (name) => {
    if (name === '.') return;
    makeFolder(dirname(name));
    if (fs.lstatSync(at(name), { throwIfNoEntry: false })?.isDirectory()) return;
    fs.rmSync(at(name), { force: true });
    fs.mkdirSync(at(name));
  };
  const remove = (name) => {
    const stats = fs.lstatSync(at(name), { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const each of fs.readdirSync(at(name), 'latin1')) remove(`${name}/${each}`);
    if (stats) (stats.isDirectory() ? fs.rmdirSync : fs.unlinkSync)(at(name));
  };
  const clear = (name) => [makeFolder(dirname(name)), remove(name)];

  if (kind === 'write' || kind === 'link') clear(path);
  if (kind === 'write') fs.writeFileSync(at(path), content);
  if (kind === 'write') fs.chmodSync(at(path), mode);
  if (kind === 'link') fs.symlinkSync(Buffer.from(other, 'latin1'), at(path));
  if (kind === 'folder') makeFolder(path);
  if (kind === 'attributes') fs.writeFileSync(at('.gitattributes'), '* text eol=crlf ident\n');
  if (kind === 'repository') {
    for (const name of ['objects', 'refs']) makeFolder(`${path}/.git/${name}`);
    fs.writeFileSync(at(`${path}/.git/HEAD`), 'ref: refs/heads/main\n');
  }
  if (!chosen) return;
  if (kind === 'remove') remove(chosen);
  if (kind === 'chmod' && !what.startsWith('link'))
    fs.chmodSync(at(chosen), what.endsWith('folder') ? mode | 0o700 : mode);
  if (kind === 'move') fs.renameSync(at(chosen), at(`moved-${existing}-${entries.length}`));
}

test('whatever the tree and the changes, undo gives back the original', async () => {
  const home = testHome();
  fs.appendFileSync(`${home.home}/.gitconfig`, '[core]\nautocrlf = true\n');
  let runs = 0;
  const operations = (most) => fc.array(operation, { minLength: 1, maxLength: most, size: 'max' });
  const property = fc.asyncProperty(operations(25), operations(5), operations(8), async (first, earlier, changes) => {
    const root = `${home.project}/${runs++}`;
    fs.mkdirSync(root);
    const store = new Store(home.locations, root, home.env);
    for (const each of first) apply(root, each);
    await record(store, () => earlier.forEach((each) => apply(root, each)));
    const original = describeTree(root);
    const checkpoint = await record(store, () => changes.forEach((each) => apply(root, each)));
    expect((await undo(store, checkpoint)).failed).toEqual([]);
    expect(describeTree(root)).toEqual(original);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 40), endOnFailure: true });
}, 600_000);

test('a large project, whose files git checks, misses no kind of change', async () => {
  const app = workingProject();
  app.write(manyFiles(600));
  await snapshotProject(app.store, LIMITS);
  await sleep(2100);
  const original = app.tree();
  const checkpoint = await record(app.store, () => {
    const { atime, mtime } = fs.statSync(app.path('many/1/1.txt'));
    app.write({ 'many/1/1.txt': 'FILE 1\n', 'many/2/new.txt': '' });
    fs.utimesSync(app.path('many/1/1.txt'), atime, mtime);
    fs.chmodSync(app.path('many/3/3.txt'), 0o600);
    fs.chmodSync(app.path('many/4'), 0o700);
    fs.renameSync(app.path('many/5'), app.path('many/five'));
    fs.symlinkSync('five', app.path('many/5'));
    app.remove('many/6', 'many/7/7.txt');
    app.write({ 'many/6': 'now a file', 'many/7/7.txt/now': 'a folder' });
  });
  await undo(app.store, checkpoint);
  expect(app.tree()).toEqual(original);
});

test('a second change within one second, of the same size and time, is seen', async () => {
  const app = workingProject();
  const put = (text) => [app.write({ same: text }), fs.utimesSync(app.path('same'), 1000, 1000)];
  const trees = new Set();
  for (const text of ['a', 'b', 'c', 'd']) {
    put(text);
    trees.add((await snapshotProject(app.store, LIMITS)).tree);
  }
  expect(trees.size).toBe(4);
});

/** Kills a run of gatehook, and any git that it started, as soon as `hasBegun`. */
async function killMidway(app, args, hasBegun, input = '') {
  const child = spawn(process.execPath, [BIN, ...args], { cwd: app.project, env: app.env, detached: true });
  const closed = once(child, 'close');
  child.stdin.end(input);
  await vi.waitUntil(hasBegun, { interval: 1, timeout: 30_000 });
  process.kill(-Number(child.pid), 'SIGKILL');
  await closed;
}

test('a kill in mid-checkpoint or mid-undo loses nothing', async () => {
  const app = workingProject();
  app.write(manyFiles(3000));
  const original = app.tree();
  const payload = {
    hook_event_name: 'PreToolUse',
    cwd: app.project,
    tool_name: 'Bash',
    tool_input: { command: 'frob' },
  };
  const isWritingIndex = () =>
    fs.existsSync(app.store.path('indexes')) && fs.readdirSync(app.store.path('indexes')).length > 0;
  await killMidway(app, ['hook', 'claude'], isWritingIndex, JSON.stringify(payload));
  expect(app.tree()).toEqual(original);

  await app.opaque(() => app.remove('many'));
  await killMidway(app, ['undo', '--yes'], () => app.exists('many/0/0.txt'));
  const partial = describeTree(app.project, { skip: /^(node_modules|dist)$|\.tmp$/ });
  expect(original).toMatchObject(partial);
  app.undo('--yes');
  expect(app.tree()).toEqual(original);
});

test('when writes fail for want of room, undo keeps what is there and can be run again', async () => {
  const app = workingProject();
  app.write({ 'big.bin': 'x'.repeat(500_000) });
  const original = app.tree();
  await app.opaque(() => [app.write({ 'big.bin': 'small' }), app.remove('notes')]);
  const cramped = app.run('sh', [
    '-c',
    'ulimit -f 200; trap "" XFSZ; exec "$0" "$1" undo --yes',
    process.execPath,
    BIN,
  ]);
  expect(cramped).toMatchObject({ status: 1, stdout: expect.stringMatching(/Could not put back .*big\.bin/) });
  expect(app.read('big.bin')).toBe('small');
  app.undo('--yes');
  expect(app.tree()).toEqual(original);
});

const DAY = 86_400_000;

test('old checkpoints go with their content, but one before a loss stays', async () => {
  const app = workingProject();
  app.write({ 'dist/x': '', 'brief.txt': 'here for one call' });
  const brief = app.git('hash-object', 'brief.txt').trim();
  await record(app.store, () => app.remove('brief.txt'));
  const { message } = await app.opaque(() => app.remove('notes'));
  expect(message).toContain('work-lost');

  await prune(app.store, LIMITS, Date.now() + 6 * DAY);
  expect(listCheckpoints(app.store)).toHaveLength(2);
  await prune(app.store, LIMITS, Date.now() + 8 * DAY);
  expect(listCheckpoints(app.store)).toHaveLength(1);
  await expect(app.store.contents([brief])).rejects.toThrow('missing');
  app.undo('--yes');
  expect(app.exists('notes/ideas.md')).toBe(true);

  await prune(app.store, LIMITS, Date.now() + 91 * DAY);
  expect(fs.existsSync(app.store.folder)).toBe(false);
});

test('a store past its size loses its oldest checkpoints first', async () => {
  const app = workingProject();
  const ids = [];
  for (let n = 0; n < 4; n++) {
    const noise = crypto.getRandomValues(new Uint8Array(65_000));
    const checkpoint = await record(app.store, () => writeFiles(app.project, { noise }));
    expect(checkpointFile(app.store, checkpoint).read()).toBeDefined();
    ids.unshift(checkpoint.id);
  }
  await prune(app.store, { ...LIMITS, maxStoreBytes: 230_000 }, Date.now() + DAY);
  expect(listCheckpoints(app.store).map(({ id }) => id)).toEqual(ids.slice(0, 2));
});

test.each(['git/HEAD', 'git/config', 'git/packed-refs', 'notes', 'indexes', 'git/objects'])(
  'a store whose %s is damaged mends itself',
  async (name) => {
    const app = workingProject();
    await app.opaque(() => app.write({ 'README.md': 'changed' }));
    const top = app.store.path(name);
    const isFolder = fs.statSync(top, { throwIfNoEntry: false })?.isDirectory();
    const entries = isFolder ? fs.readdirSync(top, { recursive: true, withFileTypes: true }) : [];
    const files = entries.filter((entry) => entry.isFile()).map((entry) => `${entry.parentPath}/${entry.name}`);
    for (const file of isFolder ? files : [top]) {
      fs.rmSync(file, { force: true });
      fs.writeFileSync(file, 'damaged');
    }
    // Damage to an object shows only when it is read.
    if (name === 'git/objects') expect(app.gatehook('undo', '--list').stderr).toContain('cannot be read');
    const original = app.tree();
    expect((await app.opaque(() => app.remove('notes'))).before.stdout).toBe('');
    app.undo('--yes');
    expect(app.tree()).toEqual(original);
  },
);
