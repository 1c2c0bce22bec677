import { undecodedEvent } from '../agents/decode.ts';
import { encode } from '../agents/encode.ts';
import { SCOPES, type Handler, type Scope } from '../agents/settings/settings.ts';
import { AGENT_NAMES, type AgentName } from '../core/event.ts';
import { shellQuote } from '../core/text.ts';
import { launcherPaths } from '../daemon/launcher.ts';
import type { Locations } from '../state/locations.ts';

const SHARED_LAUNCHER = '"${XDG_DATA_HOME:-$HOME/.local/share}/gatehook/hook"';
const NOT_INSTALLED = 'This project uses gatehook, which is not set up here. Install it and run: gatehook init';

/** The same text on every machine. Where gatehook was never installed, it warns and lets the event pass. */
function sharedCommand(agent: AgentName, eventName: string): string {
  const event = undecodedEvent({ agent, eventName, payload: '', cwd: '/', env: {} });
  const message = event.moment === 'session-start' ? NOT_INSTALLED : undefined;
  const reply = encode(event, { decision: 'pass', message }).stdout.trim();
  return [
    `gatehook=${SHARED_LAUNCHER}`,
    `[ -e "$gatehook" ] && exec "$gatehook" ${agent} shared ${eventName}`,
    ...(reply ? [`echo ${shellQuote(reply)}`] : []),
    `echo ${shellQuote(NOT_INSTALLED)} >&2`,
  ].join('; ');
}

/** The text that is registered. It must not change between versions, or Codex withdraws its trust. */
export function hookCommand(locations: Locations, agent: AgentName, scope: Scope, event: string): string {
  if (scope === 'shared') return sharedCommand(agent, event);
  const { bash, node } = launcherPaths(locations);
  // The one spelling that Git Bash, PowerShell and cmd all take.
  const launcher = process.platform === 'win32' ? `node "${node.replaceAll('\\', '/')}"` : shellQuote(bash);
  return `${launcher} ${agent} ${scope} ${event}`;
}

const OUR_COMMAND = new RegExp(
  String.raw`(?:gatehook/hook(?:\.mjs)?['"]?|exec "\$gatehook") (?:${AGENT_NAMES.join('|')}) (${SCOPES.join('|')}) \w+(?:$|; echo )`,
);

/** The scope that one of gatehook's handlers was registered with. Anyone else's has none. */
export function scopeOf(handler: Handler): Scope | undefined {
  const command = handler['command'] ?? handler['bash'];
  const written = typeof command === 'string' ? OUR_COMMAND.exec(command)?.[1] : undefined;
  return SCOPES.find((scope) => scope === written);
}
