import { z } from 'zod';
import type { DependencyServices } from '../../policy/sections/guide.ts';

const TIMEOUT_SECONDS = 10;
const MOST_OSV_PAGES = 10;

const versionKey = z.object({ name: z.string(), version: z.string() });
const packageReply = z.object({
  versions: z.array(z.object({ versionKey, publishedAt: z.string().nullish(), isDefault: z.boolean().optional() })),
});
const versionReply = z.object({
  versionKey,
  licenses: z.array(z.string()).default([]),
  isDeprecated: z.boolean().optional(),
});
const advisory = z.object({
  id: z.string(),
  summary: z.string().optional(),
  aliases: z.array(z.string()).default([]),
  withdrawn: z.string().optional(),
  database_specific: z
    .object({
      severity: z.string().optional().catch(undefined),
      cwe_ids: z.array(z.string()).optional().catch(undefined),
    })
    .optional(),
  affected: z
    .array(
      z.object({
        package: z.object({ name: z.string() }).optional(),
        ranges: z
          .array(z.object({ type: z.string(), events: z.array(z.object({ fixed: z.string().optional() })) }))
          .default([]),
      }),
    )
    .default([]),
});
const osvReply = z.strictObject({ vulns: z.array(advisory).default([]), next_page_token: z.string().optional() });

export type Advisory = z.infer<typeof advisory>;

export class NotFound extends Error {}

async function request<T>(base: string, path: string, schema: z.ZodType<T>, body?: object): Promise<T> {
  const post = body && { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
  const { host } = new URL(base);
  let response: Response;
  try {
    response = await fetch(base.replace(/\/$/, '') + path, {
      ...post,
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
  } catch (cause) {
    throw new Error(`${host} could not be reached`, { cause });
  }
  const reply = schema.safeParse(await response.json().catch(() => undefined));
  if (!response.ok) throw new (response.status === 404 ? NotFound : Error)(`${host} answered ${response.status}`);
  if (!reply.success) throw new Error(`${host} gave an answer that was not understood`);
  return reply.data;
}

const packagePath = (system: string, name: string) => `/v3/systems/${system}/packages/${encodeURIComponent(name)}`;

export const versionsOf = async ({ depsDev }: DependencyServices, system: string, name: string) =>
  (await request(depsDev, packagePath(system, name), packageReply)).versions;

export const oneVersion = ({ depsDev }: DependencyServices, system: string, name: string, version: string) =>
  request(depsDev, `${packagePath(system, name)}/versions/${encodeURIComponent(version)}`, versionReply);

/** Without a version, those of every version. */
export async function advisories(
  { osv }: DependencyServices,
  ecosystem: string,
  name: string,
  version?: string,
): Promise<Advisory[]> {
  const all: Advisory[] = [];
  let token: string | undefined;
  for (let page = 0; page < MOST_OSV_PAGES; page++) {
    const reply = await request(osv, '/v1/query', osvReply, {
      package: { name, ecosystem },
      version,
      page_token: token,
    });
    all.push(...reply.vulns);
    token = reply.next_page_token;
    if (!token) return all.filter(({ withdrawn }) => !withdrawn);
  }
  throw new Error(`OSV has more than ${MOST_OSV_PAGES} pages on it`);
}
