/** A folder of that name under `api` or `routes` is a route. */
const TEST_FOLDER =
  /(^|(?<!\bapi|\broutes)\/)(tests?|__tests__|__mocks__|specs?|e2e|fixtures|testdata|[\w.]+\.Tests?)\//;
const TEST_FILE = /[._-](test|spec|test-d|tst)\.\w+$|(^|\/)(test_[^/]*|tests|conftest)\.py$/;
const SAMPLE_FOLDER = /^((packages|apps)\/[^/]+\/)?(examples?|samples?|bench|benchmarks?|[\w-]+-tests?)\//;

/** Below a source set, a folder is a package, whatever its name. */
const SOURCE_SET = /(?:^|\/)src\/(\w+)\/(?:java|kotlin|resources)\//;

/** Code that no attacker's data reaches. */
export function isTest(path: string): boolean {
  const set = SOURCE_SET.exec(path);
  if (set) return /^it$|^test|Tests?$/.test(set[1] ?? '') || TEST_FOLDER.test(path.slice(0, set.index + 1));
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

/** Code that is not shipped. */
export const isTestOrSample = (path: string): boolean => isTest(path) || SAMPLE_FOLDER.test(path);
