import type { RunGate } from '../core/command.ts';
import type { AgentName, Environment } from '../core/event.ts';
import type { Policy } from '../policy/policy.ts';
import type { Handler } from '../policy/sections/handlers.ts';
import type { Locations } from '../state/locations.ts';

/** One run of one handler. Plain data, so that it can be handed to a background process. */
export interface Job {
  handler: Handler;
  /** In Claude Code's terms. */
  payload: Record<string, unknown>;
  /** The tool's result in its own shape, whose names may tell a secret that `payload` holds as plain text. */
  structure?: unknown;
  settings: Omit<Policy['handlers'], 'list'>;
  agent: AgentName;
  sessionId: string;
  root: string;
  cwd: string;
  env: Environment;
  locations: Locations;
  seconds: number;
}

/** How a job may run things. */
export interface Means {
  signal: AbortSignal;
  /** Set for a sandboxed agent. */
  runGate?: RunGate;
}

const MOST_LABEL = 60;

/** A long part of a path may be a secret. */
const shortUrl = ({ host, pathname }: URL) => host + pathname.replace(/[^/]{16,}/g, '…');

/** What a handler is called in messages. */
export function labelOf({ type, statusMessage, command, url, server, tool, prompt }: Handler): string {
  const own = command ?? prompt ?? (url ? shortUrl(new URL(url)) : `${server} ${tool}`);
  const line = (statusMessage ?? (type === 'command' ? own : `${type}: ${own}`)).replace(/\s+/g, ' ');
  return line.length > MOST_LABEL ? `${line.slice(0, MOST_LABEL - 1)}…` : line;
}

/** Fills in `$NAME` and `${NAME}`, and `${NAME:-fallback}`. */
export const withVariables = (text: string, valueOf: (name: string) => string | undefined): string =>
  text.replace(
    /\$(?:([A-Z_][A-Z\d_]*)|\{(\w+)(?::-([^}]*))?\})/g,
    (_match, bare?: string, braced?: string, fallback?: string) => valueOf(bare ?? braced ?? '') || (fallback ?? ''),
  );

export const mapValues = <T, U>(record: Record<string, T> | undefined, change: (value: T) => U): Record<string, U> =>
  Object.fromEntries(Object.entries(record ?? {}).map(([key, value]) => [key, change(value)]));
