import { createHash, generateKeyPairSync, randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { variablesIn } from '../../src/secrets/env-files.ts';
import { scan } from '../../src/secrets/scan.ts';
import { fingerprintOf } from '../../src/secrets/secret.ts';
import { BASE_62, githubToken, HEX, jwt, madeUp, pem } from './tokens.ts';

const values = (text) => scan(text).map((secret) => secret.value);
const base64 = (text) => Buffer.from(text).toString('base64');

describe('a value with no known format', () => {
  const PLACES = [
    'API_TOKEN=§',
    'export SESSION_SECRET="§"',
    'STRIPE_KEY=§ npm start',
    "const apiKey = '§';",
    "const apiKey: string = '§';",
    'const signingSecret =\n  "§";',
    'const secret = `§`',
    "const token = process.env.TOKEN || '§';",
    "const token = process.env.API_KEY ?? '§';",
    "SECRET_KEY = os.environ.get('SECRET_KEY', '§')",
    "app.config['SECRET_KEY'] = b'§'",
    'connect(host="db", password="§")',
    'apiKey := "§"',
    'var jwtKey = []byte("§")',
    'const authToken string = "§"',
    'const API_KEY: &str = "§";',
    'private static final String CLIENT_SECRET = "§";',
    'source.setPassword("§");',
    'static const char api_key[] = "§";',
    '#define WIFI_PASSWORD "§"',
    "'password' => '§',",
    '{"client_secret":"§","scope":"all"}',
    String.raw`{"body":"{\"access_token\":\"§\"}"}`,
    '  secret_key_base: §\r\n',
    '  db-password: § # rotate monthly',
    '- name: DB_PASSWORD\n  value: §',
    'spring.datasource.password=§',
    '<password>§</password>',
    '<add key="ApiKey" value="§" />',
    'Server=db;User Id=sa;Password=§;Encrypt=true',
    'jdbc:postgresql://db/app?user=app&password=§&ssl=true',
    'https://api.example.com/v1/items?api_key=§&page=2',
    'postgres://app:§@localhost:5432/app',
    'redis://:§@cache:6379',
    'mongodb+srv://app:§@cluster0.example.net/app',
    'curl -H "Authorization: Bearer §" https://example.com',
    'curl -H "X-Api-Key: §" https://example.com',
    'curl -u admin:§ https://example.com',
    'mysql -u root -p§ app',
    'deploy --token §',
    'deploy --api-key=§',
    'ENV NPM_TOKEN §',
    'TOKEN=${TOKEN:-§}',
    '//registry.example.com/:_authToken=§',
    'machine example.com login dev password §',
    "CREATE USER app WITH PASSWORD '§';",
    "CREATE USER app IDENTIFIED BY '§';",
    'The staging password is §.',
    'Here is my API key: §',
    'token:\n  §\nother: 1',
    'secret: |\n  §',
    'API_KEY = """§"""',
    'API_KEYS = ["§"]',
    '<string name="api_key">§</string>',
    '<key>API_KEY</key>\n<string>§</string>',
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    'requirepass §',
    '**API key**: §',
    "jwt.sign({ id: user.id(), role: 'a' }, '§', { expiresIn: '1h' })",
    'jwt.decode(token, "§", algorithms=["HS256"])',
    "createHmac('sha256', '§')",
    'token.SignedString([]byte("§"))',
    'Algorithm.HMAC256("§")',
    '{"name":"DB_PASSWORD","value":"§"}',
    '{\r\n    "name": "DB_PASSWORD",\r\n    "value": "§"\r\n}',
    '{"value": "§", "name": "DB_PASSWORD"}',
    '{"Name": "/prod/db/password", "Type": "SecureString", "Version": 3, "Value": "§"}',
    '{"key":"API_SECRET","target":["production"],"value":"§"}',
    '{"value":"§","target":["production","preview"],"key":"API_SECRET"}',
    '{\n  "key": "API_SECRET",\n  "target": [\n    "production"\n  ],\n  "by": { "id": 1 },\n  "value": "§"\n}',
    '["redis-server","--requirepass","§"]',
    '{"args":["--password","§"]}',
    '{\r\n  "args": [\r\n    "--password",\r\n    "§"\r\n  ]\r\n}',
    String.raw`"[\n  \"--password\",\n  \"§\"\n]"`,
    'command:\n  - redis-server\n  - --requirepass\n  - §\n  - --save',
    'args:\n- "--api-key"\n- "§"',
    'command: [redis-server, --requirepass, §]',
    '{"ParameterKey":"DbPassword","ParameterValue":"§"}',
    String.raw`"{\n  \"name\": \"API_TOKEN\",\n  \"value\": \"§\"\n}"`,
    "{ key: 'API_TOKEN', value: '§' }",
    'name  = "API_TOKEN"\n  value = "§"',
    '"db_password": {\n  "sensitive": true,\n  "value": "§"\n}',
    '\u001b[01;31m\u001b[KTOKEN\u001b[m\u001b[K=§\u001b[0m',
    String.raw`\u001b[36mpassword\u001b[0m=§`,
    '{"client_token":"§"}',
    'VAULT_CLIENT_TOKEN=§',
    'RESUME_API_TOKEN=§',
    'WEBSOCKET_TOKEN=§',
    'unlock_token=§',
    'PASSWORD_CHANGE_TOKEN=§',
  ];

  test.each(PLACES)('is found in %j', (place) => {
    for (const value of [madeUp(place, 24), madeUp(place, 40, HEX)]) {
      expect(values(place.replace('§', value))).toEqual([value]);
    }
  });

  test.each([
    ['base 62', 20, BASE_62, 0.98],
    ['base 62', 32, BASE_62, 0.99],
    ['hex', 32, HEX, 0.99],
    ['hex', 64, HEX, 0.99],
    ['lower case and digits', 32, BASE_62.slice(0, 36).toLowerCase(), 0.99],
    ['letters', 32, BASE_62.slice(10), 0.98],
    ['base64', 44, `${BASE_62}+/`, 0.99],
    ['URL-safe base64', 43, `${BASE_62}_-`, 0.99],
    ['punctuation', 24, `${BASE_62}!@#$%^&*`, 0.98],
    ["Django's alphabet", 50, `${BASE_62.slice(0, 36).toLowerCase()}!@#$%^&*(-_=+)`, 0.98],
  ])('is found in %s of length %i', (_, length, alphabet, least) => {
    const found = Array.from(
      { length: 2000 },
      (_, seed) => scan(`secret = "${madeUp(seed, length, alphabet)}"`).length,
    );
    expect(found.filter(Boolean).length / found.length).toBeGreaterThanOrEqual(least);
  });

  test.each([
    'deploy --key §',
    'use this key for the api: §',
    'const stripeKey = "§"',
    'key = "§"',
    'with token §',
    'API_KEY_OPENAI=§',
  ])('is found in %j, unless it could be a hash', (place) => {
    expect(values(place.replace('§', madeUp(place, 32)))).toEqual([madeUp(place, 32)]);
    expect(values(place.replace('§', madeUp(place, 40, HEX)))).toEqual([]);
  });

  test.each([
    [16, '!@#$%^&*'],
    [20, '!@#$%^&*()-_=+[]{}<>?'],
  ])('a generated password of length %i with %s is found', (length, symbols) => {
    const passwords = Array.from({ length: 2000 }, (_, seed) => madeUp(seed, length, BASE_62 + symbols));
    const missed = passwords.filter((password) => values(`password = "${password}"`)[0] !== password);
    expect(missed.length / passwords.length, missed.join(' ')).toBeLessThan(0.01);
  });

  test.each([
    ['password = "§"', "'"],
    ['password = "§"', '`'],
    ['password = "§"', '\\"'],
    ["password: '§'", "''"],
    ["PASSWORD='§'", "'\\''"],
    ["mysql -p'§' app", '"'],
    ['curl -u "me:§" example.com', "'"],
    ['The password is "§".', "'"],
    ['password: §\nuser: me', ';'],
    ['DB_PASSWORD=§', "'"],
    ['args:\n  - --password\n  - §\n', ';'],
  ])('in %j, is taken whole with %s in it', (place, inner) => {
    const value = madeUp('head', 16) + inner + madeUp('tail', 10);
    expect(values(place.replace('§', () => value))).toEqual([value]);
  });

  test('a chosen password counts in the URL of a real host only', () => {
    const password = ['Winter', '2031', 'Lake'].join('');
    expect(values(`postgres://app:${password}@db.acme.io/app`)).toEqual([password]);
    expect(values(`postgres://app:${password}@localhost/app`)).toEqual([]);
  });
});

describe('what passes', () => {
  const digest = (algorithm, encoding) => createHash(algorithm).update('x').digest(encoding);

  test.each([
    'POSTGRES_PASSWORD=postgres',
    'postgres://postgres:postgres@localhost:5432/app',
    'postgres://user:password@db.acme.io/app',
    'postgres://app:${DB_PASSWORD}@db.acme.io/app',
    'https://x-access-token:$GITHUB_TOKEN@github.com/acme/app',
    'http://localhost:3000/users/@me',
    'API_KEY=your-api-key-goes-here',
    'API_KEY=YOUR_API_KEY_HERE_1234',
    'JWT_SECRET=super-secret-jwt-token-with-at-least-32-characters',
    'token: ${{ secrets.GITHUB_TOKEN }}',
    'password = "correct-horse-battery-staple"',
    'secret = "0123456789abcdef0123456789abcdef"',
    'apiKey: "a1b2c3d4e5f6g7h8i9j0k1l2"',
    'apiKey: "abc123def456ghi789jkl012"',
    'const token = await auth.getAccessTokenForUser2(id);',
    'const privateKey = ed25519PrivateKeyFromPkcs8;',
    'secretKey = AES256_GCM_HKDF_SHA256_4KB',
    'secret = cfg.oauth2.v1beta1.jwtHS256',
    'const TOKEN_KEY = "x-amz-security-token";',
    'password_file: /run/secrets/db_pw_v2',
    'secret: projects/482910375561/secrets/db/versions/3',
    'Authorization: Bearer $ACCESS_TOKEN',
    'token = "2031-03-15T10:22:31.123Z"',
    'secret = "asdfghjkl1234567890qwerty"',
    `s3Key = "uploads/${madeUp('object', 24)}"`,
    `token_id = "${madeUp('id', 32)}"`,
    `Cache restored from key: node-cache-Linux-x64-${digest('sha256', 'hex')}`,
    `https://example.com:8443/${madeUp('path', 20)}@2x.png`,
    `Authorization: Basic ${base64('username:password')}`,
    `password: ${base64('changeit-later')}`,
    `password: "$2b$12$${madeUp('bcrypt', 53)}"`,
    `token = "${randomUUID()}"`,
    `"integrity": "sha512-${digest('sha512', 'base64')}"`,
    `github.com/acme/token v1.2.0 h1:${digest('sha256', 'base64')}`,
    `uses: acme/create-token@${digest('sha1', 'hex')}`,
    `key: deps-${digest('sha1', 'hex')}`,
    `cacheKey = "${digest('sha256', 'hex')}"`,
    `${digest('sha1', 'hex')} Fix the auth token ${digest('sha1', 'hex')}`,
    `ENV GPG_KEY ${digest('sha1', 'hex').toUpperCase()}`,
    `signingKey = "${digest('sha1', 'hex').toUpperCase()}"`,
    `signingkey = ${digest('sha1', 'hex')}`,
    `  FirebaseAuth: ${digest('sha1', 'hex')}`,
    `{\n  apiKey: "AIza${madeUp('web', 35)}",\n  authDomain: "app.firebaseapp.com"\n}`,
    `"api_key": [{ "current_key": "AIza${madeUp('android', 35)}" }]`,
    `VITE_FIREBASE_API_KEY=AIza${madeUp('vite', 35)}`,
    'password = "${DbPassword1}"',
    'password: "$(Db.Pwd2)"',
    'password = "MyP@ssw0rd!2x"',
    'password = "Hello#World2031"',
    'password = "{0}:{1}@Db{2}x"',
    'token = "<b>%s</b>&Id=%d"',
    `url = "token='"+getJwtV2(x)+"'"`,
    `PublicKeyToken=${madeUp('assembly', 16, HEX)}`,
    `nextPageToken: "${madeUp('page', 40)}"`,
    `Cache restored from key: Linux-node-${digest('sha256', 'hex')}`,
    `Cache not found for input keys: Linux-pip-${digest('sha256', 'hex')}, Linux-pip-`,
    `Cache saved with key: macOS-ARM64-pnpm-${digest('sha256', 'hex')}-2`,
    ...['PaginationToken', 'paginationToken', 'ClientToken', 'ClientRequestToken', 'resumeToken', 'LockToken'].map(
      (name) => `{"${name}":"${madeUp(name, 40)}"}`,
    ),
    `https://example.com/users?$skiptoken=${madeUp('skip', 60)}`,
    `aws s3api list-objects --starting-token ${madeUp('start', 40)} --client-token ${madeUp('once', 32)}`,
    `The pagination token is ${madeUp('told', 40)}`,
    `Sec-WebSocket-Key: ${digest('md5', 'base64')}`,
    `aws s3api get-object --bucket b --key ${madeUp('object', 24)} o`,
    `s3.get_object(Bucket="b", Key="${madeUp('object', 24)}")`,
    `[{"name":"DB_PASSWORD","value":""},{"name":"BUILD","value":"${madeUp('build', 24)}"},{"name":"API_TOKEN"}]`,
    ...['ChangeToken', 'CreationToken'].map((name) => `{"${name}":"${madeUp(name, 40)}"}`),
    `aws efs create-file-system --creation-token ${madeUp('once', 32)}`,
    `[{"key":"API_SECRET","target":["a"]},{"target":["b"],"value":"${madeUp('build', 24)}"}]`,
    `columns:\n  - password\n  - ${madeUp('column', 24)}`,
    `args:\n  - --ask-password\n  - --run=${madeUp('run', 24)}`,
    `{"name":"DB_PASSWORD","valueFrom":"${madeUp('reference', 24)}"}`,
    `STRIPE_KEY=pk_live_${madeUp('publishable', 24)}`,
    `ssh-ed25519 ${madeUp('public', 68)} dev@example.com`,
    `ghp_${'x'.repeat(36)}`,
    `AKIA${'IOSFODNN7'}EXAMPLE`,
    `aws_secret_access_key = ${'wJalrXUtnFEMI/K7MDENG'}/bPxRfiCYEXAMPLEKEY`,
    'sk-ant-api03-your-key-goes-here-and-is-long-enough',
    'className="sk-circle-fade-dot-with-a-very-long-name"',
    'npm_config_registry npm_package_json hf_hub_download',
    'patternMatchingForSwitchStatements.md',
    jwt({ sub: '1234567890', name: 'John Doe' }, 'your-256-bit-secret'),
    jwt({ iss: 'supabase', role: 'anon' }),
    pem('...'),
    pem('s3cr3t'.repeat(30)),
    pem('<your private key goes here>'),
    pem(`${madeUp('cut', 30)}...`),
    pem(madeUp('certificate', 64), 'CERTIFICATE'),
    `key.replace("-----BEGIN ${'PRIVATE'} KEY-----", "").replaceAllWhitespaceInTheString()`,
  ])('%s', (text) => expect(scan(text)).toEqual([]));
});

describe('private keys', () => {
  const encoded = (type, options, encoding) =>
    generateKeyPairSync(type, options).privateKey.export({ format: 'pem', ...encoding });
  const keys = {
    rsa: encoded('rsa', { modulusLength: 1024 }, { type: 'pkcs1' }),
    ec: encoded('ec', { namedCurve: 'P-256' }, { type: 'sec1' }),
    ed25519: encoded('ed25519', {}, { type: 'pkcs8' }),
    encrypted: encoded('rsa', { modulusLength: 1024 }, { type: 'pkcs1', cipher: 'aes-128-cbc', passphrase: 'x' }),
  };
  const eachLine = (change) => (key) => key.trimEnd().split('\n').map(change).join('\n');
  const layouts = {
    file: (key) => key,
    crlf: (key) => key.replaceAll('\n', '\r\n'),
    json: (key) => JSON.stringify({ private_key: key }),
    yaml: eachLine((line) => `    ${line}`),
    java: eachLine((line) => `    + "${line}\\n"`),
    numbered: eachLine((line, index) => `${index + 8}\t${line}`),
    diff: eachLine((line) => `-${line}`),
    grep: eachLine((line, index) => `src/main/resources/keys/k.txt:${index + 1}:${line}`),
    context: eachLine((line) => `k.txt-${line}`),
    compose: eachLine((line, index) => `web-1  | ${line}${index === 1 ? '\ndb-1  | ready' : ''}`),
    timed: eachLine((line) => `2031-01-01T10:00:00Z ${line}\r`),
    blame: eachLine((line, index) => `^ab12cd3 (Dev 2031-01-01 ${index + 1}) ${line}`),
    jsonLog: eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: 'stdout' })),
    tail: (key) => key.slice(key.indexOf('\n') + 1),
    oneLine: (key) => key.replaceAll('\n', ' '),
  };

  test.each(Object.keys(layouts))('are covered from the first line to the last as %s', (layout) => {
    for (const key of Object.values(keys)) {
      const found = scan(layouts[layout](key));
      expect(found).toMatchObject([{ name: 'private key' }]);
      for (const line of key.match(/^[\w+/=]+$/gm)) expect(found[0].value).toContain(line);
    }
  });

  test('have one fingerprint, however they are laid out', () => {
    for (const key of Object.values(keys)) {
      const texts = [base64(key), ...Object.values(layouts).map((layout) => layout(key))];
      expect(texts.map((text) => fingerprintOf(scan(text)[0]))).toEqual(texts.map(() => fingerprintOf(scan(key)[0])));
    }
    expect(new Set(Object.values(keys).map((key) => fingerprintOf(scan(key)[0]))).size).toBe(4);
  });

  test('are found in base64', () => expect(values(`data: ${base64(keys.ec)}`)).toEqual([base64(keys.ec)]));
});

test("another Google key beside Firebase's settings is found", () => {
  const key = `AIza${madeUp('paid', 35)}`;
  expect(values(`init({ authDomain: "a.firebaseapp.com" });\nnew GoogleGenAI({ apiKey: "${key}" });`)).toEqual([key]);
});

test('a checksum tells a real token from a made-up one', () => {
  expect(scan(githubToken())).toMatchObject([{ madeUp: false }]);
  expect(scan(`ghp_${madeUp('no checksum', 36)}`)).toMatchObject([{ madeUp: true }]);
});

test('a known prefix counts with a body of another length', () => {
  expect(scan(`xoxb-${madeUp('slack', 40)}`)).toMatchObject([{ name: 'Slack bot token', madeUp: true }]);
});

test.each(['https://§@github.com/acme/app', 'amqp://app:§@queue', '{"kty":"EC","d":"§"}'])(
  'is found in %s',
  (place) => {
    const value = place.startsWith('amqp') ? `${madeUp(1, 9)}/@${madeUp(2, 9)}` : madeUp(place, 43);
    expect(values(place.replace('§', value))).toEqual([value]);
  },
);

test('a signed token is found', () => expect(values(`cookie: ${jwt({ sub: 'u7' })};`)).toEqual([jwt({ sub: 'u7' })]));

test.each(['%3D', '\u001b[32m', String.raw`\n`, 'é', 'TOKEN_'])('a token is found after %j', (before) => {
  expect(values(before + githubToken())).toEqual([githubToken()]);
});

test('colours do not part a name from its value', () => {
  const value = madeUp('coloured', 32);
  expect(values(`\u001b[34m"apiKey"\u001b[0m: \u001b[32m"${value}"\u001b[0m`)).toEqual([value]);
});

test('a token with colours in it is covered whole, and keeps its fingerprint', () => {
  const coloured = githubToken().replace('_', '_\u001b[m\u001b[K');
  const found = scan(`\u001b[35ma:\u001b[31m${coloured}\u001b[0m b`);
  expect(found).toMatchObject([{ value: coloured }]);
  expect(fingerprintOf(found[0])).toBe(fingerprintOf({ value: githubToken() }));
});

test('whatever surrounds them, secrets come in order, apart, and as they stand in the text', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom('token=', '://', ':', '@', '"', ' ', madeUp('a', 24), jwt({ a: 1 })),
  );
  const property = fc.property(fc.array(piece), fc.array(piece), (before, after) => {
    const text = `${before.join('')} ${githubToken()} ${after.join('')}`;
    const found = scan(text);
    expect(found.some((secret) => secret.value.includes(githubToken()))).toBe(true);
    for (const [index, { start, end, value }] of found.entries()) {
      expect(text.slice(start, end)).toBe(value);
      expect(start).toBeGreaterThanOrEqual(found[index - 1]?.end ?? 0);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  'key',
  'token=',
  '-eyJ',
  'sk-proj-',
  'a://b:',
  'A',
  '\u001b[32m"value":"',
  'echo <<<',
  '"a":[1],"value":"0123456789",',
  '--password\n- ',
  `BEGIN ${'PRIVATE'} KEY-----`,
])('a token is found at the end of one long line of %j', (unit) =>
  expect(values(`${unit.repeat(10_000_000 / unit.length)} (${githubToken()})`)).toContain(githubToken()),
);

test.each(['A=x\n   \nB=y\n', 'A=x\rB=y\r', 'A=x\r\n\texport B=y\r\n', 'A=x\n  # note\nB=y\n', 'A=x\n  # C=z\nB=y\n'])(
  'an untidy env file has the same variables: %j',
  (text) => expect(Object.fromEntries(variablesIn(text))).toEqual({ A: 'x', B: 'y' }),
);

test.each(['A=x\t# note', 'A=x\t', 'A=\tx', 'A\t=\t"x"\t# note', 'A: x', "export A:\t'x'", 'B=\nA=x'])(
  'an env file gives the bare value in %j',
  (text) => expect(Object.fromEntries(variablesIn(text)).A).toBe('x'),
);

test('the lines of a quoted value are no variables', () => {
  expect(variablesIn('A="x\nB: y\\nz"\nC=\'#\'')).toEqual([
    ['A', 'x\nB: y\nz'],
    ['C', '#'],
  ]);
});

describe('a token joined to a short option', () => {
  test.each(['docker login -u me -p§', 'curl -u§: x', 'curl -sSLu§: x', '["tool", "-k§"]', '-t§', String.raw`a\n-p§`])(
    'is found in %s',
    (place) => {
      for (const token of [githubToken(), `AKIA${madeUp('aws', 16, BASE_62.slice(10, 36))}`, jwt({ sub: 'u7' })]) {
        expect(values(place.replace('§', token))).toEqual([token]);
      }
    },
  );

  test.each(['p', 'some-p', '--p'])('is no token after %j, which is no option', (before) => {
    expect(values(before + githubToken())).toEqual([]);
  });
});

describe('a password that only the program tells', () => {
  const password = madeUp('login', 24);

  test.each([
    'redis-cli -a § get a',
    'redis-cli -h cache -p 6380 \\\n  -a "§" ping',
    "valkey-cli -a '§'",
    'redis-cli AUTH §',
    'redis-cli -n 2 auth app §',
    '["redis-cli", "-a", "§", "ping"]',
    '[\n  "redis-cli",\n  "-a",\n  "§"\n]',
    'test:\n  - redis-cli\n  - -a\n  - §\n  - ping',
    'test: [CMD, redis-cli, -a, §, ping]',
    String.raw`{"command":"redis-cli -a \"§\" ping"}`,
    'docker login -u me -p § registry.acme.io',
    'docker login -p§',
    'az login --service-principal -u app -p=§',
    'sshpass -p § ssh host',
    'mongosh -u app -p §',
    'sqlcmd -S db -U sa -P §',
    'mosquitto_pub -u app -P § -t a',
    'unzip -P § a.zip',
    '7z x -p§ a.7z',
    'ldapsearch -x -w §',
    'smbclient //host/share -U app%§',
    'openssl enc -pass pass:§',
    'keytool -list -storepass §',
    'curl -uadmin:§ x',
    'curl -sSu admin:§ x',
    'curl --proxy-user me:§ x',
    'echo § | docker login -u a --password-stdin',
    'echo -n "§"|helm registry login r \\\n  --password-stdin',
    'echo §|gh auth login --with-token',
    "printf '%s' '§' | sudo -S true",
    'echo app:§ | sudo chpasswd',
    'echo § | htpasswd -i f admin',
    'docker login -u a --password-stdin <<< "§"',
    'htpasswd -b f admin §',
    "htpasswd -c -B -C 12 -b /etc/nginx/.htpasswd admin '§'",
    'htpasswd -nbB admin § > f',
    'mosquitto_passwd -b f app §',
    'rabbitmqctl add_user app §',
  ])('is found in %s', (place) => expect(values(place.replace('§', password))).toEqual([password]));

  test.each([
    'redis-cli -a "$REDIS_PASSWORD" get §',
    'redis-cli ping; ls -a §',
    'redis-cli ping\nls -a §',
    'mysql -u root -p §',
    'steps:\n  - redis-cli ping\n  - ls -a §',
    'docker run --name mongo -p 127.0.0.1:27017:27017 §',
    'docker login --password-stdin -u §',
    'echo § | wc -c; docker login --password-stdin',
    'echo "$PASSWORD" | docker login --password-stdin -u §',
    'htpasswd -c f §',
    'htpasswd -b f § "$PASSWORD"',
  ])('is not in %s', (place) => expect(values(place.replace('§', password))).toEqual([]));
});

describe("one of the project's own values", () => {
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  const SPELLINGS = {
    JSON: inJson,
    'JSON in JSON': (text) => inJson(inJson(text)),
    'JSON with escaped slashes': (text) => inJson(text).replaceAll('/', '\\/'),
    'JSON that is safe in HTML': (text) => inJson(text).replaceAll('&', '\\u0026').replaceAll('<', '\\u003C'),
    'double quotes of a shell': (text) => text.replace(/["$\\]/g, '\\$&'),
    'single quotes of a shell': (text) => text.replaceAll("'", "'\\''"),
    XML: (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;'),
  };

  test.each(Object.keys(SPELLINGS))('is found in %s, with the same fingerprint', (name) => {
    for (const symbols of ['"', '\\', '\\\\"', '\\n', "'", '/', '&<', '$"\\/']) {
      const value = `${madeUp('head', 12)}${symbols}${madeUp('tail', 12)}`;
      const spelled = SPELLINGS[name](value);
      const found = scan(`a "${spelled}" b`, [{ variable: 'A', value }]);
      expect(found).toMatchObject([{ value: spelled, evidence: 'own' }]);
      expect(fingerprintOf(found[0])).toBe(fingerprintOf({ value }));
    }
  });

  test('is not found with another symbol in it', () => {
    const [head, tail] = [madeUp('head', 12), madeUp('tail', 12)];
    expect(scan(`${head}+${tail} ${head}${tail}`, [{ variable: 'A', value: `${head}"${tail}` }])).toEqual([]);
  });
});

test('a marker is no secret', () => {
  const markers = Array.from({ length: 200 }, (_, seed) => `[redacted password s${madeUp(seed, 11, HEX)}]`);
  expect(values(markers.join('\n'))).toEqual([]);
});
