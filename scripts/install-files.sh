#!/bin/sh
# Installs the release build in a target folder under a prefix, or removes it: install-files.sh TARGET|--remove PREFIX
# The programs find DuckDB's library from where they stand, so the prefix can be moved.
set -eu
umask 022

target=$1
prefix=${2:?The prefix is empty.}

if [ "$(uname)" != Linux ]; then
  echo "This installs on Linux only. See docs/install.md for Windows and macOS." >&2
  exit 1
fi

# put PATH COMMAND...: the command is given the path to write as its last argument.
put() {
  path=$prefix/$1
  shift
  # Removed first, since a running SAGE has the old file mapped.
  rm -rf "$path"
  [ "$target" = --remove ] && return
  mkdir -p "$(dirname "$path")"
  "$@" "$path"
}

stripped() { install -s "$1" "$2"; }
plain() { install -m 644 "$1" "$2"; }
library() { mkdir "$2" && strip --strip-unneeded -o "$2/libduckdb.so" "$1" && chmod 644 "$2/libduckdb.so"; }
completions() { "$prefix/bin/sage-cli" completions "$1" >"$2"; }
# A desktop's PATH may lack the prefix, so the entry names the program in full.
entry() {
  program=${FINAL_PREFIX:-$(cd "$prefix" && pwd)}/bin/sage-desktop
  { cat "$1" && printf 'Exec="%s"\n' "$program"; } >"$2"
}

put bin/sage-desktop stripped "$target/release/sage-desktop"
put bin/sage-cli stripped "$target/release/sage-cli"
put lib/SAGE library "$target/duckdb/libduckdb.so"
put share/applications/sage-desktop.desktop entry packaging/sage-desktop.desktop
put share/icons/hicolor/32x32/apps/sage-desktop.png plain icons/32x32.png
put share/icons/hicolor/128x128/apps/sage-desktop.png plain icons/128x128.png
put share/icons/hicolor/512x512/apps/sage-desktop.png plain icons/icon.png
put share/icons/hicolor/scalable/apps/sage-desktop.svg plain icons/icon.svg
put share/bash-completion/completions/sage-cli completions bash
put share/fish/vendor_completions.d/sage-cli.fish completions fish
put "${ZSH_FOLDER:-share/zsh/site-functions}/_sage-cli" completions zsh
put share/doc/sage-desktop node scripts/licences.mjs
