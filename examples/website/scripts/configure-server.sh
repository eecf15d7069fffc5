#!/bin/sh
# Refuses while someone has put a file named "locked" in the folder.
set -eu
if [ -e "$folder/locked" ]; then
  echo "$folder is locked" >&2
  exit 1
fi
printf 'title=%s\nstore=%s\n' "$title" "$store" >"$folder/server.conf"
(umask 077 && printf %s "$token" >"$folder/token")
