"""A causal language model, loaded through transformers."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from gek.errors import GekError
from gek.lm.sources import Source

#: These take any attention mask and positions, and their logits are a product with the last state.
TREE_MODELS = ("gpt2", "gpt_neox", "llama", "olmo", "olmo2", "phi", "qwen2", "qwen3")
#: The most tokens in a window. Other models give all their logits at once, which takes memory.
_TREE_WINDOW, _OTHER_WINDOW = 8_192, 2_048
_LOADING = threading.Lock()


class CausalModel:
    def __init__(self, source: Source, device: str) -> None:
        self.source, self._tokenizing = source, threading.Lock()
        self.network, self._tokenizer = _read(source)
        try:
            self.network.to(device)
        except RuntimeError, AssertionError, ImportError:
            raise GekError(
                f"`--device`: torch has no {device[:40]!r} here. Choose cpu, mps (a Mac's) or cuda."
            ) from None
        config, tokenizer = self.network.config.get_text_config(), self._tokenizer
        self.device = self.network.device
        self.reads_trees = config.model_type in TREE_MODELS and not getattr(
            config, "sliding_window", None
        )
        most = _TREE_WINDOW if self.reads_trees else _OTHER_WINDOW
        self.window: int = min(getattr(config, "max_position_embeddings", None) or most, most)
        starts = (tokenizer.bos_token_id, tokenizer.eos_token_id)
        if not tokenizer.is_fast or starts == (None, None) or not self._is_causal():
            raise GekError(
                f"`--lm`: {source.name} is no causal model with a start token, as GPT-2 and Llama are."
            )
        #: What stands before a text, so that its first word has a probability too.
        self.start: int = next(token for token in starts if token is not None)
        self.word_starts = self._word_starts()

    def tokenize(self, texts: Sequence[str]) -> list[tuple[list[int], list[tuple[int, int]]]]:
        """Each text's tokens, and their characters. A special token's name is text like any other."""
        with self._tokenizing:
            encoded = self._tokenizer(
                list(texts), add_special_tokens=False, return_offsets_mapping=True, verbose=False
            )
        return list(zip(encoded["input_ids"], encoded["offset_mapping"], strict=True))

    def _word_starts(self) -> set[int]:
        """The tokens that begin with a space; none if the tokenizer does not mark it so."""
        mark = self._tokenizer.tokenize("a a")[-1][0]
        mark = self._tokenizer.tokenize(" a")[0][0] if mark == "a" else mark
        vocabulary = self._tokenizer.get_vocab().items()
        return {token for text, token in vocabulary if text[:1] == mark != "a"}

    def _is_causal(self) -> bool:
        """transformers also loads a masked model such as BERT, which sees the word to predict."""
        with torch.inference_mode():
            logits = self.network(torch.tensor([[5, 6], [5, 7]], device=self.device)).logits
        return torch.allclose(logits[0, 0], logits[1, 0], rtol=0, atol=1e-4)


def _read(source: Source) -> tuple[Any, Any]:
    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(logging.ERROR)
    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(
            source.folder, split_special_tokens=True, **safely
        )
        network, report = AutoModelForCausalLM.from_pretrained(
            source.folder,
            use_safetensors=True,
            dtype=torch.float32,
            output_loading_info=True,
            **safely,
        )
    except Exception as error:  # Each format's reader has errors of its own.
        why = str(error).strip().partition("\n")[0].replace(str(source.folder), source.name)[:200]
        raise GekError(f"`--lm`: {source.name} cannot be loaded as a causal model: {why}") from None
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
    if report["missing_keys"] or not tokenizer.tokenize("a"):
        raise GekError(
            f"`--lm`: {source.name} lacks the tokenizer or some weights of a causal model."
        )
    network.config.use_cache = False
    return network.eval(), tokenizer


_loaded = lru_cache(maxsize=2)(CausalModel)


def load(source: Source, device: str) -> CausalModel:
    with _LOADING:
        return _loaded(source, device)
