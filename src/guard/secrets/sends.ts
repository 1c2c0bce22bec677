import { basename } from 'node:path';
import type { Effect } from '../../core/effect.ts';
import type { Action } from '../../core/event.ts';
import type { Verdict } from '../../core/verdict.ts';
import type { Secret } from '../../secrets/secret.ts';
import { type Inquiry, listSecrets, namesRemoteUrl, withoutLocalTokens } from './inquiry.ts';
import { SECRET_SEND } from './secrets.rules.ts';

/** Programs that pass on what they are given. A database client only signs in with it. */
const SENDERS =
  /^(?:curl|wget|https?|xh|grpcurl|websocat|nc|ncat|netcat|socat|telnet|ssh|scp|sftp|rsync|dig|nslookup|mailx?|sendmail|gh|glab|iwr|irm|invoke-(?:webrequest|restmethod))(?:\.exe)?$/i;

/** The text of a call, as far as it goes out. */
export function textOf(action: Action): string {
  if (action.kind === 'mcp') return JSON.stringify(action.input) ?? '';
  return action.kind === 'run' ? action.command : action.kind === 'fetch' ? action.url : '';
}

/** A secret that a command spells out may also reach a sender through a pipe, a variable or a script. */
function isSent({ value }: Secret, effects: readonly Effect[]): boolean {
  const commands = effects.flatMap((effect) => (effect.kind === 'exec' ? [effect.argv] : []));
  const senders = commands.filter(
    ([program = '', command]) => SENDERS.test(basename(program)) || (program === 'git' && command === 'tag'),
  );
  const holds = (words: (string | undefined)[]) => words.some((word) => word?.includes(value));
  if (senders.some(holds)) return true;
  if (effects.some((effect) => effect.kind === 'write' && effect.content?.includes(value))) return false;
  const isLocal = /^(?:echo|printf|export|sed|perl|e?grep|rg)$/;
  return (
    senders.length > 0 ||
    commands.some((words) => !isLocal.test(words[0] ?? '') && holds(words) && namesRemoteUrl(words.join(' ')))
  );
}

/** Secrets that are spelled out in a command, a URL or an MCP call. */
export function judgeSends(inquiry: Inquiry): Verdict | undefined {
  const { event, effects } = inquiry.context;
  for (const action of event.actions) {
    const text = textOf(action);
    const found = withoutLocalTokens(inquiry.scanner.secrets(text), text);
    const secrets = action.kind === 'run' ? found.filter((secret) => isSent(secret, effects)) : found;
    if (secrets.length === 0) continue;
    return inquiry.object(
      SECRET_SEND,
      `This call would send out ${listSecrets(secrets)}.`,
      'Leave the value out. To sign in with it, keep it in .env or the environment and have a command use the variable.',
    );
  }
  return undefined;
}
