"""A corpus's language decides how it is read, searched, counted and modelled."""

import pytest

from workbench_analysis.text import segmenting, tokenizers
from workbench_data.errors import WorkbenchError

ELISION = "L'eau est froide. Une eau claire coule. J'aime l’eau et le goût d'eau fraîche."
TURKISH = "İstanbul çok güzel. Biz istanbul dedik. IŞIK yandı, ışık söndü."
LIGATURES = (
    "The ﬁrst oﬃce is open. The first office is shut. A news\u00adpaper and a newspaper. "
    "A zero\u200b width zero here."
)
MIXED = """Er kam im 19. Jahrhundert nach Berlin.
Рим основан в 753 году до н. э. на холмах.
L’homme qu’il aime est un homme d’État.
İlk gün ilk ders ve son ders."""
FRENCH = (
    "Le gardien du phare regarde la mer chaque matin. Il attend le bateau qui apporte les lettres, "
    "puis il rentre chez lui pour préparer son déjeuner."
)
JAPANESE = "私は昨日東京の大学で日本語を勉強しました。"


@pytest.fixture
def add(wb):
    return lambda *texts, name="c", **options: wb.add(name, documents=texts, **options)


def hits(wb, query, **options):
    return wb.kwic("c", query, **options).summary["hits"]


def counts(wb, corpus="c", **options):
    return {row["ngram"]: row["count"] for row in wb.freq(corpus, **options).rows}


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        (ELISION, "fr", {"eau": 4, "l'eau": 2, "L’EAU": 2, "l'": 2}),
        (TURKISH, "tr", {"istanbul": 2, "ışık": 2, "IŞIK": 2, "İST*": 2}),
        (LIGATURES, "en", {"first": 2, "oﬃce": 2, "newspaper": 2, "zero": 2, "zero width": 1}),
        ("Elle dort, dit-elle. A-t-il faim ? Il mange.", "fr", {"elle": 2, "il": 2, "a-t-il": 1}),
        ("Ele disse-me que não há água, e disse: um copo d'água.", "pt", {"disse": 2, "água": 2}),
        ("İstanbul'da yaşıyor ve İstanbul çok güzel.", "tr", {"istanbul": 2, '"istanbul"': 1}),
        (MIXED, "und", {"19. Jahrhundert": 1, "до н. э.": 1, "homme": 2, "ilk": 2}),
        ("Die Straße ist lang. Die STRASSE auch.", "de", {"straße": 2, "/Straß./": 2, "*ß*": 2}),
        ("Ο κόσμος και η οδός είναι εδώ.", "el", {"κόσ*": 1, "οδός*": 1, "ΟΔΟΣ%d": 1}),
    ],
)
def test_the_language_is_recognised_and_its_words_are_found(wb, add, text, language, expected):
    assert add(text).summary["language"] == language
    assert {query: hits(wb, query) for query in expected} == expected


def test_a_guess_is_said_to_be_one(add):
    assert "is not clear" in add(MIXED).notices[0]
    assert not add("good", "bad", "so so", name="tiny").notices


def test_a_chosen_language_stands(wb, add):
    assert add(ELISION, language="English").summary["language"] == "en"
    assert hits(wb, "eau") == 1
    with pytest.raises(WorkbenchError, match="is in English"):
        add(FRENCH, language="fr")
    assert not add(FRENCH, language="en").notices


def test_later_text_in_another_language_is_pointed_out(add):
    add(LIGATURES)
    added = add(FRENCH)
    assert added.summary["language"] == "en"
    assert "This text is in French" in added.notices[0]


def test_a_second_language_in_the_first_text_is_pointed_out(add):
    english = ["The soup was cold and the waiter was rude to us."]
    french = ["La soupe était froide et le serveur était impoli avec nous."]
    for share, language, other in ((2, "en", "French"), (6, "fr", "English")):
        added = add(*english * (10 - share), *french * share, name=language)
        assert added.summary["language"] == language
        assert f"Some of this text is in {other}" in added.notices[0]


def test_changing_the_language_gives_what_a_fresh_load_would(wb, add):
    add(TURKISH, ELISION, language="en")
    add(TURKISH, ELISION, name="fresh", language="tr")
    assert wb.copy("c", "copied", language="tr").summary["language"] == "tr"
    assert wb.retokenize("c", language="tr").summary["changed"] == 2
    for n in (1, 2):
        assert counts(wb, n=n) == counts(wb, "copied", n=n) == counts(wb, "fresh", n=n)
    assert wb.check().summary["ok"]


def test_given_tokens_stay_and_are_folded_anew(wb, write):
    wb.add("c", write("t.txt", "IŞIK/N ışık/N ./.\n" * 6), input_format="tagged", language="en")
    wb.retokenize("c", language="tr")
    assert hits(wb, "ışık<N>") == counts(wb)["ışık"] == 12
    assert wb.check().summary["ok"]


def test_a_typed_phrase_crosses_a_wrong_end_and_a_count_does_not(wb, add):
    add("We met Gvr. Smith there. Then gvr . smith left.", "No Gvr.", "Smith came.", language="en")
    for query in ("Gvr. Smith", "Gvr. Sm*", "gvr. Jones|Smith", "met {0,2} Gvr. Smith {0,2} there"):
        assert wb.kwic("c", query).rows[0]["document"] == 1
    assert hits(wb, "Gvr. Smith") == 2
    assert hits(wb, "gvr . smith") == 0
    assert wb.collocates("c", "met Gvr. Smith", min_count=1).summary["window_tokens"] == 3


@pytest.mark.parametrize("options", [{"n": 1}, {"n": 3}, {"n": 2, "ignore_accents": True}])
@pytest.mark.parametrize("language", ["de", "fr", "pt", "tr"])
def test_every_count_opens_its_own_lines(wb, add, language, options):
    add(
        MIXED,
        ELISION,
        "Er ist 19. Am 19. Mai, dit-il: Mai'da dit-me État, etat. 我们喜欢北京，我们 喜 欢。",
        language=language,
    )
    for row in wb.freq("c", **options).rows:
        assert wb.study.run(row.opens).summary["hits"] == row["count"], row["ngram"]


def test_an_ordinal_is_found_however_its_stop_was_cut(wb, add):
    add("Sie ist 19. Er kam im 19. Jahrhundert.", language="de")
    assert (hits(wb, "19."), hits(wb, "19. Jahrhundert"), hits(wb, "ist 19. Er")) == (2, 1, 1)


def test_chinese_is_counted_in_words_and_found_however_it_was_cut(wb, add):
    text = "我们喜欢北京的大学生活"
    assert add(text).summary["language"] == "zh"
    assert {"我们", "喜欢", "北京"} <= counts(wb).keys()
    assert [hits(wb, text[start : start + 5]) for start in range(7)] == [1] * 7
    assert (hits(wb, "喜"), hits(wb, "*喜*")) == (0, 1)


def test_japanese_is_never_cut_two_ways(wb, add, monkeypatch):
    monkeypatch.setattr(segmenting, "has_sudachi", lambda: False)
    assert "text-workbench[japanese]" in add(JAPANESE).notices[0]
    monkeypatch.setattr(segmenting, "has_sudachi", lambda: True)
    assert add(JAPANESE + "はい").summary["tokenizer"] == "default"
    assert wb.tokenize("Tokyo", language="ja").notices == []

    add("Tokyo", name="rich", language="ja")
    monkeypatch.setattr(segmenting, "has_sudachi", lambda: False)
    segmenting._sudachi.cache_clear()
    with pytest.raises(WorkbenchError, match="not installed here"):
        add(JAPANESE, name="rich")
    assert wb.study.corpus("rich").tokenizer == tokenizers.DEFAULT_WITH_SUDACHI
    assert wb.retokenize("rich").summary["tokenizer"] == "default"


def test_accents_are_ignored_on_request(wb, add):
    add("Un été, un ete, un ÉTÉ à l'étage.", language="fr")
    assert (hits(wb, "ete"), hits(wb, "été", ignore_accents=True)) == (1, 3)
    assert (hits(wb, "et* %d"), hits(wb, "l'etage %d")) == (4, 1)
    assert counts(wb, ignore_accents=True)["ete"] == 3
    assert wb.preprocess("c", ignore_accents=True).rows[0]["words"].count("ete") == 3


def test_lines_are_sorted_as_the_language_has_it(wb, add):
    add("le zèbre", "le été", "le étage", "le fou", "le eau", "le")
    lines = wb.kwic("c", "le", sort="right").rows
    assert [line["right"] for line in lines] == ["", "eau", "étage", "été", "fou", "zèbre"]


@pytest.mark.parametrize("times", [1, 6])
def test_ties_are_listed_as_the_language_has_it(wb, add, times):
    add("öl zon ål apa " * times, language="sv")
    assert list(counts(wb)) == ["apa", "zon", "ål", "öl"]
    assert wb.freq("c").rows[2]["ngram"] == "ål"


def test_stop_words_are_the_languages(wb, add):
    add("Bu an ve at IŞIK İÇİN çok güzel", language="tr")
    assert counts(wb, stop_words=False).keys() == {"an", "at", "ışık", "güzel"}
    add(ELISION, name="fr")
    assert not {"l'", "j'", "le"} & counts(wb, "fr", stop_words=False).keys()
    assert "l'" not in wb.preprocess("fr", stop_words="nltk").rows[0]["words"]
    with pytest.raises(WorkbenchError, match="is English"):
        wb.preprocess("fr", stop_words="sklearn")


def test_a_language_without_a_stop_list_says_so(wb, add):
    texts = ["Mae y ci yn y tŷ", "Mae y gath yn y tŷ", "ci a gath", "tŷ a ci"]
    assert "no stop list" in add(*texts, language="cy").notices[0]
    with pytest.raises(WorkbenchError, match="no stop list for Welsh"):
        wb.freq("c", stop_words=False)
    assert "no stop list" in wb.cluster("c", k=2).notices[0]
    assert "y" not in counts(wb, stop_list=["Y"])


def test_every_command_that_hides_stop_words_takes_a_list(wb, add, write):
    add(*(f"the cat saw the dog {n} and the bird" for n in range(8)))
    add("a fish", name="other")
    own = {"stop_list": write("stops.txt", "# the animals\nCAT, dog\n")}
    for result in (
        wb.freq("c", **own),
        wb.zipf("c", **own),
        wb.collocations("c", **own),
        wb.collocates("c", "saw", **own),
        wb.keywords("c", "other", **own),
        wb.embed_documents("c", name="documents", **own),
        wb.cluster("c", k=2, **own),
    ):
        shown = str([{**row, "text": ""} for row in result.rows])
        assert "cat" not in shown.replace("collocat", "")
        assert "the" in shown
    assert wb.thresholds("c", **own).rows[0]["words"] == wb.thresholds("c").rows[0]["words"] - 2
    wb.embed("c", name="words", dims=2, min_count=1, **own)
    write("stops.txt", "bird")
    assert "cat" in counts(wb, **own)
    wb.refresh("words")
    assert wb.similar("words", "bird").rows
    with pytest.raises(WorkbenchError):
        wb.similar("words", "cat")


def test_models_cut_and_fold_typed_text_by_their_corpus(wb, add):
    rows = [{"text": f"{TURKISH} {n}. gün", "label": "ab"[n % 2]} for n in range(12)]
    add(*rows)
    wb.train("c", name="run", model="multinomial-nb")
    wb.lm("c", name="lm", test_every=0)
    wb.embed("c", name="words", dims=10, min_count=1)
    assert wb.pipeline("run", "IŞIK 3. gün").rows[1]["words"] == "ışık 3. gün"
    assert wb.search("c", "IŞIK İSTANBUL").summary["ignored"] == []
    assert list(wb.similar("words", "IŞIK").rows) == list(wb.similar("words", "ışık").rows)
    add(TURKISH, name="as-english", language="en")
    scored = wb.perplexity("lm", "as-english")
    assert scored.summary["unknown"] == 0
    assert "has learnt Turkish" in scored.notices[0]


def test_stems_and_lemmas_are_the_languages(wb, add):
    add("Les Cœurs chantaient", language="fr")
    assert wb.preprocess("c", lemma=True).rows[0]["words"] == "le coeur chanter"
    assert wb.preprocess("c", stem=True, stop_words="default").rows[0]["words"] == "coeur chant"
    add("학교에 갔다", name="ko")
    with pytest.raises(WorkbenchError, match="no stemmer for Korean"):
        wb.preprocess("ko", stem=True)


def test_what_exists_only_for_english_says_so(wb, add, write):
    add(f"{FRENCH} #bonjour")
    wb.add("tagged", write("t.txt", "The/D cat/N ./.\n" * 20), input_format="tagged")
    wb.tagger("tagged", name="tagger")
    for result in (
        wb.hashtags("c"),
        wb.segment("#bonjour", corpus="c"),
        wb.measures("c"),
        wb.preprocess("c", hashtags="split"),
        wb.tokenize(FRENCH, tokenizer="nltk"),
        wb.tag("tagger", FRENCH),
        wb.tag_corpus("tagger", "c"),
    ):
        assert "English, and this text is in French" in str(result.notices)
