"""The runner, beside the transformers library used plainly."""

import json
import platform

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import save_file

from workbench import WorkbenchError
from workbench.pretrained.loading import Loader
from workbench_analysis.neural.integer_layers import has_integer_kernels
from workbench_analysis.neural.network import Network

TEXTS = [
    "The soup was cold and the waiter was rude.",
    "A wonderful evening, and such kind staff!",
    "Shares fell after the bank cut its forecast.",
    "Ünïcödé 😀 and 中文 too",
    "The keeper saved a penalty in the last minute.",
]


def plainly(folder, texts, auto=transformers.AutoModel):
    model, cut = auto.from_pretrained(folder), transformers.AutoTokenizer.from_pretrained(folder)
    with torch.no_grad():
        return [model(input_ids=torch.tensor([cut(text)["input_ids"]]))[0][0] for text in texts]


def unit(vectors):
    vectors = np.array(vectors)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 has the kernels")
def test_this_pytorch_has_the_fast_kernels():
    assert has_integer_kernels()


def test_eight_bits_keep_what_sets_texts_apart(english):
    states = plainly(english.folder, [f"query: {text}" for text in TEXTS])
    exact, ours = unit([each.mean(dim=0) for each in states]), english.passages(TEXTS).by_document()
    mean = exact.mean(axis=0)
    assert (unit(exact - mean) * unit(ours - mean)).sum(axis=1).min() > 0.98


def test_a_text_gets_the_same_numbers_alone_as_among_others(english):
    texts = [*TEXTS, "The soup was warm and the waiter was kind.", TEXTS[0], "", " "]
    together = english.passages(texts).by_document()
    assert np.array_equal(together, [english.output(text) for text in texts])


def test_a_long_text_is_read_to_its_end(english):
    opening = "The meeting began at nine, and the minutes were read. " * 30
    passages = english.passages([opening + ending for ending in TEXTS[:2]])
    assert passages.counts.tolist() == [2, 2]
    assert passages.ends[1] == len(opening + TEXTS[0])
    assert not np.array_equal(*passages.by_document())


def test_a_special_token_in_a_text_is_only_text(english):
    [([window], _)] = english.windows(["[SEP] \ud800"])
    assert window.count(102) == 1


@pytest.mark.parametrize("architecture", ["roberta", "distilbert", "deberta-v2", "mpnet", "gpt2"])
def test_classifiers_of_other_architectures_say_what_they_do_plainly(tiny, architecture):
    auto = transformers.AutoModelForSequenceClassification
    folder = tiny(architecture, auto, num_labels=3)
    network, texts = (
        Network(folder, "tiny", classifies=True),
        [*TEXTS, TEXTS[0].replace("cold", "hot")],
    )
    exact = np.array(plainly(folder, texts, auto))
    assert network.passages(texts).by_document() == pytest.approx(exact, abs=0.01)
    long = TEXTS[0] * 20
    relevance = network.relevance(long, np.array([1.0, -1, 0]))
    assert relevance.ends[-1] == len(long)
    assert np.isfinite(relevance.shares).all()
    assert relevance.shares.any()


def test_a_folders_own_pooling_and_projection_are_followed(tiny):
    folder, weight = tiny(), torch.randn(8, 32)
    steps = {
        "1_Pooling": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False},
        "2_Dense": {
            "in_features": 32,
            "out_features": 8,
            "bias": False,
            "activation_function": "torch.nn.Tanh",
        },
    }
    for name, settings in steps.items():
        (folder / name).mkdir()
        (folder / name / "config.json").write_text(json.dumps(settings))
    save_file({"linear.weight": weight / 6}, folder / "2_Dense/model.safetensors")
    listed = [{"type": f"models.{name[2:]}", "path": name} for name in steps]
    (folder / "modules.json").write_text(json.dumps(listed))
    exact = unit([torch.tanh(weight / 6 @ states[0]) for states in plainly(folder, TEXTS)])
    assert Network(folder, "tiny").passages(TEXTS).by_document() == pytest.approx(exact, abs=0.06)


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def opened(folder, **options):
    return Loader().network(Loader().find(str(folder), **options))


def test_a_models_own_code_is_never_run(tiny, tmp_path):
    folder, trace = tiny(), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(trace)!r}, 'w')")
    edit_config(folder, auto_map={"AutoConfig": "own.Config", "AutoModel": "own.Model"})
    assert opened(folder).dimensions == 32
    edit_config(folder, model_type="its-own")
    with pytest.raises(WorkbenchError, match="code of its own"):
        opened(folder)
    assert not trace.exists()


def test_pickled_weights_are_not_read(tiny):
    folder = tiny()
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(WorkbenchError, match="a pickle can run code"):
        opened(folder)
    index = {"metadata": {}, "weight_map": {"pooler.dense.bias": "pytorch_model.bin"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(WorkbenchError, match="not safetensors"):
        opened(folder)


def test_what_would_give_random_answers_is_refused(tiny):
    with pytest.raises(WorkbenchError, match="no classifier of texts"):
        opened(folder := tiny(), classifies=True)
    edit_config(folder, num_hidden_layers=3)
    with pytest.raises(WorkbenchError, match="lacks the weights"):
        opened(folder)
    for file in (folder := tiny()).glob("tokenizer*"):
        file.unlink()
    with pytest.raises(WorkbenchError, match="tokenizer"):
        opened(folder)
    (weights := tiny() / "model.safetensors").write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(WorkbenchError, match="cannot be used"):
        opened(weights.parent)
