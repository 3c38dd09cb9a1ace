"""Language models small enough to build on the spot. Their weights are random, and seeded."""

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

TEXT = (
    'The chef cut the onion with a knife. "They wrote the book," she said, (and) didn\'t read it.'
)
START = "<|endoftext|>"


def build(folder, model_type="gpt2", window=64, **more):
    trained = ByteLevelBPETokenizer(trim_offsets=True)
    trained.train_from_iterator([TEXT] * 3, 330, special_tokens=[START], show_progress=False)
    folder.mkdir(parents=True)
    trained.save(str(folder / "tokenizer.json"))
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), bos_token=START, eos_token=START
    )
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 32, "num_key_value_heads": 2, "max_position_embeddings": window}
    config = AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        initializer_range=0.3,
        bos_token_id=0,
        eos_token_id=0,
        pad_token_id=None,
        **sizes | more,
    )
    torch.manual_seed(0)
    AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
