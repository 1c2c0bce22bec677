/** One request handler, whose data reaches a query through two other files. */
export const DB = `import pg from 'pg';
const pool = new pg.Pool();
export function run(sql, values) {
  return pool.query(sql, values);
}
`;

export const USERS = `import { run } from './db.js';
export function findByName(name) {
  return run('SELECT * FROM users WHERE name = $1', [name]);
}
export function sortedBy(column) {
  return run('SELECT * FROM users ORDER BY ' + column);
}
`;

export const SOUND_LINE = "  res.json(await users.sortedBy('name'));";
export const FLAWED_LINE = '  res.json(await users.sortedBy(req.query.sort));';

export const ROUTES = `import express from 'express';
import * as users from './users.js';
const app = express();
app.get('/users', async (req, res) => {
${SOUND_LINE}
});
`;

export const FLAWED_ROUTES = ROUTES.replace(SOUND_LINE, FLAWED_LINE);

export const APP = { 'src/db.js': DB, 'src/users.js': USERS, 'src/routes.js': ROUTES };

const HEAD = `import express from 'express';
import pg from 'pg';
const app = express();
const pool = new pg.Pool();
`;

export const flaw = (table) => `await pool.query('SELECT * FROM ${table} WHERE id = ' + req.query.id);`;
export const mend = (table) => `await pool.query('SELECT * FROM ${table} WHERE id = $1', [req.query.id]);`;

/** A file with one handler for each statement. The first statement is on line 6, and each next one 4 lines on. */
export const server = (...statements) =>
  HEAD +
  statements.map((statement) => `app.get('/', async (req, res) => {\n  ${statement}\n  res.end();\n});\n`).join('');
