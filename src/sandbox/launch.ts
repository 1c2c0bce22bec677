import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { HookCall, HookReply } from '../agents/protocol.ts';
import type { RunGate } from '../core/command.ts';
import { messageOf, UserError } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import { distFile } from '../core/package.ts';
import { shellQuote } from '../core/text.ts';
import { isWithin } from '../workspace/paths.ts';
import { realPath } from '../workspace/project.ts';
import { connect, type Inside, type Outside } from './channel.ts';
import type { Confines } from './confines.ts';
import { exitStatus } from './exit-status.ts';
import { loopbackPorts } from './loopback.ts';

export type Judge = (call: HookCall, options: { signal: AbortSignal; runGate: RunGate }) => Promise<HookReply>;

/** The sandbox is a session of its own, so the terminal's signals do not reach it by themselves. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGWINCH'] as const;

/** Variables in which an agent tells its hooks about itself. */
const AGENT_VARIABLE = /^(?:CLAUDE|CODEX|GEMINI|CURSOR|COPILOT)/;

const loadManager = async () => (await import('@anthropic-ai/sandbox-runtime')).SandboxManager;

function refusal(cause: string): UserError {
  const mend =
    process.platform === 'linux'
      ? ' It needs bubblewrap, socat and ripgrep (on Debian: apt install bubblewrap socat ripgrep), and unprivileged user namespaces.'
      : '';
  return new UserError(`the sandbox cannot start, so nothing was run: ${cause}.${mend}`);
}

export async function assertAvailable(): Promise<void> {
  const manager = await loadManager();
  if (process.platform === 'win32' || !manager.isSupportedPlatform()) {
    throw refusal('it works only on Linux, macOS and WSL 2');
  }
  // A warning means that it would start, but with a hole in it.
  const { errors, warnings } = manager.checkDependencies();
  if (errors.length + warnings.length > 0) throw refusal([...errors, ...warnings].join('; '));
}

/** What runs outside must never be found in a folder that can be written from inside. */
function safePath({ writable }: Confines): string {
  const isSafe = (folder: string) => isAbsolute(folder) && !writable.some((each) => isWithin(realPath(folder), each));
  return (process.env['PATH'] ?? '').split(delimiter).filter(isSafe).join(delimiter);
}

/**
 * The library's network bridge is a socat in our process group, so the first Ctrl-C would cut the network of a command
 * that lives on. This stand-in takes it out of the group, and ends it with us instead.
 */
function detachedSocat(folder: string): string | undefined {
  const path = join(folder, 'socat');
  writeFileSync(path, '#!/bin/sh\nexec setsid setpriv --pdeathsig TERM socat "$@"\n', { mode: 0o700 });
  return spawnSync(path, ['-V']).status === 0 ? path : undefined;
}

/** The shell command that starts the supervisor in the sandbox. */
async function wrapSupervisor(confines: Confines, scratch: string, ownFolder: string): Promise<string> {
  const manager = await loadManager();
  await manager.initialize({
    network: { allowedDomains: confines.domains, deniedDomains: [], allowLocalBinding: true },
    filesystem: {
      allowWrite: [...confines.writable, scratch],
      denyWrite: [...confines.readOnly, ownFolder],
      denyRead: confines.hidden,
    },
    allowPty: true,
    socatPath: detachedSocat(ownFolder),
  });
  const variables = { ...confines.env, TMPDIR: scratch, CLAUDE_CODE_TMPDIR: scratch };
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const supervisor = ['exec', 'env', ...assignments, process.execPath, distFile('supervisor.js')];
  // On Linux the library blocks a list of names in the current folder by mounting devices on them, even where there is
  // no such file. In a project they would break `git add -A`.
  if (process.platform === 'linux') process.chdir(ownFolder);
  return manager.wrapWithSandbox(supervisor.map(shellQuote).join(' '));
}

const only = (env: Environment, keep: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(env).filter(([name]) => keep(name)));

async function supervise(wrapped: string, given: Environment, launch: Outside['launch'][1], judge: Judge) {
  const child = spawn('/bin/sh', ['-c', `exec ${wrapped}`], {
    env: { ...given, PATH: process.env['PATH'], GATEHOOK_PATH: given['PATH'] },
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    detached: true,
  });
  let hasStarted = false;
  const ask = connect<Outside, Inside>(child, {
    async launch() {
      hasStarted = true;
      return launch;
    },
    hook(call, signal) {
      // Judging runs git, out here. A variable from inside, such as PATH, could make that anything.
      const env = { ...process.env, ...only(call.env, (name) => AGENT_VARIABLE.test(name)) };
      const runGate: RunGate = ({ signal: gateSignal, ...run }) => {
        const added = only(run.env, (name) => run.env[name] !== env[name]);
        return ask('gate', { ...run, env: { ...call.env, ...added } }, gateSignal);
      };
      return judge({ ...call, env }, { signal, runGate });
    },
  });
  // The library would shut its proxy down at the first Ctrl-C, which the command may well survive.
  for (const name of SIGNALS)
    process.removeAllListeners(name).on(name, () => void (hasStarted ? ask('signal', name) : child.kill(name)));
  const status = await exitStatus(child);
  if (!hasStarted) throw refusal(`it ended with status ${status}`);
  return status;
}

/** Runs a command within its confines, answers its hooks meanwhile, and resolves to its exit status. */
export async function runSandboxed(command: string[], cwd: string, confines: Confines, judge: Judge): Promise<number> {
  const given = { ...process.env };
  const folder = realPath(mkdtempSync(join(tmpdir(), 'gatehook-')));
  const [scratch, own] = [join(folder, 'tmp'), join(folder, 'own')];
  try {
    for (const each of [scratch, own]) mkdirSync(each);
    process.env['PATH'] = safePath(confines);
    const wrapped = await wrapSupervisor(confines, scratch, own).catch((error: unknown) => {
      throw refusal(messageOf(error));
    });
    // A commit gate is handed an index in a temporary file, which it must be able to reach.
    process.env['TMPDIR'] = scratch;
    return await supervise(wrapped, given, { command, cwd, ports: loopbackPorts(confines.domains) }, judge);
  } finally {
    process.chdir('/');
    await (await loadManager()).reset();
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // A tool left something read-only there. It is in the temp folder, and will go with it.
    }
  }
}
