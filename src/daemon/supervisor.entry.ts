// The first process inside `gatehook sandbox`. It starts the command, stands in for the daemon, and runs the gates
// and handlers.
import { spawn } from 'node:child_process';
import { hasCode, messageOf } from '../core/errors.ts';
import { runCommand } from '../gates/run.ts';
import { connect, type Inside, type Outside } from '../sandbox/channel.ts';
import { exitStatus } from '../sandbox/exit-status.ts';
import { forwardPort } from '../sandbox/loopback.ts';
import { formatAddress, SANDBOX_VARIABLE } from './address.ts';
import { listen } from './listener.ts';

let group: number | undefined;

function signalCommand(name: NodeJS.Signals): undefined {
  if (group) process.kill(-group, name);
  else if (name !== 'SIGWINCH') process.exit(1);
}

const ask = connect<Inside, Outside>(process, {
  gate: (run, signal) => runCommand({ ...run, signal }),
  signal: async (name) => signalCommand(name),
});
process.on('disconnect', () => signalCommand('SIGKILL'));

async function supervise(): Promise<never> {
  const { address } = await listen({ hook: (call, signal) => ask('hook', call, signal) });
  const { command, cwd, ports } = await ask('launch', undefined);
  const [program = '', ...args] = command;
  const { GATEHOOK_PATH: PATH, ...inherited } = process.env;

  for (const port of process.platform === 'linux' ? ports : []) {
    await forwardPort(port, new URL(inherited['HTTP_PROXY'] ?? '')).catch((error: unknown) => {
      const isListedTwice = ports.some((other) => other !== port && other.port === port.port);
      if (!isListedTwice) console.error(`gatehook: port ${port.port} is closed in the sandbox: ${messageOf(error)}`);
    });
  }

  try {
    const env = { ...inherited, PATH, PWD: cwd, [SANDBOX_VARIABLE]: formatAddress(address) };
    const child = spawn(program, args, { cwd, env, stdio: 'inherit', detached: true });
    group = child.pid;
    process.exit(await exitStatus(child));
  } catch (error) {
    const isMissing = hasCode(error, 'ENOENT');
    console.error(`gatehook: ${program}: ${isMissing ? 'command not found' : messageOf(error)}`);
    process.exit(isMissing ? 127 : 126);
  }
}

void supervise();
