import { hash, randomBytes } from 'node:crypto';
import type { NewToken, Token } from '../../team/api.ts';
import { isoTime, type Database, type Tables } from '../database/tables.ts';
import { redactBlind } from '../judge.ts';
import { refusal } from '../refusal.ts';
import { Briefly } from './briefly.ts';

export const newSecret = (): string => `gatehook_${randomBytes(24).toString('hex')}`;

/** A secret is 192 random bits, so a slow hash would add nothing. */
export const hashOf = (secret: string): string => hash('sha256', secret);

const toToken = ({ id, name, role, slack_user, created, revoked }: Tables['tokens']): Token => ({
  id,
  name,
  role,
  slackUser: slack_user ?? undefined,
  created: isoTime(created),
  revoked: revoked === null ? undefined : isoTime(revoked),
});

export class Tokens {
  private readonly byHash = new Briefly((wanted) => this.findLive('hash', wanted));

  constructor(private readonly database: Database) {}

  private async findLive(column: 'hash' | 'slack_user', value: string): Promise<Token | undefined> {
    const live = this.database.sql.selectFrom('tokens').selectAll().where('revoked', 'is', null);
    const row = await live.where(column, '=', value).orderBy('created', 'desc').executeTakeFirst();
    return row && toToken(row);
  }

  holderOf(secret: string): Promise<Token | undefined> {
    return this.byHash.get(hashOf(secret));
  }

  ofSlackUser(user: string): Promise<Token | undefined> {
    return this.findLive('slack_user', user);
  }

  private async insert(id: string, { name, role, slackUser }: NewToken) {
    const secret = newSecret();
    const row = await this.database.sql
      .insertInto('tokens')
      .values({ id, name, role, slack_user: slackUser, hash: hashOf(secret), created: Date.now() })
      .onConflict((conflict) => conflict.doNothing())
      .returningAll()
      .executeTakeFirst();
    return row && { ...toToken(row), secret };
  }

  /** The only time that the secret is known. */
  async create(token: NewToken): Promise<Token & { secret: string }> {
    if (redactBlind(token.name) !== token.name) throw refusal(400, 'name: holds a secret, and names are shown to all.');
    if (token.slackUser && token.role === 'agent') throw refusal(400, "slackUser: an agent's token cannot approve.");
    // Two with one name and role are a token and its replacement.
    const namesake = (await this.list()).find(
      ({ name, role, revoked }) => name === token.name && role !== token.role && !revoked,
    );
    if (namesake) throw refusal(409, `an ${namesake.role}'s token has that name, and the audit trail goes by names.`);
    return (await this.insert(randomBytes(6).toString('hex'), token)) ?? this.create(token);
  }

  /** Resolves to its secret, for the one replica that gets to make it. */
  async createFirst(): Promise<string | undefined> {
    return (await this.insert('first', { name: 'admin', role: 'admin' }))?.secret;
  }

  async list(): Promise<Token[]> {
    return (await this.database.sql.selectFrom('tokens').selectAll().orderBy('created', 'desc').execute()).map(toToken);
  }

  async revoke(id: string): Promise<Token> {
    const admins = (await this.list()).filter(({ role, revoked }) => role === 'admin' && !revoked);
    if (admins.length === 1 && admins[0]?.id === id) {
      throw refusal(409, "this is the last admin's token. Make another first.");
    }
    const row = await this.database.sql
      .updateTable('tokens')
      .set((row) => ({ revoked: row.fn.coalesce('revoked', row.val(Date.now())) }))
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirst();
    if (!row) throw refusal(404, 'there is no such token.');
    this.byHash.forget();
    return toToken(row);
  }
}
