/**
 * Checks and MCP connections live in helper processes, which stay warm between events. Unlike a thread, a process can
 * always be ended, and takes nothing with it when it runs out of memory. Requests and replies are lines of JSON.
 */
import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { distFile } from '../core/package.ts';
import { endGroup, runCommand, start } from '../gates/run.ts';
import type { Services } from './host.entry.ts';
import { REPLY_MARK, type HostReply } from './host-wire.ts';
import type { Job, Means } from './job.ts';
import { describeEnding } from './reply.ts';
import { direct } from './types/command.ts';

const IDLE_MILLISECONDS = 5 * 60_000;
const MOST_HOSTS = 16;
/** For starting Node and loading the code, which is not the check's own time. */
const START_SECONDS = 15;

/** Requests with the same `key`, from the same session, go to the same process. */
type Setting = Pick<Job, 'root' | 'env' | 'sessionId' | 'seconds'> & { key: string };

const hosts = new Map<string, Host>();

const launch = ({ root, env }: Setting) => ({
  ...direct(process.execPath, '--max-old-space-size=1024', distFile('host.js')),
  cwd: root,
  env: { ...env, NODE_OPTIONS: '' },
});

function replyIn(line: string): HostReply | undefined {
  const at = line.indexOf(REPLY_MARK);
  return at < 0 ? undefined : (JSON.parse(line.slice(at + REPLY_MARK.length)) as HostReply);
}

class Host {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (reply: HostReply) => void>();
  private readonly idle = setTimeout(() => this.endIfIdle(), IDLE_MILLISECONDS).unref();
  private asked = 0;

  constructor(
    private readonly name: string,
    setting: Setting,
  ) {
    this.child = start({ ...launch(setting), input: '' });
    const { stdin, stdout, stderr, stdio } = this.child;
    let complaint = '';
    stdin?.on('error', () => {});
    stderr?.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-4000)));
    createInterface({ input: stdout as Socket }).on('line', (line) => {
      const reply = replyIn(line);
      if (reply) this.waiting.get(reply.id)?.(reply);
    });
    this.child.once('error', ({ message }) => this.end(`could not start: ${message}`));
    this.child.once('exit', (code, signal) => {
      const cause = /^.*error.*$/im.exec(complaint)?.[0];
      this.end(`ended its process (${signal ?? `exit code ${code}`})${cause ? `: ${cause}` : ''}`);
    });
    // While a request is waiting, its timer keeps this process alive.
    for (const handle of [this.child, ...stdio]) (handle as Socket | null)?.unref();
  }

  endIfIdle(): void {
    if (this.waiting.size === 0) this.end('');
  }

  private end(error: string): void {
    if (hosts.get(this.name) === this) hosts.delete(this.name);
    clearTimeout(this.idle);
    endGroup(this.child);
    for (const [id, resolve] of this.waiting) resolve({ id, error });
  }

  async ask(message: object, seconds: number): Promise<HostReply> {
    const id = this.asked++;
    const limit = (most: number) => setTimeout(() => this.end(`did not finish in ${seconds} s`), most * 1000);
    let timer = limit(seconds + (id === 0 ? START_SECONDS : 0));
    try {
      return await new Promise((resolve) => {
        this.waiting.set(id, (reply) => {
          if (!reply.started) return resolve(reply);
          clearTimeout(timer);
          timer = limit(seconds);
        });
        this.child.stdin?.write(`${JSON.stringify({ id, ...message })}\n`);
      });
    } finally {
      clearTimeout(timer);
      this.waiting.delete(id);
      this.idle.refresh();
    }
  }
}

/** In the sandbox, each request has a process of its own. */
async function askOnce(message: object, setting: Setting, { signal, runGate = runCommand }: Means): Promise<HostReply> {
  const input = `${JSON.stringify({ id: 0, ...message })}\n`;
  const ending = await runGate({ ...launch(setting), input, seconds: setting.seconds + 2, signal });
  const reply = ending.stdout
    .split('\n')
    .map(replyIn)
    .find((each) => each && !each.started);
  return reply ?? { id: 0, error: describeEnding(ending, setting.seconds) ?? 'gave no answer' };
}

function hostFor(setting: Setting): Host {
  const name = JSON.stringify([setting.sessionId, setting.root, setting.key]);
  const host = hosts.get(name) ?? new Host(name, setting);
  // The one that was used longest ago comes first.
  hosts.delete(name);
  for (const other of hosts.values()) if (hosts.size >= MOST_HOSTS) other.endIfIdle();
  hosts.set(name, host);
  return host;
}

export async function askHost<Name extends keyof Services>(
  service: Name,
  request: Parameters<Services[Name]>[0],
  setting: Setting,
  means: Means,
): Promise<Awaited<ReturnType<Services[Name]>>> {
  const message = { service, request };
  const { result, error } = await (means.runGate
    ? askOnce(message, setting, means)
    : hostFor(setting).ask(message, setting.seconds));
  if (error !== undefined) throw new Error(error);
  return result as Awaited<ReturnType<Services[Name]>>;
}
