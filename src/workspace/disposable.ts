import { words } from '../core/text.ts';

/** Folders that only tools write to. */
const GENERATED_FOLDERS = new Set(
  words(`node_modules bower_components jspm_packages __pycache__ __pypackages__ .pytest_cache
  .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .venv .ipynb_checkpoints htmlcov .nyc_output .next .nuxt .output
  .svelte-kit .astro .docusaurus .angular .turbo .parcel-cache .vite .swc .expo .sass-cache .gradle .dart_tool
  .stack-work dist-newstyle .zig-cache zig-out DerivedData CMakeFiles .pnpm-store storybook-static playwright-report
  .terragrunt-cache .cache`),
);

/** Names that mean output when git ignores them, and may mean anything when it does not. */
const OUTPUT_FOLDERS = new Set(
  words(`dist build out output target bin obj esm cjs umd coverage cache tmp temp .tmp
  .temp logs log venv vendor deps _build .build _site site generated __generated__ gen reports
  test-results Pods Debug Release .terraform .serverless cdk.out .aws-sam .vercel .netlify .yarn .bundle elm-stuff`),
);

/** The ones among them that hardly ever mean anything else. */
const USUAL_OUTPUT = /^(?:dist|build|out|target|coverage|cache|tmp|_build|venv)$/;

const GENERATED_FILE =
  /\.(?:log(?:\.\d+)?|pyc|pyo|o|class|tsbuildinfo|tmp|temp|pid|sock|gcda|gcno|lcov|prof|cpuprofile|rej|orig|aux|synctex\.gz|egg-info|[cm]?[jt]s\.map|css\.map)$|^(?:\.DS_Store|Thumbs\.db|\.eslintcache|\.stylelintcache|\.coverage(?:\..+)?|nohup\.out|a\.out|CMakeCache\.txt|lcov\.info|coverage\.(?:out|xml))$/;

const OUTPUT_FILE =
  /\.(?:min\.js|min\.css|bundle\.js|d\.ts|map|so|obj|dylib|dll|exe|a|lib|jar|war|wasm|whl|tgz|gem|vsix|out|d|beam|cache|lock|swp|pb\.go)$|^(?:bazel|cmake-build|dist|build)[-_.]|[.-](?:generated|gen)\.|cache$/;

export const isGeneratedName = (name: string): boolean => GENERATED_FOLDERS.has(name) || GENERATED_FILE.test(name);

export const isOutputFolderName = (name: string): boolean =>
  OUTPUT_FOLDERS.has(name) || /^(?:bazel|cmake-build|dist|build|\.?venv)[-_.\d]|cache$/.test(name);

export const isOutputFileName = (name: string): boolean => OUTPUT_FILE.test(name) && !/config|local|secret/i.test(name);

export const isUsualOutputName = (name: string): boolean => USUAL_OUTPUT.test(name);

/** Whether a path looks like build output, for when there is no disk to ask. */
export const hasDisposableName = (path: string): boolean =>
  !path.includes('..') && path.split(/[\\/]/).some((name) => isGeneratedName(name) || isUsualOutputName(name));
