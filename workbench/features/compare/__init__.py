"""Compare corpora, times and styles."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.compare.keyness import keywords
from workbench.features.compare.profiles import profile
from workbench.features.compare.styles import measures, style
from workbench.features.compare.timelines import trends

FEATURES: dict[FeatureFunction, Task] = {
    keywords: Task("keywords"),
    trends: Task("trends"),
    style: Task("style"),
    measures: Task("measures"),
    profile: Task("profile"),
}
