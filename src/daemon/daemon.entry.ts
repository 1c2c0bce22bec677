import type { Locations } from '../state/locations.ts';
import { serve } from './server.ts';

await serve(JSON.parse(process.argv[2] ?? '') as Locations);
// Worker threads would keep the process alive.
process.exit();
