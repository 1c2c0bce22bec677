import type { AgentName } from '../../core/event.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { gemini } from './gemini.ts';
import type { AgentSettings } from './settings.ts';

export const agentSettings: Readonly<Record<AgentName, AgentSettings>> = { claude, codex, gemini, cursor, copilot };
