import type { AgentName, Environment, Event } from '../core/event.ts';
import { onWindows, type Adapter } from './adapter.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { gemini } from './gemini.ts';

export interface HookCall {
  /** The agent whose settings registered the hook. */
  agent: AgentName;
  scope?: string;
  /** The agent's own name for the event that the hook was registered for. */
  eventName?: string;
  payload: string;
  cwd: string;
  env: Environment;
}

export interface HookReply {
  stdout: string;
  stderr: string;
  exitCode: number;
}

export const adapters: Readonly<Record<AgentName, Adapter>> = { claude, codex, gemini, cursor, copilot };

/** Text from a start-up file voids a JSON reply. PowerShell loses exit code 2, so on Windows JSON is still safer. */
export const isNoisy = (agent: AgentName, env: Environment): boolean =>
  !onWindows(env) && adapters[agent].hasNoisyShell?.(env) === true;

/** Whether a `defer` holds. Elsewhere it is sent as a `deny`. */
export const canDefer = (event: Event): boolean => adapters[event.agent].defers?.(event) === true;
