#!/bin/sh
# A list arrives as JSON.
set -eu
mkdir -p "$folder"
printf '%s\n' "$ports" >"$folder/ports.json"
