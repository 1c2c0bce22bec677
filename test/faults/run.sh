#!/bin/sh
# Fault trials through the installed hook: TRIALS=1000 SEED=7 test/faults/run.sh
# The state folder is a small file system of its own, which can fill up or turn read-only. Mounting one takes namespaces.
set -eu
cd "$(dirname "$0")/../.."
exec unshare --map-root-user --mount node node_modules/vitest/vitest.mjs run --config test/faults/vitest.config.ts "$@"
