"""Random sentences from language models."""

from dataclasses import dataclass
from typing import Annotated

from workbench.commands.call import Call
from workbench.commands.options import DEFAULT_SEED, Seed
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.features.lm.playground import playground
from workbench.models.kinds import LM
from workbench.models.lm import LanguageModel, ModelName
from workbench.results.columns import UNGROUPED
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_analysis.lm.generation import Sampler, readable
from workbench_analysis.lm.vocabulary import UNKNOWN

_MOST_IN_FULL = 200


@dataclass(frozen=True)
class Generated:
    """The view of sentences that are few enough to read in full: a column for each model."""

    models: list[str]


def generate(
    study: Study,
    model: ModelName,
    *,
    count: Annotated[
        int, About("How many sentences.", least=1, most=100_000, label="Sentences")
    ] = 5,
    prompt: Annotated[str, About("Words that each sentence begins with.", label="Begin with")] = "",
    against: Annotated[
        str | None, About("A second model to put beside it.", names=LM.family, label="Beside")
    ] = None,
    max_words: Annotated[
        int, About("Cut a longer sentence short.", least=1, most=10_000, label="Most words")
    ] = 60,
    seed: Seed = DEFAULT_SEED,
) -> Result:
    """Generate sentences by Shannon's method.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench generate austen3 --prompt "It is a truth" --seed 7
    """
    models = [LanguageModel.open(study, name) for name in (model, against) if name]
    samplers = [Sampler(each.ngrams, seed) for each in models]
    openings = [each.history(prompt) for each in models]
    columns = ("sentence", "against")[: len(models)]

    def row(number: int) -> Row:
        study.progress("Generating", number, count)
        drawn = [
            (opening, *sampler.continuation(opening, max_words))
            for sampler, opening in zip(samplers, openings, strict=True)
        ]
        texts = [
            readable([*first, *rest]) + ("" if ended else " …") for first, rest, ended in drawn
        ]
        first, rest, _ = drawn[0]
        return Row(
            zip(columns, texts, strict=True),
            opens=Call(playground, model=model, text=" ".join([*first, *rest]), tokens=True),
            detail=lambda: [f"{m.name}: {text}" for m, text in zip(models, texts, strict=True)],
        )

    return Result(
        {"model": model, **({"against": against} if against else {}), "seed": seed},
        columns,
        Rows.of(map(row, range(count))),
        "Starting from <s> and the prompt, each word is drawn with its probability after the "
        "words so far, until </s> is drawn. <unk> is never drawn for an unseen word.",
        notices=[
            notice
            for each, opening in zip(models, openings, strict=True)
            for notice in _unseen(each, opening)
        ],
        formats={"seed": UNGROUPED},
        actions=[
            Action(
                Key.AGAIN, "draw again", study.current.changed(seed=(seed + 1) % 2**32), "replace"
            ),
            Action(Key.COMPARE, "compare models", study.current, "form"),
            Action(Key.TYPE, "type a text", Call(playground, model=model)),
        ],
        wraps=True,
        headline=f"seed {seed}",
        view=Generated([each.name for each in models]) if count <= _MOST_IN_FULL else None,
    )


def _unseen(model: LanguageModel, opening: list[str]) -> list[str]:
    numbers = model.ngrams.vocabulary.number(opening)
    unknown = [word for word, number in zip(opening, numbers, strict=True) if number == UNKNOWN]
    return [f"{model.name!r} does not know: {' '.join(unknown)}"] if unknown else []
