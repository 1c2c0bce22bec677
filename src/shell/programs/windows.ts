import type { Program } from '../program.ts';

export const programs: Program[] = [
  { names: ['powershell', 'pwsh'], run: async (call) => (await import('../windows/powershell.ts')).powershell(call) },
  { names: ['cmd'], run: async (call) => (await import('../windows/cmd.ts')).cmd(call) },
];
