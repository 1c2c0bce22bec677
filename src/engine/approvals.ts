import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describeCall, fingerprintOf, type Call } from '../audit/describe.ts';
import { hasCode } from '../core/errors.ts';
import type { AgentName } from '../core/event.ts';
import type { Objection } from '../core/verdict.ts';
import type { Locations } from '../state/locations.ts';
import { Stored } from '../state/stored.ts';

export const WAITING_MINUTES = 60;
export const GRANTED_MINUTES = 10;
/** Codex puts a patch that was typed into its shell before the hooks twice in quick succession. */
const SECOND_FIRING_MILLISECONDS = 60_000;

/** A call that was held back where the agent cannot put the question to the person. */
export interface Request {
  /** A digest of the exact call. The model is never shown it. */
  id: string;
  agent: AgentName;
  cwd: string;
  /** The call as the person should see it, without secrets. */
  call: string;
  rule: string;
  reason: string;
  /** Milliseconds since the epoch. */
  asked: number;
  expires: number;
}

interface Use {
  callId: string | undefined;
  tool: string | undefined;
  expires: number;
}

/** A request is a file, `waiting`, then `granted`, then `used`. Renaming it is what lets only one call through. */
export class Approvals {
  private readonly folder: string;

  constructor(locations: Locations) {
    this.folder = join(locations.state, 'approvals');
  }

  private file<T = Request>(id: string, stage: 'waiting' | 'granted' | 'used') {
    return new Stored<T>(join(this.folder, `${id}.${stage}`), 1);
  }

  request(held: Call, { rule, reason }: Objection, redact: (text: string) => string): void {
    const { event } = held;
    const id = fingerprintOf(held);
    const call = redact(describeCall(event));
    const asked = Date.now();
    const expires = asked + WAITING_MINUTES * 60_000;
    const [agent, cwd] = [event.agent, redact(event.cwd)];
    this.file(id, 'waiting').write({ id, agent, cwd, call, rule, reason: redact(reason), asked, expires });
  }

  /** The newest first. */
  waiting(): Request[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : [])
      .filter((name) => name.endsWith('.waiting'))
      .flatMap((name) => this.file(name.replace('.waiting', ''), 'waiting').read() ?? [])
      .filter(({ expires }) => expires > Date.now())
      .sort((a, b) => b.asked - a.asked);
  }

  grant(request: Request, minutes: number): void {
    this.file(request.id, 'granted').write({ ...request, expires: Date.now() + minutes * 60_000 });
    this.file(request.id, 'waiting').remove();
  }

  withdraw(call: Call): void {
    this.dismiss(fingerprintOf(call));
  }

  dismiss(id: string): void {
    this.file(id, 'waiting').remove();
  }

  /** Uses up the grant for this exact call, if there is one. */
  redeem(call: Call): boolean {
    const id = fingerprintOf(call);
    const { callId, tool } = call.event;
    const [granted, used] = [this.file(id, 'granted'), this.file<Use>(id, 'used')];
    if ((granted.read()?.expires ?? 0) > Date.now()) {
      try {
        renameSync(granted.path, used.path);
      } catch (error) {
        if (hasCode(error, 'ENOENT')) return false;
        throw error;
      }
      used.write({ callId, tool, expires: Date.now() + SECOND_FIRING_MILLISECONDS });
      this.file(id, 'waiting').remove();
      return true;
    }
    const use = used.read();
    if (!use?.callId || use.callId !== callId || use.tool === tool || use.expires < Date.now()) return false;
    used.remove();
    return true;
  }
}
