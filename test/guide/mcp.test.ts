import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, testHome } from '../support/home.ts';
import { startServices } from './services.ts';

const FILES = {
  'gatehook.yaml': `architecture:
  layers: { web: web/**, domain: domain/** }
  order: [web, domain]
guide:
  guidelines: [{ paths: domain/**, text: Amounts are whole cents. }]
`,
  'domain/cart.ts': 'export class Base {}\nexport class Cart extends Base {\n  total() {\n    return 42;\n  }\n}\n',
  'web/page.ts': "import { Cart } from '../domain/cart';\n\nexport const show = (cart: Cart) => cart.total();\n",
};
const FLAWED = "import express from 'express';\nexpress().get('/', (req) => eval(req.query.code));\n";

const CALLS = {
  search: [{ query: 'total' }, 'domain/cart.ts\n 3 Cart: total()'],
  source: [{ symbol: 'Cart.total' }, 'domain/cart.ts:3-5\n  total() {\n    return 42;\n  }'],
  references: [{ symbol: 'Cart' }, '2 uses in 1 file\nweb/page.ts\n 1 import { Cart }'],
  callers: [{ symbol: 'total' }, 'web/page.ts:3 show'],
  callees: [{ symbol: 'show' }, 'Cart.total domain/cart.ts:3 (at 3)'],
  hierarchy: [{ symbol: 'Base' }, 'Descendants:\n Cart domain/cart.ts:2'],
  architecture: [{}, 'web (2 files) -> domain (1); libraries: express'],
  guidelines: [
    { paths: ['domain/new.ts'] },
    'Amounts are whole cents.\nEnforced here:\n- The layer domain must not import web.',
  ],
  analyze: [{}, 'web/run.ts:2 critical code-injection'],
  findings: [{ severity: 'high' }, '1 finding'],
  rule: [{ id: 'code-injection' }, 'code-injection (deny here)'],
  check_command: [{ command: 'rm web/run.ts' }, 'web/run.ts'],
  check_dependency: [{ ecosystem: 'npm', name: '@shop/pad' }, 'Licence: MIT'],
} as const;

async function connect(home, ...args) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, 'mcp', ...args],
      cwd: home.project,
      env: home.env,
    }),
  );
  onTestFinished(() => client.close());
  return client;
}

test('the official client calls every tool, and a bad question is an error that the model can read', async () => {
  const home = testHome(FILES);
  home.write({ 'web/run.ts': FLAWED });
  (await startServices()).serve(home);
  const client = await connect(home);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(Object.keys(CALLS));
  expect(tools.filter(({ annotations }) => annotations?.openWorldHint).map(({ name }) => name)).toEqual([
    'check_dependency',
  ]);
  for (const [name, [input, text]] of Object.entries(CALLS)) {
    expect(await client.callTool({ name, arguments: input }), name).toEqual({
      content: [{ type: 'text', text: expect.stringContaining(text) }],
    });
  }
  for (const [name, input, text] of [
    ['rule', { id: 'code-injecton' }, 'code-injection'],
    ['analyze', { paths: ['..'] }, 'outside the project'],
    ['callers', { symbol: 'total', depth: 99 }, 'depth'],
  ] as const) {
    expect(await client.callTool({ name, arguments: input })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(text) }],
    });
  }
  expect(home.exists('web/run.ts')).toBe(true);
});

test('the server ends with its input', () => {
  const home = testHome();
  expect(home.run(process.execPath, [BIN, 'mcp'], { input: '', timeout: 30_000 })).toMatchObject({
    status: 0,
    stdout: '',
  });
});

test('the command line gives the same answers, with the exit codes of the other commands', () => {
  const home = testHome(FILES);
  home.write({ 'web/run.ts': FLAWED });
  const context = (...args) => home.gatehook('context', ...args);
  expect(context('callers', 'total', '--depth', '2')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('web/page.ts:3 show'),
  });
  expect(context('check-command', 'rm web/run.ts').status).toBe(51);
  expect(context('callers', 'total', '--page', '2')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no page 2'),
  });
  expect(context('search', 'total', '--in', 'comments').status).toBe(2);
});
