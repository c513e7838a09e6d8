# `python docs/write_commands.py` writes this file from the features' signatures and docstrings.
# fmt: off
# ruff: noqa: E501

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Protocol, Self, type_check_only

from workbench.corpus.study import Study
from workbench.results import result
from workbench.results.plot import Plot
from workbench_data.progress import Progress
from workbench_storage.store import Store

@type_check_only
class DataFrame(Protocol):
    """One of pandas or polars, neither of which need be installed."""

    @property
    def columns(self) -> Any: ...

@type_check_only
class Result(result.Result):
    plot: Plot | Any
    """None if the command draws nothing; `Any` spares a check where it is known to."""

def store_path(path: str | PathLike[str] | None = None, *, make_folder: bool = False) -> Path: ...
def open_store(path: str | PathLike[str] | None = None, progress: Progress = ...) -> Store: ...

class Workbench:
    """A store with every command as a method: `workbench.open(path).freq("austen", n=2).rows`."""

    study: Study
    def __init__(
        self, path: str | PathLike[str] | None = None, *, progress: Progress = ...
    ) -> None: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_: object) -> None: ...

    def corpora(
        self,
        *,
        limit: int | None = None,
    ) -> Result:
        """List the corpora that are loaded.

        Args:
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.corpora()
        """

    def overview(
        self,
        corpus: str,
        *,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Show a corpus at a glance: its size, labels, dates, distinctive words and phrases.

        There is a row for each label or, without labels, for each value of the most telling
        field.

        Args:
            corpus: The name of a corpus.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.overview("tweets")
            study.overview("speeches", where="date>=1900")
        """

    def documents(
        self,
        corpus: str,
        *,
        where: str | None = None,
        each: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """List a corpus's documents, with the opening of each.

        Args:
            corpus: The name of a corpus.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            each: List each region of this kind instead, such as chapter or speech.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.documents("tweets", where="rating<-3")
        """

    def fields(
        self,
        corpus: str,
        field: str | None = None,
        *,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Show the fields that `where` can use, or the values of one.

        Args:
            corpus: The name of a corpus.
            field: List this field's values.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.fields("speeches", "president")
        """

    def read(
        self,
        corpus: str,
        document: int,
        *,
        query: str | None = None,
        at: int = 0,
        until: int | None = None,
        where: str | None = None,
        case: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Read one document, with a query's hits marked.

        Speakers' labels, directions and other asides are shown in their places, but the column
        `text` and its offsets do not have them.

        Args:
            corpus: The name of a corpus.
            document: Its id, as lists of documents and concordances give it.
            query: Mark the hits of this query.
            at: Open at this offset in the text.
            until: Mark the passage from `at` to this offset.
            where: Mark only its hits in text that meets a condition, such as speaker=Iago.
            case: Tell capitals from small letters.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.read("austen", 1, query="fortune")
        """

    def freq(
        self,
        corpus: str,
        *,
        attribute: Literal["word", "lemma", "pos", "tag"] = "word",
        pos: str | None = None,
        n: int = 1,
        where: str | None = None,
        case: bool = False,
        punctuation: bool = True,
        stop_words: bool = True,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        ignore_accents: bool = False,
        sentence_marks: bool = False,
        min_count: int = 1,
        max_count: int | None = None,
        first: int | None = None,
        documents: bool = False,
        dispersion: bool | None = None,
        by: str | None = None,
        min_range: int = 1,
        max_dp: float = 1.0,
        sort: Literal["range", "dp"] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Count words, lemmas, tags or n-grams, with their dispersion.

        Args:
            corpus: The name of a corpus.
            attribute: Count words, lemmas, universal parts of speech, or finer tags.
            pos: Keep only one part of speech, such as ADJ or adjective.
            n: Words in each n-gram.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            punctuation: Count punctuation.
            stop_words: Count stop words, such as 'the' and 'of'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            ignore_accents: Take words that differ only in their accents for one.
            sentence_marks: Count <s> and </s> around each sentence.
            min_count: List only those that occur at least so often.
            max_count: List only those that occur at most so often.
            first: Only the first so many words, punctuation aside.
            documents: Also give the number of documents that have each n-gram.
            dispersion: Give range and Gries's DP. Default: in up to 2,000,000 tokens, which
                dispersion=False turns off.
            by: The parts for range and DP: a field such as label or speaker, or several, as in
                title,chapter. Default: documents, or chapters or stretches of a few long ones.
            min_range: List only those that are in at least so many parts.
            max_dp: List only those whose DP is at most this; 0 is even, and 1 is all in one
                place.
            sort: Put the widest range first, or the lowest DP.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.freq("shakespeare", n=2, punctuation=False)
            study.freq("brown", attribute="lemma", pos="ADJ", max_dp=0.5)
        """

    def zipf(
        self,
        corpus: str,
        *,
        attribute: Literal["word", "lemma", "pos", "tag"] = "word",
        pos: str | None = None,
        n: int = 1,
        where: str | None = None,
        case: bool = False,
        punctuation: bool = True,
        stop_words: bool = True,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        ignore_accents: bool = False,
        sentence_marks: bool = False,
        min_count: int = 1,
        max_count: int | None = None,
        first: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """Plot frequency against rank, beside Zipf's law.

        Args:
            corpus: The name of a corpus.
            attribute: Count words, lemmas, universal parts of speech, or finer tags.
            pos: Keep only one part of speech, such as ADJ or adjective.
            n: Words in each n-gram.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            punctuation: Count punctuation.
            stop_words: Count stop words, such as 'the' and 'of'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            ignore_accents: Take words that differ only in their accents for one.
            sentence_marks: Count <s> and </s> around each sentence.
            min_count: List only those that occur at least so often.
            max_count: List only those that occur at most so often.
            first: Only the first so many words, punctuation aside.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.zipf("brown", punctuation=False)
        """

    def kwic(
        self,
        corpus: str,
        query: str,
        *,
        sort: str | Iterable[str] | None = None,
        context: int = 12,
        sample: int | None = None,
        seed: int = 0,
        near: str | None = None,
        left: int = 4,
        right: int = 4,
        first: int | None = None,
        where: str | None = None,
        case: bool = False,
        ignore_accents: bool = False,
        only: str | None = None,
        dropped: bool = False,
        scheme: str | Iterable[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Show every hit of a query in its context, with its citation.

        Files and Python also have each line's offsets, sort words, codes and fields.

        Args:
            corpus: The name of a corpus.
            query: Words, as in very|so {0,2} happ*, or CQL, as in [lemma="go"] [pos="ADV"]
            sort: left, right, or fields, schemes and up to three places, such as speaker,R1,L1.
                Default: reading order. Or a list of names.
            context: Tokens to show on each side.
            sample: Only this many hits, drawn at random.
            seed: The seed for whatever is random.
            near: Only hits that begin near a hit of this other query, in the same sentence.
            left: With `near`, how many tokens to its left.
            right: With `near`, how many tokens to its right.
            first: Only the first so many words, punctuation aside.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            ignore_accents: Take words that differ only in their accents for one.
            only: Only lines that meet a condition on their words, codes or fields, such as
                'match=married and R1=to'.
            dropped: Keep the dropped lines in.
            scheme: Go by your codes in this scheme, or in several, and leave out the lines
                dropped there. Or a list of names.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.kwic("austen", "very|so {0,2} happ*", sort="title,right")
        """

    def spread(
        self,
        corpus: str,
        query: str,
        *,
        by: str | Iterable[str] | None = None,
        across: str | None = None,
        where: str | None = None,
        case: bool = False,
        near: str | None = None,
        left: int = 4,
        right: int = 4,
        only: str | None = None,
        dropped: bool = False,
        scheme: str | Iterable[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Count a query's hits by any field, by the form that matched, or by your codes.

        Args:
            corpus: The name of a corpus.
            query: Words, as in very|so {0,2} happ*, or CQL, as in [lemma="go"] [pos="ADV"]
            by: A field such as speaker; the date's year, month or day; match, its lemma, pos or
                tag; a place such as R1 or L1.pos; or a scheme. Or several, as in title,match.
                Default: label, year or title. Or a list of names.
            across: Make a table with totals, which has a column for each value of this.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            near: Only hits that begin near a hit of this other query, in the same sentence.
            left: With `near`, how many tokens to its left.
            right: With `near`, how many tokens to its right.
            only: Only lines that meet a condition on their words, codes or fields, such as
                'match=married and R1=to'.
            dropped: Keep the dropped lines in.
            scheme: Go by your codes in this scheme, or in several, and leave out the lines
                dropped there. Or a list of names.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.spread("brown", "must|should", by="label")
            study.spread("austen", "marr*", by="title", across="match")
        """

    def dispersion(
        self,
        corpus: str,
        query: str,
        *,
        by: str | None = None,
        where: str | None = None,
        case: bool = False,
        near: str | None = None,
        left: int = 4,
        right: int = 4,
        only: str | None = None,
        dropped: bool = False,
        scheme: str | Iterable[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Plot where a query's hits fall in each book or group.

        Args:
            corpus: The name of a corpus.
            query: Words, as in very|so {0,2} happ*, or CQL, as in [lemma="go"] [pos="ADV"]
            by: A field, or several; a group's texts are laid end to end. Default: title, label
                or year.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            near: Only hits that begin near a hit of this other query, in the same sentence.
            left: With `near`, how many tokens to its left.
            right: With `near`, how many tokens to its right.
            only: Only lines that meet a condition on their words, codes or fields, such as
                'match=married and R1=to'.
            dropped: Keep the dropped lines in.
            scheme: Go by your codes in this scheme, or in several, and leave out the lines
                dropped there. Or a list of names.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.dispersion("austen", "marr*")
        """

    def collocations(
        self,
        corpus: str,
        *,
        attribute: Literal["word", "lemma", "pos", "tag"] = "word",
        pos: str | None = None,
        n: int = 2,
        measure: Literal["pmi", "chi-square", "log-likelihood", "t-score", "log-dice"] = "pmi",
        min_count: int | None = None,
        min_token_count: int | None = None,
        over_tokens: bool = False,
        where: str | None = None,
        case: bool = False,
        punctuation: bool = True,
        stop_words: bool = True,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Rank the bigrams or trigrams whose words go together most strongly.

        Args:
            corpus: The name of a corpus.
            attribute: Count words, lemmas, universal parts of speech, or finer tags.
            pos: Keep only one part of speech, such as ADJ or adjective.
            n: Words in each n-gram.
            measure: The measure to rank by.
            min_count: The least count of the n-gram. Default: 5, but 1 with `min_token_count`
                or in a corpus of under 1,000 tokens.
            min_token_count: The least count of each of its words.
            over_tokens: For PMI, divide an n-gram's count by the number of tokens, as NLTK
                does, and not by the number of n-grams.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            punctuation: Count punctuation.
            stop_words: Count stop words, such as 'the' and 'of'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.collocations("austen", min_token_count=10, case=True)
            study.collocations("brown", attribute="lemma", pos="NOUN")
        """

    def collocates(
        self,
        corpus: str,
        query: str,
        *,
        attribute: Literal["word", "lemma", "pos", "tag"] = "word",
        pos: str | None = None,
        left: int = 4,
        right: int = 4,
        measure: Literal["pmi", "chi-square", "log-likelihood", "t-score", "log-dice"] = "log-dice",
        min_count: int = 3,
        where: str | None = None,
        case: bool = False,
        punctuation: bool = True,
        stop_words: bool = True,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Rank the words, lemmas or tags that stand near a query's hits.

        Where lemmas are counted, a plain word in the query stands for its lemma. `pos` chooses
        among the collocates, and does not narrow the query.

        Args:
            corpus: The name of a corpus.
            query: Words, as in very|so {0,2} happ*, or CQL, as in [lemma="go"] [pos="ADV"]
            attribute: Count words, lemmas, universal parts of speech, or finer tags.
            pos: Keep only one part of speech, such as ADJ or adjective.
            left: Tokens to the left of each hit, within its sentence.
            right: Tokens to the right.
            measure: The measure to rank by.
            min_count: The least count of a word in those windows.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            punctuation: Count punctuation.
            stop_words: Count stop words, such as 'the' and 'of'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.collocates("austen", "happ*", left=2, right=0)
            study.collocates("brown", "marry", attribute="lemma", pos="NOUN")
        """

    def pairs(
        self,
        text: str,
        *,
        measure: Literal["pmi", "chi-square", "log-likelihood", "t-score", "log-dice"] = "pmi",
        tokenizer: Literal["default", "nltk", "tweet", "basic", "whitespace"] = "default",
        over_tokens: bool = False,
        case: bool = False,
        language: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Score the bigrams of a typed text, and show its matrix of counts.

        Args:
            text: The text.
            measure: The measure to rank by.
            tokenizer: The tokenizer.
            over_tokens: For PMI, divide by tokens and not by bigrams.
            case: Tell capitals from small letters.
            language: The language, such as fr, de or zh. Default: recognised from the text.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.pairs("the cat saw the cat and the dog", tokenizer="basic")
        """

    def tokenize(
        self,
        text: str = "",
        *,
        file: str | PathLike[str] | None = None,
        tokenizer: Literal["default", "nltk", "tweet", "basic", "whitespace"] = "default",
        token_pattern: str | None = None,
        language: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Show the tokens of a text, with their sentences and offsets.

        Args:
            text: The text.
            file: Take the text from this file.
            tokenizer: The tokenizer.
            token_pattern: A regular expression that each token matches, in place of a
                tokenizer.
            language: The language, such as fr, de or zh. Default: recognised from the text.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.tokenize("Mr. Darcy didn't dance :( #awkward")
        """

    def tokenizers(
        self,
        text: str,
        *,
        language: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Put the tokenizers side by side on a text, and mark where they disagree.

        Args:
            text: The text.
            language: The language, such as fr, de or zh. Default: recognised from the text.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.tokenizers("I can't pay $3.50, @bob :-)")
        """

    def add(
        self,
        corpus: str,
        path: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
        *more: str | PathLike[str],
        documents: Iterable[str | Mapping[str, Any] | tuple[Any, ...]] | DataFrame | None = None,
        text: str | None = None,
        label: str | None = None,
        label_as: str | None = None,
        label_separator: str | None = None,
        class_names: str | None = None,
        date: str | None = None,
        split: str | None = None,
        id: str | None = None,
        unit: Literal["line", "paragraph", "file"] | None = None,
        input_format: Literal["text", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "conllu", "columns", "vertical", "tagged", "fasttext", "labelled", "label-studio", "twitter", "telegram", "whatsapp", "slack", "discord", "messenger", "mail", "docx", "odt", "rtf", "pdf", "html", "epub", "tei", "xml", "subtitles", "markdown"] | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        header_rows: int | None = None,
        quote: str | None = None,
        quotes: bool | None = None,
        sheet: str | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        labels_file: str | None = None,
        splits_file: str | None = None,
        keep_markup: bool | None = None,
        region: str | Iterable[str] = (),
        aside: str | Iterable[str] = (),
        verbatim: bool | None = None,
        skip_malformed: bool = False,
        tokenizer: Literal["default", "nltk", "tweet", "basic", "whitespace"] | None = None,
        token_pattern: str | None = None,
        language: str | None = None,
        where: str | None = None,
        min_per: str | Iterable[str] | Mapping[str, str | float] = (),
        max_per: str | Iterable[str] | Mapping[str, str | float] = (),
        sample: float | None = None,
        seed: int = 0,
        business: str | PathLike[str] | None = None,
        business_field: str | Iterable[str] = (),
        replace: bool = False,
        merge: bool = False,
        as_new: bool = False,
        label_case: bool = False,
        watch: bool = False,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Load files, folders or a bundled corpus.

        Reads text, tables, JSON, Word, PDF, HTML, EPUB, XML, subtitles, chats, mail and
        annotated text, also inside archives. Only rows that the corpus lacks are added, so
        files may overlap, and the same command picks up a grown file or an interrupted load.

        Args:
            corpus: The corpus to add to. It is made if it is new.
            path: Files, folders or archives; - is standard input. A bundled corpus needs none.
            documents: In place of a path: strings, dicts or a DataFrame, read as a table's rows
                are.
            text: The column with the text, by name or by number from 1.
            label: The column with the label; or "file" or "folder" to use that name, "prefix"
                for the author in Author_Title.txt, or "none". Several columns, parted by
                commas, are a label each for the rows that have 1 in them.
            label_as: Give every document this label.
            label_separator: The character between several labels in a cell, or "none".
            class_names: Names for numbered classes, parted by commas or in a file; or "none".
            date: The column with the date, or "none".
            split: The column that says train, dev or test, or "none".
            id: The column with an id, by which a row is known again, or "none".
            unit: What makes a document in plain text.
            input_format: The format of the files.
            encoding: The encoding of the files, such as utf-8 or cp1252.
            delimiter: The character between the columns of a table, or "tab".
            header: A table's first row names its columns (header=False: it does not).
            header_rows: How many rows name a table's columns.
            quote: The character that encloses a table's cells, such as '.
            quotes: Quotation marks in a table enclose cells (quotes=False: they are text).
            sheet: The sheet of a workbook, by name or by number from 1.
            date_order: Whether 01/02/2024 has its day first (dmy) or its month (mdy).
            labels_file: A file with one label for each line of the text.
            splits_file: A file with one split for each line of the text: train or 0, test or 1.
            keep_markup: Leave HTML tags and entities, and the _italics_ of Project Gutenberg,
                in the texts and in the corpus's later files.
            region: A kind of region and the regular expression that begins one, as in
                'chapter=^LETTER (.+)'; or "none". Named groups are its fields, and a match with
                a group named speaker is a label, which is set aside.
            aside: A regular expression for text that is shown but not counted, perhaps after a
                kind, as in 'stage=<.*?>'; or "none".
            verbatim: Take cells as they are: NA is a word, a total is a row, and 3,10 is one
                label.
            skip_malformed: Skip and list rows that cannot be read, instead of stopping at the
                first.
            tokenizer: How a new corpus is cut into tokens. `study.retokenize` changes it later.
            token_pattern: A regular expression whose matches are the tokens.
            language: The language, such as fr, de or zh. Default: recognised from the text.
            where: Load only rows that meet this condition, such as 'stars=5 and date<2014'.
            min_per: FIELD=N keeps rows whose FIELD has that value in N rows or more of the
                files. Or a dict.
            max_per: FIELD=N keeps only the first N rows with each value of FIELD. Or a dict.
            sample: Keep a random share (below 1) or number (1 or more) of the rows that are
                left.
            seed: Fixes the sample.
            business: A file of businesses, whose fields are joined on business_id as
                business_NAME.
            business_field: Join only this field. Otherwise all but attributes and hours are
                joined.
            replace: Make the corpus follow edited files and folders: update and delete as they
                have. For a bundled corpus, take its new text, and keep the earlier one as
                NAME-old.
            merge: Add what is new in edited files, and keep all that the corpus has.
            as_new: Take files as other files altogether. Only its id then makes a row a known
                one.
            label_case: Keep apart labels that differ only in letter case or spacing.
            watch: Go on adding as the files grow, until ctrl+c.
            yes: Replace, or let NLTK download twitter-samples, without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.add("austen")
        """

    def preview(
        self,
        path: str | PathLike[str] | Iterable[str | PathLike[str]],
        *more: str | PathLike[str],
        text: str | None = None,
        label: str | None = None,
        label_as: str | None = None,
        label_separator: str | None = None,
        class_names: str | None = None,
        date: str | None = None,
        split: str | None = None,
        id: str | None = None,
        unit: Literal["line", "paragraph", "file"] | None = None,
        input_format: Literal["text", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "conllu", "columns", "vertical", "tagged", "fasttext", "labelled", "label-studio", "twitter", "telegram", "whatsapp", "slack", "discord", "messenger", "mail", "docx", "odt", "rtf", "pdf", "html", "epub", "tei", "xml", "subtitles", "markdown"] | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        header_rows: int | None = None,
        quote: str | None = None,
        quotes: bool | None = None,
        sheet: str | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        labels_file: str | None = None,
        splits_file: str | None = None,
        keep_markup: bool | None = None,
        region: str | Iterable[str] = (),
        aside: str | Iterable[str] = (),
        verbatim: bool | None = None,
        skip_malformed: bool = False,
        first: int = 20,
        limit: int | None = None,
    ) -> Result:
        """Show the first rows of files as `study.add` would store them. Nothing is stored.

        Args:
            path: Files, folders or archives; - is standard input.
            text: The column with the text, by name or by number from 1.
            label: The column with the label; or "file" or "folder" to use that name, "prefix"
                for the author in Author_Title.txt, or "none". Several columns, parted by
                commas, are a label each for the rows that have 1 in them.
            label_as: Give every document this label.
            label_separator: The character between several labels in a cell, or "none".
            class_names: Names for numbered classes, parted by commas or in a file; or "none".
            date: The column with the date, or "none".
            split: The column that says train, dev or test, or "none".
            id: The column with an id, by which a row is known again, or "none".
            unit: What makes a document in plain text.
            input_format: The format of the files.
            encoding: The encoding of the files, such as utf-8 or cp1252.
            delimiter: The character between the columns of a table, or "tab".
            header: A table's first row names its columns (header=False: it does not).
            header_rows: How many rows name a table's columns.
            quote: The character that encloses a table's cells, such as '.
            quotes: Quotation marks in a table enclose cells (quotes=False: they are text).
            sheet: The sheet of a workbook, by name or by number from 1.
            date_order: Whether 01/02/2024 has its day first (dmy) or its month (mdy).
            labels_file: A file with one label for each line of the text.
            splits_file: A file with one split for each line of the text: train or 0, test or 1.
            keep_markup: Leave HTML tags and entities, and the _italics_ of Project Gutenberg,
                in the texts and in the corpus's later files.
            region: A kind of region and the regular expression that begins one, as in
                'chapter=^LETTER (.+)'; or "none". Named groups are its fields, and a match with
                a group named speaker is a label, which is set aside.
            aside: A regular expression for text that is shown but not counted, perhaps after a
                kind, as in 'stage=<.*?>'; or "none".
            verbatim: Take cells as they are: NA is a word, a total is a row, and 3,10 is one
                label.
            skip_malformed: Skip and list rows that cannot be read, instead of stopping at the
                first.
            first: How many documents to show.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.export("tweets", "some-tweets.csv", overwrite=True)
            study.preview("some-tweets.csv", first=3)
        """

    def join(
        self,
        corpus: str,
        file: str | PathLike[str],
        *,
        on: str | None = None,
        column: str | Iterable[str] = (),
        prefix: str = "",
        label: str | None = None,
        date: str | None = None,
        label_separator: str | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Put a spreadsheet's columns on documents: metadata, or labels made elsewhere.

        Rows are matched by file name, id, document number, text or a field, and what did not
        match is listed. An empty cell changes nothing. The values stay with a document if its
        file changes.

        Args:
            corpus: The name of a corpus.
            file: A table, workbook, JSON or Parquet file, with a row for each document or file.
            on: The column to match by, or COLUMN=FIELD. Default: the one that matches.
            column: Join only this column.
            prefix: Put this before the name of each new field.
            label: The column that becomes the documents' label, or "none".
            date: The column that becomes their date, or "none".
            label_separator: The character between several labels in a cell, or "none".
            date_order: Whether 01/02/2024 has its day first (dmy) or its month (mdy).
            sheet: The sheet of a workbook, by name or by number from 1.
            encoding: The encoding of the file, such as utf-8 or cp1252.
            delimiter: The character between its columns, or "tab".
            header: Its first row names its columns (header=False: it does not).
            replace: Replace values that the documents have already.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.copy("tweets", "checked-tweets", sample=50)
            study.export("checked-tweets", "to-check.csv", overwrite=True)
            study.join("checked-tweets", "to-check.csv", column="label", prefix="second_")
        """

    def sources(
        self,
        corpus: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """List the files that a corpus was loaded from.

        `rows` counts all that a source holds. A row that several hold is among the
        `study.documents` of one of them. A source that is not complete was interrupted: the
        same `study.add` carries on with it.

        Args:
            corpus: The name of a corpus.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.sources("austen")
        """

    def remove(
        self,
        corpus: str,
        source: str | None = None,
        *,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Remove a corpus, or one of its sources, from the store. Your files are not touched.

        A row that another source holds stays, with its number and notes.

        Args:
            corpus: The name of a corpus.
            source: Remove only this file or folder: its path, its name, or its number in
                `study.sources`.
            yes: Go ahead without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.add("tweets")
            study.remove("tweets", yes=True)
        """

    def rename(
        self,
        name: str,
        new_name: str,
        *,
        source: str | None = None,
        kind: str | None = None,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Rename a corpus, one of its sources, or a run or model.

        Args:
            name: The corpus, run or model.
            new_name: What to call it from now on.
            source: Rename this source of the corpus instead. Its file is still known again by
                `study.add`.
            kind: What the name stands for, such as corpus or run, if several things share it.
            yes: Go ahead without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.add("tweets")
            study.rename("tweets", "rated-tweets", yes=True)
        """

    def copy(
        self,
        corpus: str,
        name: str,
        *,
        tokenizer: Literal["default", "nltk", "tweet", "basic", "whitespace"] | None = None,
        token_pattern: str | None = None,
        language: str | None = None,
        where: str | None = None,
        each: str | None = None,
        words: int | None = None,
        asides: str | None = None,
        sample: int | None = None,
        seed: int = 0,
        limit: int | None = None,
    ) -> Result:
        """Copy a corpus or part of one, perhaps in pieces or in other tokens.

        Texts, labels, fields, their origins, regions, codes and vectors are copied; tags, marks
        and notes are not. Pieces get the fields piece_of and piece. The same command again
        finishes an interrupted copy.

        Args:
            corpus: The name of a corpus.
            name: What to call the copy.
            tokenizer: How to cut it into tokens. Default: as the original is.
            token_pattern: A regular expression whose matches are the tokens.
            language: The copy's language, such as fr, de or zh. Default: the original's.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            each: Make a document of each region of this kind, such as chapter or scene; or,
                given speaker, of all that each one says in a document.
            words: Make a document of every so many words. The last of a document or region is
                shorter.
            asides: Count asides as text: all, or those of some kinds, such as stage,speaker.
            sample: Only this many documents or pieces, drawn at random.
            seed: The seed for whatever is random.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.copy("tweets", "happy-tweets", where="label=pos", tokenizer="tweet")
            study.copy("austen", "chapters", each="chapter", where="title=Persuasion")
        """

    def retokenize(
        self,
        corpus: str,
        *,
        tokenizer: Literal["default", "nltk", "tweet", "basic", "whitespace"] | None = None,
        token_pattern: str | None = None,
        language: str | None = None,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Cut a corpus into tokens again, by today's rules, or by another tokenizer or language.

        Its documents keep their numbers, notes, corrections and parts in splits, and those that
        came with tokens of their own keep them. Tags from `study.tag_corpus` or spaCy go, and
        its models become stale. If it is interrupted, the corpus has all its old tokens or all
        its new ones.

        Args:
            corpus: The name of a corpus.
            tokenizer: How to cut it. Default: the tokenizer that it has.
            token_pattern: A regular expression whose matches are the tokens.
            language: Its language, such as fr, de or zh. Default: the one that it has.
            yes: Drop its tags without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.copy("tweets", "some-tweets", sample=500)
            study.retokenize("some-tweets", tokenizer="tweet")
        """

    def export(
        self,
        corpus: str,
        path: str | PathLike[str] | None = None,
        *,
        where: str | None = None,
        raw: bool = False,
        overwrite: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Give out a corpus's documents, or some of them, with all their fields.

        `study.add` reads the file back unchanged, in any format but Markdown.

        Args:
            corpus: The name of a corpus.
            path: A .csv, .tsv, .xlsx, .parquet, .jsonl, .json or .md file to write. Without it,
                the documents are the rows.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            raw: In CSV and TSV, put no ' before a text that a spreadsheet would run as a
                formula.
            overwrite: Overwrite the file if it exists.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.export("tweets", where="label=neg", limit=3)
        """

    def models(
        self,
        corpus: str | None = None,
        *,
        kind: Literal["run", "lm", "tagger", "space", "topic-model"] | None = None,
        limit: int | None = None,
    ) -> Result:
        """List the stored runs, language models, taggers, spaces and topics, and which are stale.

        Args:
            corpus: Only those made from this corpus.
            kind: Only models of this kind.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("tweets", name="tweet-pairs", order=2, replace=True)
            study.models()
        """

    def refresh(
        self,
        name: str,
        *,
        kind: Literal["run", "lm", "tagger", "space", "topic-model"] | None = None,
        replace: bool = False,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Make a stored model again, with the same options, from its corpus as it is now.

        A run's documents keep their parts of the split, and the old run is kept to compare
        with.

        Args:
            name: A stored run, language model, tagger, space or topic model.
            kind: The kind of model, if several share the name.
            replace: Do not keep the old run.
            yes: Read a stop list that the model's command names without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("tweets", name="tweet-pairs", order=2, replace=True)
            study.refresh("tweet-pairs")
        """

    def forget(
        self,
        name: str,
        *,
        kind: Literal["run", "lm", "tagger", "space", "topic-model"] | None = None,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Remove a stored model. Its corpus, marks and notes stay.

        Args:
            name: A stored run, language model, tagger, space or topic model.
            kind: The kind of model, if several share the name.
            yes: Go ahead without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("tweets", name="tweet-pairs", order=2, replace=True)
            study.forget("tweet-pairs", yes=True)
        """

    def backup(
        self,
        path: str | PathLike[str],
        *,
        limit: int | None = None,
    ) -> Result:
        """Copy the whole store as it stands at one moment, even while a load is running.

        Args:
            path: The file to make. An existing file is never overwritten.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.backup("study-copy.sqlite")
        """

    def check(
        self,
        corpus: str | None = None,
        *,
        limit: int | None = None,
    ) -> Result:
        """Check that the store is sound, its counts equal a recount, and its rows match their
        files.

        Args:
            corpus: Recount only this corpus.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.check()
        """

    def sql(
        self,
        query: str = "",
        *,
        limit: int | None = None,
    ) -> Result:
        """Run a read-only SQL query on the store, or list its tables.

        Args:
            query: One SELECT statement. Without one, the tables and views are listed.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.sql("SELECT label, count(*) AS documents FROM documents GROUP BY label")
        """

    def train(
        self,
        corpus: str,
        *,
        name: str,
        model: Literal["nb-logistic", "bernoulli-nb", "multinomial-nb", "logistic", "svm", "nbsvm", "knn", "majority", "delta", "encoder", "fine-tuned"] | None = None,
        encoder: str | None = None,
        preset: Literal["count-vectorizer", "tfidf-vectorizer", "character-vectorizer", "tweet-words", "tweet-frequencies", "tfidf-svd"] | None = None,
        alpha: float | None = None,
        c: float | None = None,
        k: int | None = None,
        metric: Literal["cosine", "euclidean"] | None = None,
        mfw: int | None = None,
        culling: float | None = None,
        distance: Literal["burrows", "cosine"] | None = None,
        epochs: float | None = None,
        learning_rate: float | None = None,
        ngrams: str | int | tuple[int, int] | None = None,
        char_ngrams: str | int | tuple[int, int] | None = None,
        across_words: bool | None = None,
        case: bool | None = None,
        stop_words: str | PathLike[str] | Iterable[str] | None = None,
        drop: Literal["handles", "urls", "emoticons", "retweets", "punctuation", "letterless", "non-latin"] | Iterable[Literal["handles", "urls", "emoticons", "retweets", "punctuation", "letterless", "non-latin"]] = (),
        hashtags: Literal["keep", "strip", "split"] | None = None,
        stem: bool | None = None,
        lemma: bool | None = None,
        ignore_accents: bool | None = None,
        drop_empty: bool | None = None,
        tokenizer: str | None = None,
        min_count: int | None = None,
        min_documents: int | None = None,
        max_share: float | None = None,
        max_features: int | None = None,
        weights: Literal["binary", "count", "tfidf", "tfidf-log2", "binary-idf"] | None = None,
        unit_length: bool | None = None,
        svd: int | None = None,
        class_frequencies: bool | None = None,
        extra: str | Iterable[str] = (),
        fit_on_all: bool | None = None,
        class_weights: str | Mapping[Any, float] | None = None,
        calibrate: bool | None = None,
        seed: int = 0,
        where: str | None = None,
        label: str = "label",
        map: str | Mapping[Any, str] | None = None,
        min_class_size: int = 1,
        first_label: bool = False,
        order: str | Iterable[str | float] | None = None,
        test_last: int | None = None,
        test_where: str | None = None,
        folds: int | None = None,
        split: Literal["given", "random", "leave-one-out"] | None = None,
        dev: float = 0.15,
        test: float = 0.15,
        together: str | None = None,
        tune: bool = False,
        tune_by: Literal["accuracy", "macro-f1"] = "accuracy",
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Train a classifier, test it on held-out documents, and store the run.

        With no other option it uses the general recipe on a stratified 70/15/15 split.
        Vocabulary, IDF, SVD and class frequencies are fitted on the training documents alone.

        Args:
            corpus: The name of a corpus.
            name: What to call the run.
            model: The kind of classifier. Default: the preset's, or else nb-logistic.
            encoder: For the models encoder and fine-tuned: default (for the corpus's language),
                english, multilingual, a name on the Hugging Face hub, or a folder.
            preset: A ready pipeline, which the other options then change.
            alpha: Additive smoothing for Naive Bayes (1).
            c: Inverse strength of regularisation (1; nb-logistic 100, or 3 to 30 for sets of
                labels; encoder 3, for its vector).
            k: How many neighbours vote (7).
            metric: How kNN measures nearness (cosine).
            mfw: How many of the most frequent words Delta compares (150).
            culling: Delta takes only words that are in at least this per cent of the texts (0).
            distance: Burrows's Delta, or cosine Delta (burrows).
            epochs: The most passes that fine-tuning makes (1 to 8, the fewer the more text
                there is).
            learning_rate: How fast fine-tuning changes the encoder (0.0015).
            ngrams: Word n-grams, such as 1 or 1-2, or none. Or a pair, such as (1, 2).
            char_ngrams: Character n-grams, such as 2-5, or none. Or a pair, such as (1, 2).
            across_words: Let character n-grams run across word bounds.
            case: Keep capitals apart.
            stop_words: Drop the words of a stop list: default or nltk (the language's),
                sklearn, pronouns, a file, 'words:a an', or none. Or a list of single words.
            drop: Drop a kind of token.
            hashtags: Keep hashtags whole, strip the #, or split them into words.
            stem: Reduce words to stems: Porter's for English, and otherwise Snowball's.
            lemma: Reduce words to lemmas: WordNet's for English, and otherwise simplemma's.
            ignore_accents: Take words that differ only in their accents for one.
            drop_empty: Leave out documents that have no word left.
            tokenizer: Tokenise afresh with this tokenizer, or with pattern:REGEX.
            min_count: Keep features that occur at least this often in training.
            min_documents: Keep features in at least this many training documents.
            max_share: Keep features in at most this share of the training documents.
            max_features: Keep this many of the commonest features; ties go alphabetically.
            weights: What a feature's value is.
            unit_length: Scale each document's vector to length 1.
            svd: Reduce the vectors to this many dimensions.
            class_frequencies: Replace the words by their summed training counts in each class.
            extra: Add a number as a feature: length, or a numeric field.
            fit_on_all: Fit vocabulary, IDF and SVD on held-out text too, which flatters the
                result.
            class_weights: How much each class matters: balanced (nb-logistic's default), none,
                or such as 'spam=5 ham=1'. Or a dict, such as {"spam": 5}.
            calibrate: Fit the confidence to held-out documents. A preset keeps its textbook
                values.
            seed: The seed for the split and the solver.
            where: Use only the documents that meet this condition.
            label: The field that holds the labels.
            map: Merge labels and drop the rest, such as '1,2=neg 5=pos'. Or a dict, such as
                {(1, 2): "neg", 5: "pos"}.
            min_class_size: Leave out classes with fewer documents than this.
            first_label: Where a document has several labels, learn only the first.
            order: The classes from the lowest up, such as low,medium,high; or numbers, or none.
                Or a list of classes, lowest first.
            test_last: Test on the last N documents of each class.
            test_where: Test on the documents that meet this condition, such as 'date>=2014'.
            folds: Test every document, by cross-validation in this many folds.
            split: Use the split that the files gave or a random one, or test each work in turn.
            dev: The share of the documents that is set aside for tuning.
            test: The share of the documents that a random split tests on.
            together: Keep documents with one value of this field, such as title, in one part;
                or none. Default: the pieces that `study.copy` cut from one document, and for
                Delta those of a title.
            tune: Choose alpha, C, k or MFW on the dev documents.
            tune_by: What the best value is best at.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="general", replace=True)
            study.train("speeches", label="president", model="delta", name="who", replace=True)
            study.train("movie-sentences", name="nb", model="bernoulli-nb", test_last=331, replace=True)
        """

    def errors(
        self,
        run: str,
        *,
        show: Literal["wrong", "right", "all"] = "wrong",
        label: str | None = None,
        predicted: str | None = None,
        word: str | None = None,
        where: str | None = None,
        min_confidence: float | None = None,
        max_confidence: float | None = None,
        mark: str | None = None,
        duplicates: bool = False,
        part: Literal["test", "dev"] = "test",
        order: Literal["surest", "least-sure", "document"] = "surest",
        limit: int | None = None,
    ) -> Result:
        """A run's mistakes, the most confident first, each with the words that caused it.

        Args:
            run: A stored run.
            show: Mistakes, right answers, or both.
            label: Only documents with this true label. Among several, a mistake is to miss it.
            predicted: Only documents given this class. Among several, a mistake is to add it.
            word: Only documents that hold this word or phrase.
            where: Only documents that meet this condition.
            min_confidence: Only predictions at least this sure.
            max_confidence: Only predictions at most this sure.
            mark: Only documents with this mark, or with any.
            duplicates: Only documents whose text is also in the training set.
            part: Which held-out documents.
            order: Which come first. Among several labels, a document goes by its surest
                mistake.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.errors("nb")
            study.errors("nb", label="pos", word="but", min_confidence=0.9)
        """

    def predict(
        self,
        run: str,
        text: str | Iterable[str] | None = None,
        *,
        file: str | PathLike[str] | None = None,
        column: str | None = None,
        unit: Literal["line", "paragraph", "file"] | None = None,
        input_format: Literal["text", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "conllu", "columns", "vertical", "tagged", "fasttext", "labelled", "label-studio", "twitter", "telegram", "whatsapp", "slack", "discord", "messenger", "mail", "docx", "odt", "rtf", "pdf", "html", "epub", "tei", "xml", "subtitles", "markdown"] | None = None,
        encoding: str | None = None,
        document: int | None = None,
        unseen: bool = False,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Label a text, or every document of a file, with a stored run.

        Every row of a file comes out, in order and with its other columns. As CSV, TSV or JSON
        lines the rows are written while they are read, so a file or a pipe may be of any
        length. Delta also gives its distance to every candidate.

        Args:
            run: A stored run.
            text: The text to label. In the TUI the prediction moves as you edit it. Or a list
                of strings, with none missing.
            file: A file or folder in any format that `study.add` reads; - is standard input.
            column: The file's column with the text, by name or by number from 1.
            unit: What makes a document in plain text; a line, but for a folder or Delta a file.
            input_format: The format of the file.
            encoding: Its encoding, such as utf-8 or cp1252.
            document: Start from a stored document, with the classifier that tested it.
            unseen: Label the documents of the run's corpus that were not among its examples,
                such as a disputed text with no author.
            where: With unseen=True, only those that meet a condition.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.predict("nb", "a warm and tender story")
        """

    def scores(
        self,
        run: str,
        *,
        part: Literal["test", "dev"] = "test",
        limit: int | None = None,
    ) -> Result:
        """A stored run's accuracy, and the precision, recall and F1 of each class.

        Args:
            run: A stored run.
            part: Which held-out documents.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.scores("nb")
        """

    def confusion(
        self,
        run: str,
        *,
        part: Literal["test", "dev"] = "test",
        limit: int | None = None,
    ) -> Result:
        """How many documents of each class were given each class, the commonest mistakes first.

        With several labels to a document, it lists which label was said where which was missed.

        Args:
            run: A stored run.
            part: Which held-out documents.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.confusion("nb")
        """

    def predictions(
        self,
        run: str,
        *,
        part: Literal["test", "dev"] = "test",
        limit: int | None = None,
    ) -> Result:
        """The log of a run: every held-out document in order, with what was predicted for it.

        JSON and files also have each class's probability, as p(CLASS).

        Args:
            run: A stored run.
            part: Which held-out documents.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.predictions("nb")
        """

    def reliability(
        self,
        run: str,
        *,
        part: Literal["test", "dev"] = "test",
        limit: int | None = None,
    ) -> Result:
        """How often a run is right at each level of its confidence.

        A model that can be trusted is right in nine of ten predictions of which it is 90% sure.

        Args:
            run: A stored run.
            part: Which held-out documents.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.reliability("nb")
        """

    def threshold(
        self,
        run: str,
        *,
        label: str | None = None,
        precision: float | None = None,
        recall: float | None = None,
        at: float | None = None,
        best_f1: bool = False,
        save: bool = False,
        clear: bool = False,
        show: Literal["curve", "points", "true-positives", "false-positives", "false-negatives", "true-negatives"] = "curve",
        limit: int | None = None,
    ) -> Result:
        """Choose the probability at which a class is said, for more precision or more recall.

        The choice is made on the dev documents, and then tried on the test ones. Once it is
        stored, the run's scores, mistakes and predictions follow it.

        Args:
            run: A stored run.
            label: The class.
            precision: Find the most at this precision or better, such as 0.9.
            recall: Be the most precise at this recall or better.
            at: Use this threshold.
            best_f1: Reach the best F1.
            save: Store the threshold with the run.
            clear: Remove the class's stored threshold.
            show: Some points of the precision-recall curve, all of them, or the documents of
                one count.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.threshold("nb", label="neg", precision=0.9)
            study.threshold("nb", label="neg", recall=0.8, save=True)
            study.threshold("nb", clear=True)
        """

    def learning_curve(
        self,
        run: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Whether more labels would help: a run's recipe, trained on growing shares of its
        documents.

        Each model is scored on the run's test documents. The last two doublings give a forecast
        of what one more would gain.

        Args:
            run: A stored run.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.learning_curve("nb")
        """

    def tune(
        self,
        run: str,
        *,
        values: str | Iterable[float] | None = None,
        tune_by: Literal["accuracy", "macro-f1"] = "accuracy",
        limit: int | None = None,
    ) -> Result:
        """Find the best alpha, C, k or MFW for a stored run: a sweep with its own recipe and
        split.

        `study.retrain(RUN, value="BEST", name="NEW")` then trains with it, and `study.compare`
        shows what it gained.

        Args:
            run: A stored run.
            values: A list such as 0.1,1,10, or FIRST:LAST:STEP. Each parameter has a default
                range. Or a list of numbers.
            tune_by: What the best value is best at.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.tune("nb")
        """

    def sweep(
        self,
        corpus: str,
        *,
        values: str | Iterable[float] | None = None,
        variant: str | Iterable[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]] = (),
        on_test: bool = False,
        tune_by: Literal["accuracy", "macro-f1"] = "accuracy",
        model: Literal["nb-logistic", "bernoulli-nb", "multinomial-nb", "logistic", "svm", "nbsvm", "knn", "majority", "delta", "encoder", "fine-tuned"] | None = None,
        encoder: str | None = None,
        preset: Literal["count-vectorizer", "tfidf-vectorizer", "character-vectorizer", "tweet-words", "tweet-frequencies", "tfidf-svd"] | None = None,
        alpha: float | None = None,
        c: float | None = None,
        k: int | None = None,
        metric: Literal["cosine", "euclidean"] | None = None,
        mfw: int | None = None,
        culling: float | None = None,
        distance: Literal["burrows", "cosine"] | None = None,
        epochs: float | None = None,
        learning_rate: float | None = None,
        ngrams: str | int | tuple[int, int] | None = None,
        char_ngrams: str | int | tuple[int, int] | None = None,
        across_words: bool | None = None,
        case: bool | None = None,
        stop_words: str | PathLike[str] | Iterable[str] | None = None,
        drop: Literal["handles", "urls", "emoticons", "retweets", "punctuation", "letterless", "non-latin"] | Iterable[Literal["handles", "urls", "emoticons", "retweets", "punctuation", "letterless", "non-latin"]] = (),
        hashtags: Literal["keep", "strip", "split"] | None = None,
        stem: bool | None = None,
        lemma: bool | None = None,
        ignore_accents: bool | None = None,
        drop_empty: bool | None = None,
        tokenizer: str | None = None,
        min_count: int | None = None,
        min_documents: int | None = None,
        max_share: float | None = None,
        max_features: int | None = None,
        weights: Literal["binary", "count", "tfidf", "tfidf-log2", "binary-idf"] | None = None,
        unit_length: bool | None = None,
        svd: int | None = None,
        class_frequencies: bool | None = None,
        extra: str | Iterable[str] = (),
        fit_on_all: bool | None = None,
        class_weights: str | Mapping[Any, float] | None = None,
        calibrate: bool | None = None,
        seed: int = 0,
        where: str | None = None,
        label: str = "label",
        map: str | Mapping[Any, str] | None = None,
        min_class_size: int = 1,
        first_label: bool = False,
        order: str | Iterable[str | float] | None = None,
        test_last: int | None = None,
        test_where: str | None = None,
        folds: int | None = None,
        split: Literal["given", "random", "leave-one-out"] | None = None,
        dev: float = 0.15,
        test: float = 0.15,
        together: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Accuracy on the dev documents at each value of alpha, C, k or MFW, with the best marked.

        It takes the options of `study.train`. Where the split has no dev part, one is set aside
        from the training documents. With `folds`, each value is scored out of fold.

        Args:
            corpus: The name of a corpus.
            values: A list such as 0.1,1,10, or FIRST:LAST:STEP. Each parameter has a default
                range. Or a list of numbers.
            variant: Another pipeline for the same plot, as changed options: 'stem
                stop-words=nltk'. Or dicts of options, such as [{"stem": True}, {"ngrams": (1,
                2)}].
            on_test: Score on the test documents. The best accuracy is then no fair estimate.
            tune_by: What the best value is best at.
            model: The kind of classifier. Default: the preset's, or else nb-logistic.
            encoder: For the models encoder and fine-tuned: default (for the corpus's language),
                english, multilingual, a name on the Hugging Face hub, or a folder.
            preset: A ready pipeline, which the other options then change.
            alpha: Additive smoothing for Naive Bayes (1).
            c: Inverse strength of regularisation (1; nb-logistic 100, or 3 to 30 for sets of
                labels; encoder 3, for its vector).
            k: How many neighbours vote (7).
            metric: How kNN measures nearness (cosine).
            mfw: How many of the most frequent words Delta compares (150).
            culling: Delta takes only words that are in at least this per cent of the texts (0).
            distance: Burrows's Delta, or cosine Delta (burrows).
            epochs: The most passes that fine-tuning makes (1 to 8, the fewer the more text
                there is).
            learning_rate: How fast fine-tuning changes the encoder (0.0015).
            ngrams: Word n-grams, such as 1 or 1-2, or none. Or a pair, such as (1, 2).
            char_ngrams: Character n-grams, such as 2-5, or none. Or a pair, such as (1, 2).
            across_words: Let character n-grams run across word bounds.
            case: Keep capitals apart.
            stop_words: Drop the words of a stop list: default or nltk (the language's),
                sklearn, pronouns, a file, 'words:a an', or none. Or a list of single words.
            drop: Drop a kind of token.
            hashtags: Keep hashtags whole, strip the #, or split them into words.
            stem: Reduce words to stems: Porter's for English, and otherwise Snowball's.
            lemma: Reduce words to lemmas: WordNet's for English, and otherwise simplemma's.
            ignore_accents: Take words that differ only in their accents for one.
            drop_empty: Leave out documents that have no word left.
            tokenizer: Tokenise afresh with this tokenizer, or with pattern:REGEX.
            min_count: Keep features that occur at least this often in training.
            min_documents: Keep features in at least this many training documents.
            max_share: Keep features in at most this share of the training documents.
            max_features: Keep this many of the commonest features; ties go alphabetically.
            weights: What a feature's value is.
            unit_length: Scale each document's vector to length 1.
            svd: Reduce the vectors to this many dimensions.
            class_frequencies: Replace the words by their summed training counts in each class.
            extra: Add a number as a feature: length, or a numeric field.
            fit_on_all: Fit vocabulary, IDF and SVD on held-out text too, which flatters the
                result.
            class_weights: How much each class matters: balanced (nb-logistic's default), none,
                or such as 'spam=5 ham=1'. Or a dict, such as {"spam": 5}.
            calibrate: Fit the confidence to held-out documents. A preset keeps its textbook
                values.
            seed: The seed for the split and the solver.
            where: Use only the documents that meet this condition.
            label: The field that holds the labels.
            map: Merge labels and drop the rest, such as '1,2=neg 5=pos'. Or a dict, such as
                {(1, 2): "neg", 5: "pos"}.
            min_class_size: Leave out classes with fewer documents than this.
            first_label: Where a document has several labels, learn only the first.
            order: The classes from the lowest up, such as low,medium,high; or numbers, or none.
                Or a list of classes, lowest first.
            test_last: Test on the last N documents of each class.
            test_where: Test on the documents that meet this condition, such as 'date>=2014'.
            folds: Test every document, by cross-validation in this many folds.
            split: Use the split that the files gave or a random one, or test each work in turn.
            dev: The share of the documents that is set aside for tuning.
            test: The share of the documents that a random split tests on.
            together: Keep documents with one value of this field, such as title, in one part;
                or none. Default: the pieces that `study.copy` cut from one document, and for
                Delta those of a title.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.sweep("movie-sentences", preset="count-vectorizer", variant="ngrams=1-2")
        """

    def compare(
        self,
        first: str,
        second: str,
        *,
        show: Literal["fixed", "broke"] | None = None,
        part: Literal["test", "dev"] = "test",
        limit: int | None = None,
    ) -> Result:
        """Whether one run really beats another, and the documents that the second fixed or broke.

        Args:
            first: A stored run.
            second: A stored run.
            show: Only those that it fixed, or only those that it broke.
            part: Which held-out documents.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.train("tweets", name="pairs", model="bernoulli-nb", ngrams="1-2", replace=True)
            study.compare("nb", "pairs")
        """

    def explain(
        self,
        run: str,
        text: str | None = None,
        *,
        document: int | None = None,
        file: str | PathLike[str] | None = None,
        by: Literal["feature", "word"] = "feature",
        label: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """A text's vector, and exactly how it adds up to the model's score.

        The score is the lead of the predicted class over the true one if it is wrong, else over
        the runner-up: bias + absent + Σ value · weight. With two classes its sigmoid is the
        confidence. Among several labels it is one label's, and its sigmoid is that label's
        probability. For Delta it is the difference of two Deltas, and each word's rates and
        z-scores are given.

        Args:
            run: A stored run.
            text: A text; with `document`, one to stand in its place.
            document: A document's number.
            file: Take all of this file's text, in place of a `text`.
            by: List the model's features, or trace them onto the words.
            label: The class to weigh the prediction against, or the one of several labels to
                explain.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.explain("nb", "a warm and tender bore")
        """

    def weights(
        self,
        run: str,
        *,
        label: str | None = None,
        top: int = 20,
        by: Literal["weight", "log-probability"] = "weight",
        kind: Literal["words", "characters"] | None = None,
        limit: int | None = None,
    ) -> Result:
        """The features that speak most strongly for each class.

        For Naive Bayes the weight is the log-odds: log P(feature | class), less the mean of the
        same for the other classes. For Delta it is the class's mean z-score, and the words that
        the class uses least are listed too.

        Args:
            run: A stored run.
            label: Only this class.
            top: How many for each class.
            by: Rank Naive Bayes by its log-odds, or by log P(feature | class) alone.
            kind: Only word n-grams, or only character n-grams.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.weights("nb", label="neg")
        """

    def usage(
        self,
        run: str,
        word: str,
        *,
        label: str | None = None,
        characters: bool = False,
        document: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """A word's concordance in a run's training documents, by label.

        The word goes through the run's steps, so with stems `bored` finds `boring` too.

        Args:
            run: A stored run.
            word: A word or phrase.
            label: Only documents of this class, or with this label.
            characters: Take WORD as a character n-gram, in which a space is the edge of a word.
            document: After cross-validation, leave out the fold that holds this document.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.usage("nb", "bore")
        """

    def nearest(
        self,
        run: str,
        text: str | None = None,
        *,
        document: int | None = None,
        file: str | PathLike[str] | None = None,
        k: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """The training documents nearest to a text or a document, and how they would vote.

        A kNN run gives the very neighbours that voted. A run of model="encoder" gives those
        nearest in meaning, and one of Delta those nearest by Delta. Any other gives those
        nearest by the cosine of TF-IDF vectors over the run's words.

        Args:
            run: A stored run.
            text: A text; with `document`, one to stand in its place.
            document: A document's number.
            file: Take all of this file's text, in place of a `text`.
            k: How many: a kNN run's own k, or else 10.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.nearest("nb", "a warm and tender story")
        """

    def preprocess(
        self,
        corpus: str,
        *,
        model: Literal["nb-logistic", "bernoulli-nb", "multinomial-nb", "logistic", "svm", "nbsvm", "knn", "majority", "delta", "encoder", "fine-tuned"] | None = None,
        encoder: str | None = None,
        preset: Literal["count-vectorizer", "tfidf-vectorizer", "character-vectorizer", "tweet-words", "tweet-frequencies", "tfidf-svd"] | None = None,
        alpha: float | None = None,
        c: float | None = None,
        k: int | None = None,
        metric: Literal["cosine", "euclidean"] | None = None,
        mfw: int | None = None,
        culling: float | None = None,
        distance: Literal["burrows", "cosine"] | None = None,
        epochs: float | None = None,
        learning_rate: float | None = None,
        ngrams: str | int | tuple[int, int] | None = None,
        char_ngrams: str | int | tuple[int, int] | None = None,
        across_words: bool | None = None,
        case: bool | None = None,
        stop_words: str | PathLike[str] | Iterable[str] | None = None,
        drop: Literal["handles", "urls", "emoticons", "retweets", "punctuation", "letterless", "non-latin"] | Iterable[Literal["handles", "urls", "emoticons", "retweets", "punctuation", "letterless", "non-latin"]] = (),
        hashtags: Literal["keep", "strip", "split"] | None = None,
        stem: bool | None = None,
        lemma: bool | None = None,
        ignore_accents: bool | None = None,
        drop_empty: bool | None = None,
        tokenizer: str | None = None,
        min_count: int | None = None,
        min_documents: int | None = None,
        max_share: float | None = None,
        max_features: int | None = None,
        weights: Literal["binary", "count", "tfidf", "tfidf-log2", "binary-idf"] | None = None,
        unit_length: bool | None = None,
        svd: int | None = None,
        class_frequencies: bool | None = None,
        extra: str | Iterable[str] = (),
        fit_on_all: bool | None = None,
        class_weights: str | Mapping[Any, float] | None = None,
        calibrate: bool | None = None,
        seed: int = 0,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Each document's words after a pipeline's steps. It takes the options of `study.train`.

        Args:
            corpus: The name of a corpus.
            model: The kind of classifier. Default: the preset's, or else nb-logistic.
            encoder: For the models encoder and fine-tuned: default (for the corpus's language),
                english, multilingual, a name on the Hugging Face hub, or a folder.
            preset: A ready pipeline, which the other options then change.
            alpha: Additive smoothing for Naive Bayes (1).
            c: Inverse strength of regularisation (1; nb-logistic 100, or 3 to 30 for sets of
                labels; encoder 3, for its vector).
            k: How many neighbours vote (7).
            metric: How kNN measures nearness (cosine).
            mfw: How many of the most frequent words Delta compares (150).
            culling: Delta takes only words that are in at least this per cent of the texts (0).
            distance: Burrows's Delta, or cosine Delta (burrows).
            epochs: The most passes that fine-tuning makes (1 to 8, the fewer the more text
                there is).
            learning_rate: How fast fine-tuning changes the encoder (0.0015).
            ngrams: Word n-grams, such as 1 or 1-2, or none. Or a pair, such as (1, 2).
            char_ngrams: Character n-grams, such as 2-5, or none. Or a pair, such as (1, 2).
            across_words: Let character n-grams run across word bounds.
            case: Keep capitals apart.
            stop_words: Drop the words of a stop list: default or nltk (the language's),
                sklearn, pronouns, a file, 'words:a an', or none. Or a list of single words.
            drop: Drop a kind of token.
            hashtags: Keep hashtags whole, strip the #, or split them into words.
            stem: Reduce words to stems: Porter's for English, and otherwise Snowball's.
            lemma: Reduce words to lemmas: WordNet's for English, and otherwise simplemma's.
            ignore_accents: Take words that differ only in their accents for one.
            drop_empty: Leave out documents that have no word left.
            tokenizer: Tokenise afresh with this tokenizer, or with pattern:REGEX.
            min_count: Keep features that occur at least this often in training.
            min_documents: Keep features in at least this many training documents.
            max_share: Keep features in at most this share of the training documents.
            max_features: Keep this many of the commonest features; ties go alphabetically.
            weights: What a feature's value is.
            unit_length: Scale each document's vector to length 1.
            svd: Reduce the vectors to this many dimensions.
            class_frequencies: Replace the words by their summed training counts in each class.
            extra: Add a number as a feature: length, or a numeric field.
            fit_on_all: Fit vocabulary, IDF and SVD on held-out text too, which flatters the
                result.
            class_weights: How much each class matters: balanced (nb-logistic's default), none,
                or such as 'spam=5 ham=1'. Or a dict, such as {"spam": 5}.
            calibrate: Fit the confidence to held-out documents. A preset keeps its textbook
                values.
            seed: The seed for the split and the solver.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.preprocess("tweets", preset="tweet-words")
        """

    def pipeline(
        self,
        run: str,
        text: str | None = None,
        *,
        document: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """A text passing through each of a run's steps, and what each one dropped.

        Args:
            run: A stored run.
            text: A text; with `document`, one to stand in its place.
            document: A document's number.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.pipeline("nb", "It isn't a BAD film, @critic :)")
        """

    def class_frequencies(
        self,
        run: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """How often each word occurs in the training documents of each class.

        This is the table whose columns `study.train(class_frequencies=True)` sums.

        Args:
            run: A stored run.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.class_frequencies("nb")
        """

    def feature_matrix(
        self,
        run: str,
        *,
        part: Literal["train", "dev", "test"] = "train",
        fold: int | None = None,
        npz: str | PathLike[str] | None = None,
        overwrite: bool = False,
        limit: int | None = None,
    ) -> Result:
        """The matrix X that a run's model saw: each document's feature vector, with its label.

        Column 0 is the 1 that the bias multiplies. Words and n-grams give a row for each cell
        that is not 0. Class frequencies and an SVD give a row for each document.

        Args:
            run: A stored run.
            part: Which documents.
            fold: After cross-validation, the model that this fold tested, and not the final
                one.
            npz: Also write X to this file, which scipy.sparse.load_npz reads.
            overwrite: Overwrite the file if it exists.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="sums", preset="tweet-frequencies", replace=True)
            study.feature_matrix("sums", part="test")
        """

    def theta(
        self,
        run: str,
        *,
        fold: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """A run's weights θ, one for each column of its feature matrix, so that z = θ·x.

        With two classes, the sigmoid of z is the probability of the second. With more, each
        class has its own θ, and the probabilities are the softmax of their scores, before any
        calibration. Each of several labels has its own θ and its own sigmoid.

        Args:
            run: A stored run.
            fold: After cross-validation, the model that this fold tested, and not the final
                one.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="sums", preset="tweet-frequencies", replace=True)
            study.theta("sums")
        """

    def slices(
        self,
        run: str,
        *,
        min_support: int = 10,
        false_discovery: float = 0.05,
        repeats: bool = False,
        part: Literal["test", "dev"] = "test",
        limit: int | None = None,
    ) -> Result:
        """The words, lengths, labels and field values where a run's mistakes concentrate.

        Thousands of slices are tested against the other documents. Some look bad by luck, so
        only those that pass a limit on false discoveries are listed. One is left out as a
        repeat unless it is still weak given its documents' classes and lengths, and the slices
        above it.

        Args:
            run: A stored run.
            min_support: The fewest documents in a slice.
            false_discovery: The share of listed slices that may be chance; 1 sets no limit.
            repeats: Also list the slices that others explain.
            part: Which held-out documents.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="folded", model="bernoulli-nb", folds=5, replace=True)
            study.slices("folded")
        """

    def suspects(
        self,
        run: str,
        *,
        show: Literal["wrong", "right", "all"] = "wrong",
        label: str | None = None,
        predicted: str | None = None,
        word: str | None = None,
        where: str | None = None,
        min_confidence: float | None = None,
        max_confidence: float | None = None,
        mark: str | None = None,
        duplicates: bool = False,
        folds: int = 5,
        encoder: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """The documents whose labels are most likely wrong, judged by out-of-fold predictions.

        `study.relabel(DOCUMENT, LABEL, checked=True)` accepts the model's label, and
        `study.relabel(DOCUMENT, checked=True)` rejects the doubt. Either way the document is
        not raised again, unless `study.undo` takes that back.

        Args:
            run: A stored run.
            show: Mistakes, right answers, or both.
            label: Only documents with this true label. Among several, a mistake is to miss it.
            predicted: Only documents given this class. Among several, a mistake is to add it.
            word: Only documents that hold this word or phrase.
            where: Only documents that meet this condition.
            min_confidence: Only predictions at least this sure.
            max_confidence: Only predictions at most this sure.
            mark: Only documents with this mark, or with any.
            duplicates: Only documents whose text is also in the training set.
            folds: How many folds to train, unless the run was cross-validated and has its own
                number.
            encoder: Judge by meaning too, with a pretrained encoder, as `study.train` names
                one. A run that has its own is judged with that.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.suspects("nb")
        """

    def retrain(
        self,
        run: str,
        *,
        name: str,
        value: float | None = None,
        replace: bool = False,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Train a run again on its corpus as it is now, with any corrected labels.

        Each document keeps its part of the split, whatever has been added, removed or
        corrected, so `study.compare` then shows exactly what that changed.

        Args:
            run: A stored run.
            name: What to call the new run.
            value: Another alpha, C, k or MFW for its model, such as the best that `study.tune`
                found.
            replace: Replace a run of that name, which may be the old one.
            yes: Read the run's file of stop words again, in place of the words stored with the
                run.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.retrain("nb", name="nb-corrected", replace=True)
        """

    def parts(
        self,
        run: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Each document of a run with its label and its part of the split, for an outside model.

        Args:
            run: A stored run.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.parts("nb")
        """

    def import_predictions(
        self,
        corpus: str,
        file: str | PathLike[str],
        *,
        name: str,
        where: str | None = None,
        label: str = "label",
        map: str | Mapping[Any, str] | None = None,
        min_class_size: int = 1,
        first_label: bool = False,
        order: str | Iterable[str | float] | None = None,
        id: str = "document",
        predicted: str = "predicted",
        confidence: str | None = None,
        by_key: bool = False,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Store an outside model's predictions as a run, to browse, slice and compare like any
        other.

        A column p(CLASS) for every class gives it probabilities too.

        Args:
            corpus: The name of a corpus.
            file: A table or JSON with one row for each tested document.
            name: What to call the run.
            where: Use only the documents that meet this condition.
            label: The field that holds the labels.
            map: Merge labels and drop the rest, such as '1,2=neg 5=pos'. Or a dict, such as
                {(1, 2): "neg", 5: "pos"}.
            min_class_size: Leave out classes with fewer documents than this.
            first_label: Where a document has several labels, learn only the first.
            order: The classes from the lowest up, such as low,medium,high; or numbers, or none.
                Or a list of classes, lowest first.
            id: The column with the document's number, by name or by number from 1.
            predicted: The column with the predicted class, or a list of labels.
            confidence: The column with its probability; by default `confidence`, if there is
                one.
            by_key: The ids are those that the corpus's own files gave, not document numbers.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.predictions("nb").save("outside.csv", overwrite=True)
            study.import_predictions("tweets", "outside.csv", name="outside", replace=True)
        """

    def evaluate(
        self,
        run: str,
        corpus: str,
        *,
        name: str,
        where: str | None = None,
        label: str | None = None,
        map: str | Mapping[Any, str] | None = None,
        first_label: bool = False,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Test a stored run on new documents or another corpus.

        Documents that it learnt from are left out, and so are their copies. The test is stored
        as a run, with mistakes, slices and comparisons like any other. `study.drift` lists the
        words that changed.

        Args:
            run: A stored run.
            corpus: The name of a corpus.
            name: What to call the new run.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            label: The field with the true labels. Default: the one that the run learnt, or else
                label.
            map: Give labels the run's classes and drop the rest, such as '1,2=neg 5=pos'. Or a
                dict, such as {(1, 2): "neg", 5: "pos"}.
            first_label: Where a document has several labels, test against the first.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.evaluate("nb", "movie-sentences", name="nb-on-films", replace=True)
        """

    def drift(
        self,
        run: str,
        corpus: str | None = None,
        *,
        where: str | None = None,
        word: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """The words that are much commoner or rarer than in a run's training, or unknown to it.

        The documents need no labels. Those that sway the classifier most come first.

        Args:
            run: A stored run.
            corpus: The documents to compare with its training. Default: those that it was
                tested on.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            word: Show the lines of this word, as it is listed.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.drift("nb", "movie-sentences")
        """

    def export_model(
        self,
        run: str,
        path: str | PathLike[str],
        *,
        overwrite: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Write a run's classifier as one file, with no documents in it.

        `workbench.load_model(PATH)` serves the file with no store, and `study.import_model`
        brings it into another. It holds the words, phrases and character n-grams that are the
        classifier's features.

        Args:
            run: A stored run.
            path: The file to write, such as reviews.model.
            overwrite: Overwrite the file if it exists.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.export_model("nb", "tweets.model", overwrite=True)
        """

    def import_model(
        self,
        path: str | PathLike[str],
        *,
        name: str,
        encoder: str | PathLike[str] | None = None,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Store a classifier from elsewhere as a run, to predict, explain, apply and evaluate
        with.

        Args:
            path: A file that `study.export_model` wrote; or a text classifier's name on the
                Hugging Face hub, or its folder, for which the extra [neural] is needed.
            name: What to call the run.
            encoder: For a file that was made with an encoder in a folder, where that folder now
                lies.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.train("tweets", name="nb", model="bernoulli-nb", replace=True)
            study.export_model("nb", "tweets.model", overwrite=True)
            study.import_model("tweets.model", name="brought", replace=True)
        """

    def label(
        self,
        corpus: str,
        *,
        field: str = "label",
        classes: str | Iterable[str] | None = None,
        encoder: str | None = None,
        by_words: bool = False,
        several: bool = False,
        where: str | None = None,
        seed: int = 0,
        limit: int | None = None,
    ) -> Result:
        """Label documents, the most useful first, while a model learns to suggest their labels.

        In the TUI each document takes one key. Elsewhere this lists what to label next: give
        the labels with `study.relabel(DOCUMENT, LABEL, field=FIELD, new=True)`, and then ask
        again.

        With `encoder` it needs far fewer labels, and the classes' names give the first
        suggestions. The field remembers its encoder.

        Args:
            corpus: The name of a corpus.
            field: The field that holds the labels. It may be a new one.
            classes: Names with commas between them, as in CSV, in the order of their keys. They
                are remembered. Or a list of names.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            by_words: Learn from words alone again, and forget the field's encoder.
            several: Let a document have more than one of the classes. This is remembered too.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            seed: The seed by which documents are drawn. A field keeps the one that it began
                with.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.label("tweets", field="topic", classes="work,family,sport")
        """

    def mark(
        self,
        document: int,
        name: str = "check",
        *,
        clear: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Mark a document, to find it again with `study.errors(mark=...)` or `study.notes`.

        Args:
            document: A document's number.
            name: A word for the kind of case, such as sarcasm.
            clear: Take its mark off.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.add("tweets")
            study.mark(12, "sarcasm")
        """

    def note(
        self,
        document: int,
        text: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Write a note on a document, in place of any that it has.

        Args:
            document: A document's number.
            text: The note; an empty one removes it.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.add("tweets")
            study.note(12, "the praise is ironic")
        """

    def relabel(
        self,
        document: int,
        label: str | Iterable[str] | None = None,
        *,
        field: str = "label",
        restore: bool = False,
        new: bool = False,
        checked: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Label a document, or correct its label. The original is kept; `study.retrain` learns the
        new one.

        Args:
            document: A document's number.
            label: The right label, or several as in '["food", "service"]'. Or a list of names.
            field: The field that holds the label.
            restore: Put the original back.
            new: Allow a label, or a field, that no document has yet.
            checked: Record, in FIELD_checked, that this label or the present one has been
                checked.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.add("tweets")
            study.relabel(12, "pos")
            study.relabel(12, restore=True)
        """

    def notes(
        self,
        corpus: str,
        *,
        mark: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Every mark, note and corrected label of a corpus, ready to export.

        Args:
            corpus: The name of a corpus.
            mark: Only documents with this mark.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.notes("tweets")
        """

    def code(
        self,
        corpus: str,
        scheme: str,
        value: str | None = None,
        *,
        query: str | None = None,
        drop: bool = False,
        clear: bool = False,
        lost: bool = False,
        sample: int | None = None,
        seed: int = 0,
        near: str | None = None,
        left: int = 4,
        right: int = 4,
        first: int | None = None,
        where: str | None = None,
        case: bool = False,
        ignore_accents: bool = False,
        only: str | None = None,
        dropped: bool = False,
        document: int | None = None,
        start: int | None = None,
        end: int | None = None,
        match: str | None = None,
        file: str | PathLike[str] | None = None,
        column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        keep: bool = False,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Code or drop concordance lines: all those of a query, one, or those of a spreadsheet.

        A code stays with its words, so any query with the same hit has it. `study.undo` takes a
        change back.

        Args:
            corpus: The name of a corpus.
            scheme: What is being coded, such as sense. A new one is made. After a comma, name
                further schemes whose dropped lines a query leaves out, or whose columns a file
                has.
            value: The code.
            query: Code the lines that `study.kwic` shows for this query and these options.
            drop: Drop the lines. They are left out wherever this scheme is named.
            clear: Take their codes off, which brings dropped lines back. Without a query or a
                line, clear the whole scheme.
            lost: With clear=True, only the codes whose words have been edited away.
            sample: Only this many hits, drawn at random.
            seed: The seed for whatever is random.
            near: Only hits that begin near a hit of this other query, in the same sentence.
            left: With `near`, how many tokens to its left.
            right: With `near`, how many tokens to its right.
            first: Only the first so many words, punctuation aside.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            ignore_accents: Take words that differ only in their accents for one.
            only: Only lines that meet a condition on their words, codes or fields, such as
                'match=married and R1=to'.
            dropped: Keep the dropped lines in.
            document: Code one line, which is in this document.
            start: The offset at which its match starts.
            end: The offset at which it ends.
            match: Go ahead only if these are its words.
            file: Take the codes from a concordance that was exported and filled in.
            column: Its column of codes. Default: the one with the scheme's name.
            sheet: The sheet of a workbook, by name or by number from 1.
            encoding: The encoding of the file, such as utf-8 or cp1252.
            keep: Pass over the lines that have another code.
            replace: Replace the codes that lines have already.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.copy("tweets", "coded-tweets", sample=500)
            study.code("coded-tweets", "sense", "verb", query="like", only="L1 in (i, you)")
        """

    def codes(
        self,
        corpus: str,
        scheme: str | None = None,
        value: str | None = None,
        *,
        lost: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Count a corpus's coded lines by scheme and code, or list those of a scheme.

        Args:
            corpus: The name of a corpus.
            scheme: List the lines of this scheme.
            value: Only those with this code.
            lost: List the codes whose words were not found again when their text was edited.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.codes("austen")
        """

    def set_field(
        self,
        corpus: str,
        field: str,
        value: str,
        *,
        query: str | None = None,
        case: bool = False,
        add: bool = False,
        cluster: int | None = None,
        space: str | None = None,
        k: int | None = None,
        start: Literal["k-means++", "first"] = "k-means++",
        max_iter: int = 300,
        top: int | None = None,
        where: str | None = None,
        encoder: str | None = None,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        seed: int = 0,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Label a whole subcorpus, search or cluster at once.

        The values are recorded as a rule's. They replace those of files, rules and models, but
        not those that a person gave one by one. Where the condition reads a classifier's guess,
        the value counts as that model's, and replaces only other guesses. `study.undo` takes it
        all back.

        Args:
            corpus: The name of a corpus.
            field: `study.label`, or any other field. A new one is made.
            value: One label, or several as in '["food", "service"]'. An empty one clears the
                field.
            query: Only documents with a hit of this query.
            case: Tell capitals from small letters.
            add: Add it to the labels that each document has in that field.
            cluster: Only this cluster, as `study.cluster` numbers it with the same options.
            space: With `cluster`, the stored document vectors that were clustered.
            k: How many clusters. Default: 10, or half the points if that is fewer.
            start: The first centroids: seeded k-means++, or the first k points.
            max_iter: Stop after this many rounds, if assignments are still changing.
            top: Cluster only the first N points; words run from the commonest.
            where: With a corpus, only documents that meet a condition.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            seed: The seed for whatever is random.
            replace: Replace what people gave too.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.copy("tweets", "sorted-tweets", sample=500)
            study.set_field("sorted-tweets", "topic", "music", query="song*|album*|concert*")
        """

    def apply(
        self,
        model: str,
        corpus: str,
        *,
        field: str = "predicted",
        k: int | None = None,
        start: Literal["k-means++", "first"] = "k-means++",
        max_iter: int = 300,
        top: int | None = None,
        where: str | None = None,
        encoder: str | None = None,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        seed: int = 0,
        kind: Literal["run", "topic-model", "space", "corpus"] | None = None,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Write a model's answers and confidence as fields.

        They are FIELD and FIELD_confidence. Run it again to give new documents theirs. The
        values are recorded as the model's, so nothing is trained or tested on them. They
        replace only other models' values, and `study.undo` takes them back.

        Args:
            model: A run, a topic model or, for clusters, document vectors or a corpus.
            corpus: The name of a corpus.
            field: The field to write.
            k: How many clusters. Default: 10, or half the points if that is fewer.
            start: The first centroids: seeded k-means++, or the first k points.
            max_iter: Stop after this many rounds, if assignments are still changing.
            top: Cluster only the first N points; words run from the commonest.
            where: With a corpus, only documents that meet a condition.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            seed: The seed for whatever is random.
            kind: What MODEL names, if several things share the name.
            replace: Turn all that people, files and rules gave into guesses too.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.copy("tweets", "guessed-tweets", sample=500)
            study.train("tweets", name="moods", model="bernoulli-nb", replace=True)
            study.apply("moods", "guessed-tweets", field="mood")
        """

    def agreement(
        self,
        corpus: str,
        first: str,
        second: str,
        *,
        where: str | None = None,
        order: str | Iterable[str | float] | None = None,
        matrix: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Compare two label fields by Cohen's kappa, and list their disagreements.

        Args:
            corpus: The name of a corpus.
            first: A field of labels, such as one person's.
            second: Another, such as a second person's or a model's.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            order: The classes from the lowest up, as in low,medium,high, for weighted kappa. Or
                "numbers", or "none". Default: by number, if they look like ratings. Or a list
                of classes, lowest first.
            matrix: List each pair of labels with its number of documents, and not the
                disagreements.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.copy("tweets", "judged-tweets", sample=200)
            study.set_field("judged-tweets", "guess", "neg")
            study.set_field("judged-tweets", "guess", "pos", query="good|love*|great|best")
            study.agreement("judged-tweets", "label", "guess")
        """

    def undo(
        self,
        corpus: str,
        *,
        change: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """Take back the newest change to labels, fields or codes.

        It undoes `study.set_field`, `study.apply`, `study.join`, `study.relabel`, `study.code`
        and each key press of `study.label`, each whole. Run it again for the change before, or
        to finish one that was cancelled.

        Args:
            corpus: The name of a corpus.
            change: Take back this one instead, by its number in `study.changes`.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.copy("tweets", "tried-tweets", sample=50)
            study.set_field("tried-tweets", "label", "unsure")
            study.undo("tried-tweets")
        """

    def changes(
        self,
        corpus: str,
        change: int | None = None,
        *,
        limit: int | None = None,
    ) -> Result:
        """List the changes to labels, fields and codes that `study.undo` can take back, the newest
        first.

        Args:
            corpus: The name of a corpus.
            change: List the documents of this change, with the values that they have now.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.changes("tweets")
        """

    def topics(
        self,
        corpus: str,
        *,
        name: str,
        k: int | None = None,
        encoder: str | None = None,
        where: str | None = None,
        without: str | None = None,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        seed: int = 0,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Find the topics of a corpus: what is in here?

        Each has its words and its share. Long documents are taken in passages.

        Args:
            corpus: The name of a corpus.
            name: What to call the model.
            k: How many topics. Default: from 2 to 20, by the corpus's size and clear groups.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            without: Leave out these words too, such as 'emma elinor'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            seed: The seed for whatever is random.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
        """

    def topic_list(
        self,
        model: str,
        *,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """List the topics of a stored model, the largest first.

        Args:
            model: A model that `study.topics` made.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
            study.topic_list("tweet-topics", where="label=neg")
        """

    def topic(
        self,
        model: str,
        topic: str,
        *,
        by: str | None = None,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Show one topic: its words, its share over time and by a field, and its typical texts.

        Args:
            model: A model that `study.topics` made.
            topic: A topic's number or name.
            by: A field, or the date's year, month or day.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
            study.topic("tweet-topics", "1")
        """

    def topic_passages(
        self,
        model: str,
        topic: str,
        *,
        where: str | None = None,
        first: int | None = None,
        last: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """List a topic's documents or passages, the most typical first.

        Args:
            model: A model that `study.topics` made.
            topic: A topic's number or name; or 0, for those that have no topic.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            first: Only from this passage on, counting all the model's from 1 in reading order.
            last: Only up to this passage.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
            study.topic_passages("tweet-topics", "1", where="label=pos")
        """

    def topic_lines(
        self,
        model: str,
        topic: str,
        word: str,
        *,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Show a word in its contexts, within one topic.

        Args:
            model: A model that `study.topics` made.
            topic: A topic's number or name.
            word: One word.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
            study.topic_lines("tweet-topics", "1", "good")
        """

    def topic_shares(
        self,
        model: str,
        topic: str | None = None,
        *,
        by: str | None = None,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Show the topics' shares over time, or by any field.

        Args:
            model: A model that `study.topics` made.
            topic: Only this topic, by its number or name.
            by: A field, or the date's year, month or day.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
            study.topic_shares("tweet-topics", by="label")
        """

    def name_topic(
        self,
        model: str,
        topic: str,
        name: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Give a topic a name, which `study.apply` then writes in place of its number.

        Args:
            model: A model that `study.topics` made.
            topic: A topic's number or name.
            name: What to call it; '' takes its name away.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
            study.name_topic("tweet-topics", "1", "daily life")
        """

    def merge_topics(
        self,
        model: str,
        topics: str | Iterable[str],
        *more: str,
        limit: int | None = None,
    ) -> Result:
        """Make two or more topics one. `study.split_topic` takes that back.

        It keeps the number and name of the first of them that has a name, or else of the first.

        Args:
            model: A model that `study.topics` made.
            topics: Their numbers or names.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
            study.merge_topics("tweet-topics", "2", "5")
        """

    def split_topic(
        self,
        model: str,
        topic: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Split a merged topic into those that it was made of, each with the name that it had.

        Args:
            model: A model that `study.topics` made.
            topic: A topic's number or name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.topics("tweets", name="tweet-topics", k=6, replace=True)
            study.merge_topics("tweet-topics", "2", "5")
            study.split_topic("tweet-topics", "2")
        """

    def embed(
        self,
        corpus: str,
        *,
        name: str,
        window: int = 5,
        min_count: int | None = None,
        dims: int = 100,
        preset: Literal["tuned", "textbook"] = "tuned",
        within: Literal["sentence", "document"] | None = None,
        weighting: Literal["flat", "harmonic"] | None = None,
        smoothing: float | None = None,
        power: float | None = None,
        length: Literal["unit", "raw"] | None = None,
        boundaries: bool = False,
        where: str | None = None,
        case: bool = False,
        punctuation: bool = True,
        stop_words: bool = True,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        seed: int = 0,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Build word vectors from the contexts that words occur in.

        Args:
            corpus: The name of a corpus.
            name: What to call the space.
            window: Tokens on each side that are contexts.
            min_count: Leave out rarer words. Default: by the corpus's size.
            dims: Dimensions to keep.
            preset: What the next five default to. tuned: sentence, harmonic, 0.75, 0.5, unit.
                textbook: document, flat, 1, 1, raw.
            within: What a window may not cross the end of.
            weighting: A context counts 1 (flat) or 1/distance (harmonic).
            smoothing: Raise the contexts' counts to this power in PPMI.
            power: Raise the singular values to this power.
            length: Scale vectors to unit length, or leave them.
            boundaries: Count <s> and </s> as contexts.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            punctuation: Count punctuation.
            stop_words: Count stop words, such as 'the' and 'of'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            seed: The seed for whatever is random.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", replace=True)
        """

    def thresholds(
        self,
        corpus: str,
        *,
        where: str | None = None,
        case: bool = False,
        punctuation: bool = True,
        stop_words: bool = True,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Show how many words each `min_count` would leave.

        Args:
            corpus: The name of a corpus.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            punctuation: Count punctuation.
            stop_words: Count stop words, such as 'the' and 'of'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.thresholds("austen")
        """

    def similar(
        self,
        space: str,
        word: str | Iterable[str] = (),
        *more: str,
        beside: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """List the words nearest to a word, with the contexts that they share.

        Without a word, it lists the space's words.

        Args:
            space: The name of a space.
            word: A word, or a sum such as: king - man + woman
            beside: Show another space's list next to this one.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", min_count=50, replace=True)
            study.similar("novels", "happy")
            study.similar("novels", "father", "-", "he", "+", "she")
        """

    def shared_contexts(
        self,
        space: str,
        word: str,
        other: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Show the contexts that make two words similar.

        Args:
            space: The name of a space.
            word: One word.
            other: Another.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", min_count=50, replace=True)
            study.shared_contexts("novels", "mother", "father")
        """

    def analogy(
        self,
        space: str,
        words: str | Iterable[str],
        *more: str,
        method: Literal["3cosadd", "3cosmul"] = "3cosadd",
        limit: int | None = None,
    ) -> Result:
        """Complete an analogy: A is to B as C is to what?

        Args:
            space: The name of a space.
            words: A, B and C, such as: man king woman. Or a sum: king - man + woman
            method: Add the similarities, or multiply them.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", min_count=50, replace=True)
            study.analogy("novels", "he", "his", "she")
            study.analogy("novels", "father", "-", "he", "+", "she")
        """

    def evaluate_space(
        self,
        space: str,
        path: str | PathLike[str],
        *,
        method: Literal["3cosadd", "3cosmul"] = "3cosadd",
        section: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Score a space on rated word pairs or on analogies, with its coverage.

        Args:
            space: The name of a space.
            path: A file with two words and a rating on each line, or four words.
            method: How analogies are answered.
            section: List the answers to this section of the analogies.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", min_count=50, replace=True)
            Path("pairs.txt").write_text("happy glad 9\\nhouse home 8\\nsister letter 2\\nwalk money 1\\n")
            study.evaluate_space("novels", "pairs.txt")
        """

    def embed_documents(
        self,
        corpus: str,
        *,
        name: str,
        min_count: int = 1,
        dims: int | None = None,
        preset: Literal["tuned", "textbook", "scikit-learn"] = "tuned",
        idf: Literal["log2", "smooth"] | None = None,
        tf: Literal["raw", "sublinear"] | None = None,
        length: Literal["unit", "raw"] | None = None,
        where: str | None = None,
        case: bool = False,
        punctuation: bool = True,
        stop_words: bool = True,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        seed: int = 0,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Build a TF-IDF vector for each document, perhaps reduced by SVD.

        Args:
            corpus: The name of a corpus.
            name: What to call the space.
            min_count: Leave out terms that occur less often in all.
            dims: Reduce to this many dimensions by SVD. Default: one for each term.
            preset: What the next three default to. tuned: smooth, sublinear, unit. textbook:
                log2, raw, raw. scikit-learn: smooth, raw, unit.
            idf: log2(N/df), or scikit-learn's smooth ln((1+N)/(1+df)) + 1.
            tf: The count, or 1 + ln(count).
            length: Scale vectors to unit length, or leave them.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            punctuation: Count punctuation.
            stop_words: Count stop words, such as 'the' and 'of'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            seed: The seed for whatever is random.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed_documents("speeches", name="addresses", dims=20, replace=True)
        """

    def similar_documents(
        self,
        corpus: str,
        document: int,
        *,
        encoder: str | None = None,
        space: str | None = None,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """List the documents most like one document, with the terms that they share.

        Args:
            corpus: The name of a corpus.
            document: Its id, as lists of documents and concordances give it.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            space: Use a space from `study.embed_documents`, not the default TF-IDF.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.similar_documents("austen", 1)
        """

    def search(
        self,
        corpus: str,
        text: str = "",
        *,
        encoder: str | None = None,
        space: str | None = None,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Rank a corpus's documents by their likeness to some text, in words or in meaning.

        Args:
            corpus: The name of a corpus.
            text: Words, a sentence or a whole passage.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            space: Use a space from `study.embed_documents`, not the default TF-IDF.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.search("movie-sentences", "a slow and boring plot")
        """

    def cluster(
        self,
        source: str,
        *,
        k: int | None = None,
        start: Literal["k-means++", "first"] = "k-means++",
        max_iter: int = 300,
        top: int | None = None,
        where: str | None = None,
        encoder: str | None = None,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        seed: int = 0,
        limit: int | None = None,
    ) -> Result:
        """Group words or documents by k-means, and list the clusters by size.

        Args:
            source: A space; or a corpus, to take its documents.
            k: How many clusters. Default: 10, or half the points if that is fewer.
            start: The first centroids: seeded k-means++, or the first k points.
            max_iter: Stop after this many rounds, if assignments are still changing.
            top: Cluster only the first N points; words run from the commonest.
            where: With a corpus, only documents that meet a condition.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            seed: The seed for whatever is random.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.cluster("speeches", k=4)
        """

    def cluster_members(
        self,
        source: str,
        cluster: int | None = None,
        *,
        k: int | None = None,
        start: Literal["k-means++", "first"] = "k-means++",
        max_iter: int = 300,
        top: int | None = None,
        where: str | None = None,
        encoder: str | None = None,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        seed: int = 0,
        limit: int | None = None,
    ) -> Result:
        """List the members of one cluster or of all, nearest to the centroid first.

        Args:
            source: A space; or a corpus, to take its documents.
            cluster: Its number, as `study.cluster` gives it with the same options. Default:
                all.
            k: How many clusters. Default: 10, or half the points if that is fewer.
            start: The first centroids: seeded k-means++, or the first k points.
            max_iter: Stop after this many rounds, if assignments are still changing.
            top: Cluster only the first N points; words run from the commonest.
            where: With a corpus, only documents that meet a condition.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            seed: The seed for whatever is random.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.cluster_members("speeches", 0, k=4)
        """

    def map(
        self,
        source: str,
        word: str = "",
        *,
        points: int | None = None,
        layout: Literal["pca", "t-sne"] | None = None,
        k: int | None = None,
        start: Literal["k-means++", "first"] = "k-means++",
        max_iter: int = 300,
        top: int | None = None,
        where: str | None = None,
        encoder: str | None = None,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        seed: int = 0,
        limit: int | None = None,
    ) -> Result:
        """Plot a word among its neighbours or, without a word, the clusters.

        Args:
            source: A space; or a corpus, to take its documents.
            word: The word at the centre.
            points: About how many to draw. Default: 25 neighbours, or 300 clustered points.
            layout: How clusters are laid out. Default: t-sne with `encoder`, and otherwise pca.
            k: How many clusters. Default: 10, or half the points if that is fewer.
            start: The first centroids: seeded k-means++, or the first k points.
            max_iter: Stop after this many rounds, if assignments are still changing.
            top: Cluster only the first N points; words run from the commonest.
            where: With a corpus, only documents that meet a condition.
            encoder: Go by meaning, with a pretrained encoder: default, english, multilingual, a
                name on the Hugging Face hub, or a folder. Alone, it is the default for the
                corpus's language.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            seed: The seed for whatever is random.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.map("speeches", k=4)
        """

    def vectors(
        self,
        space: str,
        *,
        stage: Literal["counts", "ppmi", "tfidf", "final"] = "final",
        columns: int = 10,
        limit: int | None = None,
    ) -> Result:
        """Show a space's matrix at any stage: counts, PPMI or TF-IDF, or final.

        Args:
            space: The name of a space.
            stage: How far to take it.
            columns: How many columns to show, or 0 for all.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", min_count=50, replace=True)
            study.vectors("novels", stage="ppmi")
        """

    def contexts(
        self,
        space: str,
        word: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """List a word's contexts, with the working of each PPMI.

        Args:
            space: The name of a space.
            word: A word.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", min_count=50, replace=True)
            study.contexts("novels", "tea")
        """

    def encoders(
        self,
        *,
        download: str | None = None,
        forget: str | None = None,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """List the pretrained models on offer, and the documents whose vectors are in the store.

        Args:
            download: Fetch a model now, as before going offline: english, multilingual, or a
                name on the hub, perhaps as NAME@REVISION.
            forget: Remove this model's vectors from the store. They are made again when needed.
            yes: Go ahead without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.encoders()
        """

    def export_vectors(
        self,
        space: str,
        path: str | PathLike[str],
        *,
        stage: Literal["counts", "ppmi", "tfidf", "final"] = "final",
        overwrite: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Write a space as word2vec text, or as .vecs, .labels and .dims files.

        Args:
            space: The name of a space.
            path: NAME.vecs gives bare rows of numbers, with the rows' names in NAME.labels and
                the columns' in NAME.dims. Any other name gives word2vec's text format.
            stage: Write the counts, or the PPMI or TF-IDF weights, instead of the final
                vectors.
            overwrite: Overwrite the file if it exists.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", min_count=50, replace=True)
            study.export_vectors("novels", "novels.txt", overwrite=True)
        """

    def import_vectors(
        self,
        path: str | PathLike[str],
        *,
        name: str,
        top: int | None = None,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Make a space from a word2vec file (text or binary), a GloVe file, or .vecs with .labels.

        Args:
            path: The file. Beside NAME.vecs, NAME.labels and NAME.dims are read if they are
                there.
            name: What to call the space.
            top: Read only the first N vectors, which are usually the commonest words.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.embed("austen", name="novels", min_count=50, replace=True)
            study.export_vectors("novels", "novels.vecs", overwrite=True)
            study.import_vectors("novels.vecs", name="common", top=500, replace=True)
        """

    def lm(
        self,
        corpus: str,
        *,
        name: str,
        order: int = 3,
        smoothing: Literal["kneser-ney", "add-k", "none"] = "kneser-ney",
        k: float | None = None,
        prune: str | None = None,
        test_every: int = 0,
        where: str | None = None,
        case: bool = False,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Make an n-gram language model, with sentence marks and punctuation as tokens.

        Args:
            corpus: The name of a corpus.
            name: The name to store it under.
            order: Words in each n-gram.
            smoothing: How unseen n-grams get their share.
            k: What add-k smoothing adds to each count; 1 unless given.
            prune: Leave out n-grams seen at most so often, with a count for each order, such as
                0,0,1. Default: as little as leaves 100,000,000 n-grams.
            test_every: Hold out every Nth sentence to test on; 0 holds out none.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
        """

    def lm_summary(
        self,
        model: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Show a language model's size, discounts and held-out perplexity.

        Args:
            model: The name of a language model.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.lm_summary("austen3")
        """

    def lm_ngrams(
        self,
        model: str,
        *,
        n: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """List a model's n-grams with their counts and probabilities, commonest first.

        Args:
            model: The name of a language model.
            n: Words in each n-gram; the model's order unless given.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.lm_ngrams("austen3", n=2)
        """

    def arpa(
        self,
        model: str,
        path: str | PathLike[str],
        *,
        overwrite: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Write a language model as an ARPA file, for KenLM or SRILM.

        Args:
            model: The name of a language model.
            path: The file to write.
            overwrite: Overwrite the file if it exists.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.arpa("austen3", "austen3.arpa", overwrite=True)
        """

    def text_to_arpa(
        self,
        file: str | PathLike[str],
        path: str | PathLike[str],
        *,
        order: int = 3,
        prune: str | None = None,
        unit: Literal["line", "paragraph", "file"] = "line",
        text: str | None = None,
        encoding: str | None = None,
        tokenizer: Literal["default", "nltk", "tweet", "basic", "whitespace"] = "default",
        language: str | None = None,
        case: bool = False,
        overwrite: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Make a Kneser-Ney model of a text file and write it as an ARPA file, storing nothing.

        The file is read and cut into tokens as `study.add` does it.

        Args:
            file: A text file, or a folder of them.
            path: The file to write.
            order: Words in each n-gram.
            prune: Leave out n-grams seen at most so often, with a count for each order, such as
                0,0,1. Default: as little as leaves 100,000,000 n-grams.
            unit: What no sentence runs beyond.
            text: In a table, the column with the text.
            encoding: Such as utf-8 or cp1252.
            tokenizer: The tokenizer.
            language: The language, such as fr, de or zh. Default: recognised from the text.
            case: Tell capitals from small letters.
            overwrite: Overwrite the file if it exists.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            Path("pets.txt").write_text("The cat sat.\\nThe dog sat too.\\n")
            study.text_to_arpa("pets.txt", "pets.arpa", order=2, overwrite=True)
        """

    def perplexity(
        self,
        model: str,
        corpus: str | None = None,
        *,
        where: str | None = None,
        against: str | Iterable[str] = (),
        limit: int | None = None,
    ) -> Result:
        """Measure how well a model predicts a corpus, or its own held-out sentences.

        Args:
            model: The name of a language model.
            corpus: The corpus to score; the held-out sentences unless given.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            against: Another model to score beside it.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.perplexity("austen3", "movie-sentences")
        """

    def surprises(
        self,
        model: str,
        corpus: str | None = None,
        *,
        where: str | None = None,
        min_words: int = 1,
        limit: int | None = None,
    ) -> Result:
        """List held-out sentences, or a corpus's, from the most surprising to the least.

        Args:
            model: The name of a language model.
            corpus: The corpus to score; the held-out sentences unless given.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            min_words: Leave out shorter sentences.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.surprises("austen3", min_words=5)
        """

    def generate(
        self,
        model: str,
        *,
        count: int = 5,
        prompt: str = "",
        against: str | None = None,
        max_words: int = 60,
        seed: int = 0,
        limit: int | None = None,
    ) -> Result:
        """Generate sentences by Shannon's method.

        Args:
            model: The name of a language model.
            count: How many sentences.
            prompt: Words that each sentence begins with.
            against: A second model to put beside it.
            max_words: Cut a longer sentence short.
            seed: The seed for whatever is random.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.generate("austen3", prompt="It is a truth", seed=7)
        """

    def playground(
        self,
        model: str,
        text: str = "",
        *,
        tokens: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Type, and see each word's surprisal and the likeliest next words.

        Args:
            model: The name of a language model.
            text: The text.
            tokens: Take the text as one sentence of tokens between spaces.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.playground("austen3", "she was not at all")
        """

    def next_words(
        self,
        model: str,
        text: str = "",
        *,
        tokens: bool = False,
        limit: int | None = None,
    ) -> Result:
        """List every word that may come next, likeliest first.

        Args:
            model: The name of a language model.
            text: The text.
            tokens: Take the text as one sentence of tokens between spaces.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.next_words("austen3", "my dear")
        """

    def backoff(
        self,
        model: str,
        words: str | Iterable[str],
        *more: str,
        limit: int | None = None,
    ) -> Result:
        """Show how a word's probability is built, order by order, with the counts.

        Args:
            model: The name of a language model.
            words: The context's tokens and then the word. Write <s> for the start of a
                sentence.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lm("austen", name="austen3", test_every=10, replace=True)
            study.backoff("austen3", "a", "single", "man")
        """

    def hashtags(
        self,
        corpus: str,
        *,
        where: str | None = None,
        method: Literal["best", "forward", "reverse"] = "best",
        limit: int | None = None,
    ) -> Result:
        """List a corpus's hashtags with their counts and words.

        Args:
            corpus: The name of a corpus.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            method: Search all splits, or MaxMatch from the left or right.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.hashtags("tweets")
        """

    def segment(
        self,
        hashtags: str | Iterable[str] = (),
        *more: str,
        file: str | PathLike[str] | None = None,
        method: Literal["best", "forward", "reverse"] = "best",
        corpus: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Split hashtags into words.

        Args:
            hashtags: With or without the #, which a shell needs in quotes.
            file: Take more from this file, one a line.
            method: Search all splits, or MaxMatch from the left or right.
            corpus: A corpus whose words `best` should also know.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.segment("#newrecords", "goingout", method="forward")
        """

    def hashtag(
        self,
        text: str = "",
        *,
        corpus: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Type a hashtag, and see each method's split with its arithmetic.

        Args:
            text: A hashtag.
            corpus: A corpus whose words `best` should also know.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.hashtag("#cleansidewalk")
        """

    def maxmatch(
        self,
        corpus: str,
        *,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """List the hashtags on which forward and reverse MaxMatch disagree, and which wins.

        Args:
            corpus: The name of a corpus.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.maxmatch("tweets")
        """

    def annotate(
        self,
        corpus: str,
        *,
        spacy: str | None = None,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Give a corpus's words their lemmas and parts of speech, and list its tags.

        English is tagged on first use anyway. A spaCy pipeline can tag other languages, and
        adds dependencies and entities. Text that is added later is annotated the same way. If
        this is interrupted, the same command without replace=True carries on.

        Args:
            corpus: The name of a corpus.
            spacy: A spaCy pipeline, such as en_core_web_sm, or its folder. It needs the extra
                [spacy].
            replace: First drop the lemmas, tags, dependencies and entities that it has.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.annotate("tweets")
        """

    def hmm(
        self,
        model: str,
        observations: str | Iterable[str] | Iterable[int] = (),
        *more: str,
        file: str | PathLike[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Run the forward, backward and Viterbi algorithms, and show the trellis.

        Args:
            model: ice-cream, ice-cream-end, ice-cream-3e, or a TOML or JSON file.
            observations: The symbols seen, between spaces or commas. Or a list of numbers.
            file: Take more observations from this file.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.hmm("ice-cream", "3", "2", "1", "1", "3")
        """

    def hmm_steps(
        self,
        model: str,
        observations: str | Iterable[str] | Iterable[int] = (),
        *more: str,
        file: str | PathLike[str] | None = None,
        algorithm: Literal["forward", "viterbi", "backward", "posterior"] | Iterable[Literal["forward", "viterbi", "backward", "posterior"]] = ('forward', 'viterbi'),
        limit: int | None = None,
    ) -> Result:
        """Write out an HMM's arithmetic, one worked step for each cell of the trellis.

        Args:
            model: ice-cream, ice-cream-end, ice-cream-3e, or a TOML or JSON file.
            observations: The symbols seen, between spaces or commas. Or a list of numbers.
            file: Take more observations from this file.
            algorithm: The tables to work through.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.hmm_steps("ice-cream", "3", "2", "1", "1", "3")
        """

    def tagger(
        self,
        corpus: str,
        *,
        name: str,
        model: Literal["hmm", "features"] = "hmm",
        tags: Literal["universal", "full"] | None = None,
        test_every: int = 10,
        where: str | None = None,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Train a part-of-speech tagger on a tagged corpus.

        Args:
            corpus: The name of a corpus.
            name: The name to store it under.
            model: A trigram HMM, or a linear model over features.
            tags: The twelve universal tags, or the corpus's own. Unless given: universal for
                brown, and its own for any other corpus.
            test_every: Hold out every Nth sentence to test on; 0 holds out none.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            replace: Replace what is stored under this name.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.tagger("brown", name="full-hmm", tags="full", replace=True)
        """

    def tagger_summary(
        self,
        tagger: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Show a tagger's accuracy on its held-out sentences, tag by tag.

        Args:
            tagger: A tagger: yours, brown-hmm or brown-features.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.tagger_summary("brown-hmm")
        """

    def tag(
        self,
        tagger: str,
        text: str = "",
        *,
        file: str | PathLike[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Give each word of a text its part of speech.

        A sentence given alone, in the tagger's place, goes to built-in, which tags corpora.
        That gives universal tags and lemmas too.

        Args:
            tagger: A tagger: yours, brown-hmm or brown-features.
            text: The text.
            file: Take the text from this file.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.tag("She left the roses on the left.")
            study.tag("brown-hmm", "They refuse to permit us to obtain the refuse permit.")
        """

    def taggers(
        self,
        text: str = "",
        *,
        tagger: str | Iterable[str] = ('brown-hmm', 'brown-features'),
        file: str | PathLike[str] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Put taggers side by side on a text, and mark where they disagree.

        Args:
            text: The text.
            tagger: A tagger to show.
            file: Take the text from this file.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.taggers("The old man the boats.")
        """

    def tag_corpus(
        self,
        tagger: str,
        corpus: str,
        *,
        replace: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Tag a corpus with a tagger that was trained here, in place of the built-in one.

        A corpus that has tags of its own keeps them, and only its untagged text is tagged. Text
        that is added later is tagged by the same tagger.

        Args:
            tagger: A tagger: yours, brown-hmm or brown-features.
            corpus: The name of a corpus.
            replace: Replace the tags that the corpus has.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.tag_corpus("brown-hmm", "austen", replace=True)
        """

    def tag_confusions(
        self,
        tagger: str,
        *,
        limit: int | None = None,
    ) -> Result:
        """Count a tagger's held-out mistakes by the pair of tags confused.

        Args:
            tagger: A tagger: yours, brown-hmm or brown-features.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.tag_confusions("brown-hmm")
        """

    def tag_errors(
        self,
        tagger: str,
        *,
        true: str | None = None,
        predicted: str | None = None,
        word: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Read a tagger's held-out mistakes, those of the commonest confusion first.

        Args:
            tagger: A tagger: yours, brown-hmm or brown-features.
            true: Only words whose right tag is this.
            predicted: Only words that were given this tag.
            word: Only this word or phrase.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.tag_errors("brown-hmm", true="VERB", predicted="NOUN")
        """

    def keywords(
        self,
        corpus: str,
        reference: str | None = None,
        *,
        where: str | None = None,
        case: bool = False,
        punctuation: bool = True,
        stop_words: bool = True,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        against: str | None = None,
        counts: str | PathLike[str] | None = None,
        total: int | None = None,
        encoding: str | None = None,
        attribute: Literal["word", "lemma", "pos", "tag"] = "word",
        pos: str | None = None,
        n: int = 1,
        direction: Literal["more", "less"] = "more",
        measure: Literal["adjusted", "log-likelihood", "log-ratio"] = "adjusted",
        min_count: int = 1,
        by: str | None = None,
        min_range: int = 1,
        max_dp: float = 1.0,
        sort: Literal["range", "dp"] | None = None,
        limit: int | None = None,
    ) -> Result:
        """Find the words that set a corpus, or a part of one, apart from another.

        Args:
            corpus: The name of a corpus.
            reference: The corpus to compare with. Default: the rest of the same one.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            punctuation: Count punctuation.
            stop_words: Count stop words, such as 'the' and 'of'.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            against: Only the reference's documents that meet a condition.
            counts: Compare with this file, which has a word and its count on each line.
            total: The size of the text behind a list that is cut short. Default: its counts'
                sum.
            encoding: The list's encoding, if it is not recognised.
            attribute: Count words, lemmas, universal parts of speech, or finer tags.
            pos: Keep only one part of speech, such as ADJ or adjective.
            n: Words in each n-gram.
            direction: List the words that the corpus uses more than the reference does, or
                less.
            measure: Rank by the strength of the evidence, adjusted for bunching in a few
                documents or not, or by the size of the difference.
            min_count: The least count on the side where a word is commoner.
            by: The parts for range and DP: a field such as label or speaker, or several, as in
                title,chapter. Default: documents, or chapters or stretches of a few long ones.
            min_range: List only those that are in at least so many parts.
            max_dp: List only those whose DP is at most this; 0 is even, and 1 is all in one
                place.
            sort: Put the widest range first, or the lowest DP.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.keywords("movie-sentences", where="label=pos")
            study.keywords("shakespeare", "brown", punctuation=False)
            study.keywords("brown", where="label=romance", attribute="lemma", pos="VERB")
        """

    def trends(
        self,
        corpus: str,
        queries: str | Iterable[str] = (),
        *more: str,
        field: str | None = None,
        attribute: Literal["word", "lemma", "pos", "tag"] = "word",
        pos: str | None = None,
        by: str | None = None,
        smoothing: int | None = None,
        step: int = 1,
        where: str | None = None,
        case: bool = False,
        totals: str | PathLike[str] | None = None,
        encoding: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Plot the frequency of words, or the shares of labels, over time.

        With `attribute`, plain words in a query are lemmas or tags, and without a query the
        commonest are plotted. `pos` narrows plain words to one part of speech, and alone plots
        its rate.

        Args:
            corpus: A corpus, or the path of a Google Books Ngram export file or a folder of
                them.
            queries: A query for each line, as in: war "united states". Or values of `field`.
            field: Plot the share of each of this field's values instead, with intervals.
            attribute: Count words, lemmas, universal parts of speech, or finer tags.
            pos: Keep only one part of speech, such as ADJ or adjective.
            by: Any ordered field, or the date's year, month or day. Default: the date.
            smoothing: Average each rate with so many periods on each side. Default: 3, but 0 if
                there are under 30 periods.
            step: Pool so many years or whole numbers into one period: 10 gives decades.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            totals: An export's total counts. Default: the totalcounts file in its folder.
            encoding: An export's encoding, if it is not recognised.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.trends("speeches", "war", "peace", "free*", smoothing=5)
            study.trends("speeches", field="president", step=50)
            study.trends("brown", attribute="pos", by="label")
        """

    def style(
        self,
        corpus: str,
        *,
        by: str | None = None,
        first: int | None = None,
        word_list: str | Iterable[str] = "thing|something|anything",
        window: int = 100,
        phrase_length: int = 3,
        case: bool = False,
        show: Literal["measures", "tree", "map", "distances", "words"] = "measures",
        colour: str | None = None,
        mfw: int = 150,
        distance: Literal["burrows", "cosine"] = "burrows",
        culling: float = 0,
        stop_list: str | PathLike[str] | Iterable[str] | None = None,
        min_words: int = 1000,
        linkage: Literal["ward", "average", "complete"] = "ward",
        near: str | None = None,
        against: str | None = None,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Compare the vocabulary and style of books or groups, or draw a tree or a map of them.

        The measures come with a plot of how vocabulary grows. The tree and the map go by
        Burrows's Delta: the z-scores of the rates of the most frequent words.

        Args:
            corpus: The name of a corpus.
            by: A field; a group's documents are laid end to end. Default: title, label or year.
            first: Measure so many words of each. Default: the shortest's length, at most
                50,000; for Delta, all of them.
            word_list: A query whose rate is measured. Or a list of single words.
            window: Words in each window of the moving type-token ratio.
            phrase_length: Words in a repeated phrase.
            case: Tell capitals from small letters.
            show: The measures; or by the most frequent words a tree, a map, the table of
                distances, or those words.
            colour: Mark each text by this field. Default: author, label or genre, if there is
                one.
            mfw: How many of the most frequent words are compared.
            distance: Burrows's Delta, or cosine Delta.
            culling: Take only words that are in at least this per cent of the texts.
            stop_list: Hide these stop words, and not the language's: a file, or 'words:a an
                the'. Or a list of single words.
            min_words: Leave out texts that have fewer words, or fewer than half of `first`.
            linkage: How the tree measures between two of its branches.
            near: List the texts that are nearest to this one by Delta.
            against: With `near`, list the words in which that text differs from this one.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.style("austen", word_list="thing|something|anything")
            study.style("speeches", by="president", show="tree")
        """

    def measures(
        self,
        corpus: str,
        *,
        first: int | None = None,
        word_list: str | Iterable[str] = "thing|something|anything",
        window: int = 100,
        phrase_length: int = 3,
        case: bool = False,
        where: str | None = None,
        limit: int | None = None,
    ) -> Result:
        """Measure the style of one corpus or book, with the words or lines behind each number.

        Args:
            corpus: The name of a corpus.
            first: Only the first so many words, punctuation aside.
            word_list: A query whose rate is measured. Or a list of single words.
            window: Words in each window of the moving type-token ratio.
            phrase_length: Words in a repeated phrase.
            case: Tell capitals from small letters.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.measures("austen", where="title=Emma", first=50000)
        """

    def profile(
        self,
        corpus: str,
        word: str,
        *,
        attribute: Literal["word", "lemma"] = "word",
        pos: str | None = None,
        where: str | None = None,
        case: bool = False,
        window: int = 1,
        top: int = 4,
        limit: int | None = None,
    ) -> Result:
        """Show a word's frequency, collocates, spread over labels and time, and examples.

        Args:
            corpus: The name of a corpus.
            word: A word or phrase, or any query.
            attribute: Take the word and its collocates as they are written, or as lemmas.
            pos: Only where the word is this part of speech, such as VERB.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            case: Tell capitals from small letters.
            window: How many tokens to each side a collocate may stand.
            top: The most rows in each part.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.profile("speeches", "freedom")
        """

    def sketch(
        self,
        corpus: str,
        lemma: str,
        other: str | None = None,
        *,
        pos: str | None = None,
        where: str | None = None,
        against: str | None = None,
        relation: str | None = None,
        min_count: int = 1,
        case: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Show a word's subjects, objects, modifiers and companions, or compare two words'.

        Relations come from dependencies where the text has them, and otherwise from patterns of
        tags.

        Args:
            corpus: The name of a corpus.
            lemma: A word in its dictionary form. Another form of it will do.
            other: A second word to set beside it.
            pos: A universal tag, such as NOUN or VERB. Default: the word's commonest.
            where: Only text that meets a condition, such as 'label=pos and date<2014' or
                speaker=Hamlet.
            against: Set the text that meets this condition beside that of `where`, or beside
                the rest.
            relation: Only this one, such as object, subject_of, modifier or and_or.
            min_count: The least count of an entry, on either side.
            case: Tell capitals from small letters.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.sketch("austen", "marry")
            study.sketch("austen", "handsome", "pretty")
            study.sketch("austen", "love", pos="NOUN", against="title=Emma")
        """

    def history(
        self,
        *,
        last: int | None = None,
        save: str | PathLike[str] | None = None,
        clear: bool = False,
        overwrite: bool = False,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """List the commands that were run in the TUI, newest first, or save them as a script.

        Args:
            last: Only so many of the newest.
            save: Write them, oldest first, to this file, for `study.run`.
            clear: Forget them all, and the place where you left off.
            overwrite: Overwrite the file if it exists.
            yes: Go ahead without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.history()
        """

    def run(
        self,
        script: str | PathLike[str],
        *,
        report: str | PathLike[str] | None = None,
        step: int | None = None,
        list: bool = False,
        overwrite: bool = False,
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Run a script of commands and notes, or step through it in the TUI.

        Lines that begin with # are notes, and with ## headings. It stops at the first step that
        fails. Running it again remakes its own models, and asks before it removes or overwrites
        anything else, or writes outside the current folder.

        Args:
            script: A file with one command on each line, such as `study.history(save=...)`
                writes.
            report: Write the notes, tables and plots to this Markdown file.
            step: Give the result of this one step, after running those that it rests on.
            list: Only list the steps and notes.
            overwrite: Overwrite files of these names if they exist.
            yes: Let it do all of these without asking.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            Path("pairs.sh").write_text("# The commonest pairs.\\nfreq tweets --n 2\\n")
            study.run("pairs.sh", report="pairs.md", overwrite=True)
        """

    def lab(
        self,
        name: str | None = None,
        *,
        report: str | PathLike[str] | None = None,
        step: int | None = None,
        list: bool = False,
        overwrite: bool = False,
        save: str | PathLike[str] | None = None,
        file: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
        corpus: str | None = None,
        text: str | None = None,
        label: str | None = None,
        date: str | None = None,
        unit: str | None = None,
        plays: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
        counts: str | PathLike[str] | None = None,
        ngrams: str | PathLike[str] | None = None,
        books: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
        set: str | Iterable[str] | Mapping[str, str | float] = (),
        yes: bool = False,
        limit: int | None = None,
    ) -> Result:
        """Work through a lab, on bundled corpora or on your own files.

        A lab stores what it makes under names that begin with lab-, and never replaces a model
        or corpus of yours. In the TUI it is stepped through.

        Args:
            name: Without one, the labs are listed.
            report: Write the notes, tables and plots to this Markdown file.
            step: Give the result of this one step, after running those that it rests on.
            list: Only list the steps and notes.
            overwrite: Overwrite files of these names if they exist.
            save: Write the lab to this file as a script, to edit and `study.run`. Nothing is
                run.
            file: Your own data, in place of the lab's main corpus: whatever `study.add` reads.
            corpus: Or a corpus that you have loaded.
            text: The column of `file` with the text.
            label: Its column with the label; or "file" or "folder" to use that name.
            date: Its column with the date.
            unit: What makes a document if it is plain text: line, paragraph or file.
            plays: For movie-sentiment, Shakespeare's works.
            counts: For movie-sentiment, a list of words and counts, such as Norvig's.
            ngrams: For movie-sentiment, a Google Books Ngram export.
            books: For movie-sentiment, other text to generate from; for austen-collocations,
                books whose vocabulary to compare.
            set: Change one of the lab's settings, as NAME=VALUE. Its notes name them. Or a
                dict.
            yes: Let steps that `set` has altered do what `study.run` would ask about.
            limit: Keep only this many rows; `summary["total"]` still counts them all.

        Example:
            study.lab()
            study.lab("tweet-sentiment", report="tweet-sentiment.md", overwrite=True)
        """
