// The share of a project's functions that are analysed.
//   npm run build && node bench/analysis-coverage.mjs PROJECT... [--list]
// Functions are counted in tree-sitter's own tree of each file as it is written, with no preprocessing: lambdas too, but
// not those without a body. One is analysed when the IR has a function with its body, and its file is verified. Generated
// files, which are skipped by design, are counted apart.
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createServer } from 'vite';
import { SETTINGS } from './analysis-support.mjs';

const GRAMMARS = { '.java': 'java', '.cs': 'csharp', '.go': 'go', '.c': 'c', '.h': 'cpp', '.cc': 'cpp', '.cpp': 'cpp' };
const FUNCTIONS = [
  ...['method', 'constructor', 'compact_constructor', 'destructor', 'function'].map((kind) => `${kind}_declaration`),
  ...['accessor', 'operator', 'conversion_operator'].map((kind) => `${kind}_declaration`),
  'function_definition',
  'local_function_statement',
  'lambda_expression',
  'anonymous_method_expression',
  'func_literal',
];
/** C#'s `int Size => 1;` */
const SHORT_GETTERS = ['property_declaration', 'indexer_declaration'];

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
if (positionals.length === 0) throw new Error('usage: node bench/analysis-coverage.mjs PROJECT... [--list]');

// The CommonJS build is a runtime of its own, apart from the one that the analysis starts.
const { Language, Parser } = createRequire(import.meta.url)('web-tree-sitter');
await Parser.init();
const parsers = new Map();

function bodyOf(node) {
  if (SHORT_GETTERS.includes(node.type)) return node.children.find(({ type }) => type === 'arrow_expression_clause');
  return node.type === 'anonymous_method_expression' ? node.lastNamedChild : node.childForFieldName('body');
}

async function bodiesIn(grammar, text) {
  if (!parsers.has(grammar)) {
    const wasm = readFileSync(new URL(`../dist/grammars/${grammar}.wasm`, import.meta.url));
    parsers.set(grammar, new Parser().setLanguage(await Language.load(wasm)));
  }
  const tree = parsers.get(grammar).parse(text);
  const bodies = tree.rootNode.descendantsOfType([...FUNCTIONS, ...SHORT_GETTERS]).flatMap((node) => {
    const body = bodyOf(node);
    return body ? { start: body.startIndex, end: body.endIndex, line: node.startPosition.row + 1 } : [];
  });
  tree.delete();
  return bodies;
}

/** The bodies that no function of the IR ends with. Each function stands for one body, and a `;` may come after it. */
function missingFrom(file, bodies) {
  const left = new Set(file?.functions.filter((each) => each !== file.main && !each.abstract));
  return bodies.filter(({ start, end }) => {
    const fits = (each) => each.start <= start && each.end >= end && /^\s*;?$/.test(file.text.slice(end, each.end));
    return !left.delete([...left].find(fits));
  });
}

async function measure(ProjectAnalyzer, root) {
  const analyzer = new ProjectAnalyzer({ root });
  const { workspace } = analyzer;
  const view = { settings: SETTINGS };
  const files = await workspace.run(view, () =>
    workspace.scope(view).files.filter((path) => extname(path) in GRAMMARS),
  );
  // With no patience, the files are analysed on this thread, where the sources are loaded.
  const { notVerified } = await analyzer.analyze({ ...view, paths: files, depth: 'standard', patience: 0 });
  const tally = { written: 0, analysed: 0, generated: 0 };
  for (const path of files) {
    const failure = notVerified.find((each) => each.path === path);
    const file = await workspace.run(view, (program) => program.unit(path)?.file);
    const bodies = await bodiesIn(GRAMMARS[extname(path)], file?.text ?? readFileSync(join(root, path), 'utf8'));
    if (failure?.cause === 'generated') {
      tally.generated += bodies.length;
      continue;
    }
    const missing = failure ? bodies : missingFrom(file, bodies);
    tally.written += bodies.length;
    tally.analysed += bodies.length - missing.length;
    if (values.list && missing.length > 0)
      console.log(`${path}: ${failure?.detail ?? 'not lowered'}: ${missing.map(({ line }) => line).join(', ')}`);
  }
  await analyzer.close();
  const share = ((100 * tally.analysed) / tally.written).toFixed(2);
  console.log(
    `${basename(root)}: ${tally.analysed} of ${tally.written} functions (${share}%), and ${tally.generated} in generated files`,
  );
}

// The build does not expose the IR, so the analysis is run from its sources.
const vite = await createServer({
  root: fileURLToPath(new URL('..', import.meta.url)),
  configFile: false,
  logLevel: 'warn',
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
try {
  const { ProjectAnalyzer } = await vite.ssrLoadModule('/src/analysis/analyzer.ts');
  for (const project of positionals) await measure(ProjectAnalyzer, realpathSync(project));
} finally {
  await vite.close();
}
