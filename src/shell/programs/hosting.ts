import type { Program } from '../program.ts';
import { destroys, erases, printsCredential, tool, when, withSwitch, type Subcommand } from '../subcommands.ts';
import { sendsSql } from './databases.ts';

const deletesApp = destroys('delete a hosted application or project, with its data', 'Show what it holds');
const deletesResource = destroys('delete a hosted resource that a running application may need', 'List it');
const erasesDatabase = erases('erase a hosted database');

/** Prints settings, among them secrets, unless one is asked for by a harmless name. */
const printsSettings = when(
  ({ operands }) => operands.length === 0 || /KEY|SECRET|TOKEN|PASS|(?:DATABASE|REDIS)_URL/i.test(operands[0] ?? ''),
  printsCredential,
);

const runsThere: Subcommand = async (call, rest) => {
  const command = rest.value('-C', '--command') ?? rest.operands.join(' ');
  await call.shell(command, { remote: { name: `the ${call.name} application`, throwaway: call.name === 'heroku' } });
};

export const programs: Program[] = [
  tool(
    'heroku',
    {
      '(?:apps:|pipelines:|spaces:)?(?:destroy|delete)': deletesApp,
      'addons:(?:destroy|remove)': deletesResource,
      'pg:(?:reset|backups:restore|copy)': erasesDatabase,
      '(?:pg:)?psql': sendsSql('-c --command', '-f --file'),
      'config(?::get)?': printsSettings,
      'auth:token|authorizations:create|pg:credentials:url|redis:credentials': printsCredential,
      run: runsThere,
    },
    { values: '-a --app -r --remote' },
  ),
  tool('vercel vc', {
    'remove|rm': deletesApp,
    'projects?|domains?|dns|env|alias|blob remove|rm|del': deletesResource,
  }),
  tool('netlify netlify-cli ntl', {
    'sites:delete': deletesApp,
    'env:get': printsSettings,
    'env:list': withSwitch('--plain --json', printsCredential),
  }),
  tool(
    'fly flyctl',
    {
      destroy: deletesApp,
      'apps?|volumes?|vol|machines?|m|postgres|pg|mpg|redis destroy|delete|remove|rm': deletesApp,
      'auth token': printsCredential,
      'tokens create': printsCredential,
      'ssh console': runsThere,
    },
    { values: '-a --app -C --command' },
  ),
  tool(
    'railway',
    {
      'delete|down': deletesApp,
      'volume|environment|service|project delete|remove|rm': deletesResource,
      'variables?': when((rest) => rest.operands.length === 0 && !rest.has('--set'), printsCredential),
    },
    { partial: true },
  ),
  tool('firebase firebase-tools', {
    'firestore:(?:databases:|bulk)?delete|database:remove': erasesDatabase,
    'functions:delete|hosting:(?:disable|sites:delete)|functions:secrets:destroy': deletesResource,
    'functions:secrets:access|login:ci': printsCredential,
  }),
  tool(
    'wrangler',
    {
      delete: deletesApp,
      'd1 delete': erasesDatabase,
      'd1 execute': withSwitch('--remote', sendsSql('--command', '--file')),
      'r2|kv|pages bucket|namespace|project|bulk delete': deletesResource,
      'kv:namespace|kv:bulk|queues|vectorize|secret delete': deletesResource,
    },
    { rehearsal: '--local' },
  ),
  tool('supabase', {
    'projects|branches|functions delete': deletesApp,
    'storage rm': deletesResource,
    'projects api-keys': printsCredential,
  }),
  tool(
    'doppler',
    {
      'secrets set|delete|upload': (call) => call.unknown(),
      secrets: when((rest) => !rest.has('--only-names'), printsCredential),
    },
    { partial: true },
  ),
  tool(
    'op',
    {
      read: when((rest) => !rest.has('-o', '--out-file'), printsCredential),
      'item get': withSwitch('--reveal', printsCredential),
    },
    { partial: true },
  ),
];
