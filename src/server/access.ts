import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Role, Token } from '../team/api.ts';
import { refusal } from './refusal.ts';

export interface Env {
  Bindings: Partial<HttpBindings> | undefined;
  Variables: { token: Token };
}

export const MEGABYTE = 2 ** 20;

/** A burst may be this many seconds' worth of requests. */
const BURST_SECONDS = 10;
/** For each address, since anybody can make these. */
const FAILURES_A_SECOND = 5;
const MOST_BUCKETS = 10_000;

/** Token buckets, one for each key. */
class RateLimit {
  private readonly buckets = new Map<string, { left: number; time: number }>();

  constructor(readonly perSecond: number) {}

  take(key: string): boolean {
    const [time, full] = [performance.now(), this.perSecond * BURST_SECONDS];
    const bucket = this.buckets.get(key) ?? { left: full, time };
    const left = Math.min(full, bucket.left + ((time - bucket.time) / 1000) * this.perSecond);
    if (this.buckets.size >= MOST_BUCKETS) this.buckets.clear();
    this.buckets.set(key, { left: left >= 1 ? left - 1 : left, time });
    return left >= 1;
  }
}

export function limitBody(maxSize: number): MiddlewareHandler<Env> {
  const tooLarge = () => {
    throw refusal(413, `the body is larger than the limit of ${maxSize / MEGABYTE} MB.`);
  };
  const counting = bodyLimit({ maxSize, onError: tooLarge });
  return (c, next) => {
    // Node holds a request to the length that it declares. Counting costs far more.
    const declared = c.req.header('content-length');
    if (declared === undefined) return c.req.method === 'GET' ? next() : counting(c, next);
    return Number(declared) > maxSize ? tooLarge() : next();
  };
}

/** Who may call a route, how often, and with how much. */
export class Access {
  private readonly rate: RateLimit;
  private readonly failures = new RateLimit(FAILURES_A_SECOND);

  constructor(
    private readonly holderOf: (secret: string) => Promise<Token | undefined>,
    requestsASecond: number,
  ) {
    this.rate = new RateLimit(requestsASecond);
  }

  /** The error for a request that proves nothing about who made it. */
  stranger(c: Context<Env>, message: string): Error {
    const address = c.env?.incoming?.socket.remoteAddress ?? '';
    return this.failures.take(address) ? refusal(401, message) : refusal(429, 'too many failed attempts.');
  }

  /** An admin may do whatever the other roles may. */
  allow(roles: readonly Role[], mostBytes = MEGABYTE): MiddlewareHandler<Env> {
    const limited = limitBody(mostBytes);
    return async (c, next) => {
      const secret = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
      if (!secret) throw this.stranger(c, 'this needs a token, as `Authorization: Bearer TOKEN`.');
      const token = await this.holderOf(secret);
      if (!token) throw this.stranger(c, 'this token is unknown or has been revoked.');
      if (!this.rate.take(token.id)) throw refusal(429, `a token may make ${this.rate.perSecond} requests a second.`);
      if (token.role !== 'admin' && !roles.includes(token.role)) {
        throw refusal(403, `this needs an ${roles[0] ?? 'admin'}'s token, and this one is an ${token.role}'s.`);
      }
      c.set('token', token);
      return limited(c, next);
    };
  }
}
