#!/usr/bin/env bash
# Installs rclone, whose `serve s3` is the server that the tests of buckets run against. They are skipped without it.
# `serve s3` came in rclone 1.65, which is newer than Debian 12's, so this takes conda-forge's.
set -euo pipefail

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/threadwise/rclone
serves_s3() { "$1" serve s3 --help 2>/dev/null | grep -- --auth-key >/dev/null; }

if serves_s3 rclone || serves_s3 "$prefix/bin/rclone"; then exit 0; fi
if ! command -v micromamba >/dev/null; then
  echo "Neither rclone 1.65 or later nor micromamba is installed, so the tests of buckets will be skipped." >&2
  exit 0
fi
micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge 'rclone>=1.65'
