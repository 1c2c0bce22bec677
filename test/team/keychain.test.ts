import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { login, logout } from '../../src/cli/team.ts';
import { TeamClient } from '../../src/team/client.ts';
import { membershipFile } from '../../src/team/membership.ts';
import { testServer } from '../server/support.ts';
import { testHome } from '../support/home.ts';

const keychain = vi.hoisted(() => ({ entries: new Map(), exists: true }));

vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    private readonly key;
    constructor(service, account) {
      if (!keychain.exists) throw new Error('no secret service');
      this.key = `${service} ${account}`;
    }
    setPassword = async (secret) => void keychain.entries.set(this.key, secret);
    getPassword = async () => keychain.entries.get(this.key) ?? null;
    deleteCredential = async () => keychain.entries.delete(this.key);
  },
}));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test.each([true, false])('the token goes in the keychain where there is one (%s)', async (exists) => {
  keychain.exists = exists;
  const [team, home] = [await testServer(), testHome()];
  for (const name of ['XDG_STATE_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME']) vi.stubEnv(name, '');
  vi.stubEnv('HOME', home.home).stubEnv('GATEHOOK_TOKEN', team.agent.secret);
  vi.spyOn(console, 'log').mockImplementation(() => {});

  await login(team.url, { keychain: true });
  expect([...keychain.entries]).toEqual(exists ? [[`gatehook ${team.url}`, team.agent.secret]] : []);
  expect(readFileSync(membershipFile(home.locations).path, 'utf8').includes(team.agent.secret)).toBe(!exists);
  expect(await (await TeamClient.of(home.locations)).json('GET', '/v1/me')).toMatchObject({ name: 'laptop' });
  await logout();
  expect(keychain.entries.size).toBe(0);
});
