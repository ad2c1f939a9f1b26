#!/bin/sh
# Copies DuckDB's prebuilt library from its npm package for this platform into the named folder.
set -eu

package=node_modules/@duckdb/node-bindings-$(node -p 'process.platform + "-" + process.arch')
set -- "$1" "$package"/libduckdb.*
if [ ! -f "$2" ]; then
  echo "DuckDB has no prebuilt library for this platform: $package holds none." >&2
  exit 1
fi

installed=$1/$(basename "$2")
cmp -s "$2" "$installed" && exit 0
mkdir -p "$1"
# A running SAGE has the old file mapped, so replace it rather than write into it.
cp "$2" "$installed.new"
mv "$installed.new" "$installed"
