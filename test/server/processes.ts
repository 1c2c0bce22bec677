import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { BIN } from '../support/home.ts';

/** Starts `gatehook serve` or `gatehook ui` as a person would, and resolves once it has printed its address. */
export async function startProcess(home, args, env = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd: home.project, env: { ...home.env, ...env } });
  const exited = once(child, 'close');
  const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return (await exited)[0];
  };
  onTestFinished(() => stop('SIGKILL'));
  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        const [address] = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((output += chunk)) ?? [];
        if (address) resolve(address);
      });
    }
    void exited.then(() => reject(new Error(output)));
  });
  return { url, stop, secret: /gatehook_\w+/.exec(output)?.[0], output: () => output };
}
