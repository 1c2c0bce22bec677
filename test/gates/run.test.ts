import { expect, test } from 'vitest';
import { failureOf, runCommand } from '../../src/gates/run.ts';
import { testHome } from '../support/home.ts';
import { eventually, isRunning } from '../support/wait.ts';

function setUp() {
  const home = testHome({}, { git: false });
  const controller = new AbortController();
  const run = async (command, seconds = 50) =>
    failureOf(
      await runCommand({ command, seconds, cwd: home.project, env: home.env, signal: controller.signal }),
      seconds,
    );
  const allEnded = () =>
    eventually(() => expect(home.read('pids').trim().split('\n').map(Number).filter(isRunning)).toEqual([]));
  return { home, run, controller, allEnded };
}

test('a failure carries the end of both streams, in order and without colours', async () => {
  const failure = await setUp().run(
    String.raw`seq 1 50000; printf '\033[31mred\033[0m\n' >&2; printf '1%%\r100%%\r\n'; exit 3`,
  );
  expect(failure.how).toBe('failed with exit code 3');
  expect(failure.tail).toMatch(/^49963\n[^]*\n50000\nred\n100%$/);
});

test('a gate that reads its input does not hang', async () => {
  expect(await setUp().run('cat')).toBeUndefined();
});

test('what a passing gate left in the background ends with it', async () => {
  const { run, allEnded } = setUp();
  expect(await run('sleep 600 & echo $! > pids')).toBeUndefined();
  await allEnded();
});

test('a gate that overruns fails', async () => {
  expect(await setUp().run('sleep 600', 0.1)).toMatchObject({ timedOut: true, how: 'did not finish in 0.1 s' });
});

test.runIf(process.platform === 'linux')('a gate that is cut short takes even detached processes along', async () => {
  const { home, run, controller, allEnded } = setUp();
  const running = run(
    `trap '' TERM; sleep 600 & echo $! > pids; setsid sh -c 'echo $$ >> pids; touch up; exec sleep 600' & wait`,
  );
  await eventually(() => expect(home.exists('up')).toBe(true));
  controller.abort();
  await running;
  await allEnded();
});
