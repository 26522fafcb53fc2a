"""Pretrained models: their numbers, their words and their files."""

import json
from functools import partial

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import save_file
from scipy.special import softmax

import dsmtools as dsm
from dsmtools.tools import cli
from tests.helpers.checkpoints import (
    LAYERS,
    LENGTH,
    PIECES,
    reference_llama,
    reference_states,
    write_bert,
    write_gpt2,
    write_llama,
)

START = "<|endoftext|>"
SPACED = np.array([piece.startswith("Ġ") for piece in PIECES])


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    weights = write_gpt2(folder)
    return dsm.pretrained(folder), weights


@pytest.fixture(scope="module", params=["gpt2", "llama"])
def either(request, tmp_path_factory):
    """A model of each family, with references for its states and its predictions."""
    folder, llama = tmp_path_factory.mktemp("either"), request.param == "llama"
    weights = (write_llama if llama else write_gpt2)(folder)
    states = partial(reference_llama if llama else reference_states, weights)
    output = weights["lm_head.weight" if llama else "wte.weight"]
    return dsm.pretrained(folder), states, lambda x: softmax(states(x)[-1] @ output.T, axis=1)


def vector(space, word):
    return space.vectors[space.words.index(word)]


def configure(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_states_and_predictions_match_the_reference(either):
    model, pieces = either[0], [START, "the", "Ġcat", "s", "Ġdog"]
    states, chances = either[1](pieces), either[2](pieces)
    assert model.pieces("the cats dog") == [START, "the", " cat", "s", " dog"]
    assert_allclose(model.states("the cats dog"), states, atol=1e-4)
    assert_allclose(model.probabilities(["the", "cats", "dog"]), chances, atol=1e-5)
    assert model.predict("the cats")[" dog"] == pytest.approx(
        chances[3, PIECES.index("Ġdog")], 1e-3
    )
    bits = [-np.log2(chances[i, PIECES.index(x)]) for i, x in enumerate(pieces[1:])]
    surprisal = model.surprisal(" the  cats\ndog")
    assert list(surprisal.index) == ["the", "cats", "dog"]
    ends = -np.log2(chances @ SPACED)
    cats = bits[1] - ends[1] + bits[2] + ends[3]
    assert_allclose(surprisal, [bits[0] + ends[1], cats, bits[3] - ends[3] + ends[4]], atol=1e-4)


def test_a_list_is_separate_texts_and_a_last_space_is_nothing(either):
    model, texts = either[0], ["the cat", "the dog cat"]
    apart = [x for text in texts for x in model.surprisal(text)]
    np.testing.assert_allclose(model.surprisal(texts), apart, rtol=1e-6)  # single precision
    assert model.predict("the cat ").equals(model.predict("the cat"))


def test_a_long_text_is_read_in_windows_that_overlap_by_half(either, monkeypatch):
    monkeypatch.setattr("dsmtools.neural.pretrained.model._CHUNK", 5)
    model, _, chances = either
    words = ["the", *np.random.default_rng(0).choice(["cat", "dog", "the"], 70).tolist()]
    pieces = [START, "the", *("Ġ" + word for word in words[1:])]
    firsts = [1] * LENGTH + [17] * 16 + [33] * 16 + [49] * 8
    rows = [chances([START, *pieces[first : i + 1]])[-1] for i, first in enumerate(firsts)]
    whole = [
        before[PIECES.index(piece)] / (before @ SPACED) * (after @ SPACED)
        for before, piece, after in zip(rows[1:], pieces[2:], rows[2:], strict=False)
    ]
    assert_allclose(model.surprisal(words)[1:], -np.log2(whole), atol=1e-3)
    assert model.predict(words)[" cat"] == pytest.approx(rows[-1][PIECES.index("Ġcat")], 1e-3)


def test_writing_with_a_cache_gives_what_rereading_gives(either):
    model, text = either[0], "the" + " cat" * 25  # The window moves while it writes.
    ids = list(model.ids(text))
    for _ in range(30):
        ids.append(model._next(np.array(ids), {}).argmax())
    expected = model._text(ids[27:])
    assert len(expected) > 20
    written = model.generate(text, 3, temperature=0)
    assert len(written) > 8
    assert expected.startswith(written)
    assert model.generate(text, seed=1) == model.generate(text, seed=1) != model.generate(text)


def test_next_words_are_whole_words(either):
    model, _, chances = either
    rows = chances([START, "the", "Ġcat", "s"])
    ends = rows @ [not piece[0].isalnum() for piece in model.vocabulary]
    cat, s = rows[1, PIECES.index("Ġcat")], rows[2, PIECES.index("s")]
    assert_allclose(
        model.next_words("the", ["cats", "cat"]), [cat * s * ends[3], cat * ends[2]], 1e-3
    )


def test_a_chat_has_its_marks_read_as_marks(tmp_path):
    write_llama(tmp_path)
    turn = START + "{{ x.role[0] }} {{ x.content }}"
    template = "{% for x in messages %}" + turn + "{% endfor %}"
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"chat_template": template}))
    model = dsm.pretrained(tmp_path)
    assert model.pieces(model.chat("cat", "dog")) == [START, "s", " dog", START, "u", " cat"]


def test_untrained_weights_are_small_and_seeded(tmp_path):
    write_llama(tmp_path)
    first, same, other = (dsm.pretrained(tmp_path, untrained=True, seed=x) for x in (0, 0, 1))
    assert first.weights["wte.weight"].std() == pytest.approx(0.02, 0.05)
    assert (first.weights["norm.weight"] == 1).all()
    assert_array_equal(first.states("the cat"), same.states("the cat"))
    assert not np.allclose(first.states("the cat"), other.states("the cat"))


def test_attention_is_shared_out_over_the_past(either):
    attention = either[0].attention("the cat", start=False)
    assert attention.shape == (LAYERS, either[0].heads, 2, 2)
    assert_allclose(attention.sum(-1), 1, atol=1e-6)
    assert not attention[..., 0, 1].any()


def test_what_the_vocabulary_shares_is_removed_whatever_the_words(tiny):
    model, table = tiny[0], tiny[1]["wte.weight"]
    rest = np.linalg.svd(table - table.mean(0))[2][3:]
    expected = (table[PIECES.index("Ġcat")] - table.mean(0)) @ rest.T @ rest
    assert_allclose(model.space(["cat"]).vectors[0], expected, atol=1e-4)
    together = model.space(["cat_dog", "cat dog", "the"], layer=1)
    assert_allclose(together.vectors[0], together.vectors[1], atol=1e-4)
    assert_allclose(vector(together, "the"), model.space(["the"], layer=1).vectors[0], atol=1e-4)


def test_words_are_read_after_a_space_and_keep_their_case(tiny):
    model, weights = tiny
    row = dict(zip(PIECES, weights["wte.weight"], strict=True))
    space = model.space(["the", "cats", "Cat", "cat"], raw=True)
    assert_array_equal(vector(space, "the"), row["Ġthe"])
    assert_allclose(vector(space, "cats"), (row["Ġcat"] + row["s"]) / 2)
    assert space.settings["split"] == {"cats": [" cat", "s"], "Cat": [" ", "C", "a", "t"]}
    assert_array_equal(model.space(["cats"], pieces="last", raw=True).vectors, [row["s"]])
    assert model.space(["cats", "cat"], pieces="single").words == ("cat",)


def test_layers_average_over_templates_and_pieces(either):
    model, states, _ = either
    alone, after = states([START, "Ġcat", "s"]), states([START, "the", "Ġcat", "s"])
    expected = (alone[:, -2:].mean(1) + after[:, -2:].mean(1)) / 2
    options = {"contexts": ["{}", "the {} is unseen"], "raw": True}
    spaces = model.spaces(["dog", "cats", "cat"], **options)
    assert_allclose([vector(x, "cats") for x in spaces], expected, atol=1e-4)
    assert_allclose(model.space(["cats"], layer=1, **options).vectors[0], expected[1], atol=1e-4)


def test_sentences_give_each_word_its_own_uses(tiny):
    model, weights = tiny
    with pytest.warns(UserWarning, match="left out.*'yak'"):
        space = model.space(
            ["cat", "yak"], layer=2, contexts=["the cat.", "the dog cat", "the"], raw=True
        )
    uses = [START, "the", "Ġcat"], [START, "the", "Ġdog", "Ġcat"]
    expected = np.mean([reference_states(weights, x)[2, -1] for x in uses], axis=0)
    assert_allclose(space.vectors, [expected], atol=1e-4)
    assert space.settings["missing"] == ["yak"]


def test_a_long_context_loses_its_beginning(tiny):
    model, weights = tiny
    space = model.space(["cat"], layer=1, contexts=["the" + " dog" * 99 + " {}"], raw=True)
    expected = reference_states(weights, [START, *["Ġdog"] * (LENGTH - 2), "Ġcat"])[1, -1]
    assert_allclose(space.vectors[0], expected, atol=1e-4)


def test_the_order_of_words_has_no_effect(tiny):
    words = [a + b + c for a in "cdxyzuv" for b in "aoiue" for c in "tgmnpr"]
    first, second = (tiny[0].space(x, layer=2) for x in (words, words[::-1]))
    assert_array_equal(first.vectors, [vector(second, word) for word in first.words])


def test_a_mark_in_a_text_is_only_text(tiny):
    assert "".join(tiny[0].pieces(START, start=False)) == START
    assert len(tiny[0].ids(START, start=False)) > 1


def test_a_space_can_be_saved(tiny, tmp_path):
    space = tiny[0].space(["cat", "cats"], layer=np.int64(1))
    space.save(tmp_path / "a.npz")
    again = dsm.Space.load(tmp_path / "a.npz")
    assert_array_equal(again.vectors, space.vectors)
    assert (again.settings["layer"], again.settings["split"]) == (1, space.settings["split"])


def test_bert_gives_its_input_embeddings(tmp_path):
    table = write_bert(tmp_path)
    model = dsm.pretrained(str(tmp_path))
    with pytest.warns(UserWarning, match="left out"):
        space = model.space(["CAT", "dogs", "ice cream", "Café", "yak", " "], raw=True)
    found = [vector(space, x) for x in ("CAT", "dogs", "ice cream", "Café")]
    assert_allclose(found, [table[1], table[2:4].mean(0), table[4:6].mean(0), table[6]])
    assert space.settings["missing"] == ["yak", " "]
    with pytest.raises(ValueError, match="only the GPT-2 and Llama"):
        model.space(["cat"], layer=1)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float64])
def test_shards_of_any_precision(tmp_path, dtype):
    weights = {name: x.astype(dtype) for name, x in write_gpt2(tmp_path).items()}
    (tmp_path / "model.safetensors").unlink()
    files = {f"transformer.{name}": f"{i % 3}.safetensors" for i, name in enumerate(weights)}
    for file in set(files.values()):
        keys = [key for key in files if files[key] == file]
        save_file({key: weights[key.partition(".")[2]] for key in keys}, tmp_path / file)
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
    expected = reference_states(weights, [START, "the", "Ġcat"])
    assert_allclose(dsm.pretrained(tmp_path).states("the cat"), expected, atol=1e-4)
    (tmp_path / "1.safetensors").unlink()
    with pytest.raises(FileNotFoundError, match=r"no 1\.safetensors"):
        dsm.pretrained(tmp_path)


def test_output_vectors_may_be_separate(tmp_path):
    weights = write_gpt2(tmp_path)
    output = weights["wte.weight"][::-1].copy()
    save_file(weights | {"lm_head.weight": output}, tmp_path / "model.safetensors")
    configure(tmp_path, tie_word_embeddings=False)
    expected = softmax(reference_states(weights, [START])[-1] @ output.T)
    assert_allclose(dsm.pretrained(tmp_path).probabilities(""), expected, atol=1e-5)


def test_pickles_are_refused(tmp_path):
    write_gpt2(tmp_path)
    pickle = (tmp_path / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    for path in tmp_path, pickle:
        with pytest.raises((OSError, ValueError), match="only safetensors"):
            dsm.pretrained(path)
    index = {"weight_map": {"wte.weight": pickle.name}}
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(OSError, match="only safetensors"):
        dsm.pretrained(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "mistral"}, "'mistral'"),
        ({"hidden_act": "relu"}, "hidden_act='relu'"),
        ({"attention_bias": True}, "attention_bias=True"),
        ({"head_dim": 8}, "head_dim=8"),
        ({"rope_scaling": {"type": "linear"}}, "rope_scaling="),
        ({"rope_parameters": {"rope_type": "llama3"}}, "rope_type='llama3'"),
        ({"num_hidden_layers": None}, "num_hidden_layers"),
        ({"num_hidden_layers": 3}, r"lacks layers\.2"),
        ({"hidden_size": 8}, "in the shape"),
        ({"vocab_size": 10**12}, "over the limit"),
    ],
)
def test_a_wrong_description_is_named(tmp_path, change, message):
    write_llama(tmp_path)
    configure(tmp_path, **change)
    with pytest.raises(ValueError, match=message):
        dsm.pretrained(tmp_path)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_cut_or_missing_file_is_named(tmp_path, name):
    write_gpt2(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-20])
    with pytest.raises(ValueError, match=name):
        dsm.pretrained(tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(FileNotFoundError, match=f"has no {name}"):
        dsm.pretrained(tmp_path)


def test_quantised_weights_are_refused(tmp_path):
    weights = write_gpt2(tmp_path) | {"ln_f.bias": np.ones(8, "i1")}
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match="quantised"):
        dsm.pretrained(tmp_path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: x.space("cat"), "list of words"),
        (lambda x: x.space([]), "none of the words"),
        (lambda x: x.space(["cat"], layer=3), "at most 2"),
        (lambda x: x.space(["cat"], layer=-1), "layer"),
        (lambda x: x.space(["cat"], contexts=["{}"]), "give a layer"),
        (lambda x: x.space(["cat"], 1, contexts="a {}"), "list of texts"),
        (lambda x: x.space(["cat"], 1, contexts=["a {}", "a cat"]), "mixes"),
        (lambda x: x.space(["cat"], pieces="first"), "pieces"),
        (lambda x: x.states(" cat" * LENGTH), f"1 to {LENGTH} pieces"),
        (lambda x: x.surprisal(" "), "no words"),
        (lambda x: x.predict(["the cat", "the dog"]), "not 2 texts"),
        (lambda x: x.chat("hello"), "no chat format"),
        (lambda x: x.generate("the", temperature=-1), "temperature"),
        (lambda x: x.predict(3), "expected a text"),
    ],
)
def test_bad_arguments(tiny, call, message):
    with pytest.raises(ValueError, match=message):
        call(tiny[0])


def test_evaluate_takes_a_model_and_a_layer(tmp_path, capsys):
    write_gpt2(tmp_path / "tiny")
    name = f"pretrained:{tmp_path / 'tiny'}"
    assert cli.main(["evaluate", name, f"{name}:1", "wordsim353-sim"]) == 0
    model, task = dsm.pretrained(tmp_path / "tiny"), dsm.PairTask("wordsim353-sim")
    for line, layer in zip(capsys.readouterr().out.splitlines(), [None, 1], strict=True):
        assert f": rho {task.score(model.space(task.words, layer)):.3f}," in line


@pytest.mark.parametrize(
    ("name", "bits"),
    [
        ("distilgpt2", [6.565, 14.455, 0.758, 2.493, 14.187, 1.563, 7.460, 1.097, 5.924]),
        ("SmolLM2-135M", [5.156, 14.866, 1.263, 4.043, 12.440, 1.834, 7.566, 0.663, 5.539]),
    ],
)
def test_real_models_agree_with_minicons(name, bits):
    """The bits are from minicons 0.3.39 with bow_correction, on transformers 5.27."""
    try:
        model = dsm.pretrained(name, download=False)
    except FileNotFoundError as error:
        pytest.skip(str(error))
    assert_allclose(model.surprisal("The keys to the cabinet are on the table"), bits, atol=1e-3)
