import type { Expression, FileIR, Span } from '../ir/nodes.ts';
import { at, type Data, dataRule, entriesOf, itemsOf, textIn, valuesOf } from './data.ts';

/** Text that whoever opens an issue, a pull request or a commit can choose. */
const UNTRUSTED = new RegExp(
  `^github\\.(?:head_ref|event\\.(?:${[
    '(?:issue|pull_request|discussion)\\.(?:title|body)',
    '(?:comment|review|review_comment|answer)\\.body',
    'pull_request\\.head\\.(?:ref|label|repo\\.(?:default_branch|description|homepage))',
    'pages\\.[^.]+\\.(?:page_name|title)',
    '(?:commits\\.[^.]+|head_commit|workflow_run\\.head_commit)\\.(?:message|(?:author|committer)\\.(?:name|email))',
    'workflow_run\\.(?:head_branch|display_title|pull_requests\\.[^.]+\\.head\\.ref)',
  ].join('|')}))$`,
  'i',
);
/** Objects that hold such text, which `toJSON` writes out. */
const UNTRUSTED_WHOLE =
  /\btoJSON\(\s*(github(?:\.event(?:\.(?:issue|pull_request|comment|review|discussion|commits|head_commit))?)?)\s*\)/i;

/** The values that an expression can give. What is only tested or compared is not among them. */
function operandsOf(expression: string): string[] {
  const code = expression
    .replaceAll(/\[\s*'([\w-]+)'\s*\]|\[([^\]]*)\]/g, (_, name?: string) => `.${name ?? '*'}`)
    .replaceAll(/'[^']*'/g, '_')
    .replaceAll(/\b(?:contains|startsWith|endsWith|hashFiles)\((?:[^()]|\([^()]*\))*\)/gi, '_')
    .replaceAll(/[\w.*-]+\s*(?:[=!]=|[<>]=?)\s*[\w.*-]+|![\w.*-]+|[\w.*-]+\s*&&/g, '_');
  return code.match(/[\w.*-]+/g) ?? [];
}

/** Each `${{ }}` in a value, as it is written in the file. */
function expressionsIn({ text }: FileIR, value: Data): (Span & { code: string })[] {
  const written = value?.kind === 'literal' ? text.slice(value.start, value.end) : '';
  return [...written.matchAll(/\$\{\{([^]{0,2000}?)\}\}/g)].map(({ index, 0: whole, 1: code = '' }) => {
    const start = (value?.start ?? 0) + index;
    return { start, end: start + whole.length, code };
  });
}

/** `scopes` are the step, its job and the workflow, whose `env` an expression can read. */
function untrustedIn(file: FileIR, code: string, scopes: Data[]): string | undefined {
  for (const operand of operandsOf(code)) {
    if (UNTRUSTED.test(operand)) return operand;
    const name = /^env\.([\w-]+)$/.exec(operand)?.[1];
    const value = name === undefined ? undefined : scopes.map((scope) => at(scope, 'env', name)).find(Boolean);
    if (expressionsIn(file, value).some((inner) => untrustedIn(file, inner.code, []))) return operand;
  }
  return UNTRUSTED_WHOLE.exec(code)?.[1];
}

/** An action's own steps are one job. */
const jobsOf = (workflow: Expression) => [...valuesOf(at(workflow, 'jobs')), ...itemsOf(at(workflow, 'runs'))];

const triggersOf = (workflow: Expression) => {
  const on = at(workflow, 'on');
  return on?.kind === 'record' ? entriesOf(on).map(([name]) => name) : itemsOf(on).map(textIn);
};

const PULL_REQUEST_CODE =
  /pull_request\.(?:head\.(?:sha|ref)|merge_commit_sha)|github\.head_ref|workflow_run\.head_(?:sha|branch)|refs\/pull\//;
/** Commands that run what is in the working folder. */
const BUILDS =
  /(?:^|[;&|]\s*)\s*(?:(?:npm|pnpm|yarn|bun)(?:\s+(?:ci|i|install|run|test|build)\b(?!.*--ignore-scripts)|\s*$)|make\b|pip3?\s+install\s+(?:-[er]\s|\.)|pytest|tox\b|mvn\b|gradle\b|cargo\s+(?:build|test|run)|go\s+(?:test|run|generate)|bundle\s|composer\s+install|dotnet\s+(?:build|test|run)|(?:(?:ba)?sh\s+)?\.\/\w)/m;

const workflow = (trigger: string, steps: string) =>
  `on: ${trigger}\njobs:\n  check:\n    runs-on: ubuntu-latest\n    steps:\n${steps}`;
const CHECKOUT =
  '      - uses: actions/checkout@v4\n        with:\n          ref: ${{ github.event.pull_request.head.sha }}\n      - run: npm ci';

export const rules = [
  dataRule({
    id: 'workflow-injection',
    severity: 'critical',
    cwe: 78,
    summary: 'A GitHub Actions step puts untrusted text into its script',
    details:
      '`${{ }}` is filled in before the shell reads the script, so a title, a comment, a commit message or a branch name ' +
      "becomes code that runs with the job's token and secrets. The same holds for `actions/github-script`.",
    fix: 'Set a variable under `env:` to the expression, and use it in the script as "$NAME", or in JavaScript as process.env.NAME.',
    examples: {
      language: 'workflow',
      bad: [workflow('issues', '      - run: echo "${{ github.event.issue.title }}"')],
      good: [
        workflow(
          'issues',
          '      - run: echo "$TITLE"\n        env:\n          TITLE: ${{ github.event.issue.title }}',
        ),
      ],
    },
    checks: {
      yaml(documents, flag, { file }) {
        for (const document of documents) {
          for (const job of jobsOf(document)) {
            for (const step of itemsOf(at(job, 'steps'))) {
              const script = textIn(at(step, 'uses')).startsWith('actions/github-script')
                ? at(step, 'with', 'script')
                : at(step, 'run');
              for (const found of expressionsIn(file, script)) {
                const name = untrustedIn(file, found.code, [step, job, document]);
                if (name)
                  flag(found, `\`${name}\` holds text that an outsider chooses, and it becomes part of this script.`);
              }
            }
          }
        }
      },
    },
  }),
  dataRule({
    id: 'untrusted-checkout',
    severity: 'critical',
    cwe: 829,
    summary: "A privileged GitHub Actions workflow runs a pull request's code",
    details:
      "Under `pull_request_target` and `workflow_run` a job has the repository's secrets. It checks out the pull request and " +
      'then builds it. A job that needs an `environment`, or that tests a label, the author or the source repository, passes.',
    fix: 'Build the code under `pull_request`, and hand only its results to the privileged workflow.',
    examples: {
      language: 'workflow',
      bad: [workflow('pull_request_target', CHECKOUT)],
      good: [workflow('pull_request', CHECKOUT)],
    },
    checks: {
      yaml(documents, flag) {
        for (const document of documents) {
          const triggers = triggersOf(document);
          // A run that is limited to some branches follows pushes to them.
          const followsForks = triggers.includes('workflow_run') && !at(document, 'on', 'workflow_run', 'branches');
          if (!triggers.includes('pull_request_target') && !followsForks) continue;
          for (const job of jobsOf(document)) {
            const isGated =
              /label|author_association|actor|user\.login|full_name|fork|workflow_run\.(?:event|head_branch)/.test(
                textIn(at(job, 'if')),
              );
            const steps = isGated || at(job, 'environment') || at(job, 'needs') ? [] : itemsOf(at(job, 'steps'));
            for (const [position, step] of steps.entries()) {
              const ref =
                textIn(at(step, 'uses')).startsWith('actions/checkout') && !at(step, 'with', 'path')
                  ? at(step, 'with', 'ref')
                  : undefined;
              const isRun = steps
                .slice(position + 1)
                .some((later) => BUILDS.test(textIn(at(later, 'run'))) || textIn(at(later, 'uses')).startsWith('./'));
              if (ref && isRun && PULL_REQUEST_CODE.test(textIn(ref)))
                flag(ref, "This checks out an outsider's code, which a later step runs with the repository's secrets.");
            }
          }
        }
      },
    },
  }),
];
