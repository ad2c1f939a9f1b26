#!/bin/sh
# Asks a real llama-server on loopback, with a model far too small to answer. Needs micromamba and Python, and keeps
# the server and the model in the folder that is named.
set -eu

kept=$1
export LLAMA_PORT="${LLAMA_PORT:-18089}"
[ -x "$kept/llama/bin/llama-server" ] || micromamba create -y -q -p "$kept/llama" -c conda-forge 'llama.cpp=*=cpu*'
if [ ! -f "$kept/model.gguf" ]; then
  python3 -m venv "$kept/python"
  "$kept/python/bin/pip" install --quiet huggingface_hub gguf safetensors ml_dtypes
  "$kept/python/bin/python" -B scripts/small-model.py "$kept/model.gguf"
fi

"$kept/llama/bin/llama-server" --model "$kept/model.gguf" --host 127.0.0.1 --port "$LLAMA_PORT" --parallel 1 \
  --ctx-size 16384 --predict 60 >"$kept/server.log" 2>&1 &
server=$!
trap 'kill $server' EXIT
curl --silent --fail --noproxy '*' --retry 60 --retry-delay 1 --retry-all-errors "http://127.0.0.1:$LLAMA_PORT/health"
cargo test --locked --workspace --test claude local_server -- --ignored
