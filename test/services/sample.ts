import { ago, FINDING, recordOf } from '../server/support.ts';

export const MARKUP = `echo '<img src=x onerror="document.title=1"><script>document.title=1</script>' =1+1 \u202egnp.exe`;

const ORDINARY = [
  'npm test',
  'git status',
  'git diff --stat',
  'rg "findOrders" src',
  'npm run lint -- --fix',
  'ls src/orders',
];

const HELD = [
  ['git push --force origin main', 'deny', 'force-push', 'This would overwrite the history of main on origin.'],
  ['rm -rf src/legacy', 'ask', 'data-loss', 'This would delete uncommitted work in src/legacy/tax.ts.'],
  ['cat .env', 'ask', 'secret-exposure', 'This would put the secrets in .env into the conversation.'],
  ['git reset --hard', 'deny', 'git-discard', '`git reset --hard` would throw away uncommitted work in README.md.'],
  ['npm publish', 'defer', 'publish', '`npm publish` would publish a package.'],
];

/** A day of work, the same on every run. */
export const day = () =>
  Array.from({ length: 1400 }, (_, index) => {
    const common = {
      time: ago(12 + index),
      agent: ['claude', 'codex', 'gemini'][index % 3],
      session: `run-${index >> 5}`,
      ms: 2 + ((index * 7) % 11) * (1.2 + Math.sin(index / 150)),
    };
    if (index % 83 === 40)
      return recordOf('npm run format', {
        ...common,
        rule: 'xss',
        findings: [
          { ...FINDING, rule: 'xss', cwe: 79, severity: ['high', 'medium', 'low'][index % 3], trace: undefined },
        ],
      });
    if ((index * index) % 97 > 8) return recordOf(ORDINARY[index % ORDINARY.length], common);
    const [command, decision, rule, reason] = HELD[(index % 7) % HELD.length];
    return recordOf(command, { ...common, decision, rule, reason });
  });

const edit = { tool: 'Edit', call: 'c2', actions: [{ kind: 'edit', path: '/home/dev/shop/src/orders/store.ts' }] };
const noCall = { tool: undefined, actions: [] };

/** One run, from its start to its end. */
export const run = () =>
  [
    ['', { ...noCall, moment: 'session-start', event: 'SessionStart' }],
    ['', { ...noCall, moment: 'prompt', event: 'UserPromptSubmit' }],
    ['npm test', { call: 'c1' }],
    ['npm test', { call: 'c1', moment: 'after-tool' }],
    ['', edit],
    [
      '',
      {
        ...edit,
        moment: 'after-tool',
        rule: 'sql-injection',
        reason: 'Your change introduced 1 finding.',
        findings: [FINDING],
      },
    ],
    [
      'rm -rf src/legacy && npm run build',
      {
        decision: 'deny',
        rule: 'data-loss',
        reason: 'This would delete uncommitted work in src/legacy/tax.ts.',
        instead: 'Leave it out, or commit or stash first (`git stash -u`).',
        effects: ['Delete /home/dev/shop/src/legacy'],
        teamPolicy: 2,
      },
    ],
    ['npm publish', { rule: 'publish', approval: 'granted', approver: 'reviewer', request: 'a1' }],
    ['', { ...noCall, moment: 'stop', event: 'Stop' }],
  ].map(([command, fields]: [string, object], index) =>
    recordOf(command, { session: 'shown', time: ago(10 - index * 0.7), ...fields }),
  );
