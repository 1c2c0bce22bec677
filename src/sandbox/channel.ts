/**
 * The one way through the sandbox's wall: a pipe between `gatehook sandbox` and its supervisor inside.
 * Hook events go out, to be judged where the policy's trust, the checkpoints and the log are. Gates and handlers come in, to be run.
 */
import type { Serializable } from 'node:child_process';
import type { HookCall, HookReply } from '../agents/protocol.ts';
import type { Ending, GateRun } from '../core/command.ts';
import { messageOf } from '../core/errors.ts';
import { isRecord } from '../core/text.ts';

export interface Launch {
  command: string[];
  cwd: string;
  /** The ports on this machine's loopback that the policy allows. */
  ports: { host: string; port: number }[];
}

/** What the outside answers. */
export interface Outside {
  launch: [undefined, Launch];
  hook: [HookCall, HookReply];
}

/** What the supervisor answers. */
export interface Inside {
  gate: [Omit<GateRun, 'signal'>, Ending];
  signal: [NodeJS.Signals, undefined];
}

type Calls<T> = Record<keyof T, [request: unknown, reply: unknown]>;
type Handlers<T extends Calls<T>> = {
  [Name in keyof T]: (request: T[Name][0], signal: AbortSignal) => Promise<T[Name][1]>;
};

interface Port {
  send?(message: Serializable, done: (error: Error | null) => void): boolean;
  on(event: 'message', listener: (message: unknown) => void): unknown;
}

/** Answers the other side with `handlers`, and returns the function by which to ask it. */
export function connect<Own extends Calls<Own>, Other extends Calls<Other>>(port: Port, handlers: Handlers<Own>) {
  const waiting = new Map<unknown, (message: Record<string, unknown>) => void>();
  const working = new Map<unknown, AbortController>();
  let asked = 0;
  // When the other side has gone, this one is about to end too.
  const send = (message: object) => port.send?.(message, () => {});

  async function answer({ ask: id, name, request }: Record<string, unknown>): Promise<void> {
    const controller = new AbortController();
    working.set(id, controller);
    try {
      send({ answer: id, reply: await handlers[name as keyof Own](request, controller.signal) });
    } catch (error) {
      send({ answer: id, error: messageOf(error) });
    } finally {
      working.delete(id);
    }
  }

  port.on('message', (message) => {
    if (!isRecord(message)) return;
    if ('ask' in message) void answer(message);
    else if ('abort' in message) working.get(message['abort'])?.abort();
    else waiting.get(message['answer'])?.(message);
  });

  return async <Name extends keyof Other>(name: Name, request: Other[Name][0], signal?: AbortSignal) => {
    signal?.throwIfAborted();
    const id = asked++;
    const abort = () => send({ abort: id });
    signal?.addEventListener('abort', abort);
    const answered = new Promise<Record<string, unknown>>((resolve) => waiting.set(id, resolve));
    send({ ask: id, name, request });
    const { reply, error } = await answered;
    waiting.delete(id);
    signal?.removeEventListener('abort', abort);
    if (typeof error === 'string') throw new Error(error);
    return reply as Other[Name][1];
  };
}
