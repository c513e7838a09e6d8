"""Each language's tokens, sentences, forms and order, and recognising it."""

import lzma
from random import Random

import pytest

from workbench_analysis.text import recognition, segmenting
from workbench_analysis.text.collation import dictionary_ranks
from workbench_analysis.text.conventions import CONVENTIONS
from workbench_analysis.text.forms import without_accents
from workbench_analysis.text.language import ENGLISH, Language, language_named
from workbench_analysis.text.recognition import recognise
from workbench_analysis.text.tokenizers import DEFAULT_WITH_SUDACHI, get_tokenizer
from workbench_data.errors import WorkbenchError


def cut(code, text, tokenizer="default"):
    stream = get_tokenizer(tokenizer, Language(code)).encode([text])
    return " / ".join(" ".join(stream.sentence(n)) for n in range(stream.sentence_count))


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fr", "L’eau qu'il a aujourd'hui", "L’ eau qu' il a aujourd'hui"),
        ("fr", "A-t-il un rendez-vous ? Dis-le-moi.", "A -t-il un rendez-vous ? / Dis -le -moi ."),
        ("fr", "M. Le Goff, né av. J.-C. à Nice", "M. Le Goff , né av. J.-C. à Nice"),
        ("fr", "Il dit « Non ! » et part. Bon.", "Il dit « Non ! » et part . / Bon ."),
        ("it", "Un po' dell'acqua, dott. Rossi", "Un po' dell' acqua , dott. Rossi"),
        ("ca", "L'escola i el col·legi d'art", "L' escola i el col·legi d' art"),
        ("ca", "Vol fer-ho i anar-se'n", "Vol fer -ho i anar -se 'n"),
        ("es", "¿Y la Sra. Gil? Vive en el 1.º", "¿ Y la Sra. Gil ? / Vive en el 1.º"),
        ("pt", "O Sr. Lima disse-lhe isso.", "O Sr. Lima disse-lhe isso ."),
        ("ro", "S-a dus într-o zi, luându-l", "S- a dus într- o zi , luându -l"),
        ("de", "Am 3. Mai kam z. B. Dr. Roth.", "Am 3. Mai kam z. B. Dr. Roth ."),
        ("de", "Sie ist 19. Er ist 20.", "Sie ist 19 . / Er ist 20 ."),
        ("de", "Brot usw. Das war's.", "Brot usw. / Das war's ."),
        ("nl", "'s Avonds bijv. twee auto's", "'s Avonds bijv. twee auto's"),
        ("sv", "EU:s regler, t.ex. denna", "EU:s regler , t.ex. denna"),
        ("fi", "Hän tuli 3. päivä EU:n kautta", "Hän tuli 3. päivä EU:n kautta"),
        (
            "cs",
            "Dne 3. května např. Ing. Novák. Ano.",
            "Dne 3 . května např . Ing . Novák . / Ano .",
        ),
        ("pl", "W 1990 r. był m.in. tu. Tak.", "W 1990 r . był m . in . tu . / Tak ."),
        ("ru", "В 753 г. до н. э. это я. Да.", "В 753 г. до н. э. это я . / Да ."),
        ("tr", "19. yüzyılda İstanbul'da", "19. yüzyılda İstanbul'da"),
        ("el", "Πού είσαι; Απ' το σπίτι.", "Πού είσαι ; / Απ' το σπίτι ."),
        ("he", 'צה"ל אמר', 'צה"ל אמר'),
        ("hi", "डॉ. राम आए। वे गए।", "डॉ. राम आए । / वे गए ।"),
        ("ar", "هل جاء؟ نعم، جاء.", "هل جاء ؟ / نعم ، جاء ."),
        ("ko", "나는 학교에 갔다. 좋았다.", "나는 학교에 갔다 . / 좋았다 ."),
        ("zh", "我们喜欢𠮷和北京。谢谢！", "我们 喜欢 𠮷 和 北京 。 / 谢谢 ！"),
        ("ja", "東京の大学でｶﾞｽを", "東京 の 大学 で ｶﾞｽ を"),
        ("th", "ผมชอบภาษาไทย", "ผม ชอบ ภาษา ไทย"),
        ("en", "\ufeffa \u200b b.\u200b c\u00add", "a b . / c\u00add"),
    ],
)
def test_tokens_and_sentences(code, text, expected):
    assert cut(code, text) == expected


def test_offsets_pass_over_invisible_characters():
    for text in ("\ufeffa \u200b b.\u200e c\u00add", "a€\u200b b"):
        tokens = get_tokenizer("default").tokenize(text)
        assert [text[token.start : token.end] for token in tokens] == [t.text for t in tokens]


def test_other_tokenizers_end_sentences_by_the_language_too():
    assert cut("de", "Dr. Roth kam. Gut.", "basic") == "Dr . Roth kam . / Gut ."


@pytest.mark.skipif(not segmenting.has_sudachi(), reason="The japanese extra is not installed.")
def test_japanese_verbs_with_the_extra():
    assert cut("ja", "勉強しました。", DEFAULT_WITH_SUDACHI) == "勉強 し まし た 。"


@pytest.mark.parametrize("code", ["cs", "de", "fr", "he", "it", "ro", "sv", "und"])
def test_no_character_is_lost_and_no_batch_matters(code):
    pieces = [*"  ..-'’:\"lIa1我", "\n\n", "t-il", "Dr", "19", "Der", "z.B", "qu", "é", "צ"]
    random, tokenizer = Random(0), get_tokenizer("default", Language(code))
    texts = ["".join(random.choices(pieces, k=12)) for _ in range(150)]
    together = tokenizer.encode(texts)
    for place, text in enumerate(texts):
        assert "".join(together.document(place)) == "".join(text.split())
    alone = sum(tokenizer.encode([text]).sentence_count for text in texts)
    assert together.sentence_count == alone


def test_conventions_are_listed_under_the_codes_that_corpora_get():
    assert [language_named(code).code for code in CONVENTIONS] == list(CONVENTIONS)


@pytest.mark.parametrize(
    ("code", "folded", "spellings"),
    [
        ("en", "istanbul", "İstanbul İSTANBUL ISTANBUL"),
        ("en", "isparta", "ISPARTA ısparta"),
        ("tr", "ışık", "IŞIK Işık"),
        ("tr", "ilk", "İlk İLK I\u0307lk"),
        ("de", "strasse", "Straße STRASSE STRAẞE"),
        ("el", "οδος", "ΟΔΟΣ οδοσ"),
        ("en", "office", "oﬃce ＯＦＦＩＣＥ of\u00adfice off\u200bice office\u200e 𝐨𝐟𝐟𝐢𝐜𝐞"),
        ("en", "shall", "ſhall"),
        ("fr", "coeur", "cœur CŒUR"),
        ("da", "være", "VÆRE"),
        ("ro", "și", "şi Şi"),
        ("ar", "كتب", "كتـــب ﻛﺘﺐ"),
        ("fa", "میخواهم", "می\u200cخواهم ميخواهم"),
        ("ja", "ガス", "ｶﾞｽ"),
    ],
)
def test_spellings_of_one_word_fold_alike(code, folded, spellings):
    assert {Language(code).fold(word) for word in [folded, *spellings.split()]} == {folded}


@pytest.mark.parametrize(
    "token", ["m²", "½", "™", "…", "，", "´", "ﷺ", "ทำ", "👩\u200d🔬", "\u00ad", "ـــ"]
)
def test_signs_are_left_as_they_are(token):
    assert ENGLISH.fold(token) == token


def test_accents_go_but_not_letters_or_vowels():
    words = ["été", "ёлка", "мой", "οδός", "كَتَبَ", "łódź", "हिंदी", "ガス", "한국", "≠"]
    bare = ["ete", "елка", "мой", "οδος", "كتب", "lodz", "हिंदी", "ガス", "한국", "≠"]
    assert list(map(without_accents, words)) == bare


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("fr", "eau étage été fou zèbre"),
        ("de", "apfel ärger ofen öl zug"),
        ("sv", "apa zon ål äng öl"),
        ("cs", "cukr čaj hrad chata ihned"),
        ("tr", "hız ılık iğne"),
        ("es", "nube ñu oro"),
        ("en", ", 1 apple Apple été Zebra"),
        ("uk", "гори ґанок дім єдиний жінка іній їжак"),
        ("zh", "啊 北京 大学 中国"),
        ("th", "กา เก่ง ขา"),
    ],
)
def test_words_are_ranked_as_in_a_dictionary(code, words):
    assert dictionary_ranks(words.split(), Language(code)).tolist() == list(
        range(len(words.split()))
    )


def test_stems_and_lemmas():
    assert Language("es").stemmer()("cantando") == "cant"
    assert Language("nb").stemmer()("bilene") == "bil"
    assert Language("ca").lemmatiser()("Cantàvem") == "cantar"
    assert ENGLISH.lemmatiser()("Mice") == "mouse"
    for lacking in (Language("ko").stemmer, Language("ko").lemmatiser):
        with pytest.raises(WorkbenchError, match="for Korean"):
            lacking()


def test_a_language_is_named_in_any_usual_way():
    assert {language_named(name).code for name in ("fr", "FR", "fra", "fr_CA", "French")} == {"fr"}
    for name in ("xx", "frenhc", "", "f\0", "1"):
        with pytest.raises(WorkbenchError, match="no language"):
            language_named(name)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("es", "El perro come pan y bebe agua."),
        ("nl", "Hij is in de tuin en leest een boek over het weer."),
        ("pl", "To jest dom, a on idzie do szkoły."),
        ("ja", "私は昨日東京に行きました。"),
        ("zh", "这家饭馆的菜很好吃"),
        ("en", "good\nbad\ngood"),
        ("en", "alpha beta gamma delta"),
        ("en", "lol omg sooo cute @anna #tbt http://t.co/x"),
        ("en", "foo bar baz\n" * 50),
        ("en", "Abdomen soft, non tender. Acute otitis media, sinusitis, diabetes mellitus."),
        ("en", "12 34 :)"),
    ],
)
def test_recognition(code, text):
    assert recognise(text.split("\n")) == (Language(code), False, None)


def test_the_head_of_a_text_does_not_decide():
    licence = "This book is for the use of anyone anywhere at no cost. " * 200
    words = sorted(Language("fr").stop_words)
    book = " ".join(Random(0).choices(words, k=40_000))
    assert recognise([licence + book]).language.code == "fr"


def test_every_answer_of_the_library_is_a_language_with_a_name():
    assert all(len(language_named(code).name) > 2 for code in recognition._identifier().nb_classes)


def written_sentences(path):
    """Each sentence's text and its words as written, so that du is one."""
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            words, covered = [], 0
            for line in block.split("\n"):
                if line.startswith("# text = "):
                    text = line.removeprefix("# text = ")
                elif not line.startswith("#"):
                    place, word, *_ = line.split("\t")
                    if "." not in place and (last := int(place.split("-")[-1])) > covered:
                        covered = last
                        words.append(word)
            yield text, words


@pytest.mark.parametrize(("code", "least"), [("fr", 99.3), ("de", 98.2), ("zh", 77)])
def test_token_f1_on_parallel_treebanks(shared, code, least):
    tokenizer, right, given = get_tokenizer("default", Language(code)), 0, 0
    for text, words in written_sentences(
        shared / "test-data" / "languages" / f"{code}_pud.conllu.xz"
    ):
        gold, end = set(), 0
        for word in words:
            start = text.index(word, end)
            gold.add((start, end := start + len(word)))
        ours = {(token.start, token.end) for token in tokenizer.tokenize(text)}
        right, given = right + len(gold & ours), given + len(gold) + len(ours)
    assert 200 * right / given >= least
