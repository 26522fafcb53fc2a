"""Minimal pairs for agreement, and holding them out."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dsmtools as dsm

GRAMMAR = dsm.Grammar.elman_1991().replace(depth=10)


def ends(name, words, start):
    """Yield each place at which a category or phrase that begins at `start` can end."""
    if name in GRAMMAR.categories:
        if start < len(words) and words[start] in GRAMMAR.categories[name]:
            yield start + 1
    else:
        for rule in GRAMMAR.phrases[name]:
            yield from rule_ends(rule, words, start)


def rule_ends(rule, words, start):
    places = {start}
    for name in rule:
        places = {end for place in places for end in ends(name, words, place)}
    return places


def grammatical(sentence):
    words = sentence.split()
    return any(len(words) in rule_ends(frame, words, 0) for frame in GRAMMAR.frames)


def test_the_grammar_accepts_the_right_verb_and_refuses_the_wrong_one():
    for pair in dsm.agreement_pairs(each=6).itertuples():
        assert grammatical(f"{pair.beginning} {pair.right}")
        assert not grammatical(f"{pair.beginning} {pair.wrong}")
        assert pair.right.rstrip("s") == pair.wrong.rstrip("s")


def test_the_labels_describe_the_beginnings():
    nouns = GRAMMAR.categories["NOUN-SG"] + GRAMMAR.categories["NOUN-PL"]
    for pair in dsm.agreement_pairs(each=4).itertuples():
        words = pair.beginning.split()
        subject, *later = [word.endswith("s") for word in words if word in nouns]
        assert later == [subject != pair.attractor] * pair.clauses
        assert (words[-1] in nouns) == (pair.shape == "chain")


def test_every_kind_is_balanced_and_no_beginning_repeats():
    pairs = dsm.agreement_pairs(each=128, clauses=1)
    singular = pairs["right"].str.endswith("s").groupby([pairs["shape"], pairs["attractor"]])
    assert singular.sum().tolist() == [64] * 4
    assert pairs["beginning"].nunique() == len(pairs) == 512


def test_the_seed_fixes_the_pairs():
    first, again, other = (dsm.agreement_pairs(2, 2, seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("bad", [{"each": 3}, {"each": 130}, {"each": 0}, {"clauses": 11}])
def test_impossible_requests_are_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        dsm.agreement_pairs(**bad)


def texts(words):
    return st.lists(st.sampled_from(words), min_size=1, max_size=4).map(" ".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(texts(["a", "ab", "b"])), st.lists(texts(["a", "ab", "b", "unseen"]), max_size=3))
def test_holding_out_is_a_search_for_whole_words_inside_each_sentence(sentences, phrases):
    sentences = ["kept", *sentences]
    expected = [s.split() for s in sentences if not any(f" {p} " in f" {s} " for p in phrases)]
    assert list(dsm.hold_out(dsm.Corpus(sentences), phrases)) == expected


def test_holding_out_keeps_documents_and_records_the_step():
    corpus = dsm.Corpus.from_documents([[["a b", "c d", "e"]], [["c d"]], [["f"]]])
    kept = dsm.hold_out(corpus, ["c d"])
    assert dsm.Fixed("document").texts(kept) == [["a", "b", "e"], ["f"]]
    assert kept.source["steps"] == [{"step": "hold_out", "phrases": 1}]


@pytest.mark.parametrize(
    ("phrases", "cause"), [("a b", "a list of words"), ([" "], "a word"), (["a"], "every sentence")]
)
def test_holding_out_names_what_is_wrong(phrases, cause):
    with pytest.raises(ValueError, match=cause):
        dsm.hold_out(dsm.Corpus(["a b"]), phrases)


def test_an_embedded_subject_and_not_the_first_noun_settles_the_verb():
    for pair in dsm.agreement_pairs(each=4, clauses=2, embedded=True).itertuples():
        first, _, subject, *_ = pair.beginning.split()
        assert (first.endswith("s") != subject.endswith("s")) == pair.attractor
        last = "walk" if first.endswith("s") else "walks"
        assert grammatical(f"{pair.beginning} {pair.right} {last}")
        assert not grammatical(f"{pair.beginning} {pair.wrong} {last}")


def test_elmans_subjects_are_held_out_as_patterns_unless_asked_otherwise():
    same = ["boy who sees dogs walks", "john feeds girl who chases cats"]
    other = ["boy who sees dog walks", "boys who see dogs walk", "boy who walks sees dogs"]
    corpus, subjects = dsm.Corpus(same + other), ["boy who sees dogs"]
    assert list(map(" ".join, dsm.hold_out(corpus, subjects))) == other
    assert list(map(" ".join, dsm.hold_out(corpus, subjects, {}))) == same[1:] + other


def test_a_word_of_two_categories_stands_for_the_words_of_both():
    corpus = dsm.Corpus(["we run", "we walk", "we race", "they run", "we sit"])
    kept = dsm.hold_out(corpus, ["we run"], {"V": ["run", "walk"], "N": ["run", "race"]})
    assert list(kept) == [["they", "run"], ["we", "sit"]]
