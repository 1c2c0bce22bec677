import { generateKeyPairSync } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { describe, expect, test } from 'vitest';
import { BIN, testHome } from '../support/home.ts';
import { githubToken, HEX, madeUp } from './tokens.ts';

const token = githubToken();
const own = madeUp('own', 32);
const source = `// config\nconst github = '${token}';\n`;
const key = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  .privateKey.export({ format: 'pem', type: 'pkcs8' })
  .toString();

const findings = (home, ...args) => JSON.parse(home.gatehook('secrets', '--format', 'json', ...args).stdout).findings;
const paths = (home, ...args) => findings(home, ...args).map((finding) => finding.path);

describe('scanning', () => {
  test('says where a secret is, and never what it is', () => {
    const home = testHome({ 'src/a b.ts': source, 'clean.ts': 'export {};\n' });
    const { status, stdout } = home.gatehook('secrets');
    expect(status).toBe(51);
    expect(stdout).toContain('src/a b.ts:2:17: Hard-coded GitHub personal access token.');
    expect(stdout + JSON.stringify(findings(home))).not.toContain(token.slice(4, 12));
    expect(home.gatehook('secrets', 'clean.ts')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  });

  test('gives the same place however the file is saved', () => {
    const home = testHome(
      {
        'crlf.ts': source.replaceAll('\n', '\r\n'),
        'bom.ts': `\ufeff${source.trimEnd()}`,
        'utf16.ts': Buffer.from(`\ufeff${source}`, 'utf16le'),
        'unmarked.ts': Buffer.from(source, 'utf16le'),
        'latin1.ts': Buffer.from(source.replace('config', 'réglage'), 'latin1'),
      },
      { git: false },
    );
    expect(findings(home).map(({ line, column }) => [line, column])).toEqual(Array.from({ length: 5 }, () => [2, 17]));
  });

  test("knows the project's own values, and skips ignored files unless they are named", () => {
    const home = testHome({
      '.gitignore': '.env\n',
      'apps/web/.env': `\ufeffexport PARTNER="${own}"\r\nPOSTGRES_PASSWORD=postgres\r\nCLIENT_ID=${madeUp('id', 32)}`,
      'leak.ts': `connect('${own}');`,
      'fine.ts': `connect('postgres', '${madeUp('id', 32)}');`,
    });
    expect(findings(home)).toMatchObject([{ path: 'leak.ts', message: 'Hard-coded value of PARTNER.' }]);
    expect(paths(home, 'apps/web/.env')).toEqual(['apps/web/.env']);
  });

  test('takes a hash for an own value only under a name that points to a secret', () => {
    const names = ['RELEASE', 'NOTION_DB', 'API_TOKEN', 'NEXT_AUTH_SECRET', 'HASHING_SALT'];
    const hashOf = (name) => madeUp(name, name === 'RELEASE' ? 40 : 32, HEX);
    const home = testHome({ '.gitignore': '.env\n', 'log.txt': names.map(hashOf).join('\n') });
    home.write({ '.env': names.map((name) => `${name}=${hashOf(name)}\n`).join('') });
    expect(findings(home).map(({ message }) => message)).toEqual(
      names.slice(2).map((name) => `Hard-coded value of ${name}.`),
    );
  });

  test('takes better evidence in tests and manuals', () => {
    const generic = `token = "${madeUp('generic', 32)}"`;
    const home = testHome({ 'test/a.py': generic, 'docs/a.md': generic, 'a.py': generic, 'test/real.py': source });
    expect(paths(home)).toEqual(['a.py', 'test/real.py']);
  });

  test('allows by fingerprint and by path, once the policy is trusted', () => {
    const home = testHome({ 'a.ts': source, 'seed/b.ts': githubToken('b'), 'c.ts': githubToken('c') });
    home.write({ 'gatehook.yaml': `secrets:\n  allow: [${findings(home)[0].fingerprint}]\n  allowPaths: [seed]\n` });
    expect(paths(home)).toHaveLength(3);
    home.gatehook('trust', '--yes');
    expect(paths(home)).toEqual(['c.ts']);
  });

  test('`analyze` reports the same finding, and leaves the value out of its state', () => {
    const home = testHome({ 'a.ts': source });
    const { status, stdout } = home.gatehook('analyze', '.', '--format', 'sarif');
    expect(status).toBe(51);
    expect(stdout).toContain('hardcoded-secret');
    expect(stdout).not.toContain(token);
    expect(home.gatehook('index').status).toBe(0);
    expect(home.run('grep', ['-rlaF', token, home.locations.state])).toMatchObject({ status: 1, stdout: '' });
  });

  test('--stdin', () => {
    const { status, stdout } = testHome().run(process.execPath, [BIN, 'secrets', '--stdin'], { input: source });
    expect([status, stdout.split(' ')[0]]).toEqual([51, 'stdin:2:17:']);
  });

  test('--staged reports what the index adds, not what was there or was renamed', () => {
    const home = testHome({ 'old.ts': source, 'moved.ts': githubToken('moved') });
    home.write({ 'old.ts': `${source}// more\n`, 'new.ts': githubToken('new') });
    home.git('mv', 'moved.ts', 'renamed.ts');
    home.git('add', '-A');
    home.write({ 'new.ts': '', 'unstaged.ts': source });
    expect(paths(home, '--staged')).toEqual(['new.ts']);
  });

  test('bad input is named, and is never called clean', () => {
    const home = testHome({ 'huge.log': '' });
    fs.truncateSync(join(home.project, 'huge.log'), 33 * 1024 * 1024);
    expect(home.gatehook('secrets')).toMatchObject({ status: 1, stderr: expect.stringContaining('larger than 32 MB') });
    expect(home.gatehook('secrets', 'gone')).toMatchObject({
      status: 2,
      stderr: 'gatehook: there is no file or folder "gone".\n',
    });
    expect(home.gatehook('secrets', '--stdin', '--staged').status).toBe(2);
  });
});

describe('--redact', () => {
  test('keeps source code and its line numbers', () => {
    const text = `${source}const pem = \`${key}\`;\nconst token = read();\n`;
    const { stdout } = testHome({ 'a.ts': text }).gatehook('secrets', '--redact', 'a.ts');
    expect(stdout).toMatch(/^\/\/ config\nconst github = '\[redacted GitHub personal access token s\w{11}\]';\n/);
    expect(stdout.split('\n').indexOf('const token = read();')).toBe(text.split('\n').indexOf('const token = read();'));
    expect(stdout).not.toContain(key.split('\n')[2]);
  });

  test('hides weak and unnamed secrets in settings', () => {
    const hidden = ['hunter two', 'pw1', madeUp('unnamed', 24), 'pw2', 'pw3'];
    const text = `PORT=3000\nDB_PASSWORD=${hidden[0]}\nURL=redis://a:${hidden[1]}@db\n# was ${hidden[2]}\ndb:5432:*:app:${hidden[3]}\nlogin me password ${hidden[4]}`;
    const { stdout } = testHome({ settings: text }).gatehook('secrets', '--redact', 'settings');
    expect(stdout).toBe(hidden.reduce((rest, value) => rest.replace(value, '[redacted]'), text));
  });
});

describe('--extract', () => {
  test('moves each secret to an env file that git ignores, and changes nothing else', () => {
    const home = testHome({ 'run.sh': `# é\r\nGH_TOKEN="${token}"\r\nlogin ${token} ${own}`, '.gitignore': 'dist' });
    home.write({ '.env': `GH_TOKEN=other\nPARTNER=${own}` });
    const { status, stdout } = home.gatehook('secrets', '--extract', 'run.sh');
    expect(status).toBe(0);
    expect(stdout).not.toContain(token);
    expect(home.read('run.sh')).toBe('# é\r\nGH_TOKEN="${GH_TOKEN_2}"\r\nlogin ${GH_TOKEN_2} ${PARTNER}');
    expect(home.read('.env')).toBe(`GH_TOKEN=other\nPARTNER=${own}\nGH_TOKEN_2=${token}\n`);
    expect(home.git('status', '--porcelain')).toBe(' M .gitignore\n M run.sh\n');
    expect(home.git('diff', '--summary')).toBe('');
  });

  test('moves a password with quotes in it whole, and names each value by its use', () => {
    const [head, tail] = [madeUp('head', 14), madeUp('tail', 10)];
    const text = (password, url, secret) =>
      `password = "${password}"\nconnect("postgresql://app:${url}@db.acme.io")\njwt.encode(p, '${secret}')\n`;
    const home = testHome({ 'a.py': text(`${head}'\\"${tail}`, madeUp('url', 18), madeUp('jwt', 40)) });
    expect(home.gatehook('secrets', '--redact', 'a.py').stdout).not.toContain(tail);
    home.gatehook('secrets', '--extract', 'a.py');
    expect(home.read('a.py')).toBe(text('${PASSWORD}', '${POSTGRES_PASSWORD}', '${JWT_SECRET}'));
    expect(parseEnv(home.read('.env')).PASSWORD).toBe(`${head}'"${tail}`);
  });

  test('keeps UTF-16, and leaves a committed .env alone', () => {
    const home = testHome({ 'a.ps1': Buffer.from(`\ufeff$apiKey = "${token}" # é`, 'utf16le'), '.env': 'PORT=1\n' });
    home.gatehook('secrets', '--extract', 'a.ps1');
    expect(fs.readFileSync(join(home.project, 'a.ps1'), 'utf16le')).toBe('\ufeff$apiKey = "${API_KEY}" # é');
    expect([home.read('.env'), home.read('.env.local')]).toEqual(['PORT=1\n', `API_KEY=${token}\n`]);
  });

  test('turns a key laid out in source code into the key itself', () => {
    const literal = key
      .trimEnd()
      .split('\n')
      .map((line) => `"${line}\\n"`)
      .join('\n    + ');
    const home = testHome({ 'A.java': `String pem = ${literal};` });
    home.gatehook('secrets', '--extract', 'A.java');
    expect(home.read('A.java')).toBe('String pem = "${PRIVATE_KEY}\\n";');
    expect(parseEnv(home.read('.env')).PRIVATE_KEY).toBe(key.trimEnd());
  });

  test.each(['.env', '.gitignore'])('changes nothing when %s is UTF-16', (name) => {
    const home = testHome({ 'a.ts': source });
    const bytes = Buffer.from('\ufeff# mine\r\n', 'utf16le');
    home.write({ [name]: bytes });
    const { status, stderr } = home.gatehook('secrets', '--extract', 'a.ts');
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${name} is UTF-16`)]);
    expect(fs.readFileSync(join(home.project, name))).toEqual(bytes);
    expect(home.git('status', '--porcelain', '--ignored')).toBe(`?? ${name}\n`);
  });

  test.each(['.env', '.gitignore'])('changes nothing when %s is a link to a committed file', (name) => {
    const home = testHome({ 'a.ts': source, shared: '# ours\n' });
    fs.symlinkSync('shared', join(home.project, name));
    const { status, stderr } = home.gatehook('secrets', '--extract', 'a.ts');
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${name} is a link`)]);
    expect(home.git('status', '--porcelain', '--ignored')).toBe(`?? ${name}\n`);
  });

  test.each(['server.key', '.env', '../outside.ts'])('leaves %s as it is', (path) => {
    const files = { 'server.key': key, '.env': `TOKEN=${token}`, '../outside.ts': source };
    const home = testHome(files);
    expect(home.gatehook('secrets', '--extract', path).status).toBe(1);
    expect(home.read(path)).toBe(files[path]);
  });
});
