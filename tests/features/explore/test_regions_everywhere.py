"""A condition on regions gives what the same words give as a corpus of their own, or is refused."""

import random
import shlex

import pytest

from workbench.commands.parser import parse_command
from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError

WORDS = {
    "Ann": ["rain", "cloud", "storm", "wind", "cold", "wet", "#weather", "the", "a", "very"],
    "Bo": ["bread", "soup", "salt", "oven", "hot", "rice", "#dinner", "the", "a", "very"],
    "Cy": ["goal", "team", "match", "ball", "win", "score", "#sport", "the", "a", "very"],
}
WHERE = "speaker!=Cy"

COUNTED = [
    "freq {} --n 2",
    "zipf {}",
    "collocations {} --min-count 2",
    "collocates {} very",
    "spread {} 'the * very' --by title",
    "dispersion {} rain",
    "trends {} rain soup --by year",
    "style {}",
    "measures {}",
    "hashtags {}",
    "maxmatch {}",
    "thresholds {}",
    "lm {} --name model --replace",
    "perplexity all {}",
    "embed {} --name space --min-count 2 --replace",
    "keywords {} other",
]
REFUSED = [
    "train {} --name run",
    "preprocess {}",
    "sweep {}",
    "evaluate run {} --name again",
    "drift run {}",
    "apply run {} --field guess",
    "label {}",
    "set-field {} mood fine",
    "agreement {} label title",
    "search {} rain",
]


def talk(seed):
    chance = random.Random(seed)
    for _ in range(30):
        speaker = chance.choice(list(WORDS))
        yield speaker, " ".join(chance.choices(WORDS[speaker], k=chance.randint(3, 12))) + "."


def document(seed, turns):
    text, regions = "", []
    for speaker, words in turns:
        regions.append(Region("speech", len(text), len(text) + len(words), {"speaker": speaker}))
        text += f"{words}\n\n"
    fields = {"title": f"T{seed % 3}", "year": 2000 + seed}
    return Document(text, label="ab"[seed % 2], fields=fields, regions=regions)


@pytest.fixture
def run(wb, load):
    load("talks", [document(seed, talk(seed)) for seed in range(12)])
    load("cut", [document(s, [t for t in talk(s) if t[0] != "Cy"]) for s in range(12)])
    return lambda line: wb.study.run(parse_command(line))


def within(line):
    return f"{line.format('talks')} --where {shlex.quote(WHERE)}"


def test_counts_are_those_of_the_words_alone(run, load):
    load("other", ["the rain, the soup and a goal"])
    run("lm talks --name all")
    for line in COUNTED:
        ours, theirs = run(within(line)), run(line.format("cut"))
        assert list(ours.rows) == list(theirs.rows), line
        numbers = {name: v for name, v in theirs.summary.items() if isinstance(v, int | float)}
        assert numbers or len(theirs.rows)
        assert {name: ours.summary[name] for name in numbers} == numbers, line


def test_work_on_whole_documents_says_how_to_make_them(run):
    run("train talks --name run --model multinomial-nb")
    for line in REFUSED:
        with pytest.raises(WorkbenchError, match="takes whole documents") as refusal:
            run(within(line).replace("--name run", "--name new"))
        assert "copy talks NAME --where" in refusal.value.hint, line
    with pytest.raises(WorkbenchError, match="changes within them") as refusal:
        run("train talks --name new --label speaker")
    assert "--each speech" in refusal.value.hint


def test_a_condition_that_keeps_documents_whole_is_no_cut(wb, load):
    whole = [Document("a b", regions=[Region("chapter", 0, 3, {"number": n})]) for n in (1, 2)]
    load("chapters", whole)
    assert wb.set_field("chapters", "seen", "yes", where="chapter=2").summary["changed"] == 1


def test_export_and_the_list_of_documents_have_only_that_text(run):
    expected = [row["text"].strip() for row in run("export cut").rows]
    assert [row["text"] for row in run(within("export {}")).rows] == expected
    listed = run(within("documents {}")).rows
    assert [row["text"] for row in listed] == [" ".join(text.split()) for text in expected]


def test_a_regions_values_open_their_passages(run, wb):
    [described] = [row for row in run("fields talks").rows if row["field"] == "speaker"]
    assert (described["values"], described["region"]) == (3, "speech")
    for row in wb.study.run(described.opens).rows:
        said = [words for s in range(12) for speaker, words in talk(s) if speaker == row["value"]]
        passages = list(wb.study.run(row.opens).rows)
        assert row["passages"] == len(said)
        assert [passage["text"] for passage in passages] == said
        assert sum(passage["tokens"] for passage in passages) == row["tokens"]


def test_one_documents_overview_goes_by_its_regions(run):
    overview = run("overview talks --where year=2003")
    assert overview.summary["parts_by"] == "speaker"
    for row in overview.rows:
        assert set(row["distinctive_words"][:2]) <= set(WORDS[row["part"]])


def test_shares_of_regions_are_of_tokens(run):
    [row] = run("trends talks Ann --field speaker --by year --where year=2001").rows
    sizes = [(speaker, len(words.split()) + 1) for speaker, words in talk(1)]
    assert row["tokens"] == sum(size for speaker, size in sizes if speaker == "Ann")
    assert row["of"] == sum(size for _, size in sizes)


def test_topics_are_found_in_regions_and_split_by_them(run, wb):
    run(within("topics {} --name themes --k 2"))
    shares = [row for row in run("topic-shares themes --by speaker").rows if row["passages"]]
    assert sorted(row["group"] for row in shares) == ["Ann", "Bo"]
    for row in shares:
        passages = [passage["text"] for passage in wb.study.run(row.opens).rows]
        said = [words for s in range(12) for speaker, words in talk(s) if speaker == row["group"]]
        assert set(passages) <= set(said)
        assert len(passages) == row["passages"] > 0.9 * len(said)
    lines = sum(run(f"topic-lines themes {topic} rain").summary["hits"] for topic in (1, 2))
    assert lines == run("kwic cut rain").summary["hits"]
    assert not len(run("topic-lines themes 1 goal"))
