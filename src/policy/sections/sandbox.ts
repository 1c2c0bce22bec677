import { defineSection } from '../section.ts';

/** A host, `*.` and a domain, or an IPv6 address in brackets, with an optional port. */
export const DOMAIN = /^(?:(?:\*\.[\w-]+\.)?[\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])(?::\d{1,5})?$/i;

export const sandbox = defineSection({
  schema(z) {
    const paths = z.array(z.string().regex(/^[^*?[\]]+$/, 'is a plain path, without wildcards')).optional();
    const domain = z.string().regex(DOMAIN, 'is a host such as example.com, *.example.com or localhost:5432');
    return z.strictObject({
      domains: z.array(domain).optional().describe("Hosts that can be reached, beside the agent's own."),
      write: paths.describe('Paths that can be written, beside the project and scratch space.'),
      hide: paths.describe('Paths that cannot be read, beside the usual credentials.'),
      read: paths.describe('Paths that are hidden by default, and should not be.'),
    });
  },
  defaults: { domains: [] as string[], write: [] as string[], hide: [] as string[], read: [] as string[] },
  apply(current, { domains = [], write = [], hide = [], read = [] }, trusted) {
    const tightened = { ...current, hide: [...current.hide, ...hide] };
    if (!trusted) return tightened;
    return {
      ...tightened,
      domains: [...current.domains, ...domains],
      write: [...current.write, ...write],
      read: [...current.read, ...read],
    };
  },
});
