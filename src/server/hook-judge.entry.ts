// Judges the calls of the hook endpoint, so that a long command holds up no other kind of request.
import { judgeHook } from './hook-judge.ts';
import { takeJobs } from './thread.ts';

takeJobs(judgeHook);
