#!/bin/sh
# The dependencies of an implementation lie in its working folder.
set -eu
cp index.html "$folder/"
