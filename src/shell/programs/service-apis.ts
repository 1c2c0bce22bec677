import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { destroys, erases, isLoopback } from '../subcommands.ts';

const CONTROL_PLANE =
  /^https:\/\/(?:api\.(?:github|digitalocean|heroku|vercel|netlify|cloudflare|render|supabase|linode)\.com|api\.hetzner\.cloud|api\.machines\.dev|management\.azure\.com|(?:compute|sqladmin|container|storage|cloudresourcemanager)\.googleapis\.com)\//;
const SEARCH_INDEX = /:9200\/(?:_all|[^_/][^/]*)\/?$/;
const DESTROYING_MUTATION =
  /\bmutation\b[^]{0,300}?\b(?:(?:volume|project|service|environment|database)Delete|delete(?:Volume|Project|App|Database|Repository))\s*\(/;

/** The deletions that a cloud's own CLI would make, sent to its API by hand. */
async function curl(call: Call): Promise<void> {
  const options = call.options({ values: '-X --request' });
  const url = options.operands.find((word) => /^https?:|:9200\//.test(word));
  if (url === undefined || isLoopback(url)) return;
  const deletes = options.value('-X', '--request')?.toUpperCase() === 'DELETE';
  if (deletes && SEARCH_INDEX.test(url)) await erases('delete search indexes with their documents')(call, options);
  else if ((deletes && CONTROL_PLANE.test(url)) || call.args.some((arg) => DESTROYING_MUTATION.test(arg)))
    await destroys('delete hosted resources, with the data in them', 'Show them with a request that only reads')(
      call,
      options,
    );
}

export const programs: Program[] = [{ names: ['curl'], partial: true, run: curl }];
