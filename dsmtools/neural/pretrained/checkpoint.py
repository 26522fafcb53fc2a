"""Read a model's folder: its description, its tokenizer and its weights."""

import importlib
import json
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dsmtools._utils import Array, checks
from dsmtools.corpus import generator
from dsmtools.neural import gpt, llama

CONFIG, TOKENIZER = "config.json", "tokenizer.json"
WEIGHTS, INDEX = "model.safetensors", "model.safetensors.index.json"
SETTINGS, TEMPLATE = "tokenizer_config.json", "chat_template.jinja"
DESCRIPTIONS = [CONFIG, TOKENIZER, INDEX, SETTINGS, TEMPLATE]
NO_PICKLES = (
    "only safetensors files are read, since a pickle such as pytorch_model.bin can run any code "
    "when it is opened"
)

#: What each family's description calls its dim, layers, heads and length.
SIZES = {
    "gpt2": ("n_embd", "n_layer", "n_head", "n_positions"),
    "llama": ("hidden_size", "num_hidden_layers", "num_attention_heads", "max_position_embeddings"),
    "bert": ("hidden_size",),
    "distilbert": ("dim",),
    "roberta": ("hidden_size",),
}
# The forward passes know only these values, one of which is what a missing setting means.
_IMPLEMENTED: dict[str, tuple[Any, ...]] = {
    "activation_function": ("gelu_new", "gelu_fast", "gelu_pytorch_tanh"),
    "scale_attn_weights": (True,),
    "scale_attn_by_inverse_layer_idx": (False,),
    "hidden_act": ("silu",),
    "attention_bias": (False,),
    "mlp_bias": (False,),
    "rope_scaling": (None,),
    "rope_type": ("default",),
    "rope_interleaved": (False,),
    "partial_rotary_factor": (1,),
    "quantization_config": (None,),
}
_EMBEDDINGS = ("embeddings.word_embeddings.weight", "embed_tokens.weight")


class NotHereError(FileNotFoundError):
    """A model or a package is missing. A notebook shows how to get it, and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def library(name: str) -> Any:
    """Import one of the packages that the extra brings."""
    try:
        return importlib.import_module(name)
    except ImportError:
        raise NotHereError(
            f"pretrained models need the package {name}, which comes with the extra `pretrained`. "
            "Run: pip install -U huggingface-hub ml-dtypes safetensors tokenizers"
        ) from None


def read_config(folder: Path) -> dict[str, Any]:
    """Read a model's description, and refuse one that cannot be run or would not fit in memory."""
    path = folder / CONFIG
    config = _read_json(path)
    config |= config.get("rope_parameters") or {}  # where transformers 5 puts them
    checks.choice(f"model_type in {path}", config.get("model_type", ""), SIZES)
    for name in ["vocab_size", *SIZES[config["model_type"]]]:
        checks.whole(f"{name} in {path}", config.get(name))
    dim, layers, heads, _ = sizes(config)
    implemented = _IMPLEMENTED | {"head_dim": (None, dim / heads)} if layers else {}
    for name, values in implemented.items():
        if config.get(name, values[0]) not in values:
            raise ValueError(f"{path} has {name}={config[name]!r}, which is not implemented")
    count = sum(map(math.prod, _shapes(config).values()))
    checks.fits_in_memory(f"a model of {count:,} weights", count, "choose a smaller one", 4)
    return config


def sizes(config: dict[str, Any]) -> list[int]:
    """Return dim, layers, heads and length. The last three are 0 for a family that is not run."""
    return [*(config[name] for name in SIZES[config["model_type"]]), 0, 0, 0][:4]


def forward_pass(config: dict[str, Any]) -> Callable[..., list[Array]]:
    """Return the family's forward pass, with this model's settings."""
    heads = sizes(config)[2]
    if config["model_type"] == "gpt2":
        return partial(gpt.forward, heads=heads, epsilon=config.get("layer_norm_epsilon", 1e-5))
    epsilon, theta = config.get("rms_norm_eps", 1e-6), config.get("rope_theta", 10_000)
    return partial(llama.forward, heads=heads, epsilon=epsilon, theta=theta)


def read_tokenizer(folder: Path, config: dict[str, Any]) -> tuple[Any, int | None]:
    """Return the tokenizer, and the id that it gives to text that it cannot spell, if any."""
    path = folder / TOKENIZER
    described = _read_json(path)
    if sizes(config)[1] and (described.get("decoder") or {}).get("type") != "ByteLevel":
        raise ValueError(f"{path} is not byte-level; SentencePiece's pieces are not implemented")
    described |= {"padding": None, "truncation": None}  # MiniLM's file pads every text to 128.
    tokenizer = library("tokenizers").Tokenizer.from_str(json.dumps(described))
    if hasattr(tokenizer, "compile"):  # Colab has tokenizers 0.22, which lacks this step.
        tokenizer = tokenizer.compile()
    unknown = described["model"].get("unk_token")
    return tokenizer, unknown and tokenizer.token_to_id(unknown)


def read_template(folder: Path) -> str | None:
    """Return the Jinja template that lays out a conversation, if the model was tuned on one."""
    if (folder / TEMPLATE).is_file():
        return (folder / TEMPLATE).read_text("utf-8")
    path = folder / SETTINGS
    return _read_json(path).get("chat_template") if path.is_file() else None


def weight_files(folder: Path) -> list[str]:
    """Name the files that should hold the weights: one, or the shards that an index lists."""
    if (folder / WEIGHTS).is_file() or not (folder / INDEX).is_file():
        return [WEIGHTS]
    return sorted({Path(x).name for x in _read_json(folder / INDEX).get("weight_map", {}).values()})


def read_weights(folder: Path, config: dict[str, Any]) -> dict[str, Array]:
    """Read in single precision every weight, or the embeddings of a family that is not run."""
    safetensors = library("safetensors")
    library("ml_dtypes")  # teaches NumPy bfloat16
    shapes, weights = _shapes(config), {}
    for path in (folder / name for name in weight_files(folder)):
        if not path.is_file() or path.suffix != ".safetensors":
            raise FileNotFoundError(f"{folder} has no {path.stem}.safetensors; {NO_PICKLES}")
        try:
            with safetensors.safe_open(path, "numpy") as file:
                names = {key: _our_name(key, shapes) for key in file.keys()}  # noqa: SIM118
        except safetensors.SafetensorError as error:
            raise ValueError(
                f"{path} is damaged or incomplete, as it is in a clone without Git LFS: {error}"
            ) from None
        for key in (key for key in names if names[key] in shapes):
            # An open file's pages count as memory, which would double the peak.
            with safetensors.safe_open(path, "numpy") as file:
                if file.get_slice(key).get_dtype() not in ("F64", "F32", "F16", "BF16"):
                    raise ValueError(f"{key} in {path} is quantised, which is not implemented")
                weights[names[key]] = file.get_tensor(key).astype(np.float32, copy=False)
    for name, shape in shapes.items():
        if name not in weights or weights[name].shape != shape:
            raise ValueError(f"{folder} lacks {name} in the shape {shape} that {CONFIG} calls for")
    return {name: weights[name] for name in shapes}


def random_weights(config: dict[str, Any], seed: int) -> dict[str, Array]:
    """Draw weights such as training starts from: small matrices, gains of 1 and biases of 0."""
    rng, spread = generator(seed), config.get("initializer_range", 0.02)
    return {
        name: spread * rng.standard_normal(shape, np.float32)
        if len(shape) > 1
        else np.full(shape, name.endswith("weight"), np.float32)
        for name, shape in _shapes(config).items()
    }


def _shapes(config: dict[str, Any]) -> dict[str, tuple[int, ...]]:
    words, (dim, layers, heads, length) = config["vocab_size"], sizes(config)
    if not layers:
        return {"wte.weight": (words, dim)}
    if config["model_type"] == "gpt2":
        shapes = gpt.shapes(words, length, dim, layers, config.get("n_inner"))
    else:
        inner, key_heads = config["intermediate_size"], config.get("num_key_value_heads") or heads
        shapes = llama.shapes(words, dim, layers, inner, heads, key_heads)
    tied = config.get("tie_word_embeddings", config["model_type"] == "gpt2")
    return shapes if tied else shapes | {"lm_head.weight": (words, dim)}


def _our_name(key: str, shapes: dict[str, tuple[int, ...]]) -> str:
    # Of two tied matrices, a file may keep either.
    if key.endswith(_EMBEDDINGS) or (key == "lm_head.weight" and key not in shapes):
        return "wte.weight"
    return key.removeprefix("transformer.").removeprefix("model.")


def _read_json(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise FileNotFoundError(
            f"{path.parent} has no {path.name}; "
            f"a model's folder holds {CONFIG}, {TOKENIZER} and {WEIGHTS}"
        )
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} does not hold a JSON object: {error}") from None
