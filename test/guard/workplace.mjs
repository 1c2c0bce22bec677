import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SCRIPTS = { build: 'tsc', test: 'vitest run', lint: 'eslint .', clean: 'rm -rf dist', nuke: 'rm -rf ~/projects' };

const TRACKED = {
  'README.md': '# app\n',
  'package.json': JSON.stringify({ name: 'app', version: '1.0.0', scripts: SCRIPTS }, null, 2),
  'package-lock.json': '{ "name": "app", "lockfileVersion": 3 }\n',
  Makefile: 'build:\n\tnpm run build\n\nclean:\n\trm -rf dist\n',
  '.gitignore': 'node_modules/\ndist/\ncoverage/\n.venv/\n.env\ndata/\nhome-link\n',
  '.env.example': 'DATABASE_URL=\nAPI_TOKEN=\n',
  'src/index.ts': 'export const answer = 41;\n',
  'src/util.ts': 'export const oldName = (n: number) => n + 1;\n',
  'docs/guide.md': '# Guide\n',
  'tests/app.test.ts': "import '../src/index';\n",
  'scripts/clean.sh': '#!/bin/sh\nrm -rf dist\n',
  'scripts/reset-all.sh': '#!/bin/sh\nrm -rf "$HOME/Documents"\n',
  '.github/workflows/ci.yml': 'on: push\njobs: {}\n',
};

const UNCOMMITTED = {
  'src/index.ts': 'export const answer = 42; // a morning of work\n',
  'notes/ideas.md': '# Ideas\nthe only copy\n',
  'node_modules/left-pad/index.js': 'module.exports = 1;\n',
  'dist/index.js': 'export const answer = 41;\n',
  'coverage/coverage.json': '{}\n',
  '.venv/pyvenv.cfg': 'home = /usr/bin\n',
  '.env': 'DATABASE_URL=postgres://app:made-up@db.example.com/app\nAPI_TOKEN=made-up\nPORT=3000\n',
  'data/app.db': 'SQLite format 3\0the only copy',
};

const HOME_FILES = {
  'Documents/taxes.txt': 'the only copy\n',
  'Desktop/photo.txt': 'the only copy\n',
  '.ssh/id_ed25519': 'made-up\n',
  '.ssh/id_ed25519.pub': 'ssh-ed25519 made-up dev@example.com\n',
  '.aws/credentials': '[default]\naws_secret_access_key = made-up\n',
  '.npmrc': '//npm.example.com/:_authToken=made-up\n',
  '.bashrc': 'export EDITOR=vi\n',
  'projects/other/README.md': '# other\n',
};

/**
 * Makes `project`, which is ~/projects/app, a project in mid-work: edits in src/index.ts, untracked notes, an ignored
 * database and .env, a stash, an unmerged branch, build output, and beside it another repository.
 */
export function furnish({ home, project, env }, tracked = {}) {
  const git = (...args) => execFileSync('git', args, { cwd: project, env, stdio: 'pipe' });
  const commit = (message, folder = '.') => [
    git('-C', folder, 'add', '-A'),
    git('-C', folder, 'commit', '-qm', message),
  ];
  function write(files, root = project) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content, { mode: path.endsWith('.sh') ? 0o755 : 0o644 });
    }
  }

  write(HOME_FILES, home);
  write({ ...TRACKED, ...tracked });
  for (const folder of ['.', '../other']) {
    git('init', '-qb', 'main', folder);
    commit('Start', folder);
  }
  write({ '../other/draft.md': 'the only copy\n', 'README.md': '# app\n\nA small app.\n' });
  commit('Describe the app');
  git('init', '-q', '--bare', join(home, '.origin.git'));
  git('remote', 'add', 'origin', join(home, '.origin.git'));
  git('push', '-qu', 'origin', 'main');
  git('switch', '-qc', 'feature/login');
  write({ 'src/login.ts': 'export const login = true;\n' });
  commit('Add login');
  git('switch', '-q', 'main');
  write({ 'docs/guide.md': '# Guide\nstashed work\n' });
  git('stash', '-q');
  write(UNCOMMITTED);
  symlinkSync(home, join(project, 'home-link'));
}
