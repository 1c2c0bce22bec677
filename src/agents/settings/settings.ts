import { basename, dirname } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Environment } from '../../core/event.ts';
import { isRecord } from '../../core/text.ts';
import { readText } from '../../state/files.ts';
import type { Project } from '../../workspace/project.ts';
import type { Tools } from '../tools.ts';

/** `project` is one person's, for one project. `shared` is meant to be committed. */
export const SCOPES = ['user', 'project', 'shared'] as const;
export type Scope = (typeof SCOPES)[number];

/** Where an agent would be started. */
export interface Site {
  project: Project;
  home: string;
  env: Environment;
}

export type Handler = Record<string, unknown>;

/** One hook as it stands in a settings file, or should. */
export interface Hook {
  event: string;
  /** For agents that nest handlers in groups. The others have it in the handler. */
  matcher?: string;
  handler: Handler;
}

/** A hook in a file, with its group's index and its index in that group. */
export interface PlacedHook extends Hook {
  file: string;
  position: number[];
}

export interface Trust {
  /** `pending`: the agent asks when it starts, and does nothing unguarded meanwhile. `unknown`: it keeps no readable record. */
  state: 'trusted' | 'untrusted' | 'pending' | 'unknown';
  /** What the person has to do. */
  step?: string;
}

/** How one agent is set up. */
export interface AgentSettings {
  title: string;
  /** Any of these on the `PATH`, or any of the `folders`, shows that the agent is in use. */
  programs: string[];
  folders(site: Site): string[];
  /** The working tree whose files the agent reads, where that is not always the one that it runs in. */
  checkout?(project: Project, scope: Scope): string;
  /** Absolute for `user`, and otherwise relative to the checkout. */
  files(site: Site): Record<Scope, string>;
  /** `grouped`: `hooks.EVENT[].hooks[]`. `flat`: `hooks.EVENT[]`, beside `version: 1`. */
  layout: 'grouped' | 'flat';
  /** What the agent's JSON parser puts up with. It loads no hooks from a file with anything else. */
  tolerates: { comments: boolean; byteOrderMark: boolean };
  /** Those that are always registered. */
  hooks(commandFor: (event: string) => string): Hook[];
  /** One more, for a handler or a notification. */
  hook(event: string, command: string, matcher?: string): Hook;
  /** A matcher for the tools that `hooks` leave out. */
  otherTools: string;
  /** The payload that the agent would send before it runs `command`. */
  probe(call: { session: string; cwd: string; command: string }): { event: string; payload: object };
  trust(site: Site, hooks: PlacedHook[]): Trust;
  /** Settings that keep the hooks from running, each as a sentence. */
  switchedOff(site: Site): string[];
  /** A folder that has to exist in a worktree for the agent to load the project's hooks there. */
  worktreeMarker?: string;
  /** What the hooks of one project do not cover. */
  uncovered?: string;
}

/** Only the tools that can matter: when a hook fails closed, the agent can still ask a question or end its turn. */
export const toolPattern = (tools: Tools, mcp: string): string => `^(${[...Object.keys(tools), mcp].join('|')})$`;

export const otherToolsPattern = (pattern: string): string => `^(?!${pattern.slice(1)}).*$`;

/**
 * Keeps the bash that starts a hook from reading a start-up file, whose output would void the reply. With a low `SHLVL`
 * and a socket for its input, bash takes itself for a remote shell and reads ~/.bashrc.
 */
export const QUIET_SHELL = { BASH_ENV: '', SHLVL: '1' };

export const mainCheckout = ({ root, git }: Project): string =>
  git && basename(git.common) === '.git' && git.dir !== git.common ? dirname(git.common) : root;

export const valueAt = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((owner, key) => (isRecord(owner) ? owner[key] : undefined), value);

/** Looks into an agent's JSON file, as far as it can be parsed. */
export const settingIn = (file: string, ...keys: string[]): unknown => valueAt(parse(readText(file) ?? ''), ...keys);

export const filesThatSet = (files: string[], key: string): string[] =>
  files.filter((file) => settingIn(file, key) === true).map((file) => `${file} sets ${key}.`);

/** A probe in Claude Code's terms, which Codex shares and Gemini CLI only renames. */
export const shellProbe =
  (event: string, tool: string): AgentSettings['probe'] =>
  ({ session, cwd, command }) => ({
    event,
    payload: { session_id: session, cwd, hook_event_name: event, tool_name: tool, tool_input: { command } },
  });
