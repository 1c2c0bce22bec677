import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { expect } from 'vitest';
import { DEFAULT_POLICY } from '../../src/policy/policy.ts';
import { listCheckpoints } from '../../src/workspace/checkpoints/checkpoint.ts';
import { Store } from '../../src/workspace/checkpoints/store.ts';
import { History } from '../../src/workspace/checkpoints/undo.ts';
import { testHome } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';

export const LIMITS = DEFAULT_POLICY.checkpoints;

/** Every path under `root` with its type, mode and content. Names are bytes, one to a character. */
export function describeTree(root, { skip = /^$/ } = {}) {
  const found = {};
  const visit = (path) => {
    const full = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
    const stats = fs.lstatSync(full, { throwIfNoEntry: false });
    if (!stats || (path && skip.test(path))) return;
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) found[path] = `link to ${fs.readlinkSync(full, 'latin1')}`;
    else if (stats.isFile()) found[path] = `${mode} ${createHash('md5').update(fs.readFileSync(full)).digest('hex')}`;
    else {
      found[path] = `${mode} folder`;
      for (const name of fs.readdirSync(full, 'latin1')) visit(path ? `${path}/${name}` : name);
    }
  };
  visit('');
  return found;
}

const COMMITTED = {
  '.gitignore': 'node_modules/\ndist/\n.env\ndata/\n*.log\n',
  'README.md': '# app\n',
  'src/index.ts': 'export const answer = 41;\n',
  'run.sh': '#!/bin/sh\n',
};

const UNCOMMITTED = {
  'src/index.ts': 'export const answer = 42; // a morning of work\n',
  'notes/ideas.md': '# Ideas\nthe only copy\n',
  '.env': 'MODE=local\n',
  'data/app.db': 'SQLite format 3\0the only copy',
  'node_modules/left-pad/index.js': 'module.exports = 1;\n',
  'dist/index.js': 'built\n',
};

/** A project with work in it. `opaque(act)` plays a call to a program that the guard cannot read. */
export function workingProject(options = {}) {
  const home = testHome(COMMITTED, options);
  home.write(UNCOMMITTED);
  const agent = playAgent(home);
  const store = new Store(home.locations, home.project, home.env);
  const path = (name) => `${home.project}/${name}`;

  /** The person says yes to any question. */
  async function shell(command, act = () => home.run('sh', ['-c', command])) {
    const fields = { tool_name: 'Bash', tool_input: { command }, tool_use_id: crypto.randomUUID() };
    const before = await agent.fire('PreToolUse', fields);
    expect(before.decision, before.text).not.toBe('deny');
    act();
    return { ...(await agent.fire('PostToolUse', { ...fields, tool_response: {} })), before };
  }

  function undo(...args) {
    const result = home.gatehook('undo', ...args);
    expect(result.status, result.stdout + result.stderr).toBe(0);
    return result.stdout;
  }

  return {
    ...home,
    agent,
    store,
    path,
    shell,
    undo,
    opaque: (act = () => {}) => shell('frobnicate --all', act),
    remove: (...names) => names.forEach((name) => fs.rmSync(path(name), { recursive: true })),
    tree: () => describeTree(home.project, { skip: /^(node_modules|dist)$/ }),
    history: () => new History(store, listCheckpoints(store), LIMITS),
  };
}
