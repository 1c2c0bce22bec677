#!/bin/sh
# Runs the end-to-end tests, after installing what they need. Arguments go to vitest: `test/e2e/run.sh gates -t codex`.
set -eu
cd "$(dirname "$0")/../.."
PATH=$PATH:/usr/sbin:/sbin

CLIENTS='@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 @github/copilot@1.0.102'

if [ "$(uname)" != Linux ]; then
  echo 'The end-to-end tests need Linux, for its network namespaces.' >&2
  exit 1
fi

missing=
for need in ip:iproute2 unshare:util-linux bwrap:bubblewrap socat:socat rg:ripgrep cc:gcc jq:jq python3:python3 \
  chromium:chromium script:bsdutils; do
  command -v "${need%:*}" >/dev/null || missing="$missing ${need#*:}"
done
[ -e /usr/include/stdio.h ] || missing="$missing libc6-dev"
if [ -n "$missing" ]; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends $missing
fi

[ -d node_modules/vitest ] || npm ci

cache=${XDG_CACHE_HOME:-$HOME/.cache}/gatehook-e2e
clients=$cache/clients-$(echo "$CLIENTS" | cksum | cut -d' ' -f1)
mkdir -p "$clients"
(
  flock 9
  [ ! -e "$clients/installed" ] || exit 0
  # Of the install scripts, only Claude Code's is needed. Others would download or compile.
  npm install --prefix "$clients" --ignore-scripts --no-audit --no-fund $CLIENTS
  (cd "$clients/node_modules/@anthropic-ai/claude-code" && node install.cjs)
  touch "$clients/installed"
) 9>"$clients/lock"

# Installing needs the registry, so it comes before the namespace. A run of other files does without.
packages=$(mktemp -d "$cache/packages-XXXXXX")
trap 'rm -rf "$packages"' EXIT
case ${1:--} in
  -* | *packages*) test/e2e/install-packages.sh "$packages" ;;
esac

test/e2e/rig/loopback-only.sh env HOME="$HOME" NO_COLOR=1 QUICK="${QUICK:-}" \
  GATEHOOK_E2E_CLIENTS="$clients/node_modules/.bin" GATEHOOK_E2E_PACKAGES="$packages" \
  node node_modules/vitest/vitest.mjs run --config test/e2e/vitest.config.ts "$@"
