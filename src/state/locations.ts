import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../core/event.ts';

/** gatehook's own folders for one user. */
export interface Locations {
  home: string;
  /** The user's policy. */
  config: string;
  /** The launcher that agents' settings name. */
  data: string;
  /** Everything that gatehook records. */
  state: string;
}

export function locate(env: Environment): Locations {
  const home = env['HOME'] || homedir();
  const xdg = (variable: string, fallback: string) => {
    const folder = env[variable];
    return join(folder && isAbsolute(folder) ? folder : join(home, fallback), 'gatehook');
  };
  return {
    home,
    config: xdg('XDG_CONFIG_HOME', '.config'),
    data: xdg('XDG_DATA_HOME', '.local/share'),
    state: xdg('XDG_STATE_HOME', '.local/state'),
  };
}
