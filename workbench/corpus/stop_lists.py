"""Stop lists: a language's own, a library's, or the user's."""

from workbench.commands.options import WORDS_PREFIX
from workbench.files.reading import read_text
from workbench_analysis.text.language import Language
from workbench_analysis.text.pronouns import PRONOUNS
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path

OF_THE_LANGUAGE = "default"
_NAMES = (OF_THE_LANGUAGE, "nltk", "sklearn", "pronouns", "none")


def is_stop_file(name: object) -> bool:
    return isinstance(name, str) and not name.startswith(WORDS_PREFIX) and name not in _NAMES


def is_own_list(name: str | None) -> bool:
    return name not in (None, "", OF_THE_LANGUAGE, "nltk", "sklearn")


def read_stop_list(name: str, language: Language) -> frozenset[str]:
    """Its words, folded. `nltk` is the language's own list too, which is NLTK's if that has one."""
    if name == "none":
        return frozenset()
    if name in (OF_THE_LANGUAGE, "nltk"):
        if not language.stop_words:
            raise WorkbenchError(
                f"There is no stop list for {language.name}.",
                "Give a file of your own words: to --stop-list, or to a classifier's --stop-words.",
            )
        return language.stop_words
    if name == "sklearn":
        return _of_scikit_learn(language)
    words = _pronouns(language) if name == "pronouns" else _own_words(name)
    return frozenset(map(language.fold, words))


def written_out(name: str | None) -> str | None:
    """The same list with a file's words in place, so that what keeps it needs no file."""
    return WORDS_PREFIX + " ".join(_own_words(name)) if name and is_stop_file(name) else name


def unless_a_file(stored: str | None) -> str | None:
    """A store may be anyone's, so a file that it names is not read."""
    return None if is_stop_file(stored) else stored


def _own_words(name: str) -> list[str]:
    if name.startswith(WORDS_PREFIX):
        return name.removeprefix(WORDS_PREFIX).split()
    if not (path := expanded_path(name)).is_file():
        raise WorkbenchError(
            f"There is no stop list named {name!r}.",
            "Give a file of words, 'words:a an the', or default for the language's own list.",
        )
    lines = (line for line in read_text(path).split("\n") if not line.startswith("# "))
    entries = (entry for line in lines for entry in line.split())
    return [word for entry in entries for word in [*filter(None, entry.split(","))] or [entry]]


def _pronouns(language: Language) -> list[str]:
    if language.code not in PRONOUNS:
        raise WorkbenchError(
            f"There is no list of pronouns for {language.name}.",
            "Give a file of them, or 'words:yo me mi'.",
        )
    return PRONOUNS[language.code].split()


def _of_scikit_learn(language: Language) -> frozenset[str]:
    if not language.is_english:
        raise WorkbenchError(
            f"scikit-learn's stop list is English, and this corpus is in {language.name}.",
            "Give default for the language's own list, or a file of words.",
        )
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)
