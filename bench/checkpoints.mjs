// What a checkpoint adds to a hook, beside `git status` in the same repository, and how its store grows.
//   node bench/checkpoints.mjs [FILES...]      (10000 and 100000 by default)
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, milliseconds, withHome } from './support.mjs';

const ROUNDS = 21;
const FILES_PER_FOLDER = 10;
const EDITS = 20;

const folderOf = (n) =>
  join(
    'src',
    ...String(Math.floor(n / FILES_PER_FOLDER))
      .padStart(4, '0')
      .match(/../g),
  );
const fileOf = (n) => join(folderOf(n), `module-${n}.txt`);

async function measure(files, { home, project, run, install }) {
  for (let n = 0; n < files; n++) {
    if (n % FILES_PER_FOLDER === 0) mkdirSync(join(project, folderOf(n)), { recursive: true });
    writeFileSync(join(project, fileOf(n)), `${randomBytes(16).toString('hex')}\n`.repeat(30));
  }
  run('git', ['add', '-A']);
  run('git', ['-c', 'gc.auto=0', 'commit', '-qm', 'Start']);
  run('git', ['gc', '-q']);

  const fire = install();
  let calls = 0;
  /** The time of the hook before a call, and of the one after it. */
  function call(command, act = () => {}) {
    const fields = { tool_name: 'Bash', tool_input: { command }, tool_use_id: `call-${calls++}` };
    let said = '';
    const before = milliseconds(() => (said += fire('PreToolUse', fields)));
    act();
    const after = milliseconds(() => (said += fire('PostToolUse', { ...fields, tool_response: {} })));
    return { before, after, said };
  }
  const store = join(home, '.local/state/gatehook/checkpoints');
  const storeKilobytes = () => Number.parseInt(run('du', ['-sk', store]));
  const policy = join(home, '.config/gatehook/gatehook.yaml');
  mkdirSync(join(policy, '..'), { recursive: true });
  /** The user's policy is read afresh for each event, so both settings can be timed in turn. */
  function withoutCheckpoints(work) {
    writeFileSync(policy, 'checkpoints: { enabled: false }\n');
    const result = work();
    rmSync(policy);
    return result;
  }

  withoutCheckpoints(() => call('ls'));
  await sleep(2500);
  call('ls');
  if (existsSync(store)) throw new Error('a read-only command took a checkpoint');
  const first = milliseconds(() => {
    while (call('frobnicate').said);
  });
  await sleep(2500);
  for (let round = 0; round < 3; round++) call('frobnicate');
  run('git', ['status']);

  const rounds = Array.from({ length: ROUNDS }, () => ({
    status: milliseconds(() => run('git', ['status'])),
    on: call('frobnicate'),
    off: withoutCheckpoints(() => call('frobnicate')),
    readOn: call('ls'),
    readOff: withoutCheckpoints(() => call('ls')),
  }));
  if (rounds.some(({ on }) => on.said)) throw new Error('a checkpoint failed');
  const typical = (pick) => median(rounds.map(pick));
  const status = typical((round) => round.status);
  const figure = (ms) => `${ms.toFixed(1)} ms, ${(ms / status).toFixed(2)}x git status`;

  const sizeBefore = storeKilobytes();
  const edits = Array.from({ length: EDITS }, (_, n) =>
    call('frobnicate', () => appendFileSync(join(project, fileOf((n * 499) % files)), 'one more line\n')),
  );
  const growth = (storeKilobytes() - sizeBefore) / EDITS;

  console.log(`${files} files; git status takes ${status.toFixed(1)} ms`);
  console.log(`  nothing changed, before the call  ${figure(typical(({ on, off }) => on.before - off.before))}`);
  console.log(`  nothing changed, after the call   ${figure(typical(({ on, off }) => on.after - off.after))}`);
  console.log(`  read-only command                 ${figure(typical((r) => r.readOn.before - r.readOff.before))}`);
  const afterEdit = median(edits.map(({ after }) => after)) - typical(({ off }) => off.after);
  console.log(`  one file changed, after the call  ${figure(afterEdit)}`);
  console.log(`  first checkpoint                  ${(first / 1000).toFixed(1)} s, ${sizeBefore} KB`);
  console.log(`  growth for one changed file       ${growth.toFixed(0)} KB`);
}

const sizes = process.argv.slice(2).map(Number);
for (const files of sizes.length > 0 ? sizes : [10_000, 100_000]) await withHome((home) => measure(files, home));
