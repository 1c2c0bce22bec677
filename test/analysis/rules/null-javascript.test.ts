import { programsIn } from '../twins.ts';

const { twin, sound } = programsIn('app.ts');

const EXPRESS = `import express from 'express';
const app = express();`;

twin(
  476,
  'a search of a list',
  `
${EXPRESS}
const users = [{ id: 'a', name: 'A' }];
app.get('/users/:id', (req, res) => {
  const user = users.find((each) => each.id === req.params.id);
  «¦if (!user) return res.sendStatus(404);»
  res.json({ name: user.name }); ◀
});
`,
);

twin(
  476,
  'a test for the wrong kind of null',
  `
export function nameOf(users, id) {
  const user = users.find((each) => each.id === id);
  if (user === «null¦undefined») return '';
  return user.name; ◀
}
`,
);

twin(
  476,
  'a Map in another file',
  `
import { sessions } from './store';
export function owner(token: string) {
  return sessions.get(token)«¦?».userId; ◀
}
--- store.ts
export const sessions = new Map<string, { userId: string }>();
`,
);

twin(
  476,
  'a method that wraps a Map',
  `
class Carts {
  private carts = new Map();
  find(id: string) {
    return this.carts.get(id);
  }
}
export class Checkout {
  constructor(private readonly carts: Carts) {}
  total(id: string) {
    const cart = this.carts.find(id)«¦ ?? { lines: [] }»;
    return cart.lines.length; ◀
  }
}
`,
);

twin(
  476,
  'a match',
  `
const BEARER = /^Bearer (.+)$/;
export function token(header) {
  const match = header.match(BEARER);
  return «match[1]¦match ? match[1] : undefined»; ◀
}
`,
);

twin(
  476,
  'a destructured match',
  `
export function parts(text) {
  const [, year] = /^(\\d+)-/.exec(text)«¦ ?? []»; ◀
  return year;
}
`,
);

twin(
  476,
  "an ORM's lookup",
  `
import { PrismaClient } from '@prisma/client';
import { notFound } from 'next/navigation';
const prisma = new PrismaClient();
const load = (slug: string) => prisma.post.findUnique({ where: { slug } });
export async function title(slug: string) {
  const post = await load(slug);
  if (!post) «console.warn('missing')¦notFound()»;
  return post.title; ◀
}
`,
);

twin(
  476,
  'a search parameter',
  `
export async function GET(request: Request) {
  const { searchParams } = new URL(request.url);
  const q = searchParams.get('q')«¦ ?? ''»;
  return Response.json({ q: q.trim() }); ◀
}
`,
);

twin(
  476,
  'a header',
  `
${EXPRESS}
app.get('/me', (req, res) => {
  const header = req.headers.authorization;
  «¦if (!header?.startsWith('Bearer ')) return res.sendStatus(401);»
  res.json({ length: header.split(' ').length }); ◀
});
`,
);

twin(
  476,
  'the wrong operator',
  `
function find(id) {
  return id > 3 ? { active: true } : null;
}
export const isOff = (id) => {
  const user = find(id);
  return !user «&&¦||» !user.active; ◀
};
`,
);

twin(
  476,
  'a test that comes too late',
  `
async function load(id): Promise<{ owner: string } | undefined> {
  return (await fetch('/api')).json();
}
export async function owner(id) {
  const doc = await load(id);
  «const { owner } = doc;¦if (!doc) return '';» ◀
  «if (!doc) return '';¦const { owner } = doc;»
  return owner;
}
`,
);

twin(
  476,
  'a variable that only one branch sets',
  `
export function label(code) {
  let coupon«¦ = { off: 0 }»;
  if (code) coupon = { off: 5 };
  return coupon.off; ◀
}
`,
);

twin(
  476,
  'a catch that goes on',
  `
export function read(text) {
  let data = null;
  try {
    data = JSON.parse(text);
  } catch (error) {
    «console.error(error)¦return undefined»;
  }
  return data.name; ◀
}
`,
);

twin(
  476,
  'a helper that gives null when it fails',
  `
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
function assertPresent(value) {
  if (value == null) throw new Error('missing');
}
export function name(text) {
  const data = parse(text);
  «console.log¦assertPresent»(data);
  return data.name; ◀
}
`,
);

twin(
  476,
  'state that starts empty',
  `
--- Profile.jsx
import { useEffect, useState } from 'react';
export function Profile({ id }) {
  const [user, setUser] = useState(null);
  useEffect(() => void fetch('/me').then(setUser), [id]);
  «¦if (!user) return null;»
  return <h1>{user.name}</h1>; ◀
}
`,
);

twin(
  476,
  'a value passed to a function that needs it',
  `
const format = (user) => user.name.toUpperCase();
export function greet(users, id) {
  const user = users.find((each) => each.id === id);
  return «format(user)¦user ? format(user) : ''»; ◀
}
`,
);

twin(
  476,
  'an optional parameter',
  `
export function size(options«?: { size: number }¦ = { size: 1 }») {
  return options.size; ◀
}
`,
);

twin(
  476,
  'an optional chain that guards only itself',
  `
export function check(users, id) {
  const user = users.find((each) => each.id === id);
  if («user?.banned¦user?.role !== 'admin'») return false;
  return user.name; ◀
}
`,
);

sound(
  'doubts that other tests settle',
  `
const groups = new Map();
export function add(key, value) {
  if (!groups.has(key)) groups.set(key, []);
  groups.get(key).push(value);
}
export function cached(key) {
  let list = groups.get(key);
  if (!list) groups.set(key, (list = []));
  list.push(1);
}
export function flagged(users, id) {
  const user = users.find((each) => each.id === id);
  const isKnown = user !== undefined;
  return isKnown ? user.name : '';
}
export function twice(verbose) {
  let log = null;
  if (verbose) log = [];
  if (verbose) log.push(1);
}
export function errors(users, id) {
  const problems = [];
  const user = users.find((each) => each.id === id);
  if (!user) problems.push('no user');
  if (problems.length > 0) return problems;
  return user.name;
}
export function previous(rows) {
  let last = null;
  for (const [at, row] of rows.entries()) {
    if (at > 0) last.next = row;
    last = row;
  }
}
const upper = (text) => (text == null ? null : text.toUpperCase());
export const shout = () => upper('a').length;
export const asserted = (users, id) => users.find((each) => each.id === id)!.name;
export const indent = (line) => /^\\s*/.exec(line)[0];
export const count = (db) => db.prepare('SELECT count(*) AS n FROM t WHERE a').get().n;
export const query = (User, id) => User.findById(id).select('name').then(String);
export const jquery = (root, selector) => root.find(selector).hide();
`,
);

twin(
  476,
  'a row of a query',
  `
import { Pool } from 'pg';
const pool = new Pool();
async function byEmail(email: string) {
  const { rows } = await pool.query('SELECT * FROM users WHERE email = $1', [email]);
  return rows[0] ?? null;
}
export async function id(email: string) {
  const user = await byEmail(email);
  return user«¦?».id; ◀
}
`,
);

twin(
  476,
  'a conditional result',
  `
const TIERS = { gold: { off: 5 } };
const tierOf = (name) => (name in TIERS ? TIERS[name] : undefined);
export const off = (name) => tierOf(name)«¦?».off; ◀
`,
);

twin(
  476,
  'a table with a null default',
  `
const TIERS = { gold: { off: 5 } };
function tierOf(name) {
  return TIERS[name] || null;
}
export const off = (name) => tierOf(name)«¦?».off; ◀
`,
);

twin(
  476,
  'a header that a helper passes on',
  `
${EXPRESS}
function bearer(header) {
  if (!header || !header.startsWith('Bearer ')) return null;
  return { token: header.slice(7) };
}
app.get('/me', (req, res) => {
  const auth = bearer(req.headers['x-auth']);
  «¦if (auth === null) return res.sendStatus(401);»
  res.json({ size: auth.token.length }); ◀
});
`,
);

twin(
  476,
  'a Koa handler that goes on',
  `
import Router from '@koa/router';
const orders = new Map();
new Router().get('/orders/:id', (ctx) => {
  const order = orders.get(ctx.params.id);
  if (!order) «ctx.status = 404¦ctx.throw(404)»;
  ctx.body = { total: order.total }; ◀
});
`,
);

twin(
  476,
  'a Hono query',
  `
import { Hono } from 'hono';
new Hono().get('/', (c) => {
  const tags = c.req.query('tags')«¦ ?? ''»;
  return c.json(tags.split(',')); ◀
});
`,
);

twin(
  476,
  'a method of an interface',
  `
interface Users {
  find(id: string): Promise<{ name: string } | null>;
}
export class Greeter {
  constructor(private users: Users) {}
  async greet(id: string) {
    const user = await this.users.find(id);
    return user«¦?».name; ◀
  }
}
`,
);

twin(
  476,
  'a use in the branch for a missing value',
  `
export function describe(users, id) {
  const user = users.find((each) => each.id === id);
  if (!user) throw new Error(\`No user \${«user.id¦id»}\`); ◀
  return user.name;
}
`,
);

twin(
  476,
  'a check of the wrong variable',
  `
export function transfer(accounts, a, b) {
  const from = accounts.find((each) => each.id === a);
  const to = accounts.find((each) => each.id === b);
  if (!from«¦ || !to») return false;
  return from.balance + to.balance; ◀
}
`,
);

twin(
  476,
  'a field that may be null',
  `
function parse(text) {
  const match = /@(.+)/.exec(text);
  return { text, domain: match ? match[1] : null };
}
export function domain(text) {
  const parsed = parse(text);
  return parsed.domain«¦?».toLowerCase(); ◀
}
`,
);

twin(
  476,
  'a switch without a default',
  `
function carrier(code) {
  switch (code) {
    case 'ups':
      return { days: 2 };
    default:
      return «null¦{ days: 9 }»;
  }
}
export const days = (code) => carrier(code).days; ◀
`,
);

twin(
  476,
  "a promise's callback",
  `
const load = async (id) => (id > 1 ? { name: 'a' } : null);
export const name = (id) => load(id).then((user) => user«¦?».name); ◀
`,
);

twin(
  476,
  'a variable that is reset',
  `
export function close(session, expired) {
  let current = session;
  if (expired) current = null;
  return current«¦?».id; ◀
}
`,
);

twin(
  476,
  'an optional field of a declared type',
  `
interface Order {
  coupon?: { code: string };
}
export const code = (order: Order) => order.coupon«¦?».code; ◀
`,
);

twin(
  476,
  "a row, but not a write's count",
  `export async function remove(db, id) {
  const result = await db.«selectFrom¦deleteFrom»('jobs').where('id', '=', id).executeTakeFirst();
  return result.count; ◀
}`,
);

twin(
  476,
  'a chain of tests that leaves a declared gap',
  `export function days(week: boolean, month: boolean) {
  let range: { days: number } | undefined;
  if (week) range = { days: 7 };
  else «if (month) ¦»range = { days: 30 };
  return range.days; ◀
}`,
);
