import bz2
import json
import lzma
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy import sparse

import dsmtools as dsm
from dsmtools import Space
from dsmtools._utils import dense
from dsmtools.io.vectors import VERSION
from tests.helpers import DATA

SPACE = Space(["cat", "café", "кот", "1", "a\xa0b"], np.random.default_rng(0).normal(size=(5, 3)))
SINGLE = SPACE.vectors.astype(np.float32)


def load_text(tmp_path, content, **options):
    (tmp_path / "v.txt").write_bytes(content.encode())
    return Space.load(tmp_path / "v.txt", **options)


@pytest.mark.parametrize("model", [dsm.HAL(), dsm.VSM(), dsm.LSA(2), dsm.PPMISVD(2), dsm.CBOW(2)])
@pytest.mark.parametrize("name", ["space.npz", "space"])
def test_npz_keeps_everything(tmp_path, model, name):
    space = model.fit([["ice cream", "melts"], ["ice", "melts", "fast"], ["fast", "ice", "ice"]])
    space.save(tmp_path / name)
    loaded = Space.load(tmp_path / name)
    for part in ("words", "columns", "settings"):
        assert getattr(loaded, part) == getattr(space, part)
    for part in ("vectors", "contexts", "readout"):
        before, after = getattr(space, part), getattr(loaded, part)
        assert type(after) is type(before)
        np.testing.assert_array_equal(dense(after), dense(before), strict=True)


def test_format_1_still_opens():
    # Never remake this file: it stands for those that readers have saved.
    space = Space.load(DATA / "space_format_1.npz")
    assert (space.words, space.columns) == (("café", "ice cream"), ("x", "y", "z"))
    assert space.vectors.toarray().tolist() == [[1, 0, 2], [0, 3, 0]]
    assert space.contexts.tolist() == [[0.5, 0, 1], [2, 1, 0]]
    assert space.association("ice cream", "café") == 3
    assert space.settings == {"model": "example", "dim": 3}


def test_format_2_still_opens():
    # Never remake this file either.
    space = Space.load(DATA / "space_format_2.npz")
    assert (space.words, space.columns) == (("café", "ice cream"), ("x", "y"))
    assert space.vectors.tolist() == [[1, 2], [3, 4]]
    assert space.contexts.toarray().tolist() == [[0, 5], [6, 0]]
    assert space.association_matrix().tolist() == [[0.25, 0.75], [0.5, 0.5]]
    assert space.settings == {"model": "example", "source": {"file": "a.txt"}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.bin", "2 2\nowl 0.5 1.0\nbat 2.0 0.5\n"),
        ("v.csv", "word,d1,d2\nowl,0.5,1\nbat,2,0.5\n"),
        ("v.csv", "Word;x;y\nowl;0,5;1\nbat;2;0,5\n"),
        ("v.csv", "owl,0.5,1\nbat,2,0.5\n"),
        ("v.tsv", "word\t0\t1\nowl\t0.5\t1\nbat\t2\t0.5\n"),
        ("v.txt", "\t1\t2\nowl\t0.5\t1\nbat\t2\t0.5\n"),
    ],
)
def test_headings_are_no_word_and_text_is_not_binary(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    space = Space.load(tmp_path / name)
    assert (space.words, space.vectors.tolist()) == (("owl", "bat"), [[0.5, 1], [2, 0.5]])


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.npz", "v.csv"])
@pytest.mark.parametrize("content", ["The owl flew.\n", "owl 0.5 1\n", "1 2\nbuckle my shoe\n"])
def test_saving_replaces_only_a_space(tmp_path, name, content):
    (path := tmp_path / name).write_text(content)
    with pytest.raises(FileExistsError, match="force=True"):
        SPACE.save(path)
    assert path.read_text() == content
    SPACE.save(path, force=True)
    Space(["new"], [[1]]).save(path)
    assert Space.load(path).words == ("new",)


def test_newer_foreign_and_pickled_files_are_refused(tmp_path):
    path = tmp_path / "v.npz"
    SPACE.save(path)
    with np.load(path) as file:
        arrays = dict(file)
    header = json.loads(arrays["header"].tobytes()) | {"version": VERSION + 1}
    for changed, message in [
        (arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}, "newer"),
        ({"vectors": arrays["vectors"]}, "not written by Space.save"),
        (arrays | {"vectors": arrays["vectors"].astype(object)}, "damaged.*pickle"),
    ]:
        np.savez(path, **changed)
        with pytest.raises(ValueError, match=rf"v\.npz.*{message}"):
            Space.load(path)


@pytest.mark.filterwarnings("ignore:.*no line end")
@pytest.mark.parametrize("name", ["v.npz", "v.txt", "v.bin", "v.vec.gz", "v.bin.gz"])
def test_a_file_cut_anywhere_is_refused_by_name(tmp_path, name):
    path = tmp_path / name
    SPACE.save(path)
    whole = path.read_bytes()
    # The last byte of a plain file is a line end, which holds no data.
    for length in range(len(whole) - (name in ("v.txt", "v.bin"))):
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=rf"{name}.*(truncated|empty)"):
            Space.load(path)


def test_a_missing_line_end_alone_gets_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="line 2 has no line end"):
        assert load_text(tmp_path, "a 1 2\nb 0.25 0.75").vector("b").tolist() == [0.25, 0.75]


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz", "v.bin.gz"])
def test_files_pass_to_gensim_and_back(tmp_path, name):
    path, binary = str(tmp_path / name), ".bin" in name
    SPACE.save(path)
    ours = Space.load(path)
    keyed = KeyedVectors.load_word2vec_format(path, binary=binary)
    keyed.save_word2vec_format(path, binary=binary)
    for space in (ours, Space.from_gensim(keyed), Space.load(path)):
        assert space.words == SPACE.words
        np.testing.assert_array_equal(space.vectors, SINGLE)
    assert Space.load(path, limit=2).words == SPACE.words[:2]


def test_keyed_vectors_agree_and_are_copies():
    space = Space(SPACE.words, SINGLE.copy())
    keyed = space.to_gensim()
    assert keyed.most_similar("cat", topn=1)[0][0] == space.neighbors("cat", 1)[0][0]
    back = Space.from_gensim(keyed)
    keyed.vectors[:] = 0
    assert space.vectors.tolist() == back.vectors.tolist() == SINGLE.tolist()


def test_a_sparse_space_is_written_in_full(tmp_path):
    Space(["a", "b"], sparse.csr_array([[0, 1.5], [2, 0]])).save(tmp_path / "v", "word2vec")
    assert (tmp_path / "v").read_text() == "2 2\na 0 1.5\nb 2 0\n"


@pytest.mark.parametrize(
    "content",
    [
        "cat 1 2\n. . . 3 -4e0\n",
        "\ufeff2 2\r\ncat 1 2 \r\n. . . 3 -4 \r\n\r\n",
        "\ncat\t1\t2\n\n. . .  3.0  -4.0\n",
    ],
)
def test_variants_of_text_agree(tmp_path, content):
    space = load_text(tmp_path, content)
    assert (space.words, space.vectors.tolist()) == (("cat", ". . ."), [[1, 2], [3, -4]])


@pytest.mark.parametrize("name", ["v.vec.bz2", "v.bin.XZ"])
def test_other_compressions(tmp_path, name):
    SPACE.save(tmp_path / name)
    assert (bz2 if "bz2" in name else lzma).decompress((tmp_path / name).read_bytes())[:3] == b"5 3"
    np.testing.assert_array_equal(Space.load(tmp_path / name).vectors, SINGLE)


@pytest.mark.parametrize(("word", "why"), [("猫".encode()[:2], "another encoding"), (b"", "blank")])
@pytest.mark.parametrize("name", ["v.vec", "v.bin", "glove.txt"])
def test_one_bad_word_does_not_spoil_a_file(tmp_path, name, word, why):
    numbers = np.array([1, 2], "<f4").tobytes() if name == "v.bin" else b"1.0 2.0"
    body = b"".join(w + b" " + numbers + b"\n" for w in [word, b"owl", b"bat"])
    (tmp_path / name).write_bytes(body if name == "glove.txt" else b"3 2\n" + body)
    with pytest.warns(UserWarning, match=f"skipped 1 of its words.*{why}"):
        space = Space.load(tmp_path / name)
    assert (space.words, space.vectors.tolist()) == (("owl", "bat"), [[1, 2], [1, 2]])


def test_a_bad_vector_does_not_spoil_a_file(tmp_path):
    with pytest.warns(UserWarning, match=r"'a'.*not finite"):
        assert load_text(tmp_path, "2 1\na nan\nb 2\n").words == ("b",)


def test_words_in_another_encoding(tmp_path):
    (tmp_path / "v.vec").write_bytes("2 1\nGröße 1\nab 2\n".encode("latin-1"))
    assert Space.load(tmp_path / "v.vec", encoding="latin-1").words == ("Größe", "ab")


def test_files_of_other_kinds_are_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("v.50d.txt", "owl 1 2\n")
    (tmp_path / "v.tsv").write_text("1.5\t2\t3\n-2.5\t1\t0\n")
    SPACE.to_gensim().save(str(tmp_path / "v.kv"))
    for path, kind in [
        (tmp_path / "v.zip", "unpack it first"),
        (tmp_path / "v.tsv", "numbers but no words"),
        (tmp_path / "v.kv", "pickle.*from_gensim"),
        (datapath("lee_fasttext.bin"), "fastText model.*load_facebook_vectors"),
        (datapath("lee_fasttext_new.bin"), "fastText model.*load_facebook_vectors"),
    ]:
        with pytest.raises(ValueError, match=kind):
            Space.load(path)


def test_glove_that_looks_like_a_header(tmp_path):
    assert load_text(tmp_path, "7 1\n8 2\n", format="glove").words == ("7", "8")


def test_repeated_words_keep_the_first_vector(tmp_path):
    with pytest.warns(UserWarning, match=r"1 of its words.*a repeat"):
        assert load_text(tmp_path, "2 1\ncaf\xe9 1\ncafe\u0301 2\n").vectors.tolist() == [[1]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 3\n", "line 2"),
        ("a 1 2\nb 3 4 5\n", "line 2"),
        ("a 1 2\nb 3.25 4.1", "truncated"),
        ("a 1,5 2,5\n", "decimal points"),
        ("a,1,2\n", "line 1"),
        ("2 1\nroute 66 1\nb 2\n", "line 2"),
        ("1 1\na 1\nb 2\n", "promises 1 words"),
        ("9000000000000 300\n", "truncated"),
    ],
)
def test_bad_text_is_named(tmp_path, content, message):
    with pytest.raises(ValueError, match=rf"v\.txt.*{message}"):
        load_text(tmp_path, content)


def test_a_misleading_name_points_to_the_format_option(tmp_path):
    SPACE.save(path := tmp_path / "v.w2v", "word2vec-binary")
    with pytest.raises(ValueError, match="format option"):
        Space.load(path)
    assert Space.load(path, "word2vec-binary").words == SPACE.words


@pytest.mark.parametrize(
    ("name", "space", "message"),
    [
        ("v.txt", Space(["ice cream"], [[1]]), "'ice cream' has a space"),
        ("v.bin", Space(["ice cream"], [[1]]), "'ice cream' has a space"),
        ("v.npz", Space(["a"], [[1]], settings={"f": print}), "settings must be"),
    ],
)
def test_a_failed_save_leaves_the_old_file(tmp_path, name, space, message):
    SPACE.save(tmp_path / name)
    with pytest.raises(ValueError, match=message):
        space.save(tmp_path / name)
    assert Space.load(tmp_path / name).words == SPACE.words
    assert [path.name for path in tmp_path.iterdir()] == [name]
