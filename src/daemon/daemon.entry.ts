import type { Locations } from '../state/locations.ts';
import { serve } from './server.ts';

// Worker threads would keep the process alive.
void serve(JSON.parse(process.argv[2] ?? '') as Locations).then(() => process.exit());
