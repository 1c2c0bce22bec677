import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import type { SlackSettings } from '../server/slack/slack.ts';
import { createAdminToken, startTeamServer } from '../server/team-server.ts';
import { locate } from '../state/locations.ts';
import { newToken } from '../team/api.ts';
import { stopSignal } from './serving.ts';
import { printUnredacted } from './terminal.ts';

export interface ServeOptions {
  port: number;
  host: string;
  database?: string;
  keepDays?: number;
  rateLimit: number;
  newAdminToken?: string;
}

function slackSettings(env: Environment): SlackSettings | undefined {
  const names = ['GATEHOOK_SLACK_BOT_TOKEN', 'GATEHOOK_SLACK_SIGNING_SECRET', 'GATEHOOK_SLACK_CHANNEL'];
  const [botToken, signingSecret, channel] = names.map((name) => env[name]?.trim());
  const missing = names.filter((name) => !env[name]?.trim());
  if (missing.length === names.length) return undefined;
  if (!botToken || !signingSecret || !channel) throw new UserError(`Slack also needs ${missing.join(' and ')}.`);
  const [api = 'https://slack.com/api', dashboard] = ['GATEHOOK_SLACK_API', 'GATEHOOK_PUBLIC_URL'].map((name) => {
    const url = env[name]?.trim().replace(/\/+$/, '') || undefined;
    if (url && !(/^https?:\/\//.test(url) && URL.canParse(url)))
      throw new UserError(`${name} is not an http or https URL.`);
    return url;
  });
  return { botToken, signingSecret, channel, api, dashboard };
}

export async function serve({ newAdminToken, ...options }: ServeOptions): Promise<void> {
  const database = options.database ?? join(locate(process.env).state, 'server', 'gatehook.db');
  if (newAdminToken !== undefined) {
    const name = newToken.shape.name.safeParse(newAdminToken).data;
    if (!name) throw new UserError("a token's name is one line of up to 100 characters.");
    return printUnredacted(await createAdminToken(database, name));
  }
  // An empty host would mean every address.
  const host = options.host || '127.0.0.1';
  const stopped = stopSignal();
  const server = await startTeamServer({
    ...options,
    host,
    database,
    slack: slackSettings(process.env),
    log: console.error,
  });
  const lines = [`Database: ${database.includes('://') ? database.split(':')[0] : database}`];
  if (server.firstToken) lines.push(`First admin token, shown only this once: ${server.firstToken}`);
  if (!/^(?:127\.|localhost$|::1$)/.test(host)) lines.push('This is plain HTTP. Put it behind a proxy that ends TLS.');
  printUnredacted([...lines, `gatehook is serving at ${server.url}`].join('\n'));
  await stopped;
  await server.close();
}
