import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { ProjectAnalyzer } from '../../../src/analysis/analyzer.ts';
import { createResolver } from '../../../src/analysis/languages/java/resolver.ts';
import { architecture } from '../../../src/policy/sections/architecture.ts';
import { writeFiles } from '../../support/home.ts';
import { analyzeFiles, SETTINGS, temporaryProject } from '../support.ts';

const MAIN = 'src/main/java/com/shop';

function resolve(files: Record<string, string>, specifier: string, importer = `${MAIN}/App.java`) {
  const has = (path) => path in files;
  const project = { paths: Object.keys(files), has, existsOnDisk: has, read: (path) => files[path] };
  return createResolver(project).resolve(specifier, importer);
}

describe('imports', () => {
  const files = { [`${MAIN}/data/Order.java`]: '', [`other/${MAIN}/data/Order.java`]: '', [`${MAIN}/List.java`]: '' };

  test('the nearest module wins', () => {
    expect(resolve(files, 'com.shop.data.Order', `other/${MAIN}/App.java`).path).toBe(`other/${MAIN}/data/Order.java`);
  });

  test('a package gives only the classes that are asked for', () => {
    expect(resolve(files, 'com.shop.{List,String}').files).toEqual([`${MAIN}/List.java`]);
  });

  test('a file outside its folder is found by its declaration', () => {
    expect(resolve({ 'Cart.java': 'package com.shop;' }, 'com.shop.Cart').path).toBe('Cart.java');
  });

  test("the platform's classes are a library's, even with their source in the project", () => {
    expect(resolve({ 'java/jakarta/servlet/Filter.java': '' }, 'jakarta.servlet.Filter').kind).toBe('library');
  });

  test.each([
    ['com.shop.data.Invoice', {}, 'missing'],
    ['com.shop.data.QOrder', {}, 'opaque'],
    ['com.shop.data.Invoice', { 'pom.xml': '<artifactId>openapi-generator-maven-plugin</artifactId>' }, 'opaque'],
    ['com.shop.data.Invoice', { 'src/main/kotlin/Invoice.kt': '' }, 'opaque'],
    ['com.shop.billing.Invoice', {}, 'library'],
  ])('%s beside %o is %s', (specifier, more, kind) => {
    expect(resolve({ ...files, ...more }, specifier).kind).toBe(kind);
  });
});

test('layers hold for every way of naming a class, and classes may use each other', async () => {
  const written = {
    layers: { web: '**/web/**', domain: '**/domain/**' },
    forbid: [{ from: 'domain', to: 'web', packages: ['org.springframework'] }],
  };
  const inForce = architecture.apply(architecture.defaults, architecture.schema(z).parse(written), false);
  const inDomain = (name, code) => ({ [`${MAIN}/domain/${name}.java`]: `package com.shop.domain;\n${code}` });
  const files = {
    [`${MAIN}/web/Page.java`]: 'package com.shop.web; import com.shop.domain.A; public class Page { A a; }',
    ...inDomain('A', 'import com.shop.web.Page; public class A { Page page; }'),
    ...inDomain('B', 'import com.shop.web.*; class B { Page page; }'),
    ...inDomain('C', 'class C { com.shop.web.Page page; }'),
    ...inDomain('D', 'import org.springframework.stereotype.Service; @Service class D {}'),
    ...inDomain('E', 'class E { A a; }'),
  };
  const { findings } = await analyzeFiles(files, { architecture: inForce });
  expect(findings.map(({ path, line, rule }) => `${path.slice(-6)}:${line} ${rule}`)).toEqual(
    ['A', 'B', 'C', 'D'].map((name) => `${name}.java:2 forbidden-import`),
  );
});

const CONTROLLER = `package com.shop;
import org.springframework.web.bind.annotation.*;
class App {
  Store store;
  @GetMapping void show(String größe) { store.find(größe); }
}`;
const store = (value: string) => `package com.shop;
class JdbcStore implements Store {
  java.sql.Statement statement;
  public void find(String name) {
    statement.execute("""
      SELECT 1 WHERE a = \\
      """ + ${value});
  }
}`;
const SHOP = {
  [`${MAIN}/App.java`]: CONTROLLER,
  [`${MAIN}/Store.java`]: 'package com.shop; interface Store { void find(String name); }',
};

test('an edit of an implementation is checked with the controller that leads to it', async () => {
  const path = `${MAIN}/JdbcStore.java`;
  const root = temporaryProject({ ...SHOP, [path]: store('1') });
  const analyzer = new ProjectAnalyzer({ root });
  const check = async () => (await analyzer.analyze({ settings: SETTINGS, depth: 'standard', paths: [path] })).findings;
  expect(await check()).toEqual([]);
  writeFiles(root, { [path]: store('name') });
  expect(await check()).toMatchObject([{ rule: 'sql-injection', path, line: 5 }]);
});

test('line endings and a byte order mark change nothing', async () => {
  const files = Object.entries({ ...SHOP, [`${MAIN}/JdbcStore.java`]: store('name') });
  const saved = files.map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  const { findings } = await analyzeFiles(Object.fromEntries(saved));
  expect(findings).toMatchObject([{ rule: 'sql-injection', line: 5 }]);
});

test('a syntax error is not verified', async () => {
  const { notVerified } = await analyzeFiles({ 'App.java': 'class App {\n  void run() { int n = 1 }\n}' });
  expect(notVerified).toMatchObject([{ cause: 'syntax-error', detail: expect.stringContaining('line 2') }]);
});
