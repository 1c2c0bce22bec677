import { describe, expect, test } from 'vitest';
import { analysisRules } from '../../../src/analysis/catalog.ts';
import { analyzeFiles } from '../support.ts';
import { programsIn } from '../twins.ts';

const PATHS = {
  c: 'example.c',
  dockerfile: 'Dockerfile',
  terraform: 'main.tf',
  yaml: 'pod.yaml',
  workflow: '.github/workflows/check.yml',
};

describe.each(analysisRules.filter(({ examples }) => examples?.language in PATHS))('$id', ({ id, examples }) => {
  const rulesBrokenBy = async (code) =>
    (await analyzeFiles({ [PATHS[examples.language]]: code })).findings.map(({ rule }) => rule);
  test.each(examples.bad)('reports bad example %#, also with CRLF and a BOM', async (code) => {
    expect(await rulesBrokenBy(code)).toEqual([id]);
    expect(await rulesBrokenBy(`\uFEFF${code.replaceAll('\n', '\r\n')}\r\n`)).toEqual([id]);
  });
  test.each(examples.good)('passes good example %#', async (code) => expect(await rulesBrokenBy(code)).toEqual([]));
});

describe('GitHub Actions', () => {
  const { twin } = programsIn('.github/workflows/triage.yml');
  const job = (steps: string, on = 'issues') =>
    `on: ${on}\njobs:\n  triage:\n    runs-on: ubuntu-latest\n    steps:\n${steps.replaceAll('§', '$')}\n`;

  twin(
    78,
    'a line of a long script',
    job('      - run: |\n          echo start\n          git checkout §{{ github.«head_ref¦sha» }} ◀'),
  );
  twin(
    78,
    'text that is only tested',
    job(
      `      - run: echo §{{ «github.event.comment.body || 'none'¦contains(github.event.comment.body, 'ok') && 'yes'» }} ◀`,
    ),
  );
  twin(
    78,
    'a variable read as an expression',
    job('      - env:\n          BODY: §{{ github.event.issue.body }}\n        run: echo "«§{{ env.BODY }}¦§BODY»" ◀'),
  );
  twin(78, 'brackets', job(`      - run: echo §{{ github.event.commits[0]['«message¦id»'] }} ◀`, 'push'));
  twin(
    78,
    'a script for github-script',
    job(
      '      - uses: actions/github-script@v7\n        with:\n          script: console.log("§{{ github.event.issue.«title¦number» }}") ◀',
    ),
  );
  twin(
    78,
    'a composite action',
    '--- action.yml\nruns:\n  using: composite\n  steps:\n    - run: echo ${{ github.event.pull_request.«title¦number» }} ◀\n      shell: bash\n',
  );
  twin(
    829,
    'a checkout that is only read',
    job(
      '      - uses: actions/checkout@v4\n        with:\n          ref: §{{ github.head_ref }} ◀\n      - run: «make test¦git diff --stat»',
      '[push, pull_request_target]',
    ),
  );
});

describe('Kubernetes and Compose', () => {
  const { twin, sound } = programsIn('deploy/app.yaml');
  const workload = (kind: string, spec: string) =>
    `apiVersion: apps/v1\nkind: ${kind}\nspec:\n  template:\n    spec:\n${spec}\n`;

  twin(
    250,
    'an init container in a second document',
    `apiVersion: v1\nkind: Service\n---\n${workload('Deployment', '      containers: [{ name: web }]\n      initContainers:\n        - securityContext:\n            privileged: «true¦false» ◀')}`,
  );
  twin(
    250,
    'a Helm template',
    `{{- if .Values.enabled }}\n${workload('Deployment', '      containers:\n        - image: {{ .Values.image }}:{{ .Values.tag }}\n          securityContext:\n            privileged: «true¦{{ .Values.privileged }}» ◀')}{{- end }}\n`,
  );
  twin(
    250,
    'settings merged into a Compose service',
    '--- compose.yaml\nx-base: &base\n  cap_add: [«SYS_ADMIN¦NET_RAW»] ◀\nservices:\n  web:\n    <<: *base\n    image: web\n',
  );
  twin(
    653,
    "a node's agent may see its processes",
    workload('«StatefulSet¦DaemonSet»', '      hostPID: true ◀\n      containers: [{ name: agent }]'),
  );
  sound('other YAML, even if it is broken', 'privileged: true\n  key: [\n');

  test('a broken manifest is not verified', async () => {
    const { notVerified } = await analyzeFiles({ 'pod.yaml': 'apiVersion: v1\nkind: Pod\nspec: [\n' });
    expect(notVerified).toMatchObject([{ path: 'pod.yaml', cause: 'syntax-error' }]);
  });

  test('aliases that multiply are refused', async () => {
    const levels = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
    const { notVerified } = await analyzeFiles({
      'pod.yaml': `apiVersion: v1\nkind: Pod\na0: &a0 x\n${levels.join('\n')}\n`,
    });
    expect(notVerified).toMatchObject([{ cause: 'too-complex' }]);
  });
});

describe('Terraform', () => {
  const { twin, sound } = programsIn('main.tf');

  twin(
    284,
    "a variable's default",
    'variable "admins" {\n  default = ["«::/0¦fd00::/8»"]\n}\nresource "aws_security_group_rule" "db" {\n  type = "ingress"\n  protocol = "tcp"\n  from_port = 5000\n  to_port = 6000\n  ipv6_cidr_blocks = var.admins ◀\n}\n',
  );
  twin(
    284,
    'every protocol, in but not out',
    'resource "aws_security_group" "all" {\n  «ingress¦egress» {\n    protocol = "-1"\n    from_port = 0\n    to_port = 0\n    cidr_blocks = ["0.0.0.0/0"] ◀\n  }\n}\n',
  );
  twin(
    284,
    'Google Cloud',
    'resource "google_compute_firewall" "in" {\n  allow {\n    protocol = "tcp"\n    ports = ["80", "«22¦443»"]\n  }\n  source_ranges = ["0.0.0.0/0"] ◀\n}\n',
  );
  twin(
    284,
    'Azure',
    'resource "azurerm_network_security_rule" "rdp" {\n  direction = "Inbound"\n  access = "«Allow¦Deny»"\n  destination_port_range = "3389"\n  source_address_prefix = "*" ◀\n}\n',
  );
  twin(
    732,
    'a policy in JSON',
    'resource "aws_s3_bucket_policy" "files" {\n  policy = <<JSON ◀\n{ "Statement": [{ "Effect": "«Allow¦Deny»", "Principal": "*", "Action": "s3:PutObject", "Resource": "${var.arn}/*" }] }\nJSON\n}\n',
  );
  twin(
    732,
    'a member',
    'resource "google_storage_bucket_iam_member" "all" {\n  role = "roles/storage.objectViewer"\n  member = "«allUsers¦group:staff@example.com»" ◀\n}\n',
  );
  sound(
    'a website',
    'resource "aws_s3_bucket" "site" {\n  acl = "public-read"\n  website {\n    index_document = "index.html"\n  }\n}\n',
  );
});

describe('Dockerfiles', () => {
  const { twin } = programsIn('docker/api.Dockerfile');

  twin(
    494,
    'a later line of a command',
    'FROM debian:12\nRUN apt-get update && \\\n  # curl -k is not run here\n  curl -fsSL«k¦» https://example.com/tool -o /bin/tool ◀\n',
  );
  twin(494, 'ADD with a digest', 'FROM debian:12\nADD «¦--checksum=sha256:00 »http://example.com/tool.tgz /opt/ ◀\n');
  twin(
    538,
    'a stage that the image is built from',
    'FROM node:22 AS build\nARG API_TOKEN\nENV TOKEN=${API_TOKEN} ◀\nFROM «build¦node:22»\nCMD ["node"]\n',
  );
});

describe("Terraform's variables", () => {
  const rule =
    'resource "aws_security_group" "a" {\n  ingress {\n    from_port = var.port\n    to_port = var.port\n    cidr_blocks = local.admins\n  }\n}\n';
  const variables = (range) => `variable "port" {\n  default = 22\n}\nvariable "office" {\n  default = "${range}"\n}\n`;
  const found = async (files) =>
    (
      await analyzeFiles({ 'net/main.tf': rule, 'net/locals.tf': 'locals {\n  admins = [var.office]\n}\n', ...files })
    ).findings.map(({ path, line }) => `${path}:${line}`);

  test('are found in the other files of the folder, and an edit there counts', async () => {
    expect(await found({ 'net/variables.tf': variables('0.0.0.0/0') })).toEqual(['net/main.tf:5']);
    expect(await found({ 'net/variables.tf': variables('10.0.0.0/8') })).toEqual([]);
  });

  test("are not another module's", async () => {
    expect(await found({ 'variables.tf': variables('0.0.0.0/0') })).toEqual([]);
  });

  test('may name each other in a circle', async () => {
    const circle = 'locals {\n  admins = [local.admins, local.all]\n  all = [local.admins, "::/0"]\n}\n';
    expect(await found({ 'net/variables.tf': variables(''), 'net/locals.tf': circle })).toEqual(['net/main.tf:5']);
  });
});
