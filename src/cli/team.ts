import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { messageOf, UserError } from '../core/errors.ts';
import { listSome, plural } from '../core/text.ts';
import { locate, type Locations } from '../state/locations.ts';
import type { Identity } from '../team/api.ts';
import { TeamClient } from '../team/client.ts';
import { COURIER_VARIABLES, dutyFile } from '../team/courier.ts';
import { downloadIndex, indexNameOf, uploadIndex } from '../team/indexes.ts';
import { forgetToken, keepInKeychain } from '../team/keychain.ts';
import { membershipFile, teamFolder, teamPolicyFile, troubleFile } from '../team/membership.ts';
import { fetchPolicy, pullPolicy, shipEvents, shipFromNow } from '../team/sync.ts';
import { currentSetting } from './setting.ts';
import { print } from './terminal.ts';

function serverAddress(given: string, allowHttp: boolean): string {
  const url = /^https?:\/\//i.test(given) && URL.canParse(given) ? new URL(given) : undefined;
  if (!url || url.username || url.password)
    throw new UserError("give the server's address, as https://gatehook.example.com.");
  if (url.protocol === 'http:' && !allowHttp && !/^(?:127\.[\d.]+|localhost|\[::1\])$/.test(url.hostname)) {
    throw new UserError(
      'over http, anybody on the way can read the token and change the policy. Use https, or pass --allow-http.',
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

async function askUnseen(question: string): Promise<string> {
  process.stderr.write(question);
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  try {
    return await terminal.question('').catch(() => '');
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}

/** Never an argument, which other users and the shell's history would see. */
async function readToken(): Promise<string> {
  const given =
    process.env['GATEHOOK_TOKEN'] || (await (process.stdin.isTTY ? askUnseen('Token: ') : text(process.stdin)));
  if (/^[!-~]+$/.test(given.trim())) return given.trim();
  throw new UserError("give an agent's token on stdin, or in GATEHOOK_TOKEN. An admin makes one in the dashboard.");
}

const policyLine = (version: number) =>
  version > 0 ? `Its policy is at version ${version}.` : 'It has no policy yet.';

export interface LoginOptions {
  keychain: boolean;
  allowHttp?: boolean;
}

export async function login(address: string, options: LoginOptions): Promise<void> {
  const locations = locate(process.env);
  const url = serverAddress(address, options.allowHttp === true);
  const before = membershipFile(locations).read();
  if (before && before.url !== url)
    throw new UserError(`this machine is in the team at ${before.url}. Run \`gatehook logout\` first.`);
  const token = await readToken();
  const client = new TeamClient(url, token);
  const { name, role } = await client.json<Partial<Identity>>('GET', '/v1/me');
  if (!name) throw new UserError(`${url} does not answer as a gatehook server does.`);
  if (role !== 'agent') {
    throw new UserError(
      `this is an ${role}'s token, with which an agent could approve its own calls. Make one with the role "agent" in the dashboard.`,
    );
  }
  const policy = await fetchPolicy(client);
  const isInKeychain = options.keychain && (await keepInKeychain(url, token));
  if (before && !isInKeychain) await forgetToken(before);
  const env = Object.fromEntries(COURIER_VARIABLES.map((variable) => [variable, process.env[variable]]));
  env['NODE_EXTRA_CA_CERTS'] &&= resolve(env['NODE_EXTRA_CA_CERTS']);
  if (!before) shipFromNow(locations);
  teamPolicyFile(locations).write(policy);
  membershipFile(locations).write({ url, name, env, token: isInKeychain ? undefined : token });
  troubleFile(locations).remove();
  // A courier that holds the old token leaves.
  rmSync(dutyFile(locations), { force: true });

  print(`Logged in to ${url} as ${name}. ${policyLine(policy.version)}`);
  print(
    `The token is in ${isInKeychain ? 'the keychain' : `${membershipFile(locations).path}, which only you can read`}.`,
  );
  print("From now on the team's policy holds in all your projects, and their audit log goes to the team.");
  await currentSetting();
}

async function ship(client: TeamClient, locations: Locations): Promise<string> {
  const { sent, lost } = await shipEvents(client, locations);
  const refusals = lost.length > 0 ? ` The server refused ${lost.length}: ${listSome([...new Set(lost)])}` : '';
  return `Shipped ${plural(sent, 'event')}.${refusals}`;
}

export async function sync(): Promise<void> {
  const locations = locate(process.env);
  const client = await TeamClient.of(locations);
  const version = await pullPolicy(client, locations);
  print(`In step with ${client.url}. ${policyLine(version)} ${await ship(client, locations)}`);
  troubleFile(locations).remove();
  await currentSetting();
}

export async function logout(): Promise<void> {
  const locations = locate(process.env);
  const membership = membershipFile(locations).read();
  if (membership) {
    try {
      await ship(await TeamClient.of(locations), locations);
    } catch (error) {
      print(`The last events were not shipped: ${messageOf(error)}`);
    }
    if (!(await forgetToken(membership))) print('The keychain could not be reached, so the token is still in it.');
  }
  rmSync(teamFolder(locations), { recursive: true, force: true, maxRetries: 3 });
  print(membership ? `Logged out of ${membership.url}.` : 'This machine is in no team.');
}

/** For `gatehook index`. */
export async function teamIndexes(root: string, branch: string | undefined) {
  const client = await TeamClient.of(locate(process.env));
  const name = { ...(await indexNameOf(root, process.env)), ...(branch && { branch }) };
  return {
    async restore(take: (data: Uint8Array) => Promise<number>): Promise<void> {
      const found = await downloadIndex(client, name);
      if (!found) return print(`The team has no index of ${name.project}.`);
      print(`Restored the index of ${plural(await take(found.data), 'file')}, from the branch ${found.branch}.`);
    },
    async upload(data: Uint8Array): Promise<void> {
      await uploadIndex(client, name, data);
      print(`Uploaded it as ${name.project}, branch ${name.branch}.`);
    },
  };
}
