import type { Program } from '../program.ts';
import {
  destroys,
  isOn,
  printsCredential,
  readsOnly,
  tool,
  when,
  withSwitch,
  type Subcommand,
} from '../subcommands.ts';

/** The plan files that this same call has made with `-destroy`. */
const destroyPlans = () => new Set<string>();

const PLAN = 'Show what would change with `plan`';
const destroysAll = destroys(
  'destroy the resources that it manages, with the data in them',
  'Show what would go with `plan -destroy`',
);

const plan: Subcommand = (call, rest) => {
  call.unknown();
  if (rest.has('-destroy', '--destroy')) call.simulation.memory(destroyPlans).add(rest.value('-out', '--out') ?? '');
};

const apply: Subcommand = (call, rest) => {
  const [planFile] = rest.operands;
  const isDestroyPlan = planFile !== undefined && call.simulation.memory(destroyPlans).has(planFile);
  if (isOn(rest, '-destroy', '--destroy') || isDestroyPlan) return destroysAll(call, rest);
  if (rest.has('-replace', '--replace')) return destroys('destroy a resource and make it anew', PLAN)(call, rest);
  if (planFile !== undefined || !isOn(rest, '-auto-approve', '--auto-approve')) return call.unknown();
  return destroys('carry out a plan that nobody has read, with whatever it destroys', 'Save a plan with `plan -out`')(
    call,
    rest,
  );
};

const losesState = destroys('change the record of what exists, which can orphan or destroy live resources', PLAN);
const removesStack = destroys('remove the stack with every resource in it', 'List what the stack holds');
const deletesCluster = destroys('delete a cluster or its nodes, with all that runs there', 'List what it holds');

export const programs: Program[] = [
  tool(
    'terraform tofu terragrunt',
    {
      'destroy|destroy-all': destroysAll,
      'run-all|run destroy': destroysAll,
      apply,
      'run-all|run apply': apply,
      plan,
      'state rm|push': losesState,
      'force-unlock': losesState,
      'workspace delete': losesState,
      'state list|show': readsOnly,
      'validate|version|show|output|graph': readsOnly,
    },
    { singleDash: true, values: '-var -var-file -target -out -replace -state -parallelism', rehearsal: '-dry-run' },
  ),
  tool(
    'pulumi',
    {
      'destroy|down|dn': destroys('destroy every resource of the stack', 'Show what would go with `--preview-only`'),
      'up|update': withSwitch(
        '--yes -y --skip-preview',
        destroys(
          'carry out changes that nobody has read, with whatever they destroy',
          'Show them with `pulumi preview`',
        ),
      ),
      'stack rm|remove': losesState,
      'state delete': losesState,
      'config|stack': withSwitch('--show-secrets', printsCredential),
    },
    { values: '-C --cwd -s --stack', rehearsal: '--preview-only' },
  ),
  tool('cdk aws-cdk cdktf azd', { 'destroy|down': removesStack }),
  tool('serverless sls sst', { remove: removesStack }),
  tool('sam amplify copilot', { delete: removesStack, 'env|app|svc delete|remove': removesStack }, { partial: true }),
  tool('eksctl kops', { delete: deletesCluster }),
  tool('vagrant', {
    destroy: destroys('delete the virtual machines with their disks', 'Stop them with `vagrant halt`'),
  }),
  tool('vault bao', {
    'kv destroy|delete': destroys('delete a stored secret'),
    'kv metadata delete': destroys('delete every version of a stored secret'),
    'secrets disable': destroys('delete a secrets engine with all that it holds'),
    'kv get': printsCredential,
    'print token': printsCredential,
    'token create': printsCredential,
    read: when(({ operands }) => !operands[0]?.startsWith('sys/'), printsCredential),
  }),
];
