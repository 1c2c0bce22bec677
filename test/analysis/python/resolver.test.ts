import { expect, test } from 'vitest';
import { createResolver } from '../../../src/analysis/languages/python/resolver.ts';

const files = {
  'requirements.txt': 'celery>=5\nredis\n',
  'src/shop/__init__.py': '',
  'src/shop/cart.py': '',
  'src/shop/celery.py': '',
  'src/shop/fast.pyx': '',
  'src/shop/api/views.py': '',
  'scripts/helper.py': '',
  'scripts/redis.py': '',
  'scripts/job.py': '',
  'site/manage.py': '',
  'site/blog/__init__.py': '',
  'site/blog/models.py': '',
};
const resolver = createResolver({
  paths: Object.keys(files).toSorted(),
  has: (path) => path in files,
  existsOnDisk: (path) => path in files || path === 'src/shop/ignored.py',
  read: (path) => files[path],
});

test.each([
  ['.cart', 'src/shop/celery.py', { path: 'src/shop/cart.py' }],
  ['..', 'src/shop/api/views.py', { path: 'src/shop/__init__.py' }],
  ['.', 'scripts/job.py', { kind: 'package', path: 'scripts' }],
  ['shop.api.views', 'scripts/job.py', { path: 'src/shop/api/views.py' }],
  ['helper', 'scripts/job.py', { path: 'scripts/helper.py' }],
  ['blog.models', 'site/blog/__init__.py', { path: 'site/blog/models.py' }],
  ['celery', 'src/shop/cart.py', { kind: 'library', name: 'celery' }],
  ['redis', 'scripts/job.py', { kind: 'library' }],
  ['os.path', 'scripts/job.py', { kind: 'library', name: 'os.path' }],
  ['shop.fast', 'scripts/job.py', { kind: 'opaque' }],
  ['shop.ignored', 'scripts/job.py', { kind: 'opaque' }],
  ['shop.basket', 'scripts/job.py', { kind: 'missing' }],
  ['.basket', 'src/shop/cart.py', { kind: 'missing' }],
])('%s from %s', (specifier, importer, expected) => {
  expect(resolver.resolve(specifier, importer)).toMatchObject(expected);
});

test('only a package has submodules', () => {
  expect(resolver.submodule('src/shop/__init__.py', 'cart')).toEqual({ kind: 'file', path: 'src/shop/cart.py' });
  expect(resolver.submodule('src/shop/cart.py', 'celery')).toBeUndefined();
});
