// deps.dev's v3 API and OSV's /v1/query on loopback, in the shapes that their documentation gives.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const advisory = (id, name, fixed, more = {}) => ({
  id,
  modified: '2024-01-01T00:00:00Z',
  summary: `Flaw ${id}`,
  affected: [
    { package: { name }, ranges: [{ type: 'SEMVER', events: [{ introduced: '0' }, ...(fixed ? [{ fixed }] : [])] }] },
  ],
  ...more,
});

const PACKAGES = {
  'npm @shop/pad': { name: '@shop/pad', versions: ['1.0.0', '2.0.0'], licenses: ['MIT'] },
  'pypi Shop_Kit': { name: 'shop-kit', versions: ['0.3'], licenses: [], publishedAt: new Date().toISOString() },
};

/** A list of pages for each ecosystem, name and version. */
const ADVISORIES = {
  'npm @shop/pad 1.0.0': [
    [
      advisory('OSV-1', '@shop/pad', '1.0.1', { aliases: ['CVE-1'] }),
      advisory('OSV-9', '@shop/pad', '', { withdrawn: '2024-02-01T00:00:00Z' }),
    ],
    [],
    [advisory('GHSA-1', '@shop/pad', '1.0.1', { aliases: ['CVE-1'], database_specific: { severity: 'HIGH' } })],
  ],
  'npm shop-pda undefined': [[advisory('MAL-2024-1', 'shop-pda')]],
};

function reply(url, body) {
  if (url === '/v1/query') {
    const { package: wanted, version, page_token: token = '0' } = JSON.parse(body);
    const pages = ADVISORIES[`${wanted.ecosystem} ${wanted.name} ${version}`] ?? [[]];
    const page = Number(token);
    return {
      ...(pages[page].length > 0 && { vulns: pages[page] }),
      ...(page + 1 < pages.length && { next_page_token: String(page + 1) }),
    };
  }
  const [, system, name = '', version] =
    /^\/v3\/systems\/(\w+)\/packages\/([^/]+)(?:\/versions\/([^/]+))?$/.exec(url) ?? [];
  const found = PACKAGES[`${system} ${decodeURIComponent(name)}`];
  if (!found || (version && !found.versions.includes(version))) return undefined;
  const describe = (each) => ({
    versionKey: { system: system.toUpperCase(), name: found.name, version: each },
    publishedAt: found.publishedAt ?? '2019-05-04T10:00:00Z',
    isDefault: each === found.versions.at(-1),
  });
  return version ? { ...describe(version), licenses: found.licenses } : { versions: found.versions.map(describe) };
}

/** `state.fault` stands in for every reply. */
export async function startServices() {
  const state = { requests: [] as string[], fault: undefined as [number, string] | undefined };
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      state.requests.push(`${request.url} ${body}`);
      const found = reply(request.url, body);
      const [status, content] = state.fault ?? (found ? [200, JSON.stringify(found)] : [404, 'not found']);
      response.writeHead(status).end(content);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  const policy = JSON.stringify({ guide: { dependencies: { osv: url, depsDev: url } } });
  /** Makes these the services of the user of a home, so that no test asks the real ones. */
  const serve = (home) => home.write({ [join(home.locations.config, 'gatehook.yaml')]: policy });
  return Object.assign(state, { stop, policy, serve });
}
