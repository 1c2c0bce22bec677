import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { locate } from '../../src/state/locations.ts';

export const BIN = resolve(import.meta.dirname, '../../dist/gatehook.js');

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries<string | Uint8Array>(files)) {
    fs.mkdirSync(dirname(resolve(root, path)), { recursive: true });
    fs.writeFileSync(resolve(root, path), content, { mode: path.endsWith('.sh') ? 0o755 : 0o644 });
  }
}

/**
 * A throw-away home with one project, in which `files` are committed. It is not in the temp folder, which the guard
 * rightly treats as scratch space. Call `remove()` when done.
 */
export function createHome(files = {}, { git: isRepository = true, name = 'app' } = {}) {
  const cache = join(homedir(), '.cache');
  fs.mkdirSync(cache, { recursive: true });
  const base = fs.realpathSync(fs.mkdtempSync(join(cache, 'gatehook-test-')));
  const home = join(base, 'dev');
  const project = join(home, 'projects', name);
  const env = { HOME: home, USER: 'dev', LANG: 'C.UTF-8', PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  const locations = locate(env);
  const run = (file, args, options = {}) =>
    spawnSync(file, args, { cwd: project, env, encoding: 'utf8', maxBuffer: 1 << 28, ...options });
  const git = (...args) => execFileSync('git', args, { cwd: project, env, encoding: 'utf8', stdio: 'pipe' });
  const gatehook = (...args) => run(process.execPath, [BIN, ...args]);
  const write = (more) => writeFiles(project, more);
  const read = (path) => fs.readFileSync(resolve(project, path), 'utf8');
  const exists = (path) => fs.existsSync(resolve(project, path));
  const commit = (message = 'Change') => [git('add', '-A'), git('commit', '-qm', message, '--allow-empty')];
  const remove = () => {
    if (fs.existsSync(join(locations.state, 'daemons'))) run(process.execPath, [BIN, 'daemon', 'stop'], { cwd: base });
    // A daemon that is leaving may still save its index, and `maxRetries` does not look into a folder again.
    for (let tries = 1; fs.existsSync(base); tries++) {
      try {
        fs.rmSync(base, { recursive: true, force: true, maxRetries: 3 });
      } catch (error) {
        if (tries === 5) throw error;
      }
    }
  };

  fs.mkdirSync(project, { recursive: true });
  writeFiles(home, { '.gitconfig': '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n' });
  write(files);
  if (isRepository) {
    git('init', '-q');
    commit('Start');
  }
  return { base, home, project, env, locations, run, git, gatehook, write, read, exists, commit, remove };
}

/** A home that is removed when the current test ends. */
export function testHome(...args: Parameters<typeof createHome>) {
  const home = createHome(...args);
  onTestFinished(home.remove);
  return home;
}
