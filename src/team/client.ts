import { messageOf, UserError } from '../core/errors.ts';
import { isRecord } from '../core/text.ts';
import type { Locations } from '../state/locations.ts';
import { tokenOf } from './keychain.ts';
import { membershipFile } from './membership.ts';

/** The server is away or busy. Trying again later may be all that it takes. */
export class Unreachable extends UserError {}

interface Sending {
  json?: unknown;
  bytes?: Uint8Array;
  headers?: Record<string, string>;
  /** Statuses that are no failure, beside those of success. */
  accept?: number[];
  seconds?: number;
}

const isPassing = (status: number) => status >= 500 || status === 408 || status === 429;

export class TeamClient {
  constructor(
    readonly url: string,
    private readonly token: string,
  ) {}

  static async of(locations: Locations): Promise<TeamClient> {
    const membership = membershipFile(locations).read();
    if (!membership) throw new UserError('this machine is in no team. Run `gatehook login URL` first.');
    return new TeamClient(membership.url, await tokenOf(membership));
  }

  async send(method: string, path: string, { json, bytes, headers, accept = [], seconds = 10 }: Sending = {}) {
    let response: Response;
    let body: Buffer;
    try {
      response = await fetch(this.url + path, {
        method,
        headers: {
          authorization: `Bearer ${this.token}`,
          'content-type': bytes ? 'application/octet-stream' : 'application/json',
          ...headers,
        },
        body: bytes ?? JSON.stringify(json),
        redirect: 'manual',
        signal: AbortSignal.timeout(seconds * 1000),
      });
      body = Buffer.from(await response.arrayBuffer());
    } catch (error) {
      const cause = error instanceof Error && error.cause ? error.cause : error;
      throw new Unreachable(`${this.url} cannot be reached (${messageOf(cause) || 'no connection'}).`);
    }
    const { ok, status } = response;
    if (ok || accept.includes(status)) return { status, headers: response.headers, body };
    const said = parsed(body)?.['error'];
    const problem = `${this.url} answered ${status}${typeof said === 'string' ? `: ${said}` : '.'}`;
    throw isPassing(status) ? new Unreachable(problem) : new UserError(problem);
  }

  async json<T>(method: string, path: string, sending?: Sending): Promise<T> {
    return this.read<T>((await this.send(method, path, sending)).body);
  }

  /** A hotel's sign-in page also answers 200. */
  read<T>(body: Buffer): T {
    const value = parsed(body);
    if (!value) throw new Unreachable(`${this.url} does not answer as a gatehook server does.`);
    return value as T;
  }
}

function parsed(body: Buffer): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(body.toString());
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
