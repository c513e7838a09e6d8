"""Scripts and labs."""

from workbench.commands.tasks import Task

FEATURES = {
    "history.history": Task("history", words="log recent"),
    "running.run": Task("script", words="script batch replay"),
    "labs.lab": Task("labs", words="lesson tutorial exercise assignment homework course"),
}
