#!/bin/sh
# Runs the named sage-cli over the question cases, awkward files and guarded SQL in ../shared, if that folder is there.
set -eu

if [ ! -d ../shared/tools ]; then
  echo "Skipped the question cases, awkward files and guarded SQL: there is no ../shared beside this checkout."
  exit 0
fi

export PYTHONDONTWRITEBYTECODE=1
cli=$1
dumps=$(mktemp -d)
trap 'rm -rf "$dumps"' EXIT
score() {
  name=$1
  shift
  python3 ../shared/tools/score.py --cli "$cli" --show --dump "$dumps/$name" "$@"
}

score first ../shared/cases/*.jsonl --min-right 97
score shapes ../shared/cases/harder/shapes.jsonl --min-right 100
score models ../shared/cases/harder/models.jsonl --min-right 100
for kind in wording pairs conversations real; do
  score $kind ../shared/cases/harder/$kind.jsonl --min-right 95 --max-false-high 0
done
python3 scripts/check-sentences.py "$dumps"/*
python3 ../shared/tools/check_inputs.py ../shared/files --cli "$1"
python3 ../shared/tools/check_inputs.py ../shared/sql-guard.jsonl --cli "$1"
