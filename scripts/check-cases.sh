#!/bin/sh
# Runs the named sage-cli over the question cases, awkward files and guarded SQL in ../shared, if that folder is there.
set -eu

if [ ! -d ../shared/tools ]; then
  echo "Skipped the question cases, awkward files and guarded SQL: there is no ../shared beside this checkout."
  exit 0
fi

export PYTHONDONTWRITEBYTECODE=1
python3 ../shared/tools/score.py ../shared/cases/*.jsonl --cli "$1" --min-right 97 --show
python3 ../shared/tools/score.py ../shared/cases/harder/shapes.jsonl --cli "$1" --min-right 100 --show
for kind in wording pairs conversations real; do
  python3 ../shared/tools/score.py ../shared/cases/harder/$kind.jsonl --cli "$1" --min-right 95 --max-false-high 0 --show
done
python3 ../shared/tools/check_inputs.py ../shared/files --cli "$1"
python3 ../shared/tools/check_inputs.py ../shared/sql-guard.jsonl --cli "$1"
