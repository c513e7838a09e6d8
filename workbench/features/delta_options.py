"""The options of Delta, which `train` and `style` share."""

from typing import Annotated

from workbench.commands.about import About, Choice
from workbench_analysis.stylometry.delta import MOST_WORDS

Mfw = Annotated[int, About(least=1, most=MOST_WORDS, label="Most frequent words")]
Culling = Annotated[float, About(least=0, most=100, label="Culling %")]
DISTANCES = (
    Choice("burrows", "Burrows's Delta", "the mean difference of z-scores"),
    Choice("cosine", "cosine Delta", "their angle; often better with many words"),
)
