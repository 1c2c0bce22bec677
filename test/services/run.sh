#!/bin/sh
# Runs the server's tests on PostgreSQL, the replica fault test and the browser tests. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/../.."
test/services/install.sh
[ -d node_modules/vitest ] || npm ci
exec node node_modules/vitest/vitest.mjs run --config test/services/vitest.config.ts "$@"
