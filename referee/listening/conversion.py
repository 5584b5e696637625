"""OpenAI's Whisper weights as an 8-bit CTranslate2 model.

CTranslate2's own converter does the same, but needs PyTorch, which is gigabytes.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

CARRIED_FILES = ("tokenizer.json", "preprocessor_config.json")
PUBLISHED_FILES = ("config.json", "generation_config.json", *CARRIED_FILES, "model.safetensors")


def convert(published: Path, converted: Path) -> None:
    """From a folder of `PUBLISHED_FILES` to an empty one."""
    sizes = json.loads((published / "config.json").read_bytes())
    generation = json.loads((published / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        sizes["encoder_layers"],
        sizes["encoder_attention_heads"],
        sizes["decoder_layers"],
        sizes["decoder_attention_heads"],
    )
    weights = _Weights(published / "model.safetensors")
    weights.fill_encoder(spec.encoder)
    weights.fill_decoder(spec.decoder)

    tokenizer = Tokenizer.from_file(str(published / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(number) for number in range(sizes["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(converted))
    for name in CARRIED_FILES:
        shutil.copyfile(published / name, converted / name)


class _Weights:
    """Copies named tensors to their places in CTranslate2's description of the network."""

    def __init__(self, path: Path) -> None:
        self._tensors = {name.removeprefix("model."): tensor for name, tensor in load_file(path).items()}

    def fill_encoder(self, encoder: Any) -> None:
        self._linear(encoder.conv1, "encoder.conv1")
        self._linear(encoder.conv2, "encoder.conv2")
        self._layers(encoder, "encoder")

    def fill_decoder(self, decoder: Any) -> None:
        decoder.embeddings.weight = decoder.projection.weight = self._tensors["decoder.embed_tokens.weight"]
        self._layers(decoder, "decoder")
        for number, layer in enumerate(decoder.layer):
            self._attention(layer.attention, f"decoder.layers.{number}.encoder_attn", fused=("q", "kv"))

    def _layers(self, stack: Any, name: str) -> None:
        stack.position_encodings.encodings = self._tensors[f"{name}.embed_positions.weight"]
        self._norm(stack.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(stack.layer):
            path = f"{name}.layers.{number}"
            self._attention(layer.self_attention, f"{path}.self_attn", fused=("qkv",))
            self._linear(layer.ffn.linear_0, f"{path}.fc1")
            self._linear(layer.ffn.linear_1, f"{path}.fc2")
            self._norm(layer.ffn.layer_norm, f"{path}.final_layer_norm")

    def _attention(self, attention: Any, name: str, fused: tuple[str, ...]) -> None:
        """`fused` says which of the query, key and value projections share a matrix."""
        for linear, letters in zip(attention.linear[:-1], fused, strict=True):
            self._linear(linear, *(f"{name}.{letter}_proj" for letter in letters))
        self._linear(attention.linear[-1], f"{name}.out_proj")
        self._norm(attention.layer_norm, f"{name}_layer_norm")

    def _linear(self, linear: Any, *names: str) -> None:
        matrices = [self._tensors[f"{name}.weight"] for name in names]
        no_bias = np.zeros(len(matrices[0]), matrices[0].dtype)  # keys have none
        linear.weight = np.concatenate(matrices)
        linear.bias = np.concatenate([self._tensors.get(f"{name}.bias", no_bias) for name in names])

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]
