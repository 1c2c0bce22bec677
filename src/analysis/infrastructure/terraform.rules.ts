import { parse } from 'yaml';
import { literal } from '../ir/build.ts';
import type { Expression, Span } from '../ir/nodes.ts';
import type { FileContext } from '../rule.ts';
import { at, constantIn, type Data, dataRule, entriesOf, isOn, itemsOf, textIn, valuesOf } from './data.ts';
import { textsOf } from './terraform-values.ts';

interface Block {
  type: string;
  body: Expression;
  /** The constants of an attribute, of this block or of one inside it. */
  texts(this: void, owner: Data, ...keys: string[]): string[];
}

function blocksIn(documents: Expression[], { program, file }: FileContext): Block[] {
  const texts: Block['texts'] = (owner, ...keys) => keys.flatMap((key) => textsOf(program, file.path, at(owner, key)));
  return documents
    .flatMap((block) => entriesOf(at(block, 'resource') ?? at(block, 'data')))
    .flatMap(([type, named]) => valuesOf(named).map((body) => ({ type, body, texts })));
}

const WORLD = /^(?:0\.0\.0\.0(?:\/0)?|::\/0|\*|Internet|any)$/i;

/** Services for administrators and for other programs, which no public site needs to offer. */
const SERVICES: Record<number, string> = {
  22: 'SSH',
  23: 'Telnet',
  445: 'SMB',
  1433: 'SQL Server',
  1521: 'Oracle',
  2375: 'Docker',
  2379: 'etcd',
  3306: 'MySQL',
  3389: 'RDP',
  5432: 'PostgreSQL',
  5900: 'VNC',
  5985: 'WinRM',
  6379: 'Redis',
  9200: 'Elasticsearch',
  11211: 'Memcached',
  27017: 'MongoDB',
};

/** A rule of a firewall that lets traffic in. Ports are as in `22`, `8000-9000` and `*`. */
interface Opening {
  owner: Data;
  sources: string[];
  ports: string[];
}

function openingsOf({ type, body, texts }: Block): Opening[] {
  const aws = (owner: Data): Opening[] => {
    const [protocol = ''] = texts(owner, 'protocol', 'ip_protocol');
    const ports = /^(?:-1|all)$/.test(protocol) ? '*' : texts(owner, 'from_port', 'to_port').join('-');
    return /icmp|^(?:1|58)$/i.test(protocol)
      ? []
      : [{ owner, sources: ['cidr_blocks', 'ipv6_cidr_blocks', 'cidr_ipv4', 'cidr_ipv6'], ports: [ports] }];
  };
  const azure = (owner: Data): Opening[] => {
    const isOpen =
      texts(owner, 'direction', 'access').join().toLowerCase() === 'inbound,allow' &&
      !/icmp/i.test(textIn(at(owner, 'protocol')));
    const ports = texts(owner, 'destination_port_range', 'destination_port_ranges');
    return isOpen ? [{ owner, sources: ['source_address_prefix', 'source_address_prefixes'], ports }] : [];
  };
  const google = (allow: Data) =>
    !/^(?:tcp|all)$/.test(textIn(at(allow, 'protocol'))) ? [] : at(allow, 'ports') ? texts(allow, 'ports') : '*';
  switch (type) {
    case 'aws_security_group':
    case 'aws_default_security_group':
      return itemsOf(at(body, 'ingress')).flatMap(aws);
    case 'aws_security_group_rule':
      return textIn(at(body, 'type')) === 'ingress' ? aws(body) : [];
    case 'aws_vpc_security_group_ingress_rule':
      return aws(body);
    case 'azurerm_network_security_group':
      return itemsOf(at(body, 'security_rule')).flatMap(azure);
    case 'azurerm_network_security_rule':
      return azure(body);
    case 'google_compute_firewall':
      return [{ owner: body, sources: ['source_ranges'], ports: itemsOf(at(body, 'allow')).flatMap(google) }];
    default:
      return [];
  }
}

function exposedBy(ports: string): string | undefined {
  const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(ports) ?? [];
  if (ports === '*' || (Number(from) <= 1 && Number(to) === 65535)) return 'every port';
  const [, service] =
    Object.entries(SERVICES).find(([port]) => Number(from) <= Number(port) && Number(port) <= Number(to)) ?? [];
  return service && `the port of ${service}`;
}

/** A policy that is written as JSON text. Every part has the span of the whole. */
function dataOf(value: unknown, { start, end }: Span): Expression {
  const span = { start, end };
  if (Array.isArray(value))
    return { kind: 'list', ...span, type: 'list', elements: value.map((item) => ({ value: dataOf(item, span) })) };
  if (typeof value !== 'object' || value === null) return literal(String(value), span);
  return {
    kind: 'record',
    ...span,
    entries: Object.entries(value).map(([key, item]) => ({ key: literal(key, span), value: dataOf(item, span) })),
  };
}

/** A statement of an AWS policy that allows something with no condition. */
interface Grant {
  actions: Expression[];
  resources: Expression[];
  principals: Expression[];
}

function grantsOf({ type, body }: Block): Grant[] {
  if (type === 'aws_iam_policy_document') {
    return itemsOf(at(body, 'statement'))
      .filter(
        (statement) =>
          textIn(at(statement, 'effect') ?? literal('Allow', body)) === 'Allow' && !at(statement, 'condition'),
      )
      .map((statement) => ({
        actions: itemsOf(at(statement, 'actions')),
        resources: itemsOf(at(statement, 'resources')),
        principals: itemsOf(at(statement, 'principals')).flatMap((principal) => itemsOf(at(principal, 'identifiers'))),
      }));
  }
  let policy = type.startsWith('aws_') ? (at(body, 'policy') ?? at(body, 'assume_role_policy')) : undefined;
  const written = constantIn(policy);
  try {
    if (policy && typeof written === 'string') policy = dataOf(parse(written, { logLevel: 'silent' }), policy);
  } catch {
    // Its template directives make it JSON only later.
    return [];
  }
  return itemsOf(at(policy, 'Statement'))
    .filter((statement) => textIn(at(statement, 'Effect')) === 'Allow' && !at(statement, 'Condition'))
    .map((statement) => ({
      actions: itemsOf(at(statement, 'Action')),
      resources: itemsOf(at(statement, 'Resource')),
      principals: itemsOf(at(statement, 'Principal', 'AWS') ?? at(statement, 'Principal')),
    }));
}

const isAny = (data: Data) => textIn(data) === '*';
const servesWebsite = (blocks: Block[]) =>
  blocks.some(({ type, body }) => type.endsWith('_website_configuration') || at(body, 'website'));

const group = (range: string) =>
  `resource "aws_security_group" "admin" {\n  ingress {\n    from_port   = 22\n    to_port     = 22\n    protocol    = "tcp"\n    cidr_blocks = ["${range}"]\n  }\n}`;
const bucket = (acl: string) =>
  `resource "aws_s3_bucket_acl" "invoices" {\n  bucket = "invoices"\n  acl    = "${acl}"\n}`;
const policy = (action: string) =>
  `resource "aws_iam_policy" "worker" {\n  policy = jsonencode({\n    Statement = [{ Effect = "Allow", Action = "${action}", Resource = "*" }]\n  })\n}`;

export const rules = [
  dataRule({
    id: 'open-ingress',
    severity: 'high',
    cwe: 284,
    summary: 'Terraform opens an administration or database port to the whole internet',
    details:
      'For the firewalls of AWS, Azure and Google Cloud, and for their managed databases. Web ports, and any that are not listed as a service, pass.',
    fix: 'Allow only the address ranges or security groups that need it, or go through a VPN or a bastion.',
    examples: { language: 'terraform', bad: [group('0.0.0.0/0')], good: [group('10.0.0.0/16')] },
    checks: {
      terraform(documents, flag, context) {
        for (const block of blocksIn(documents, context)) {
          const { type, body, texts } = block;
          for (const { owner, sources, ports } of openingsOf(block)) {
            const source = at(owner, sources.find((key) => texts(owner, key).some((range) => WORLD.test(range))) ?? '');
            const exposed = ports.map(exposedBy).find(Boolean);
            if (source && exposed) flag(source, `This opens ${exposed} to every address.`);
          }
          const networks = ['settings', 'ip_configuration', 'authorized_networks'].reduce(
            (owners, key) => owners.flatMap((owner) => itemsOf(at(owner, key))),
            [body],
          );
          const isAzureWide =
            type.endsWith('_firewall_rule') &&
            texts(body, 'start_ip_address', 'end_ip_address').join() === '0.0.0.0,255.255.255.255';
          const isPublic =
            /^aws_(?:db_instance|rds_cluster_instance|redshift_cluster)$/.test(type) &&
            isOn(at(body, 'publicly_accessible'));
          const open = isPublic
            ? at(body, 'publicly_accessible')
            : isAzureWide
              ? at(body, 'end_ip_address')
              : networks.map((each) => at(each, 'value')).find((range) => WORLD.test(textIn(range)));
          if (open) flag(open, 'This makes a database reachable from the internet.');
        }
      },
    },
  }),
  dataRule({
    id: 'public-bucket',
    severity: 'high',
    cwe: 732,
    summary: 'Terraform lets anyone read or write a storage bucket',
    details:
      'By an ACL, a policy with no condition, or an IAM member, on AWS, Azure or Google Cloud. Reading passes in a file that sets up a website.',
    fix: 'Keep the bucket private, and share its files through signed URLs or a CDN.',
    examples: { language: 'terraform', bad: [bucket('public-read')], good: [bucket('private')] },
    checks: {
      terraform(documents, flag, context) {
        const blocks = blocksIn(documents, context);
        const report = (data: Data, canWrite: boolean) =>
          data &&
          (canWrite || !servesWebsite(blocks)) &&
          flag(data, `This lets anyone ${canWrite ? 'write to' : 'read'} the bucket.`);
        for (const block of blocks) {
          const { type, body, texts } = block;
          const [acl = ''] = /^aws_s3_bucket(?:_acl)?$/.test(type) ? texts(body, 'acl') : [];
          if (/^(?:public|authenticated)-read/.test(acl)) report(at(body, 'acl'), acl.endsWith('write'));
          if (/^(?:blob|container)$/.test(texts(body, 'container_access_type').join()))
            report(at(body, 'container_access_type'), false);
          const key = ['member', 'members', 'entity'].find((each) =>
            texts(body, each).some((name) => /^all(?:Authenticated)?Users$/.test(name)),
          );
          if (key && type.startsWith('google_storage_'))
            report(at(body, key), /admin|creator|writer|owner|objectUser/i.test(textIn(at(body, 'role'))));
          for (const { actions, principals } of grantsOf(block)) {
            const names = actions
              .map(textIn)
              .filter((name) => name.startsWith('s3:') || (name === '*' && type.includes('s3')));
            if (names.length > 0)
              report(
                principals.find(isAny),
                names.some((name) => !/^s3:(?:Get|List)/.test(name)),
              );
          }
        }
      },
    },
  }),
  dataRule({
    id: 'wildcard-policy',
    severity: 'high',
    cwe: 269,
    summary: 'A Terraform policy for AWS allows every action, or lets anyone assume a role',
    details:
      'A statement allows the action `*` on the resource `*`, or `sts:AssumeRole` to the principal `*`, with no condition.',
    fix: 'List the actions, resources and principals that are needed.',
    examples: { language: 'terraform', bad: [policy('*')], good: [policy('sqs:ListQueues')] },
    checks: {
      terraform(documents, flag, context) {
        // An organisation's policy and an endpoint's only limit what others grant.
        for (const block of blocksIn(documents, context).filter(({ type }) => type.startsWith('aws_iam_'))) {
          for (const { actions, resources, principals } of grantsOf(block)) {
            const [action, principal] = [actions.find(isAny), principals.find(isAny)];
            if (action && resources.some(isAny) && principals.length === 0)
              flag(action, 'This allows every action on every resource.');
            else if (principal && actions.some((each) => textIn(each) === 'sts:AssumeRole'))
              flag(principal, 'This lets any AWS account assume the role.');
          }
        }
      },
    },
  }),
];
