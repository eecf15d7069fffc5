#!/bin/sh
# Takes a server off the clients of a store.
set -eu
rm -f "$store/clients/$client"
