// Builds the package after `npm ci`, before `npm pack`, and when npm installs it from git.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const npm = (...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], {
    stdio: ['ignore', process.stderr, process.stderr],
  });

// A global install from git runs this script without the development dependencies.
if (!existsSync('node_modules/vite')) npm('ci', '--include=dev', '--global=false', '--ignore-scripts');
npm('run', 'build', '--global=false');
