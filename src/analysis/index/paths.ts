/** A folder of that name under `api` or `routes` is a route. */
const TEST_FOLDER =
  /(^|(?<!\bapi|\broutes)\/)(tests?|__tests__|__mocks__|specs?|e2e|fixtures|testdata|[\w.]+\.Tests?)\//;
const TEST_FILE = /[._-](test|spec|test-d|tst)\.\w+$|(^|\/)(test_[^/]*|tests|conftest)\.py$/;
const SAMPLE_FOLDER = /^((packages|apps)\/[^/]+\/)?(examples?|samples?|bench|benchmarks?|[\w-]+-tests?)\//;

/** Code that no attacker's data reaches. */
export const isTest = (path: string): boolean => TEST_FOLDER.test(path) || TEST_FILE.test(path);

/** Code that is not shipped. */
export const isTestOrSample = (path: string): boolean => isTest(path) || SAMPLE_FOLDER.test(path);
