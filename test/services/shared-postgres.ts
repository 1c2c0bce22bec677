import { startPostgres } from './postgres.mjs';

export async function setup() {
  const postgres = await startPostgres();
  process.env.GATEHOOK_TEST_POSTGRES = postgres.url;
  return postgres.remove;
}
