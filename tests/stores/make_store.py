"""Writes `first_release/`: a store, the files that it was loaded from, and its answers.

It is a record of how they were made. Run it with the Python of commit 6688d6b, in an empty folder
of a neutral name, because a store keeps its files' paths.
"""

import csv
import json
import lzma
import random
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import workbench
from workbench import loading
from workbench.commands import parse_command
from workbench_storage import history
from workbench_storage.store import to_json

KEPT = Path(__file__).parent / "first_release"
ROWS_KEPT = 40

THINGS = ["ferry", "bakery", "garden", "market", "library", "harbour", "bridge", "museum"]
PRAISE = ["lovely", "warm", "bright", "friendly", "calm"]
BLAME = ["dreary", "cold", "noisy", "rude", "late"]
TIMES = ["today", "again", "yesterday", "tonight", "lately", "often"]

chance = random.Random(1)


def tagged_sentence(adjectives):
    words = [("The", "DET"), (chance.choice(THINGS), "NOUN"), ("was", "VERB")]
    words += [(chance.choice(adjectives), "ADJ"), ("and", "CONJ")]
    words += [(chance.choice(adjectives), "ADJ"), (chance.choice(TIMES), "ADV"), (".", ".")]
    return words


def sentence(adjectives=PRAISE + BLAME):
    return " ".join(word for word, _ in tagged_sentence(adjectives)).replace(" .", ".")


def review(number):
    stars = (1, 5)[number % 2]
    usual = PRAISE if stars == 5 else BLAME
    text = f"{sentence(usual * 2 + PRAISE + BLAME)} {sentence()}"
    date = f"20{20 + number % 4}-{1 + number % 12:02}-15"
    return [f"r{number}", text, stars, round(chance.uniform(1, 5), 3), date]


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def write_table(name, header, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def posts(count, prefix):
    return [[f"{prefix}{n}", f"Post {n}: {sentence()}", "ab"[n % 2]] for n in range(count)]


def write_files():
    reviews = [review(number) for number in range(120)]
    reviews[100][1] = reviews[10][1]
    write_table("reviews.csv", ["id", "text", "stars", "rating", "date"], reviews)
    sentences = [tagged_sentence(PRAISE + BLAME) for _ in range(60)]
    sentences[9][3] = ("garden", "ADJ")
    sentences[19][6] = ("late", "ADV")
    lines = (" ".join(f"{word}/{tag}" for word, tag in each) for each in sentences)
    write("tagged.txt", "\n".join(lines) + "\n")
    vectors = (f"{word} {n % 3}.5 {n % 2}.25 -{n}.0\n" for n, word in enumerate(THINGS))
    write("vectors.txt", f"{len(THINGS)} 3\n{''.join(vectors)}")
    header, days = ["id", "text", "label"], posts(30, "p")
    write_table("monday.csv", header, days[:20])
    write_table("tuesday.csv", header, days[10:])
    write_table("north.csv", header, [["1", "The north pier is shut.", "a"], *posts(3, "n")])
    write_table("south.csv", header, [["1", "The south pier is open.", "b"], *posts(3, "s")])
    log = [row[1:] for row in posts(18, "")]
    write_table("log.csv", header[1:], log[:12])
    write_table("log-longer.csv", header[1:], log)
    write_table("mixed.csv", header, posts(16, "m"))
    write_table("first-name.csv", header, posts(6, "f"))
    write_table("stays.csv", header, posts(5, "k"))
    write_table("goes.csv", header, [[f"g{n}", f"A zeppelin passed, {n}.", "a"] for n in range(4)])
    write_table("long.csv", header, posts(40, "l"))
    write_table("edited.csv", header, posts(30, "e"))
    for number in range(6):
        kind, adjectives = (("kind", PRAISE), ("cross", BLAME))[number % 2]
        write(f"letters/{kind}/{number}.txt", f"{sentence(adjectives)}\n{sentence(adjectives)}\n")


@contextmanager
def interrupted():
    """As ctrl+c would, once two batches of five documents are in."""
    batches, append = iter(range(2)), loading.append_batch

    def append_two(*arguments):
        if next(batches, None) is None:
            raise KeyboardInterrupt
        append(*arguments)

    with (
        patch.object(loading, "_DOCUMENTS_IN_A_BATCH", 5),
        patch.object(loading, "append_batch", append_two),
        suppress(KeyboardInterrupt),
    ):
        yield


def fill(bench):
    def run(script):
        for line in script.strip().split("\n"):
            bench.study.run(parse_command(line))

    def number(corpus, place):
        return bench.documents(corpus).rows[place]["document"]

    run("""
        add reviews reviews.csv --id id --label stars
        train reviews --name before-corrections --model multinomial-nb
        mark 3 sarcasm
        note 3 'Is this meant kindly?'
        note 8 'Read this again.'
        relabel 5 5
        relabel 6 4.5 --field rating --new
        add tagged tagged.txt --input-format tagged --unit line
        tagger tagged --name hmm
        tagger tagged --name features --model features
        tag-corpus hmm reviews
        train reviews --name general
        train reviews --name bayes --model bernoulli-nb
        train reviews --name knn --model knn --k 3
        train reviews --name folded --model multinomial-nb --folds 3
        train reviews --name tuned --model logistic --tune --seed 4 --where 'date>=2021'
        lm reviews --name trigrams --test-every 10
        embed reviews --name words --dims 5 --min-count 2
        embed-documents reviews --name texts
        import-vectors vectors.txt --name outside-vectors
        add days monday.csv --id id
        add days tuesday.csv --id id
        add piers north.csv --id id
        add piers south.csv --id id
        add log log.csv
        add log log-longer.csv
        add filtered mixed.csv --where label=a
        add renamed first-name.csv
        add letters letters --unit file
        copy reviews praise --where label=5
        add pruned goes.csv
        add pruned stays.csv
        remove pruned goes.csv --yes
        add replacing edited.csv --id id
    """)
    Path("first-name.csv").rename("second-name.csv")
    run(f"rename renamed {Path.cwd()}/second-name.csv --source first-name.csv --yes")
    said = [[row["document"], row["predicted"], 0.75] for row in bench.predictions("knn").rows]
    write_table("outside.csv", ["document", "predicted", "confidence"], said)
    run("import-predictions reviews outside.csv --name outside")
    bench.note(number("days", 12), "In both days' files.")

    with interrupted():
        run("add unfinished long.csv")

    bench.note(number("replacing", 2), "On a row that is back.")
    bench.note(number("replacing", 20), "On a row that is still to come.")
    bench.mark(number("replacing", 21), "check")
    bench.relabel(number("replacing", 22), "b")
    write("edited.csv", Path("edited.csv").read_text().replace("Post 5:", "Post five:"))
    with interrupted():
        run("add replacing edited.csv --id id --replace")

    for line in ("workbench freq reviews", "workbench errors general"):
        history.record_command(bench.study.store, line)


def questions():
    corpora = "reviews tagged days piers log filtered renamed letters praise pruned unfinished"
    for corpus in [*corpora.split(), "replacing"]:
        yield from (f"{command} {corpus}" for command in ("export", "freq", "notes", "fields"))
    for run in ("general", "bayes", "knn", "folded", "tuned", "outside", "before-corrections"):
        for command in ("scores", "errors", "confusion", "predictions", "parts"):
            yield f"{command} {run}"
    for run in ("general", "bayes", "knn", "folded"):
        yield f"predict {run} 'The ferry was lovely and warm.'"
        yield f"nearest {run} --document 4"
    yield from """\
        corpora
        models
        history
        freq reviews --n 3
        kwic reviews 'was <ADJ>'
        kwic tagged '<ADV>'
        spread reviews lovely --by label
        collocations reviews
        keywords reviews --where label=5
        trends reviews cold
        style reviews --by label
        explain general --document 7
        explain folded --document 7
        weights bayes
        usage bayes lovely
        compare general bayes
        compare knn outside
        slices folded --min-support 3
        suspects bayes
        sweep reviews --model bernoulli-nb --values 0.5,1,2
        lm-summary trigrams
        perplexity trigrams
        surprises trigrams
        next-words trigrams 'The ferry was'
        generate trigrams
        tagger-summary hmm
        tagger-summary features
        tag-errors hmm
        tag-confusions hmm
        tag hmm 'The bridge was calm.'
        tag features 'The bridge was calm.'
        similar words ferry
        contexts words ferry
        similar outside-vectors ferry
        similar-documents reviews 4 --space texts
        search reviews 'noisy harbour' --space texts""".splitlines()


def answer(bench, question):
    result = bench.study.run(parse_command(question))
    return json.loads(to_json({"summary": result.summary, "rows": result.rows[:ROWS_KEPT]}))


def main():
    write_files()
    with workbench.open("store.sqlite") as bench:
        fill(bench)
    with workbench.open("store.sqlite") as bench:
        answers = {line.strip(): answer(bench, line) for line in questions()}
    lines = (f"{json.dumps(line)}: {json.dumps(said)}" for line, said in answers.items())
    shutil.rmtree(KEPT, ignore_errors=True)
    shutil.copytree(".", KEPT / "files", ignore=shutil.ignore_patterns("store.sqlite*"))
    (KEPT / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    (KEPT / "store.sqlite.xz").write_bytes(lzma.compress(Path("store.sqlite").read_bytes()))


if __name__ == "__main__":
    main()
