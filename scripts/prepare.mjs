// Builds the package after `npm ci`, before `npm pack`, and when npm installs it from git.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';

const here = fs.realpathSync('.');
const { name, dependencies } = JSON.parse(fs.readFileSync('package.json', 'utf8'));

// `npm pack` prints the tarball's name, and scripts read it.
const node = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', process.stderr, process.stderr] });

const npmIn = (folder, ...args) =>
  node(process.env.npm_execpath, ...args, '--global=false', '--prefix', folder, '--ignore-scripts', '--no-audit');

/**
 * For `npm install -g GIT_URL`, npm prepares a temporary clone with a second npm, which inherits `-g`. That one puts a
 * link to the clone in place of the folder that the first is filling, and the clone is deleted afterwards. So the folder
 * is put back, with the dependencies that it held.
 */
function undoLinkToClone() {
  if (process.env.npm_config_global !== 'true' || !basename(here).startsWith('git-clone')) return;
  const globalRoot = execFileSync(process.execPath, [process.env.npm_execpath, 'root', '--global'], {
    encoding: 'utf8',
  });
  const installed = join(globalRoot.trim(), name);
  if (!fs.existsSync(installed) || fs.realpathSync(installed) !== here) return;
  fs.unlinkSync(installed);
  fs.mkdirSync(installed, { recursive: true });
  fs.writeFileSync(join(installed, 'package.json'), JSON.stringify({ dependencies }));
  npmIn(installed, 'install', '--no-package-lock');
}

undoLinkToClone();
// For the same reason, a global install from git comes here without the development dependencies.
if (!fs.existsSync('node_modules/vite')) npmIn(here, 'ci', '--include=dev');
node('node_modules/vite/bin/vite.js', 'build');
node('node_modules/typescript/bin/tsc', '-p', 'tsconfig.api.json');
