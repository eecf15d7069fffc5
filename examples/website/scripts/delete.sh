#!/bin/sh
# Deletes the folder of a node.
set -eu
rm -rf "${folder:?}"
