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
