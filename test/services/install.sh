#!/bin/sh
# Installs Debian's Chromium and PostgreSQL, where they are missing.
set -eu
missing=
command -v chromium >/dev/null || missing=chromium
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || missing="$missing postgresql"
if [ -n "$missing" ]; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends $missing
fi
