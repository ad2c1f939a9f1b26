"""Writes Hugging Face's SmolLM2-135M-Instruct (Apache-2.0) as the GGUF file that is named."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - teaches numpy the weights' number type
import numpy
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

# SAGE's prompt is longer than the model was trained for, which does no harm to a reply that is meant to be poor.
CONTEXT = 16384


def with_paired_halves(weights: numpy.ndarray, heads: int) -> numpy.ndarray:
    """llama.cpp rotates neighbouring rows of a head, where the original rotates its two halves."""
    rows = numpy.arange(len(weights)).reshape(heads, 2, -1)
    return weights[rows.transpose(0, 2, 1).ravel()]


def describe(writer: gguf.GGUFWriter, config: dict, folder: Path) -> None:
    writer.add_context_length(CONTEXT)
    settings = {
        "num_hidden_layers": writer.add_block_count,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rope_theta": writer.add_rope_freq_base,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
    }
    for name, add in settings.items():
        add(config[name])
    tokens, _, kinds = zip(*gguf.BpeVocab(folder).all_tokens())
    special = {token["id"] for token in json.loads((folder / "tokenizer.json").read_text())["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if place in special else kind for place, kind in enumerate(kinds)])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def main(out: str) -> None:
    folder = Path(snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["config.json", "tokenizer*", "vocab.json", "merges.txt", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(out, "llama")
    describe(writer, config, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in load_file(folder / "model.safetensors").items():
        if layer_heads := heads.get(name.split(".")[-2]):
            weights = with_paired_halves(weights, layer_heads)
        writer.add_tensor(names.get_name(name, [".weight"]), weights.astype(numpy.float32))
    for write in [writer.write_header_to_file, writer.write_kv_data_to_file, writer.write_tensors_to_file, writer.close]:
        write()


main(sys.argv[1])
