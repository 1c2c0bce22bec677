import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';
import { defineConfig } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };

/** Each `NAME.entry.ts` starts a process or a thread, and is built to `dist/NAME.js`. */
const entries = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.entry.ts'))
  .map((path) => [basename(path, '.entry.ts'), `src/${path}`]);

/** By the name that `loadGrammar` takes: the package, and the name of its wasm file. */
const grammars = {
  c: ['tree-sitter-c', 'c'],
  cpp: ['tree-sitter-cpp', 'cpp'],
  csharp: ['tree-sitter-c-sharp', 'c_sharp'],
  go: ['tree-sitter-go', 'go'],
  hcl: ['@tree-sitter-grammars/tree-sitter-hcl', 'hcl'],
  java: ['tree-sitter-java', 'java'],
  python: ['tree-sitter-python', 'python'],
};

const copiedFiles: Record<string, string> = {
  'relay.bash': 'src/daemon/relay.bash',
  'web/index.html': 'src/web/index.html',
  'web/icon.svg': 'src/web/icon.svg',
};
for (const [name, [from, file]] of Object.entries(grammars)) {
  copiedFiles[`grammars/${name}.wasm`] = `node_modules/${from}/tree-sitter-${file}.wasm`;
  copiedFiles[`grammars/${name}.LICENSE`] = `node_modules/${from}/LICENSE`;
}

/** The dashboard's build counts as time in a plugin, which would be warned of on every build. */
const checks = { bundlerTimings: false };

/** The dashboard runs in a browser, so it is a build of its own. Its files go to `dist/web`. */
const dashboard: Plugin = {
  name: 'dashboard',
  apply: 'build',
  async generateBundle() {
    const { output } = (await build({
      configFile: false,
      logLevel: 'warn',
      build: {
        write: false,
        modulePreload: false,
        license: { fileName: 'THIRD-PARTY-LICENSES.md' },
        rolldownOptions: {
          input: 'src/web/main.tsx',
          checks,
          output: { entryFileNames: 'app.js', assetFileNames: 'app.[ext]' },
        },
      },
    })) as Rolldown.RolldownOutput;
    for (const file of output) {
      this.emitFile({
        type: 'asset',
        fileName: `web/${file.fileName}`,
        source: file.type === 'chunk' ? file.code : file.source,
      });
    }
  },
};

/** Adds the files that are not code, and the build id by which a relay finds a daemon of its own build. */
const packageFiles: Plugin = {
  name: 'package-files',
  generateBundle(_options, bundle) {
    const hash = createHash('sha256');
    for (const output of Object.values(bundle)) hash.update(output.type === 'chunk' ? output.code : output.source);
    for (const [fileName, path] of Object.entries(copiedFiles)) {
      const source = readFileSync(path);
      hash.update(source);
      this.emitFile({ type: 'asset', fileName, source });
    }
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
    const source = `${manifest.version}-${hash.digest('hex').slice(0, 12)}\n`;
    this.emitFile({ type: 'asset', fileName: 'build-id', source });
  },
};

export default defineConfig(({ command }) => ({
  plugins: [dashboard, packageFiles],
  // jsonc-parser's default entry loads its parts in a way that a bundler cannot follow.
  resolve: { alias: command === 'build' ? { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } : {} },
  ssr: command === 'build' ? { noExternal: true, external: Object.keys(manifest.dependencies) } : {},
  build: {
    ssr: true,
    target: 'node20.19',
    // A hook that runs in process reads the code each time, and this takes a tenth off it.
    minify: true,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    rolldownOptions: {
      input: Object.fromEntries(entries),
      checks,
      // No chunk may import from an entry, which would run it a second time.
      preserveEntrySignatures: 'strict',
      // CommonJS is what V8's code cache can hold: see src/daemon/code-cache.ts.
      output: {
        format: 'cjs',
        dynamicImportInCjs: false,
        entryFileNames: '[name].js',
        chunkFileNames: '[name]-[hash].js',
        comments: false,
        // Each file costs a hook that runs in process time. A group takes in all that its modules import.
        codeSplitting: {
          groups: [
            { name: 'base', test: /src.(?:daemon.code-cache|state.locations|core.event)\.ts$/, priority: 3 },
            { name: 'engine', test: /src.engine.handle\.ts$/, priority: 2 },
            { name: 'shell', test: /src.(?:shell.effects|guard.secrets.calls)\.ts$/, priority: 1 },
          ],
        },
      },
    },
  },
  logLevel: 'warn',
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/e2e/**', 'test/faults/**', 'test/services/**', '**/node_modules/**', '**/fixtures/**'],
    globalSetup: 'test/support/build.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: '100%',
  },
}));
