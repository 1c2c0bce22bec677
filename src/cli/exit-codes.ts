export const EXIT = { clean: 0, failure: 1, usage: 2, findings: 51 } as const;
