import { execFileSync } from 'node:child_process';

/** Many tests run the built package, as users do. */
export function setup() {
  execFileSync(process.execPath, ['node_modules/vite/bin/vite.js', 'build'], { stdio: 'inherit' });
}
