import { expect, test } from 'vitest';
import { githubToken } from '../secrets/tokens.ts';
import { startServices } from './services.ts';
import { guideTo } from './support.ts';

async function setUp(files = {}) {
  const [home, services] = [guideTo(files), await startServices()];
  services.serve(home);
  return {
    services,
    check: (name, version?, ecosystem = 'npm') => home.ask('check_dependency', { ecosystem, name, version }),
  };
}

test('gives the latest version, its licence and a clean record, and sends nothing else', async () => {
  const { check, services } = await setUp();
  expect(await check('@shop/pad')).toBe(`npm @shop/pad 2.0.0
Exists: yes; latest 2.0.0, 2 versions, first published 2019-05-04
Licence: MIT
Malware reports: none known
Vulnerabilities: none known`);
  expect(services.requests).toEqual([
    '/v3/systems/npm/packages/%40shop%2Fpad ',
    '/v3/systems/npm/packages/%40shop%2Fpad/versions/2.0.0 ',
    '/v1/query {"package":{"name":"@shop/pad","ecosystem":"npm"},"version":"2.0.0"}',
  ]);
});

test('reads every page of advisories, counts aliases once and leaves out the withdrawn', async () => {
  const { check } = await setUp();
  expect(await check('@shop/pad', '1.0.0')).toMatch(
    /Vulnerabilities: 1\n- GHSA-1 high Flaw GHSA-1 \(fixed in 1\.0\.1\)$/,
  );
});

test('tells a wrong name, a wrong version, a young package, and malware that was taken down', async () => {
  const { check, services } = await setUp();
  expect(await check('shop-pda')).toMatch(
    /no public package has this name[^]*Malware reports, in any version: 1\n- MAL-2024-1/,
  );
  expect(await check('@shop/pad', '3.0.0')).toContain('There is no version 3.0.0.');
  expect(await check('Shop_Kit', undefined, 'pypi')).toMatch(/very recent[^]*Licence: unknown/);
  expect(services.requests.at(-1)).toContain('{"name":"shop-kit","ecosystem":"PyPI"}');
});

test.each([
  ['offline', undefined],
  ['the services fail', [503, '{}']],
  ['a portal answers', [200, '<html>Sign in</html>']],
  ['something else answers', [200, '{"error":"quota"}']],
])('says unknown, never clean, when %s', async (_, fault) => {
  const { check, services } = await setUp();
  if (fault) services.fault = fault as [number, string];
  else services.stop();
  expect(await check('@shop/pad')).toMatch(
    /Exists: unknown \(.+\)\nLicence: unknown\nMalware reports and vulnerabilities: unknown \(.+\)$/,
  );
});

test('sends no path, range or secret', async () => {
  const { check, services } = await setUp();
  await expect(check('../../admin')).rejects.toThrow('not the name of a package');
  await expect(check('pad', '^1.0.0')).rejects.toThrow('exact version');
  await expect(check(githubToken())).rejects.toThrow('holds a secret');
  expect(services.requests).toEqual([]);
});

test('a policy that is not trusted can turn it off, but cannot send it elsewhere', async () => {
  const other = await startServices();
  expect(await (await setUp({ 'gatehook.yaml': other.policy })).check('@shop/pad')).toContain('Licence: MIT');
  expect(other.requests).toEqual([]);
  const { check, services } = await setUp({ 'gatehook.yaml': 'guide: { dependencies: "off" }' });
  expect(await check('@shop/pad')).toContain('unknown');
  expect(services.requests).toEqual([]);
});
