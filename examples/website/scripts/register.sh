#!/bin/sh
# Adds a server to the clients of a store.
set -eu
touch "$store/clients/$client"
