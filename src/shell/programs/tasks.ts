import type { Program } from '../program.ts';

export const programs: Program[] = [
  { names: ['make', 'gmake'], run: async (call) => (await import('./tasks/make.ts')).make(call) },
  { names: ['just'], run: async (call) => (await import('./tasks/just.ts')).just(call) },
];
