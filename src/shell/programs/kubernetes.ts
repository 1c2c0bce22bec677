import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { destroys, printsCredential, readsOnly, tool, when, withSwitch, type Subcommand } from '../subcommands.ts';

const VALUES = `-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server -l --selector
  --field-selector -o --output -f --filename -k --kustomize -c --container --grace-period --timeout --template`;

/** Their controller makes them again, or they have run their course. */
const REPLACEABLE = /^(?:pods?|po|jobs?|replicasets?|rs|events?)(?:\.\w+)?$/;

const isLocalCluster = (call: Call): boolean =>
  /^(?:kind-|k3d-|minikube$|docker-desktop$|rancher-desktop$|orbstack$)/.test(
    call.options({ values: VALUES }).value('--context', '--kube-context') ?? '',
  );

const onRealCluster = (what: string): Subcommand =>
  when((_, call) => !isLocalCluster(call), destroys(what, 'Show what would go with `--dry-run`'));

function kindsIn(operands: readonly string[]): string[] {
  const named = operands[0]?.includes('/') ? operands : (operands[0]?.split(',') ?? []);
  return named.map((word) => word.replace(/\/.*/, '').toLowerCase());
}

const remove = when((rest, call) => {
  const kinds = kindsIn(rest.operands);
  const isListed = call
    .originsOf(kinds.join(''))
    .some((origin) => origin.kind === 'output' && / get (?:pods?|po|jobs?) /.test(origin.argv.join(' ')));
  const isReplaceable = isListed || (kinds.length > 0 && kinds.every((kind) => REPLACEABLE.test(kind)));
  return !isReplaceable || rest.has('--all');
}, onRealCluster('delete cluster objects, with any storage that belongs to them'));

const get: Subcommand = (call, rest) => {
  const format = call.options({ values: VALUES }).value('-o', '--output') ?? '';
  const showsValues = /^(?:yaml|json)$|\.data\b/.test(format + (rest.value('--template') ?? ''));
  if (showsValues && kindsIn(rest.operands).some((kind) => /^secrets?$/.test(kind))) call.printCredential();
};

async function exec(call: Call): Promise<void> {
  const { operands, separator } = call.options({ values: VALUES });
  await call.exec(operands.slice(separator ?? 2), {
    remote: { name: `the pod ${operands[1] ?? ''}`, throwaway: operands[0] === 'run' },
  });
}

const kubectl = tool(
  'kubectl oc',
  {
    delete: remove,
    drain: onRealCluster('evict every pod from the node'),
    replace: withSwitch('--force', onRealCluster('delete the objects before making them anew')),
    apply: withSwitch('--prune', onRealCluster('delete every object that the files do not list')),
    get,
    'config view': withSwitch('--raw --flatten', printsCredential),
    'create token': printsCredential,
    'describe|logs|top|explain|version|api-resources|cluster-info|diff|events|wait|auth': readsOnly,
  },
  { values: VALUES },
);

export const programs: Program[] = [
  {
    names: kubectl.names,
    // What follows `--` is another program's, and so is a `--dry-run` there.
    run: (call) =>
      /^(?:exec|rsh|run)$/.test(call.options({ values: VALUES }).operands[0] ?? '') &&
      !call.args.slice(0, call.args.indexOf('--')).some((arg) => arg.startsWith('--dry-run'))
        ? exec(call)
        : kubectl.run(call),
  },
  tool(
    'helm',
    {
      'uninstall|delete|del|un': onRealCluster('remove the release with its objects, and perhaps its volumes'),
      'list|ls|history|status|get|show|search|lint|version': readsOnly,
    },
    { values: VALUES },
  ),
  tool('helmfile', { 'destroy|delete': onRealCluster('remove every release') }),
  tool('argocd', { 'app|appset|proj delete': onRealCluster('delete the application with its objects') }),
  tool('flux', { 'uninstall|delete': onRealCluster('delete cluster objects') }),
];
