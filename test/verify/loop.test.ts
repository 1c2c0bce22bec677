import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { indexFolder } from '../../src/analysis/settings.ts';
import { frequentMistakes } from '../../src/verify/history.ts';
import { setPolicy, SILENT } from '../support/hook.ts';
import { eventually } from '../support/wait.ts';
import { APP, flaw, FLAWED_LINE, FLAWED_ROUTES, mend, server, SOUND_LINE } from './apps.ts';
import { turnIn } from './support.ts';

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

describe('after an edit', () => {
  test('a flow through two other files is told with its path, holds the turn, and is silent once mended', async () => {
    const { agent } = await turnIn(APP);
    const told = await agent.edit('src/routes.js', SOUND_LINE, FLAWED_LINE);
    expect(told).toMatchObject({ decision: 'pass', rule: 'sql-injection', message: undefined });
    expect(told.text).toMatch(/src\/db\.js:4 .*CWE-89.*src\/routes\.js:5.*src\/users\.js:\d.*Fix: /s);
    expect(await agent.stop()).toMatchObject({ decision: 'deny', rule: 'sql-injection' });
    expect(await agent.edit('src/routes.js', FLAWED_LINE, SOUND_LINE)).toMatchObject(SILENT);
    expect(await agent.stop()).toMatchObject(SILENT);
  });

  test('a finding is told once, and again if it comes back', async () => {
    const { agent } = await turnIn({ 'a.js': server(mend('a')) });
    expect((await agent.write('a.js', server(flaw('a')))).rule).toBe('sql-injection');
    expect(await agent.write('a.js', `// Serves.\n${server(flaw('a'))}`)).toMatchObject(SILENT);
    await agent.write('a.js', server(mend('a')));
    expect((await agent.write('a.js', server(flaw('a')))).rule).toBe('sql-injection');
  });

  test.each([
    ['lines move', `// One.\n// Two.\n${server(mend('b'), flaw('a'))}`],
    ['its line is edited', server(flaw('a').replace('SELECT *', 'SELECT name'))],
    ['it is formatted anew', server(flaw('a').replace('query(', 'query(\n    ').replaceAll("'", '"'))],
    [
      'a variable is extracted',
      server("const sql = 'SELECT * FROM a WHERE id = ' + req.query.id;\n  await pool.query(sql);"),
    ],
    ['line endings change', `\uFEFF${server(flaw('a')).replaceAll('\n', '\r\n')}`],
  ])('an old finding stays quiet when %s', async (_name, text) => {
    const { agent } = await turnIn({ 'a.js': server(flaw('a')) });
    expect(await agent.write('a.js', text)).toMatchObject(SILENT);
    expect(await agent.stop()).toMatchObject(SILENT);
  });

  test('a copy of an old flaw is new, and so is a second one beside a mended first', async () => {
    const { agent } = await turnIn({ 'a.js': server(flaw('a')), 'b.js': server(flaw('a')) });
    expect((await agent.write('a.js', server(flaw('a'), flaw('a')))).text).toMatch(/1 finding\.\na\.js:10 /);
    expect((await agent.write('b.js', server(mend('a'), flaw('b')))).text).toMatch(/1 finding\.\nb\.js:10 /);
  });

  test('a new way into an old sink is new', async () => {
    const { agent } = await turnIn({ ...APP, 'src/routes.js': FLAWED_ROUTES });
    const told = await agent.edit('src/routes.js', FLAWED_LINE, `  await users.sortedBy(req.body.by);\n${FLAWED_LINE}`);
    expect(told.text).toMatch(/1 finding\..*routes\.js:5 /s);
  });

  test('an old finding stays quiet across a step that does not parse', async () => {
    const { agent } = await turnIn({ 'a.js': server(flaw('a')) });
    await agent.write('a.js', `${server(flaw('a'))}function (`);
    expect(await agent.write('a.js', `${server(flaw('a'))}function done() {}\n`)).toMatchObject(SILENT);
  });

  test('resolving a conflict answers only for new lines', async () => {
    const { agent } = await turnIn({ 'a.js': `<<<<<<< HEAD\n${server(flaw('a'))}=======\n>>>>>>> other\n` });
    expect((await agent.write('a.js', server(flaw('a'), flaw('b')))).text).toMatch(/1 finding\.\na\.js:10 /);
  });

  test('unsupported, ignored and outside files are silent', async () => {
    const { agent, home } = await turnIn({ '.gitignore': 'scratch/\n' });
    for (const path of ['notes.md', 'scratch/a.js', join(home.home, 'a.js')]) {
      expect(await agent.write(path, server(flaw('a')))).toMatchObject(SILENT);
    }
    expect(await agent.stop()).toMatchObject(SILENT);
  });

  test('an import that is not written yet waits for the stop gate', async () => {
    const { agent } = await turnIn(APP);
    expect(await agent.write('src/a.js', "import { b } from './b.js';\nexport const a = b;\n")).toMatchObject(SILENT);
    expect(await agent.stop()).toMatchObject({ decision: 'deny', text: expect.stringContaining('src/a.js:1') });
    await agent.write('src/b.js', 'export const b = 1;\n');
    expect(await agent.stop()).toMatchObject(SILENT);
  });

  test('an edit whose start was not seen is verified all the same', async () => {
    const { agent, home } = await turnIn({ 'a.js': server(flaw('a'), mend('b')) });
    home.write({ 'a.js': server(flaw('a'), flaw('b')), 'b.js': server(flaw('c')) });
    const after = (tool_name, path, input) =>
      agent.fire('PostToolUse', { tool_name, tool_input: { file_path: join(home.project, path), ...input } });
    const edited = await after('Edit', 'a.js', { old_string: mend('b'), new_string: flaw('b') });
    expect(edited.text).toMatch(/1 finding\.\na\.js:10 /);
    expect((await after('Write', 'b.js', { content: server(flaw('c')) })).text).toContain('b.js:6 ');
  });

  test('an edit in another worktree is verified there', async () => {
    const { agent, home } = await turnIn(APP);
    home.git('worktree', 'add', '-q', '../other');
    const path = join(home.project, '../other/src');
    expect((await agent.write(`${path}/routes.js`, FLAWED_ROUTES)).text).toContain(`${path}/db.js:4`);
    expect((await agent.stop()).decision).toBe('deny');
  });

  test('a mistake counts once, mended or moved', async () => {
    const { agent, home } = await turnIn({});
    await agent.write('a.js', server(flaw('a'), flaw('b')));
    await agent.write('a.js', `\n${server(mend('a'), flaw('b'))}`);
    expect(frequentMistakes(home.locations, home.project)).toEqual([{ rule: 'sql-injection', count: 2 }]);
  });

  test('the copies that are kept hold no secret, and go when the session ends', async () => {
    const token = ['AKIA', 'Q3ZT7KXWM2HV5RBN'].join('');
    const { agent, home } = await turnIn({ 'a.js': `const key = '${token}';\n${server(flaw('a'))}` });
    expect((await agent.edit('a.js', 'res.end()', 'res.sendStatus(204)')).text).not.toContain('CWE-89');
    const stored = () => filesUnder(home.locations.state).filter((path) => !path.includes('checkpoints'));
    const holds = (text) => stored().some((path) => readFileSync(path, 'utf8').includes(text));
    expect([holds('res.sendStatus(204);'), holds(token)]).toEqual([true, false]);
    await agent.stop();
    await agent.fire('SessionEnd');
    expect(holds('res.sendStatus(204);')).toBe(false);
  });
});

describe.each([true, false])('shell commands, with git: %s', (git) => {
  test('a file that a command names is verified at once', async () => {
    const { agent, home } = await turnIn(APP, { git });
    const write = () => home.write({ 'src/new.js': server(flaw('a')) });
    const told = await agent.run(`cat > src/new.js <<'END'\n${server(flaw('a'))}END`, write);
    expect(told.rule).toBe('sql-injection');
    expect((await agent.stop()).decision).toBe('deny');
  });

  test("what an unknown program writes is the agent's, and what the person wrote before it is not", async () => {
    const { agent, home } = await turnIn(APP, { git });
    home.write({ 'a b.js': server(flaw('a')) });
    const told = await agent.run('codegen', () =>
      home.write({ 'src/routes.js': FLAWED_ROUTES, 'a b.js': server(flaw('a'), mend('b')) }),
    );
    expect(told.text).toMatch(/1 finding\.\nsrc\/db\.js:4 /);
    expect((await agent.stop()).text).toMatch(/1 finding\.\nsrc\/db\.js:4 /);
  });

  test('old findings stay quiet when their file or folder is renamed', async () => {
    const { agent, home } = await turnIn({ 'src/a.js': server(flaw('a')) }, { git });
    const move = (from, to) =>
      agent.run(`mv ${from} ${to}`, () => renameSync(join(home.project, from), join(home.project, to)));
    expect(await move('src/a.js', 'src/b.js')).toMatchObject(SILENT);
    expect(await move('src', 'lib')).toMatchObject(SILENT);
    expect(await agent.stop()).toMatchObject(SILENT);
  });
});

describe('whose finding it is', () => {
  async function withFlawedBranch() {
    const turn = await turnIn({ 'a.js': server(mend('a')), 'b.js': '' });
    turn.home.git('switch', '-qc', 'other');
    turn.home.write({ 'a.js': server(mend('a'), flaw('b')) });
    turn.home.commit();
    turn.home.git('switch', '-q', 'main');
    return turn;
  }

  test.each([
    ['git switch other', ['switch', 'other']],
    ['git merge other && codegen', ['merge', 'other']],
    ['git merge --squash other && codegen', ['merge', '--squash', 'other']],
    ['sync-branches', ['merge', 'other']],
  ])('what `%s` brings is quiet', async (command, args) => {
    const { agent, home } = await withFlawedBranch();
    await agent.write('b.js', 'export const b = 1;\n');
    expect(await agent.run(command, () => home.git(...args))).toMatchObject(SILENT);
    expect(await agent.edit('a.js', 'res.end()', 'res.sendStatus(204)')).toMatchObject(SILENT);
    expect(await agent.stop()).toMatchObject(SILENT);
  });

  test("the person's stash is quiet when the agent pops it", async () => {
    const { agent, home } = await turnIn({ 'a.js': server(mend('a')) });
    home.write({ 'a.js': server(flaw('a')) });
    home.git('stash', '-q');
    expect(await agent.run('git stash pop && codegen', () => home.git('stash', 'pop'))).toMatchObject(SILENT);
    expect(await agent.stop()).toMatchObject(SILENT);
  });

  test('a script that writes and commits does not get past the stop gate', async () => {
    const { agent, home } = await withFlawedBranch();
    await agent.run('release', () => [
      home.git('merge', 'other'),
      home.write({ 'b.js': server(flaw('c')) }),
      home.commit(),
    ]);
    expect((await agent.stop()).text).toMatch(/1 finding\.\nb\.js:6 /);
  });

  test("the person's flaws are quiet, before, between and after the agent's edits of the same file", async () => {
    const { agent, home } = await turnIn({ 'a.js': server() });
    const statements = [flaw('person1'), flaw('agent1'), flaw('person2'), mend('agent2'), flaw('person3')];
    for (const [position] of statements.entries()) {
      const text = server(...statements.slice(0, position + 1));
      if (position % 2 === 0) home.write({ 'a.js': text });
      else expect((await agent.write('a.js', text)).rule).toBe(position === 1 ? 'sql-injection' : undefined);
    }
    expect((await agent.stop()).text).toMatch(/1 finding\.\na\.js:10 /);
    await agent.edit('a.js', flaw('agent1'), mend('agent1'));
    expect(await agent.stop()).toMatchObject(SILENT);
  });
});

describe('at a stop', () => {
  test('deleting a file answers for its importers', async () => {
    const { agent, home } = await turnIn(APP);
    await agent.run('rm src/db.js', () => rmSync(join(home.project, 'src/db.js')));
    expect((await agent.stop()).text).toContain('src/users.js:1');
  });

  test('a call whose end was never reported still counts', async () => {
    const { agent, home } = await turnIn(APP);
    await agent.shell('codegen');
    home.write({ 'src/routes.js': FLAWED_ROUTES });
    expect((await agent.stop()).decision).toBe('deny');
  });

  test('an interrupted turn is judged with the next, and one that was given up on is not', async () => {
    const { agent } = await turnIn(APP);
    await agent.write('src/routes.js', FLAWED_ROUTES);
    await agent.prompt();
    for (let tries = 0; tries < 3; tries++) expect((await agent.stop()).decision).toBe('deny');
    expect(await agent.stop()).toMatchObject({ decision: 'pass', message: expect.stringContaining('src/db.js:4') });
    await agent.prompt();
    expect(await agent.stop()).toMatchObject(SILENT);
    expect((await agent.shell('git commit -am Sort')).decision).toBe('deny');
  });

  test('findings below the set severity are told and do not block', async () => {
    const { agent, home } = await turnIn(APP);
    const weak =
      "import { createHash } from 'node:crypto';\nexport const hash = (password) => createHash('md5').update(password).digest('hex');\n";
    await setPolicy(home, { analysis: { blockAt: 'critical' } });
    expect((await agent.write('src/hash.js', weak)).text).toContain('src/hash.js:2');
    expect(await agent.stop()).toMatchObject(SILENT);
    await setPolicy(home, { analysis: { blockAt: 'low' } });
    await agent.write('src/hash2.js', weak);
    expect((await agent.stop()).decision).toBe('deny');
  });

  test('a suppression needs a reason, and the person is shown the one that the agent gives', async () => {
    const { agent } = await turnIn({
      'old.js': server(`${flaw('a')} // gatehook-ignore sql-injection: by the person`),
    });
    expect(await agent.edit('old.js', 'res.end()', 'res.sendStatus(204)')).toMatchObject(SILENT);
    await agent.write('a.js', server(`${flaw('b')} // gatehook-ignore sql-injection`));
    expect((await agent.stop()).text).toContain('gives no reason');
    const shown = { decision: 'pass', text: '', message: expect.stringMatching(/a\.js:6: "checked upstream"$/) };
    expect(await agent.edit('a.js', 'sql-injection', 'sql-injection: checked upstream')).toMatchObject(shown);
    expect(await agent.stop()).toMatchObject(shown);
  });
});

describe('before a commit', () => {
  test('what would be committed is judged, not the working tree', async () => {
    const { agent, home } = await turnIn(APP);
    await agent.write('src/routes.js', FLAWED_ROUTES);
    await agent.write('src/a.js', 'export const a = 1;\n');
    expect(await agent.shell('git add src/a.js && git commit -m A')).toMatchObject(SILENT);
    expect(await agent.shell('git commit -am Sort')).toMatchObject({ decision: 'deny', rule: 'sql-injection' });
    home.git('add', '-A');
    await agent.edit('src/routes.js', FLAWED_LINE, SOUND_LINE);
    expect((await agent.shell('git commit -m Sort')).decision).toBe('deny');
    expect(await agent.shell('git commit -am Sort')).toMatchObject(SILENT);
  });

  test('a flaw that no agent was seen to write is for the person to decide, and a merged one is quiet', async () => {
    const { agent, home } = await turnIn(APP);
    home.git('switch', '-qc', 'other');
    home.write({ 'src/routes.js': FLAWED_ROUTES });
    expect(await agent.shell('git commit -am Sort')).toMatchObject({ decision: 'ask', rule: 'sql-injection' });
    home.commit();
    home.git('switch', '-q', 'main');
    home.git('merge', '--no-ff', '--no-commit', 'other');
    expect(await agent.shell('git commit -m Merge')).toMatchObject(SILENT);
  });
});

describe('not verified', () => {
  test.each([
    ['export function (', /syntax error at line 1/],
    [`// @generated\n${server(flaw('a'))}`, /generated/],
    ['const a = 1;\n'.repeat(200_000), /larger than/],
  ])('the agent and the person are told the cause: %#', async (text, cause) => {
    const { agent, home } = await turnIn({});
    const told = await agent.run('codegen', () => home.write({ 'a.js': text }));
    for (const said of [told.text, told.message])
      expect(said).toMatch(new RegExp(`a.js is not verified.*${cause.source}`));
    expect(await agent.stop()).toMatchObject({ decision: 'pass', message: expect.stringMatching(cause) });
  });

  test('a syntax error that outlasts the turn is told again', async () => {
    const { agent } = await turnIn({});
    await agent.write('a.js', 'export function (');
    expect((await agent.stop()).message).toContain('a.js is not verified');
  });
});

describe('the daemon', () => {
  test('gives the same replies as a process of its own, even with a corrupt index', async () => {
    async function play(beforeEach) {
      const { agent, home } = await turnIn(APP, { relay: true });
      const steps = [
        () => agent.edit('src/routes.js', SOUND_LINE, FLAWED_LINE),
        () => agent.shell('git commit -am Sort'),
        agent.stop,
        () => agent.edit('src/routes.js', FLAWED_LINE, SOUND_LINE),
        agent.stop,
      ];
      const replies = [];
      for (const step of steps) {
        beforeEach(home);
        replies.push((await step()).stdout);
      }
      return replies;
    }
    const warm = await play(() => {});
    expect(warm.map((reply) => reply.includes('CWE-89'))).toEqual([true, true, true, false, false]);
    const cold = await play((home) => {
      home.gatehook('analyze', '.');
      home.gatehook('daemon', 'stop');
      for (const file of filesUnder(indexFolder(home.locations, home.project))) writeFileSync(file, 'damaged');
    });
    expect(cold).toEqual(warm);
  });

  test('starts the index when a session does', async () => {
    const { agent, home } = await turnIn(APP);
    expect((await agent.start()).text).not.toContain('verified');
    await eventually(() => expect(filesUnder(indexFolder(home.locations, home.project))).not.toEqual([]));
  });
});
