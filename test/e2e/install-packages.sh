#!/bin/sh
# Installs the working tree in each way that a user can, into folders under $1. Run at the root of the checkout.
set -eu
out=$1
quiet='--no-audit --no-fund --loglevel=error'

# A repository of its own, so that uncommitted changes are tested too.
mkdir "$out/source"
git ls-files -z --cached --others --exclude-standard |
  tar --null --ignore-failed-read -cf - -T - | tar -xf - -C "$out/source"
npm pack $quiet --pack-destination "$out" >/dev/null
cd "$out"
git -C source init -q
git -C source add -A
git -C source -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Snapshot --no-verify

install() {
  npm install $quiet --global --prefix "$out/$1-global" "$2"
  mkdir "$1-local"
  echo '{ "private": true }' >"$1-local/package.json"
  (cd "$1-local" && npm install $quiet --save-dev "$2")
}
install tarball "$out"/gatehook-*.tgz
install git "git+file://$out/source"

# Nothing that was installed may lean on where it came from.
rm -rf source gatehook-*.tgz
