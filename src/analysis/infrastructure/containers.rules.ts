import type { Expression } from '../ir/nodes.ts';
import { at, type Data, dataRule, isOn, itemsOf, textIn, valuesOf } from './data.ts';

/** The objects of a manifest, those in a `List` included. */
const objectsIn = (documents: Expression[]) =>
  documents.flatMap((document) =>
    textIn(at(document, 'kind')).endsWith('List') ? itemsOf(at(document, 'items')) : document,
  );

/** A `DaemonSet`, and what runs in `kube-system`, is there to look after its node. */
function podsIn(documents: Expression[], withNodeAgents: boolean): Data[] {
  const isNodeAgent = (object: Data) =>
    textIn(at(object, 'kind')) === 'DaemonSet' || textIn(at(object, 'metadata', 'namespace')) === 'kube-system';
  return objectsIn(documents)
    .filter((object) => at(object, 'apiVersion') && (withNodeAgents || !isNodeAgent(object)))
    .map((object) => at(object, 'spec', 'jobTemplate') ?? object)
    .map((object) => at(object, 'spec', 'template', 'spec') ?? at(object, 'spec'))
    .filter((pod) => containersOf(pod).length > 0);
}

const containersOf = (pod: Data) =>
  ['containers', 'initContainers', 'ephemeralContainers'].flatMap((key) => itemsOf(at(pod, key)));

const servicesIn = (documents: Expression[]) =>
  documents.flatMap((document) => (at(document, 'jobs') ? [] : valuesOf(at(document, 'services'))));

const RUNTIME_SOCKET = /\/(?:docker|containerd|crio|podman)\.sock$/;
const EVERYONE = /^system:(?:anonymous|unauthenticated|authenticated|serviceaccounts)$/;

const pod = (spec: string) => `apiVersion: v1\nkind: Pod\nmetadata: { name: web }\nspec:\n${spec}`;
const container = (setting: string) =>
  pod(`  containers:\n    - name: web\n      image: web:1.2\n      securityContext: { ${setting} }`);
const binding = (subject: string) =>
  `apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nroleRef: { kind: ClusterRole, name: cluster-admin }\nsubjects: [{ kind: Group, name: ${subject} }]`;

export const rules = [
  dataRule({
    id: 'privileged-container',
    severity: 'high',
    cwe: 250,
    summary: 'A container runs with the privileges of its host',
    details:
      'In a Kubernetes manifest or a Compose file: `privileged`, or the capability `SYS_ADMIN` or `ALL`. Whoever takes over ' +
      'the container has the machine.',
    fix: 'Remove the setting, and add only the capabilities that the program needs.',
    examples: {
      language: 'yaml',
      bad: [container('privileged: true')],
      good: [container('capabilities: { add: [NET_BIND_SERVICE] }')],
    },
    checks: {
      yaml(documents, flag) {
        const contexts = podsIn(documents, true)
          .flatMap(containersOf)
          .map((each) => at(each, 'securityContext'));
        for (const settings of [...contexts, ...servicesIn(documents)]) {
          const privileged = at(settings, 'privileged');
          const added = itemsOf(at(settings, 'capabilities', 'add') ?? at(settings, 'cap_add'));
          const capability = added.find((name) => /^(?:CAP_)?(?:SYS_ADMIN|ALL)$/i.test(textIn(name)));
          if (privileged && isOn(privileged)) flag(privileged, 'This container is privileged.');
          else if (capability) flag(capability, 'This capability lets the container leave its isolation.');
        }
      },
    },
  }),
  dataRule({
    id: 'host-access',
    severity: 'high',
    cwe: 653,
    summary: "A pod shares its node's processes, network, root folder or container runtime",
    details:
      'Each is a way out of the container. A `DaemonSet` and what runs in `kube-system` pass, since they look after the node.',
    fix: 'Remove the setting. Reach other programs through a Service, and keep data in a PersistentVolume.',
    examples: {
      language: 'yaml',
      bad: [
        pod(
          '  containers: [{ name: web, image: web:1.2 }]\n  volumes: [{ name: docker, hostPath: { path: /var/run/docker.sock } }]',
        ),
      ],
      good: [pod('  containers: [{ name: web, image: web:1.2 }]\n  volumes: [{ name: cache, emptyDir: {} }]')],
    },
    checks: {
      yaml(documents, flag) {
        for (const spec of podsIn(documents, false)) {
          for (const key of ['hostPID', 'hostIPC', 'hostNetwork']) {
            const setting = at(spec, key);
            if (setting && isOn(setting)) flag(setting, `\`${key}\` puts this pod in a namespace of its node.`);
          }
          for (const path of itemsOf(at(spec, 'volumes')).flatMap((volume) => at(volume, 'hostPath', 'path') ?? [])) {
            if (RUNTIME_SOCKET.test(textIn(path))) flag(path, "This gives the pod control of the node's containers.");
            else if (/^\/(?:etc|root|proc|(?:var\/)?run|var\/lib\/kubelet)?\/?$/.test(textIn(path)))
              flag(path, "This mounts the node's own system files.");
          }
        }
      },
    },
  }),
  dataRule({
    id: 'open-cluster-role',
    severity: 'critical',
    cwe: 269,
    summary: 'A Kubernetes role that can change the cluster is given to everyone',
    details:
      '`cluster-admin`, `admin` or `edit` is bound to all users, to all service accounts, or to the `default` one, which every pod has.',
    fix: 'Bind a role with only the needed verbs to a service account of its own.',
    examples: { language: 'yaml', bad: [binding('system:authenticated')], good: [binding('operators')] },
    checks: {
      yaml(documents, flag) {
        for (const object of objectsIn(documents)) {
          const role = at(object, 'roleRef');
          if (
            textIn(at(role, 'kind')) !== 'ClusterRole' ||
            !/^(?:cluster-admin|admin|edit)$/.test(textIn(at(role, 'name')))
          )
            continue;
          for (const subject of itemsOf(at(object, 'subjects'))) {
            const name = at(subject, 'name');
            const isDefault = textIn(name) === 'default' && textIn(at(object, 'kind')) === 'ClusterRoleBinding';
            if (name && (isDefault || EVERYONE.test(textIn(name))))
              flag(name, 'This gives a powerful role to more than those who need it.');
          }
        }
      },
    },
  }),
];
