import { UserError } from '../../core/errors.ts';
import type { Policy } from '../../policy/policy.ts';
import type { PolicyChange, PolicyVersion, Trial } from '../../team/api.ts';
import { TeamLayer } from '../../team/layer.ts';
import { isoTime, type Database, type Tables } from '../database/tables.ts';
import { policyFrom, redactBlind, tryBlind, validateBlind } from '../judge.ts';
import { refusal } from '../refusal.ts';
import type { PolicyDesk } from '../routes/policy.ts';
import { Briefly } from './briefly.ts';

const MOST_LISTED = 100;

const toVersion = ({ note, created, ...row }: Tables['policies']): PolicyVersion => ({
  ...row,
  note: note ?? undefined,
  created: isoTime(created),
});

/** Every version of the team's policy. None is ever changed: a roll-back saves an old text anew. */
export class Policies implements PolicyDesk {
  private readonly latest = new Briefly(() => this.current());

  constructor(private readonly database: Database) {}

  private get newestFirst() {
    return this.database.sql.selectFrom('policies').selectAll().orderBy('version', 'desc');
  }

  async current(): Promise<PolicyVersion> {
    const row = await this.newestFirst.limit(1).executeTakeFirst();
    return row ? toVersion(row) : { version: 0, text: '' };
  }

  /** As of a moment ago. */
  inForce(): Promise<Pick<PolicyVersion, 'version' | 'text'>> {
    return this.latest.get();
  }

  async settings(): Promise<Policy['server']> {
    return policyFrom((await this.inForce()).text).server;
  }

  async history(before = 2 ** 31 - 1): Promise<PolicyVersion[]> {
    return (await this.newestFirst.where('version', '<', before).limit(MOST_LISTED).execute()).map(toVersion);
  }

  async save({ text, note, base }: PolicyChange, author: string): Promise<PolicyVersion> {
    await validateBlind(text);
    if (redactBlind(text) !== text) {
      throw new UserError('policy: holds a secret, and every machine gets a copy. Name a variable in its place.');
    }
    const latest = await this.current();
    const row =
      (base ?? latest.version) === latest.version &&
      (await this.database.sql
        .insertInto('policies')
        .values({
          version: latest.version + 1,
          text,
          author,
          note: note ? redactBlind(note) : null,
          created: Date.now(),
        })
        .onConflict((conflict) => conflict.doNothing())
        .returningAll()
        .executeTakeFirst());
    if (!row) throw refusal(409, 'somebody has saved another version meanwhile. Load that, and change it again.');
    this.latest.forget();
    return toVersion(row);
  }

  async rollBack(version: number, author: string): Promise<PolicyVersion> {
    const old = await this.newestFirst.where('version', '=', version).executeTakeFirst();
    if (!old) throw refusal(404, `there is no version ${version}.`);
    return this.save({ text: old.text, note: `Rolled back to version ${version}` }, author);
  }

  async try(command: string, draft?: string): Promise<Trial> {
    if (draft === undefined) return tryBlind(command, policyFrom((await this.current()).text));
    return tryBlind(command, new TeamLayer(await validateBlind(draft)).policy);
  }
}
