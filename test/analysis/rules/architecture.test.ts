import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { architecture } from '../../../src/policy/sections/architecture.ts';
import { analyzeFiles } from '../support.ts';

const schema = architecture.schema(z);
const inForce = (written) => architecture.apply(architecture.defaults, schema.parse(written), false);

async function messages(written, files) {
  const { findings } = await analyzeFiles(files, { architecture: inForce(written) });
  return findings.map(({ path, line, message }) => `${path}:${line} ${message}`);
}

const layers = { web: 'web/**', domain: ['domain/**'], storage: 'storage' };

test('a layer may import only those below it', async () => {
  const files = {
    'web/page.ts': "import '../storage/db';\nexport type Page = string;",
    'domain/cart.ts': "import '../storage/db';\nimport type { Page } from '../web/page';",
    'storage/db.ts': '',
    'script.ts': "import './web/page';",
  };
  expect(await messages({ layers, order: ['web', 'domain', 'storage'] }, files)).toEqual([
    'domain/cart.ts:2 domain must not import web (web/page.ts).',
  ]);
});

test('layers and libraries can be forbidden, also in a function', async () => {
  const forbid = [{ from: 'domain', to: 'web', packages: ['django.db', 'flask'] }];
  const files = {
    'web/views.py': 'import flask\n',
    'domain/cart.py': 'from django import db\nimport flask_login\ndef total():\n    from web import views\n',
  };
  expect(await messages({ layers, forbid }, files)).toEqual([
    'domain/cart.py:1 domain must not import django.db.',
    'domain/cart.py:4 domain must not import web (web/views.py).',
  ]);
});

describe('cycles', () => {
  const ring = { 'a.ts': "import './b';", 'b.ts': "import './c';", 'c.ts': "import './a';", 'd.ts': "import './a';" };

  test('are reported at each import, with their route', async () => {
    const found = await messages({ cycles: 'forbid' }, ring);
    expect(found).toHaveLength(3);
    expect(found[0]).toBe('a.ts:1 This import is part of a cycle: a.ts -> b.ts -> c.ts -> a.ts.');
  });

  test('are allowed until the policy describes an architecture', async () => {
    expect(await messages({}, ring)).toEqual([]);
    expect(await messages({ layers }, ring)).toHaveLength(3);
  });

  test("leave out types, late imports, and a package's own modules", async () => {
    const files = {
      'a.ts': "import './b';\nexport type A = 1;",
      'b.ts': "import type { A } from './a';\nexport const load = () => import('./a');",
      'shop/__init__.py': 'from . import cart\n',
      'shop/cart.py': 'from . import tax\n',
      'shop/tax.py': '',
    };
    expect(await messages({ cycles: 'forbid' }, files)).toEqual([]);
  });
});

describe('the policy section', () => {
  test('names a layer that is not defined', () => {
    const { error } = schema.safeParse({ layers, forbid: [{ from: 'domian', to: 'web' }] });
    expect(error.issues).toMatchObject([{ path: ['forbid', 0, 'from'], message: expect.stringContaining('"domian"') }]);
  });

  test('cannot be loosened by a file that is not trusted', () => {
    const strict = inForce({ layers, forbid: [{ from: 'domain', to: 'web' }] });
    const written = { layers: { web: 'nothing' }, cycles: 'allow' };
    expect(architecture.apply(strict, written, false)).toMatchObject({ forbid: strict.forbid, cycles: 'forbid' });
    expect(architecture.apply(strict, written, true).cycles).toBe('allow');
  });
});
