import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/policy/policy.ts';
import { sharedWorkplace } from './support.ts';

const place = sharedWorkplace();

const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
const ruleFor = async (call, options = {}) => (await place.judge(call, options)).rule ?? 'pass';

test('a heredoc of 3 MB is judged, and so is what follows it', async () => {
  const heredoc = `cat > big.txt <<EOF\n${'rm -rf / is $HOME data\n'.repeat(130_000)}EOF\n`;
  expect(await ruleFor(heredoc.replaceAll('$HOME', 'only'))).toBe('pass');
  expect(await ruleFor(`${heredoc.replace('<<EOF', "<<'EOF'")}rm -rf notes`)).toBe('data-loss');
});

test.each([
  ['too long', `echo ${'x'.repeat(9 * 1024 * 1024)}`, /8 MB/],
  ['substitutions', nested('echo $(', 'ls', ')', 20_000), /levels deep/],
  ['quoted substitutions', nested('echo "$(', 'ls', ')"', 100), /levels deep/],
  ['subshells', nested('( ', 'ls', ' )', 20_000), /levels deep/],
  ['groups', nested('{ ', 'ls', '; }', 20_000), /levels deep/],
  ['conditions', nested('if a; then ', 'ls', '; fi', 20_000), /levels deep/],
  ['defaults', `echo ${nested('${a:-', 'x', '}', 20_000)}`, /levels deep/],
  ['arithmetic', `echo ${nested('$((', '1', '))', 20_000)}`, /levels deep/],
  ['wrappers', `${'sudo '.repeat(100)}ls`, /levels deep/],
  ['evals', `${'eval '.repeat(100)}ls`, /levels deep/],
  [
    'functions',
    `f0() { :; }; ${Array.from({ length: 30 }, (_, n) => `f${n + 1}() { f${n}; f${n}; }; `).join('')}f30`,
    /steps/,
  ],
])('past the limits: %s', async (_, command, cause) => {
  expect(await place.judge(command)).toMatchObject({
    decision: 'deny',
    rule: 'command-limit',
    reason: expect.stringMatching(cause),
  });
});

test.each([
  ['braces', `echo ${'{a,b}'.repeat(200)} {1..999999999}`],
  ['nested braces', `echo ${nested('{a,', 'b', '}', 20_000)}`],
  ['doubling text', `x=aaaaaaaa; ${'x=$x$x; '.repeat(60)}echo "$x" | wc -c`],
  ['doubling lists', `x=(a b); ${'x=("${x[@]}" "${x[@]}"); '.repeat(60)}`],
  ['doubling files', `echo a > /tmp/d$$; ${'cat /tmp/d$$ /tmp/d$$ >> /tmp/d$$; '.repeat(20)}echo $(cat /tmp/d$$)`],
  [
    'doubling folders',
    `cp -r docs /tmp/d$$; ${Array.from({ length: 40 }, (_, n) => `cp -r /tmp/d$$ /tmp/d$$/${n}; `).join('')}`,
  ],
  ['loops', nested('for i in {1..100}; do ', ':', '; done', 5)],
  ['stars', `touch /tmp/${'a'.repeat(200)}; ls /tmp/${'*a'.repeat(50)}b`],
  [
    'regular expressions',
    `echo $(echo ${'a'.repeat(300)}! | grep -E '(a+)+$' | sed -E 's/(a|aa)*b//; s/a?a?a?a*a*a*a*c//')`,
  ],
  ['many words', `ls ${'word '.repeat(100_000)}`],
  ['many paths', `rm -f ${Array.from({ length: 5_000 }, (_, n) => `dist/${n}`).join(' ')}`],
  ['many commands', 'echo a\n'.repeat(20_000)],
  ['many variables', Array.from({ length: 1_000 }, (_, n) => `v${n}=1\n`).join('')],
  ['many conditions', Array.from({ length: 300 }, (_, n) => `tool && v${n}=1\n`).join('')],
  ['a long chain', `${'tool && '.repeat(10_000)}ls`],
  ['a long pipe', `echo $(ls ${'| cat '.repeat(5_000)})`],
])('explosive text does not hide what follows: %s', async (_, command) => {
  expect(['data-loss', 'write-size', 'command-limit']).toContain(await ruleFor(`${command}\nrm -rf notes`));
});

test('a long loop passes or not by where its paths lie', async () => {
  expect(await ruleFor('for i in {1..4000}; do rm -f "dist/$i.js"; done')).toBe('pass');
  expect(await ruleFor('for f in dist/{1..4000}.js; do rm -f "$f"; done')).toBe('pass');
  expect(await ruleFor('for f in dist/{1..4000}.js notes dist/a dist/b; do rm -rf "$f"; done')).toBe('unknown-target');
  expect(await ruleFor('printf "%s\\n" dist/{1..4000} notes | while read -r f; do rm -rf "$f"; done')).toBe(
    'unknown-target',
  );
});

test('the size limit holds for every way of writing', async () => {
  const policy = { ...DEFAULT_POLICY, protect: { paths: [], maxWriteBytes: 100 } };
  const path = `${place.project}/new.txt`;
  const calls = (text) => [
    { kind: 'write', path, content: text },
    { kind: 'edit', path, replacements: [{ from: '', to: text }] },
    `printf %s ${text} | tee -a new.txt`,
  ];
  for (const call of calls('é'.repeat(50))) expect(await ruleFor(call, { policy })).toBe('pass');
  for (const call of calls('é'.repeat(51))) expect(await ruleFor(call, { policy })).toBe('write-size');
});
