"""These need the extra [neural], and download two small models on their first run."""

import pytest
import torch
import transformers

from workbench.pretrained.identity import OFFERED
from workbench.pretrained.loading import Loader

_SMALL = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "max_position_embeddings": 40,
}
_FEED_FORWARD = {"distilbert": "hidden_dim", "gpt2": "n_inner"}


@pytest.fixture(scope="session")
def english():
    loader = Loader()
    return loader.network(loader.find(OFFERED["english"].name))


@pytest.fixture(scope="session")
def tiny(english, tmp_path_factory):
    """Makes the folder of a model with random weights, of any architecture."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(english.folder)

    def tiny(architecture="bert", auto=transformers.AutoModel, **settings):
        sizes = {**_SMALL, _FEED_FORWARD.get(architecture, "intermediate_size"): 64}
        special = {"pad_token_id": 0, "bos_token_id": 101, "eos_token_id": 102}
        config = transformers.AutoConfig.for_model(
            architecture,
            vocab_size=len(tokenizer),
            initializer_range=0.2,
            **sizes | special | settings,
        )
        torch.manual_seed(0)
        auto.from_config(config).save_pretrained(folder := tmp_path_factory.mktemp(architecture))
        tokenizer.save_pretrained(folder)
        return folder

    return tiny
