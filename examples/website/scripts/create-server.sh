#!/bin/sh
# Inputs arrive as environment variables. A variable named after an output gives that output.
set -eu
mkdir -p "$folder"
cp index.html "$folder/"
port=$((8000 + ${folder##*-}))
echo "$port" >"$folder/port"
