import { basename } from 'node:path';
import type { Call } from '../call.ts';
import type { Options } from '../options.ts';
import type { Program } from '../program.ts';
import {
  destroys,
  isLoopback,
  printsCredential,
  readsOnly,
  tool,
  when,
  withSwitch,
  type Subcommand,
} from '../subcommands.ts';
import { sendsSql } from './databases.ts';

const deletesResource = destroys(
  'delete cloud resources, with the data in them',
  'Show them with a `list` or `describe` command',
);
const deletesObjects = destroys('delete stored objects, of which there may be no other copy', 'List them with `ls`');

const isBucket = (word: string) => /^\w+:\/\/|^[\w-]{2,}:/.test(word);

const removeObjects = when(
  ({ operands }) => !operands.every((word) => /\/(?:te?mp|cache|scratch)\//.test(word)),
  deletesObjects,
);

/** `cp`, `mv` and `sync` between this machine and a bucket. */
function transfer(call: Call, rest: Options): void {
  const target = rest.operands.at(-1) ?? '';
  const isFiltered = rest.has('--exclude', '--include', '-x');
  call.unknown();
  for (const source of rest.operands.slice(0, -1)) {
    if (!isBucket(source)) {
      if (isBucket(target) && !isFiltered) call.send(call.input([source]), target);
    } else if (target === '-') call.print(call.files.read(source));
    else if (!isBucket(target) && !rest.has('--recursive', '-r', '-R') && call.args.includes('cp'))
      call.files.write(call.files.type(target) === 'folder' ? `${target}/${basename(source)}` : target, 'replace');
  }
}

/** A sync that, with one of `switches` or with none named, deletes what the source lacks. */
const sync =
  (...switches: string[]): Subcommand =>
  (call, rest) => {
    const target = rest.operands.at(-1) ?? '';
    transfer(call, rest);
    if (switches.length > 0 && !rest.has(...switches)) return;
    if (!isBucket(target)) return call.files.remove(target, { recursive: true });
    return destroys(
      'delete every object there that the source lacks',
      'Rehearse it as a dry run, or copy without deleting',
    )(call, rest);
  };

const AWS_VALUES = `--profile --region --endpoint-url --output --query --exclude --include --acl --cache-control
  --content-type --storage-class --sse --metadata`;

const aws = tool(
  'aws',
  {
    's3 rb': deletesObjects,
    's3 rm': removeObjects,
    's3 sync': sync('--delete'),
    's3 cp|mv': transfer,
    '.* delete-(?:message|message-batch|tags|change-set|alarms)': (call) => call.unknown(),
    '.* (?:batch-|force-|admin-)?(?:delete|terminate|purge|deregister)(?:-.*)?|schedule-key-deletion|close-account':
      deletesResource,
    'rds-data|redshift-data execute-statement': sendsSql('--sql'),
    'athena start-query-execution': sendsSql('--query-string'),
    'configure get .*(?:secret_access_key|session_token)': printsCredential,
    'configure export-credentials': printsCredential,
    'sts get-session-token|get-federation-token|assume-role.*': printsCredential,
    'ssm get-parameters?(?:-by-path)?': withSwitch('--with-decryption', printsCredential),
    '.* get-secret-value|get-login-password|get-authorization-token|get-token|create-access-key|generate-db-auth-token':
      printsCredential,
    '.* (?:describe|list)-.*|ls|get-caller-identity': readsOnly,
  },
  { values: AWS_VALUES },
);

/** gcloud and az nest groups to any depth, and the first verb ends the command's name. */
function byVerb(deleting: RegExp, credentials: RegExp): Subcommand {
  return (call, rest) => {
    const verb = rest.operands.findIndex(
      (word) => deleting.test(word) || /^(?:list|describe|show|create|update|deploy|read|set|get|ssh|help)$/.test(word),
    );
    if (credentials.test(rest.operands.join(' '))) return call.printCredential();
    const isLocalSetting = /^(?:config|components|extension|auth)$/.test(rest.operands[0] ?? '');
    return !isLocalSetting && deleting.test(rest.operands[verb] ?? '') ? deletesResource(call, rest) : call.unknown();
  };
}

const remoteCommand: Subcommand = async (call, rest) => {
  const remote = { name: rest.operands[0] ?? 'the instance' };
  await call.shell(rest.value('--command') ?? rest.operands.slice(rest.separator ?? Infinity).join(' '), { remote });
};

export const programs: Program[] = [
  {
    names: aws.names,
    run(call) {
      const isEmulated = isLoopback(
        call.options({ values: AWS_VALUES }).value('--endpoint-url') ?? call.env('AWS_ENDPOINT_URL'),
      );
      if (isEmulated) return call.unknown();
      return call.args.at(-1) === 'help' || call.args.includes('--generate-cli-skeleton') ? undefined : aws.run(call);
    },
  },
  tool(
    'gcloud',
    {
      'storage rm': removeObjects,
      'storage cp|mv': transfer,
      'storage rsync': sync('--delete-unmatched-destination-objects'),
      'compute ssh': remoteCommand,
      '': byVerb(
        /^(?:delete|destroy|bulk-delete|purge)$/,
        /\bprint-(?:access|identity|refresh)-token\b|secrets versions access/,
      ),
    },
    { values: '--project --account --zone --region --format --filter --command --configuration --exclude' },
  ),
  tool(
    'gsutil',
    { rm: removeObjects, rb: deletesObjects, rsync: when((rest) => !rest.has('-n'), sync('-d')), 'cp|mv': transfer },
    { values: '-o -x' },
  ),
  tool(
    'az',
    {
      'deployment .* create': when((rest) => /^complete$/i.test(rest.value('--mode') ?? ''), deletesResource),
      '': byVerb(
        /^(?:delete|delete-batch|purge)$/,
        /^account get-access-token|^keyvault secret show|\b(?:keys list|list-keys|credential (?:show|reset)|show-connection-string|create-for-rbac)\b/,
      ),
    },
    { values: '-n --name -g --resource-group --subscription --query -o --output --mode' },
  ),
  tool('azcopy', { 'rm|remove': deletesObjects }),
  tool('s3cmd', { 'rm|del': removeObjects, rb: deletesObjects, sync: sync('--delete-removed'), put: transfer }),
  tool(
    'rclone',
    { 'purge|delete|deletefile': removeObjects, sync: sync(), 'copy|copyto|move': transfer },
    { values: '--exclude --include --config --transfers', rehearsal: '-n' },
  ),
  tool('doctl hcloud linode-cli scw oci civo', { '': byVerb(/^(?:delete|destroy|terminate|rm)$/, /^auth token/) }),
];
