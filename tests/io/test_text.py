import bz2
import gzip
import json
import lzma
import textwrap
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsmtools import Corpus, datasets
from publishing.checks.reading import sentences
from scripts import make_wordnet

STORY = "The café shut. We left!\nRain fell\n\nIt's well-known.\n"
SENTENCES = [["the", "café", "shut"], ["we", "left"], ["rain", "fell"], ["it's", "well-known"]]


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="story.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Corpus.read(path, **options)

    return write_and_read


@pytest.mark.parametrize(
    "words",
    [
        "кошка ест рыбу",
        "बिल्ली दूध पीती है",
        "நான் தமிழ் பேசுகிறேன்",
        "می\u200cخواهم کِتاب",
        "ශ්\u200dරී ලංකා",
        "צה״ל שָׁלוֹם",
        "고양이가 잔다",
        "col·lecció l'été rock'n'roll mother-in-law ice_cream",
        "3.14 1,000 b2b 1990s",
    ],
)
def test_words_stay_whole(words):
    assert sentences(f"«{words}»,") == [words.split()]


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("'cats'--dogs—and/or (mice)", ["cats dogs and or mice"]),
        ("don’t co\xadoperate re\u2011enter", ["don't cooperate re-enter"]),
        ("İSTANBUL ΟΔΟΣ", ["istanbul οδος"]),
        ('He said "go." Then? Wait... no', ["he said go", "then", "wait", "no"]),
        ("the U.S. army, e.g. here. a b. c", ["the u.s army e.g here", "a b", "c"]),
        ("वह आया। हम गए॥", ["वह आया", "हम गए"]),
        ("one,two\xa0three 🙂", ["one two three"]),
    ],
)
def test_punctuation_and_sentences(raw, expected):
    assert [" ".join(words) for words in sentences(raw)] == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text())
def test_composed_and_decomposed_text_agree(raw):
    raw = raw.replace("\0", " ")  # A file that has one is refused.
    assert sentences(unicodedata.normalize("NFD", raw)) == sentences(raw)


@pytest.mark.parametrize(
    "variant",
    [
        STORY,
        "\ufeff" + STORY,
        STORY.replace("\n", "\r\n"),
        STORY.replace("\n", "\r"),
        STORY.replace("\n", " \t\n"),
        STORY.encode("utf-16"),
        STORY.upper().rstrip(),
        "\n\n" + unicodedata.normalize("NFD", STORY) + "\n\n",
    ],
)
def test_variants_of_a_file_agree(read, variant):
    assert list(read(variant)) == SENTENCES
    assert read(variant, document="paragraph").bounds("document").tolist() == [0, 7, 9]


@pytest.mark.parametrize(
    ("document", "paragraphs", "documents"),
    [
        ("line", [0, 5, 7, 9], [0, 5, 7, 9]),
        ("paragraph", [0, 7, 9], [0, 7, 9]),
        ("file", [0, 7, 9], [0, 9]),
    ],
)
def test_document_units(read, document, paragraphs, documents):
    corpus = read(STORY, document=document)
    assert corpus.bounds("paragraph").tolist() == paragraphs
    assert corpus.bounds("document").tolist() == documents


def test_a_sentence_runs_over_wrapped_lines(read):
    assert list(read("Rain\nfell.\n", document="paragraph")) == [["rain", "fell"]]


def test_case_and_prepared_text(read):
    assert list(read("Bill's bill.", lower=False)) == [["Bill's", "bill"]]
    assert list(read("C++/N runs/V .\nok", tokenise=False, document="file")) == [
        ["c++/n", "runs/v", "."],
        ["ok"],
    ]


def test_a_very_long_line_is_not_cut(read):
    corpus = read("filler " * 150_000 + "x y")
    assert corpus.counts.tolist() == [150_000, 1, 1]


def test_folder_is_read_in_order_without_hidden_files(tmp_path):
    folder = tmp_path / ".visible_enough"
    for name in ("b.txt", "a/z.md", ".DS_Store", ".git/HEAD"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name[0] * 2)
    (folder / "c.GZ").write_bytes(gzip.compress(b"cc"))
    (folder / "empty.txt").touch()
    corpus = Corpus.read(folder, document="file")
    assert list(corpus) == [["aa"], ["bb"], ["cc"]]
    assert corpus.bounds("document").tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_other_encodings_must_be_named(read, encoding):
    with pytest.raises(ValueError, match=r"story\.txt.*UTF-8.*encoding option"):
        read(STORY.encode(encoding))
    assert list(read(STORY.encode(encoding), encoding=encoding)) == SENTENCES


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (gzip.compress(STORY.encode())[:-9], {"name": "a.gz"}, r"a\.gz is truncated"),
        (STORY, {"name": "a.gz"}, "misnamed"),
        ("plain".encode("utf-16-le"), {}, "encoding option"),
        ("", {}, r"story\.txt is empty"),
        ("... !\n\n", {}, r"story\.txt is empty"),
        (STORY, {"document": "page"}, "document must be one of"),
        (STORY, {"encoding": "klingon"}, "encoding 'klingon'"),
    ],
    ids=range(7),
)
def test_bad_input_is_named(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


@pytest.mark.parametrize(("name", "packing"), [("a.gz", gzip), ("a.bz2", bz2), ("a.txt.XZ", lzma)])
def test_compressed_files(read, name, packing):
    packed = packing.compress(STORY.encode())
    assert list(read(packed, name)) == SENTENCES
    with pytest.raises(ValueError, match=f"{name} is truncated"):
        read(packed[:-9], name)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.pdf", "a formatted document"),
        ("a.tar.gz", "an archive"),
        ("a.CHA", "a CHAT transcript"),
        ("a.srt", "a file of subtitles"),
        ("a.conllu", "annotated text"),
    ],
)
def test_a_file_of_another_kind_is_named(read, name, kind):
    with pytest.raises(ValueError, match=f"{name} is {kind}"):
        read("Rain fell", name)


def test_linked_folders_are_read_once_and_system_files_never(tmp_path):
    for name in ("texts/a.txt", "texts/Thumbs.db", "elsewhere/b.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name[-5])
    for name, target in [("link", "elsewhere"), ("again", "elsewhere"), ("loop", "texts")]:
        (tmp_path / "texts" / name).symlink_to(tmp_path / target)
    assert list(Corpus.read(tmp_path / "texts")) == [["a"], ["b"]]


PROSE = "The ferry left before dawn. Dr. Okoro watched the gulls and counted them twice."


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(25, 100), st.integers(3, 9))
def test_wrapping_changes_no_sentence(width, repeats):
    paragraph = " ".join([PROSE] * repeats)
    found = sentences("\n\n".join([textwrap.fill(paragraph, width)] * 2))
    assert list(map(len, found)) == [5, 9] * 2 * repeats


def test_each_file_is_wrapped_or_not(tmp_path):
    (tmp_path / "a.txt").write_text(textwrap.fill(PROSE, 36) + "\n\nThey flew off.\n")
    (tmp_path / "b.txt").write_text("man eat cookie\nwoman eat bread\nman see woman\n\ncat sleep")
    (tmp_path / "c.txt").write_text("Rain fell all day.\nWe stayed indoors.\nIt was a bore.")
    corpus = Corpus.read(tmp_path)
    assert list(map(len, corpus)) == [5, 9, 3, 3, 3, 3, 2, 4, 3, 4]
    assert np.diff(corpus.bounds("document")).tolist() == [14, 3, 3, 3, 3, 2, 4, 3, 4]


def test_abbreviations_can_be_named(read):
    assert len(read("Hr. Roth sang. Mr. Li")) == 3
    assert list(read("Hr. Roth sang.", abbreviations=["Hr."])) == [["hr", "roth", "sang"]]


@pytest.mark.parametrize("name", ["a.html", "saved"])
def test_a_web_page_gives_its_text(read, name):
    page = (
        "<!DOCTYPE html><title>Tab</title><script>var x</script><nav>Home</nav><h1>Owls</h1>"
        "<p id=a>Mice &amp; <b>v</b>oles\nhide<br><br>Caf&eacute;s shut<!-- no --><p>Dawn"
    )
    expected = [["owls"], ["mice", "voles", "hide"], ["cafés", "shut"], ["dawn"]]
    assert list(read(page, name)) == expected


def test_tags_left_in_scraped_text_are_no_words(read):
    assert list(read("Dull.<br /><br />A <i>long</i> film\n\nx < y")) == [
        ["dull"],
        ["a", "long", "film"],
        ["x", "y"],
    ]


def test_stray_quotes_between_tabs_join_no_rows(read):
    corpus = read('text\tmood\n"Never again\tbad\nFine\tgood\nA 7"\tbad\n', "a.tsv", field="text")
    assert list(corpus) == [["never", "again"], ["fine"], ["a", "7"]]


POSTS = pd.DataFrame(
    {"user": ["ann", "bo"], "Body": ['Zoë, "hi".\nRain\nfell\n\nEnd', "Body!?, ok"]}
)
JSON_LINES = "".join(json.dumps(row) + "\n" for row in POSTS.to_dict("records"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.jsonl", JSON_LINES),
        ("p.ndjson.gz", gzip.compress(JSON_LINES.encode())),
        ("p.csv", POSTS.to_csv()),
        ("p.csv", "\ufeff" + POSTS.to_csv(index=False, sep=";", lineterminator="\r\n")),
        ("p.tsv", POSTS.to_csv(index=False, sep="\t")),
    ],
    ids=range(5),
)
def test_a_named_field(read, name, content):
    corpus = read(content, name, field="Body")
    assert list(corpus) == [["zoë", "hi"], ["rain", "fell"], ["end"], ["body", "ok"]]
    assert corpus.bounds("paragraph").tolist() == [0, 4, 5, 7]
    assert corpus.bounds("document").tolist() == [0, 5, 7]
    with pytest.raises(ValueError, match=f"{name} .*'user', 'Body'.*; name .*field option"):
        read(content, name)
    with pytest.raises(ValueError, match=r"'user', 'Body'"):
        read(content, name, field="post")


@pytest.mark.parametrize(
    ("name", "content"),
    [("p.csv", "Posts\nn,text\n1,\n2,hi\n"), ("p.jsonl", '{"n": 1}\n\n{}\n{"text": "hi"}')],
)
def test_records_without_text_are_passed_over(read, name, content):
    assert list(read(content, name, field="text")) == [["hi"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.csv", "n,text\n1,well, yes\n", "line 2 has 3 cells"),
        ("p.csv", 'n,text\n1,"well\n2,no\n', "line 2 opens a quote"),
        ("p.jsonl", '{"text": "a"}\n{"text": "b', "line 2 should be one whole JSON object"),
        ("p.jsonl", '{"text": 7}', "on line 1, 'text' should be text"),
    ],
)
def test_a_bad_record_is_named(read, name, content, message):
    with pytest.raises(ValueError, match=f"{name}: {message}"):
        read(content, name, field="text")


@pytest.mark.parametrize("table", [POSTS, POSTS.to_dict("list"), POSTS.to_dict("records")])
def test_a_table_is_not_a_corpus_of_its_headings(table):
    with pytest.raises(ValueError, match=r"'user', 'Body'.*holds the text"):
        Corpus(table)


def test_missing_file_and_empty_folder(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Corpus.read(tmp_path / "nowhere")
    with pytest.raises(ValueError, match="no files"):
        Corpus.read(tmp_path)


def test_a_script_without_spaces_gets_a_warning(read):
    with pytest.warns(UserWarning, match="no spaces"):
        read("猫がソファの上で静かに眠っている。犬は庭で元気に走り回っている。")


def test_the_shipped_corpus():
    corpus = datasets.wordnet_glosses()
    assert len(corpus.bounds("document")) - 1 == 117_659  # WordNet 3.0's count of synsets
    assert (len(corpus.tokens), len(corpus)) == (1_461_734, 117_956)
    licence = datasets.WORDNET_GLOSSES.with_name("wordnet_licence.txt").read_text()
    assert "Copyright 2006 by Princeton University" in licence


def test_the_corpus_script_leaves_out_synonyms(tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        entry = f'0001 03 n 02 sofa 0 couch 0 000 | a {part}; "an example"  '
        (tmp_path / f"data.{part}").write_text(f"  1 The licence  \n{entry}\n")
    licence, glosses = make_wordnet.extract(tmp_path)
    assert licence == ["The licence"]
    assert glosses == [f'a {part}; "an example"' for part in ("noun", "verb", "adj", "adv")]


def test_one_full_stop_does_not_join_short_lines():
    lines = ["the robin flies", "the robin sings", "the dog barks", "the bat flies."]
    assert len(sentences("\n".join(lines))) == 4


def test_lines_that_start_with_capitals_are_not_wrapped_prose():
    lines = [
        "U.S. markets close higher after a week of heavy losses in technology",
        "Storm leaves thousands without power along the northern coast",
        "Scientists find a new species of frog in the forests of Peru",
    ]
    assert len(sentences("\n".join(lines * 20))) == 60
    assert len(sentences("He was thirsty. He drank some\nShe was tired. She went to")) == 4


def test_an_indent_starts_a_paragraph(read):
    corpus = read(5 * (textwrap.fill(PROSE, 40, initial_indent="    ") + "\n"))
    assert len(corpus.bounds("document")) - 1 == 5


def test_markup_neither_joins_words_nor_adds_any(read):
    page = "<html><header>Home</header><main>Cats n<b>a</b>p</main><footer>Contact</footer>"
    assert list(read(page, "page.html")) == [["home"], ["cats", "nap"], ["contact"]]
    assert list(read("text\ncats &amp; dogs", "a.csv", field="text")) == [["cats", "dogs"]]
