"""A pretrained text encoder that gives each block one vector: fetching, running and storing it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from huggingface_hub.utils import logging as hub_logging
from safetensors.torch import load_file
from torch import Tensor
from transformers import MODEL_MAPPING, AutoConfig, AutoTokenizer
from transformers.utils import logging

from rubricator.document import Block
from rubricator.errors import FileAccessError, InvalidFileError, first_line
from rubricator.learn.fit import fast_arithmetic
from rubricator.workers import Progress

Tokens = tuple[int, ...]

_WEIGHTS = "model.safetensors"
_MOST_TOKENS = 40
_BLOCKS_A_BATCH = 32
_PUNCTUATION_BUT_DOTS = re.compile(r"[^\w\s.]|_")


@dataclass(frozen=True)
class Encoder:
    """`tokenizer.model_max_length` is how much of a block it reads, and is stored with it."""

    network: Any
    tokenizer: Any

    @property
    def width(self) -> int:
        return int(self.network.config.hidden_size)

    def tokenize(self, blocks: Sequence[Block]) -> list[Tokens]:
        # Dots stay because their rows give a table of contents away.
        texts = [" ".join(_PUNCTUATION_BUT_DOTS.sub(" ", block.text.lower()).split()) for block in blocks]
        return [tuple(ids) for ids in self.tokenizer(texts, truncation=True)["input_ids"]]

    def __call__(self, batch: Sequence[Tokens]) -> Tensor:
        """The mean of each block's last hidden states."""
        longest = max(map(len, batch))
        ids = torch.tensor([tokens + (self.tokenizer.pad_token_id,) * (longest - len(tokens)) for tokens in batch])
        present = torch.arange(longest) < torch.tensor([len(tokens) for tokens in batch])[:, None]
        states: Tensor = self.network(input_ids=ids, attention_mask=present.long()).last_hidden_state
        return (states.float() * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)

    def embed(self, blocks: Sequence[Block], progress: Progress | None = None) -> Tensor:
        """A row a block. Equal blocks are run once, and blocks of like length together, which saves the padding."""
        tokens = self.tokenize(blocks)
        distinct = sorted(dict.fromkeys(tokens), key=len)
        vectors = torch.empty(len(distinct), self.width)
        with torch.no_grad(), fast_arithmetic():
            for start in range(0, len(distinct), _BLOCKS_A_BATCH):
                vectors[start : start + _BLOCKS_A_BATCH] = self(distinct[start : start + _BLOCKS_A_BATCH])
                if progress:
                    progress(start, len(distinct))
        row_of = {ids: row for row, ids in enumerate(distinct)}
        return vectors[[row_of[ids] for ids in tokens]]

    def save(self, folder: Path) -> None:
        with _quiet():
            self.network.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)


def fetch_encoder(name: str) -> Encoder:
    """`name` is a folder, or else a model on Hugging Face."""
    folder = Path(name) if Path(name).is_dir() else _download(name)
    try:
        encoder = load_encoder(folder)
        encoder.tokenizer.model_max_length = min(encoder.tokenizer.model_max_length, _MOST_TOKENS)
        # A model of another kind loads well and fails only when it runs.
        encoder.embed([Block("trial", "paragraph", "word " * count) for count in (1, _MOST_TOKENS)])
    except Exception as error:
        raise InvalidFileError(name, f"cannot be used as an encoder: {first_line(error)}") from None
    return encoder


def load_encoder(folder: Path) -> Encoder:
    """Offline, and without running anything that the folder holds or names."""
    if not (folder / _WEIGHTS).is_file():
        raise ValueError(f"no {_WEIGHTS}; weights in a pickle (.bin) are refused, since they can run code")
    with _quiet():
        config = AutoConfig.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        # A configuration can name other weight files, a quantizer or an attention kernel to fetch. None is heeded.
        if getattr(config, "quantization_config", None):
            raise ValueError("quantized weights are not supported")
        architecture: Any = MODEL_MAPPING[type(config)]
        network, report = architecture.from_pretrained(
            None,
            config=config,
            state_dict=load_file(folder / _WEIGHTS),
            attn_implementation="eager",
            dtype=torch.float32,
            output_loading_info=True,
        )
    # transformers makes up for missing parts with random weights and an empty vocabulary. The pooler is never used.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ValueError(f"{_WEIGHTS} lacks {missing[0]}")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("the tokenizer's files are missing")
    return Encoder(network.eval(), tokenizer)


def _download(name: str) -> Path:
    try:
        with _quiet():
            return Path(snapshot_download(name, allow_patterns=[_WEIGHTS, "*.json", "*.txt", "*.model"]))
    except Exception as error:
        cause = f"no such encoder folder, and it cannot be fetched from Hugging Face ({first_line(error)})"
        raise FileAccessError(name, cause) from None


@contextmanager
def _quiet() -> Iterator[None]:
    """The libraries' bars and advice are off, and afterwards as the calling program had them."""
    logs: list[Any] = [logging, hub_logging]
    levels, had_bars = [log.get_verbosity() for log in logs], logging.is_progress_bar_enabled()
    for log in logs:
        log.set_verbosity(log.CRITICAL)
    logging.disable_progress_bar()
    try:
        yield
    finally:
        for log, level in zip(logs, levels, strict=True):
            log.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()
