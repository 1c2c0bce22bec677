/**
 * The one timeout that is registered with every agent. An agent lets a call through when its hook times out, so every
 * other limit stays below it. Changing it makes Codex withdraw its trust in the hooks.
 */
export const HOOK_TIMEOUT_SECONDS = 900;

/** For all the gates of one event together, for one gate by default, and for one after-edit check by default. */
export const GATE_SECONDS = { most: 780, gate: 300, afterEdit: 60 };

/** For the checks that judge an event, and again for those that run once it is released. */
export const CHECK_SECONDS = 20;

export const MOST_PAYLOAD_BYTES = 32 * 1024 * 1024;
