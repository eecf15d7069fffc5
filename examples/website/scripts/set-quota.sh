#!/bin/sh
# Sets the quota of a store.
set -eu
echo "$quota" >"$folder/quota"
