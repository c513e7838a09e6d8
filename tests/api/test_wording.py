"""Help, errors and notices speak Python, and leave the user's own text alone."""

import ast
import inspect
import pydoc
import re
from pathlib import Path

import pytest

import workbench_analysis
from workbench import WorkbenchError
from workbench.commands.catalogue import all_features, find_feature
from workbench.commands.python_methods import method_docstring, method_examples
from workbench.commands.python_wording import PythonWording

FLAG = re.compile(r"(?<![\w-])--[a-z-]+\b")


def error_of(method, *positional, **named):
    with pytest.raises(WorkbenchError) as raised:
        method(*positional, **named)
    return str(raised.value)


@pytest.mark.parametrize(
    ("shell", "python"),
    [
        ("Embed with --min-count 5 to keep it.", "Embed with min_count=5 to keep it."),
        ("Lower --min-count.", "Lower `min_count`."),
        ("Add --yes or --no-punctuation.", "Add yes=True or punctuation=False."),
        ("Use --split random, not --split here.", 'Use split="random", not `split` here.'),
        ("Try --by year.", 'Try by="year".'),
        ("Give --where when you make it.", "Give `where` when you make it."),
        ("The files' split needs --map 'a=b c'.", 'The files\' split needs map="a=b c".'),
        ("`fields 'my notes'` shows them.", '`study.fields("my notes")` shows them.'),
        ("`copy 1 b --sample 5`", '`study.copy("1", "b", sample=5)`'),
        ("Use `add NAME FILE`.", "Use `study.add(NAME, FILE)`."),
        ("`tag-corpus` tags them.", "`study.tag_corpus` tags them."),
        ("`start` is an offset --soon.", "`start` is an offset --soon."),
    ],
)
def test_rewording(shell, python):
    assert PythonWording(find_feature("train"))(shell) == python


def test_errors_and_notices(wb):
    rows = [{"text": "a b", "label": "Pos"}, {"text": "c d", "label": "pos"}]
    assert any("label_case=True keeps" in each for each in wb.add("c", documents=rows).notices)
    assert error_of(wb.remove, "c").endswith("Add yes=True to go ahead.")
    assert '`study.fields("c")`' in error_of(wb.freq, "c", where="label=x")
    assert error_of(wb.errors) == 'errors needs `run`. For example: study.errors("nb")'
    assert "Lower `min_count`." in repr(wb.collocations("c", min_count=9))
    assert "Did you mean 'limit'" in error_of(wb.freq, "c", limt=3)
    with pytest.raises(AttributeError, match="Did you mean 'similar_documents'"):
        wb.similar_docments  # noqa: B018
    with pytest.raises(TypeError, match=r"freq\(corpus\) takes other arguments only by name"):
        wb.freq("c", 2)


@pytest.mark.parametrize("own", ["--yes", "a --min-count 5 b", "`fields c`", "it's --case", "PATH"])
def test_a_users_text_is_never_reworded(wb, write, tmp_path, own):
    wb.add("c", documents=[{"text": "a b", "label": "x", own: 1}])
    assert repr(own) in error_of(wb.freq, own)
    assert own in error_of(wb.fields, "c", "zzzzzzzzzzzzzzzzzzzzzzzzzzzzzz")
    assert f'has label="{own}".' in error_of(wb.freq, "c", where=f'label="{own}"')
    assert f"my {own} file" in error_of(wb.add, "c", tmp_path / f"my {own} file")
    broken = write(f"folder/my {own} rows.jsonl", '{"text": "a"}\n{"text": \n{"text": "b"}\n')
    told = error_of(wb.add, "c", broken.parent)
    assert broken.name in told and "skip_malformed=True" in told


def test_a_mistake_in_a_script_keeps_the_scripts_terms(wb, write):
    told = error_of(wb.run, write("steps", "freq c --n two\n"))
    assert "line 1: --n takes a whole number" in told


def test_every_flag_that_analysis_names_is_reworded():
    wording, seen = PythonWording(None), 0
    for path in Path(workbench_analysis.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and FLAG.search(str(node.value)):
                seen += 1
                assert not FLAG.search(wording(node.value)), path
    assert seen


def test_help_shows_types_defaults_and_python_examples(wb):
    shown = pydoc.plain(pydoc.render_doc(wb.freq))
    assert "corpus: str" in shown and "punctuation: bool = True" in shown
    assert 'study.freq("shakespeare", n=2, punctuation=False)' in shown
    assert inspect.signature(wb.freq).parameters["limit"].default is None


def test_no_help_names_a_flag_and_every_example_is_python():
    for feature in all_features():
        assert not FLAG.search(method_docstring(feature).partition("Example:")[0]), feature.name
        assert all(ast.parse(line).body for line in method_examples(feature)), feature.name
