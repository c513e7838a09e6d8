"""As much of spaCy as `annotate` uses. Like the real one, it cuts text otherwise than we do."""

import re
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace

VERBS = {"saw": "see", "swims": "swim", "barks": "bark"}


class Pipeline:
    """A sentence's first verb is its root, and a word with a capital is a person."""

    lang, pipe_names = "en", ["parser"]

    def __init__(self):
        self.meta, self.texts, self.loads = {"version": "1.0"}, [], []

    def make_doc(self, text):
        found = re.finditer(r"[^\s.-]+|[.-]", text)
        return [
            SimpleNamespace(i=i, idx=each.start(), text=each[0], is_sent_start=None)
            for i, each in enumerate(found)
        ]

    def pipe(self, docs, batch_size):
        for doc in docs:
            self.texts.append(" ".join(token.text for token in doc))
            starts = [token.i for token in doc if token.is_sent_start]
            for start, stop in zip(starts, [*starts[1:], len(doc)], strict=True):
                self._parse(doc[start:stop])
            yield doc

    def _parse(self, sentence):
        root = next((token for token in sentence if token.text in VERBS), sentence[0])
        for token in sentence:
            token.is_punct = not token.text.isalpha()
            token.lemma_ = VERBS.get(token.text, token.text.upper())
            token.pos_ = "PUNCT" if token.is_punct else "VERB" if token.text in VERBS else "NOUN"
            token.tag_ = token.pos_[0] + "x"
            token.head = root
            token.dep_ = "ROOT" if token is root else "nsubj" if token.i < root.i else "obj"
            token.ent_type_ = "PERSON" if token.text.istitle() else ""


def module_with(pipeline):
    module = ModuleType("spacy")
    module.__spec__ = ModuleSpec("spacy", None)
    module.load = lambda name: pipeline.loads.append(name) or pipeline
    return module
