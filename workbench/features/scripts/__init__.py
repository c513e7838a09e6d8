"""Scripts and labs."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.scripts.history import history
from workbench.features.scripts.labs import lab
from workbench.features.scripts.running import run

FEATURES: dict[FeatureFunction, Task] = {
    history: Task("history", words="log recent"),
    run: Task("script", words="script batch replay"),
    lab: Task("labs", words="lesson tutorial exercise assignment homework course"),
}
