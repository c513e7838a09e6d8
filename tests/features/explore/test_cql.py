"""CQL as people type it, from the query to the lines or the explanation."""

import random

import pytest

from workbench.commands.parser import parse_command
from workbench_analysis.counts.ngrams import SentenceMark
from workbench_analysis.query.parser import attribute_query, exact_query
from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError

STORY = [
    "Emma/emma/PROPN/NNP married/marry/VERB/VBD a/a/DET/DT rich/rich/ADJ/JJ old/old/ADJ/JJ "
    "man/man/NOUN/NN ././PUNCT/.",
    "Married/married/ADJ/JJ men/man/NOUN/NNS marry/marry/VERB/VBP cafés/café/NOUN/NNS ?/?/PUNCT/.",
]


@pytest.fixture
def story(load):
    sentences = [[token.split("/") for token in line.split()] for line in STORY]
    tokens = [token for sentence in sentences for token in sentence]
    text = " ".join(token[0] for token in tokens)
    turn = text.index("Married")
    document = Document(
        text,
        fields={"title": "Tale"},
        tagged=[[(token[0], token[3]) for token in sentence] for sentence in sentences],
        layers={"lemma": [token[1] for token in tokens], "pos": [token[2] for token in tokens]},
        regions=[
            Region("speech", 0, turn, {"speaker": "Ann"}),
            Region("speech", turn, len(text), {"speaker": "Bo"}),
            Region("quote", text.index("rich"), text.index(" man")),
        ],
    )
    return load("c", [document])


def matches(wb, query, **options):
    return [row["match"] for row in wb.kwic("c", query, **options).rows]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('[lemma="marry" & pos="VERB"] []{0,3} [lemma="man"]', ["married a rich old man"]),
        ("[lemma='MARRY'];", ["married", "marry"]),
        ("[lemma = “marry”] [lc=‘a’]", ["married a"]),
        ('[word="marr.*" & !(pos="VERB" | tag="NN")]', ["Married"]),
        ('[word="marr.*" & pos!="VERB"]', ["Married"]),
        ('[word="marr"]', []),
        ('"marr.*"', ["married", "Married", "marry"]),
        ("'m[ae]n'", ["man", "men"]),
        ('"rich"? "old"', ["rich old"]),
        ('"a" "rich" | "old" "man"', ["a rich", "old man"]),
        ('"rich"|"old" "man"', ["old man"]),
        ("<ADJ> <NN>", ["old man"]),
        ('"a" [ ] "old"', ["a rich old"]),
        ('"a" [] "old"', ["a rich old"]),
        ('[pos="ADJ"]+ [pos="NOUN"]', ["rich old man", "Married men"]),
        ('(?shortest) [pos="ADJ"]+ "man"', ["old man"]),
        ('(?traditional) [pos="ADJ"]+ "man"', ["rich old man", "old man"]),
        ('"a" [pos="ADJ"]+', ["a rich"]),
        ('(?longest) "a" [pos="ADJ"]+', ["a rich old"]),
        ('1:[pos="ADJ"] @[pos="ADJ"] n:"man"', ["rich old man"]),
        ('"emma" "married" | [tag="NNS"] "marry"', ["Emma married", "men marry"]),
        ('[word=="?"]', ["?"]),
        ('"." %l', ["."]),
        ('[lemma="cafe"%d]', ["cafés"]),
        ('"man" [] "married"', ["man . Married"]),
        ('"man" [] "married" within s', []),
        ('"man" [] "married" within <s/>', []),
        ('<s> [pos="ADJ"]', ["Married"]),
        ('<s> []* "men" []* </s>', ["Married men marry cafés ?"]),
        ('<s/> containing "rich"', ["Emma married a rich old man ."]),
        ('<speech/> !containing "rich"', ["Married men marry cafés ?"]),
        ("<quote>", ["rich"]),
        ("<quote> []+ </quote>", ["rich old"]),
        ('[pos="ADJ"] !within <quote/>', ["Married"]),
        ('"old" "man" within quote', []),
        ('[lemma="man"] within <speech speaker="bo"/>', ["men"]),
        ('[lemma="man"] within <speech speaker!="B.*"/> within <doc title="Tale"/>', ["man"]),
        ('<speech_speaker="Ann"> []', ["Emma"]),
        ('[pos="NOUN"] -modifier-> [lemma="rich"]', ["rich old man"]),
        ('[pos="SYM"]', []),
    ],
)
def test_what_a_query_finds(wb, story, query, expected):
    assert matches(wb, query) == expected


def test_case_counts_only_on_request(wb, story):
    assert matches(wb, '[word="Marr.*"]', case=True) == ["Married"]
    for query in ('[word="MARRIED"%c]', '[word="(?i)MARRIED"]', '[lc="married"]'):
        assert matches(wb, query, case=True) == ["married", "Married"]


def test_a_subcorpus_cuts_regions_and_matches(wb, story):
    assert matches(wb, "<speech> []", where="speaker=Bo") == ["Married"]
    assert matches(wb, '"a" []* "man"', where="quote=false") == []
    assert matches(wb, '(?longest) "emma" []*', where="quote=false") == ["Emma married a"]


def test_other_commands_take_it(wb, story):
    query = '[lemma="marry"] within <speech speaker="Bo"/>'
    assert [row["hits"] for row in wb.spread("c", query, by="speaker").rows] == [0, 1]
    assert "a form of man" in wb.spread("c", '[lemma="men"]').notices[-1]
    assert wb.collocates("c", query, min_count=1).rows
    assert matches(wb, '[word="cafes"]', ignore_accents=True) == ["cafés"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"the" "end"', ["the end"]),
        ('"*"', ["*"]),
        ('"mr."', []),
        ("[", ["["]),
        ("[sic]", ["[sic]"]),
        ('"why"?', ["why?"]),
        ('"the" {0,1} "end"', ["the end"]),
        ('"*" within reach', ["* within reach"]),
        ("'good'", ["'good'"]),
    ],
)
def test_what_was_text_stays_text(wb, load, query, expected):
    load("c", ["Why? Mrs Lee saw the end [sic] of a 'good' * within reach"])
    assert [match.lower() for match in matches(wb, query)] == expected


def test_written_queries_find_just_their_tokens(wb, load):
    tokens = ["c++", "c", "a.*", "ab", 'x="y"', "[]", "\\", "it's", "A|B", "a", "within", "s", "%d"]
    load("c", [" ".join(tokens)], tokenizer="whitespace")
    for case in (False, True):
        for first in range(len(tokens)):
            for run in (tokens[first : first + 1], tokens[first : first + 3]):
                for query in (exact_query(run), attribute_query([{"word": t} for t in run])):
                    assert matches(wb, query, case=case) == [" ".join(run)], query
    assert matches(wb, exact_query(["ab?"])) == []
    assert matches(wb, attribute_query([SentenceMark("<s>"), {"word": "c++"}])) == ["c++"]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ('[lema="marry"]', "Did you mean 'lemma'?"),
        ('[pos="adjective"]', "Did you mean 'ADJ'?"),
        ('[pos="ADJ|NUON"]', "Did you mean 'NOUN'?"),
        ('[pos="NN.*"]', 'write [tag="NN.*"]'),
        ('[tag="NOUN"]', 'write [pos="NOUN"]'),
        ('[tag!="XYZ"]', "JJ, NN, NNP"),
        ("a <XYZ>", "JJ, NN, NNP"),
        ('[dep="nsubj"]', "has no dependencies"),
        ('"a" within <chapter/>', "Choose from: s, "),
        ('"a" within qoute', "Did you mean 'quote'?"),
        ('"a" within <speech speeker="Bo"/>', "Did you mean 'speaker'?"),
        ('"a" within <speech speaker="Anne"/>', "Did you mean 'Ann'?"),
        ('"man" -modifer-> "old"', "Did you mean 'modifier'?"),
        ('"a" "man" -modifier-> []', "one token to one other"),
        ("a:[] b:[] :: a.word = b.word", "a global constraint"),
        ("1:[] 2:[] & 1.tag = 2.tag", "a global constraint"),
        ("a:[] [word=a.word]", "a global constraint"),
        ('MU(meet "a" "man" -3 3)', "meet or union"),
        ('(union [lemma="a"] "man")', "meet or union"),
        ('[ws("man-n", ".*", ".*")]', "-object->"),
        ('[lemma="man"] sort by word', "a command of CQP"),
        ("<quote> rich", '<quote> "oh"'),
        ('[lema = "a" & pos = "DET"]', "Did you mean 'lemma'?"),
        ('old [pos="NOUN"]', 'as in "old"'),
        ("[lemma=man]", "a value in quotes at the arrow: [lemma=-->man]"),
        ('[lemma="man]', "a closing quote"),
        ('[lemma="man"', "a closing ]"),
        ('[word="?"]', "Put a backslash"),
        ('"a" []{3,1}', "needs a count"),
        ('"a" []{0,1001}', "over 1,000"),
        ("[]{0}", "takes no token"),
        ('"a"%x []', "unknown flag"),
        ("[" + "!" * 99 + 'word="a"]', "levels of brackets"),
        ("<s> [] " * 99, "tags of regions"),
        ("[] " * 3_000, "parts"),
        ("[]" + ' containing "a"' * 21, "more than 20 of within"),
        ('[tag="VV.*"]', "TreeTagger"),
        ('[lempos="go-v"]', '[lemma="go" & pos="VERB"]'),
        ('[speaker="Bo"]', 'within <speech speaker="X"/>'),
        ('[title="Tale"]', 'within <doc title="X"/>'),
        ('"a" within <speaker="Bo"/>', '<speech speaker="X"/>'),
        ("[lemma != word]", "two attributes"),
        ('[word="*ing"]', 'write ".*ing"'),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_run_is_explained(wb, story, query, said):
    with pytest.raises(WorkbenchError) as fault:
        wb.kwic("c", query)
    assert said in str(fault.value)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ('[lemma="men"]', 'men is a form of man: write [lemma="man"]'),
        ('[word="old man"]', 'write "old" "man"'),
        ('[lemma="zebra"]', "No token has the lemma 'zebra'"),
        ("[lemma", "A token in CQL"),
        ("“old” “man”", "straight"),
        ('"m.n"', "the dot is a dot"),
        ('lemma="man"', "stands in brackets"),
        ("marr.* a", "in slashes"),
        ('"marr*"', 'write "marr.*"'),
        ('"*ing"', '".*ing"'),
        ("marry_VB", "run<VB*>"),
        ('[lemma="give up"]', '[lemma="give"] [lemma="up"]'),
        ('[tag="NN|NP"]', "No tag is 'NP'"),
        ("<NN|ADJ>", 'write [pos="ADJ"]'),
        ('"a" [pos="ADJ"]+', "(?longest)"),
        ('"a" []* "men"', "within s"),
        ('[pos="N.*"]', "NOUN, NUM"),
        ('[word="[A-Z].*"]', "Capitals are told apart only"),
    ],
)
def test_a_likely_slip_gets_a_hint(wb, story, query, said):
    result = wb.kwic("c", query)
    assert said in " ".join([result.empty, *result.notices])


def test_a_word_that_the_tokenizer_splits_gets_a_hint(wb, load):
    load("c", ["I don't know"])
    assert """write "do" "n't".""" in wb.kwic("c", """[word="don't"] []""").empty


def test_a_lemma_in_the_wrong_case_or_form_is_explained_in_a_trend(wb, story):
    assert "With --case" in " ".join(
        wb.study.run(parse_command("""trends c '[lemma="Man"]' --by title --case""")).notices
    )


def test_a_treebank_explains_its_own_tags_and_tokens(wb, load):
    tagged = [[("I", "PRON"), ("don't", "AUX")]]
    load("c", [Document("I don't", tagged=tagged, layers={"xpos": ["PRP", "VBP"]})])
    assert "don't is one token" in wb.kwic("c", '''"do" "n't"''').empty
    with pytest.raises(WorkbenchError, match="No xpos matches 'ZZ'"):
        wb.kwic("c", '[xpos="ZZ"]')


def test_anything_half_typed_or_jumbled_runs_or_is_explained(wb, story):
    whole = '(?longest) <s> a:[lemma="m.*"%c & !(pos="X")]{1,2} ("a"|[])+'
    whole += ' within <speech speaker="Bo"/>;'
    pieces = [*"[]()|&!?*+;\"'\\<>/=@ ", "[]", '"a"', '[pos="ADJ"]', "<s>", "</s>", "{0,2}", "%c"]
    pieces += [" within ", "quote", " containing ", "-object->", "<s/>", "\0", "\udc80"]
    rng, outcomes = random.Random(0), set()
    jumbles = ["[] " + "".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(250)]
    for query in [whole[:end] for end in range(1, len(whole) + 1)] + jumbles:
        try:
            list(wb.kwic("c", query).rows)
            outcomes.add("ran")
        except WorkbenchError as fault:
            outcomes.add("refused")
            assert fault.hint, query
    assert outcomes == {"ran", "refused"}


async def test_the_search_box_teaches_and_bears_with_typing(wb, story, terminal):
    async with terminal(wb) as screen:
        await screen.command("kwic c a")
        await screen.press("i", "backspace")
        assert "Type words, or CQL" in screen.text
        await screen.type('[lemma="man"')
        assert "closing ]" in screen.text
        await screen.type("]")
        assert "2 hits" in screen.text and "closing ]" not in screen.text


async def test_tokens_keep_their_quotes_in_a_box_of_several_queries(wb, load, terminal):
    load("c", [Document("We went home", date="2001"), Document("We go home", date="2002")])
    async with terminal(wb) as screen:
        await screen.command("trends c we")
        await screen.press("i")
        await screen.type(""" [lemma="go" & word!="[xy]"] '"go" []' "go home\"""")
        typed = ["we", '[lemma="go" & word!="[xy]"]', '"go" []', "go home"]
        assert list(screen.app.screen.call.value("queries")) == typed
