// What `import … from 'gatehook'` gives.
import type { CheckDefinition, TestEvent, TestResult } from './api.ts';

export * from './api.ts';

type TestCheck = (check: CheckDefinition, event: TestEvent) => Promise<TestResult>;

// Found by name, so that the type declarations need not cover the shell analysis behind it.
const [loadTester] = Object.values(import.meta.glob<TestCheck>('./test-check.ts', { import: 'testCheck' }));

/** Runs a check on a made-up event, with the effects that gatehook would work out. No command is run. */
export const testCheck: TestCheck = async (check, event) =>
  (await (loadTester as () => Promise<TestCheck>)())(check, event);
