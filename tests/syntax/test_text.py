import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covergen_core.api import MergeError
from covergen_core.syntax.text import decode, encode_like, line_map, matching_lines


@given(st.binary(min_size=1))
def test_any_bytes_survive_a_round_trip(data):
    assert encode_like(data, decode(data)) == data


@pytest.mark.parametrize(
    ("original", "expected"),
    [
        (b"a\r\nb\r\n", "a\r\nb\r\né\r\n".encode()),
        (b"a\r\nb\nb\r\n", "a\r\nb\nb\r\né\r\n".encode()),
        (codecs.BOM_UTF8 + b"a\n", codecs.BOM_UTF8 + "a\né\n".encode()),
        (b"\xe9\n", b"\xe9\n\xe9\n"),
        (b"# coding: cp850\n", b"# coding: cp850\n\x82\n"),
        ("a\n".encode("utf-16"), "a\né\n".encode("utf-16")),
    ],
)
def test_new_lines_match_the_file_and_old_ones_keep_their_bytes(original, expected):
    assert encode_like(original, decode(original) + "é\n") == expected


def test_a_character_that_the_encoding_lacks_is_named():
    with pytest.raises(MergeError, match="cannot hold '€'"):
        encode_like(b"\xe9\n", "é\n€\n")


def test_lines_are_followed_across_an_insertion():
    assert line_map("a\nb\nc", "a\nnew\nb\nc") == {1: 1, 2: 3, 3: 4}


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        ("abb", "b", [(2, 0)]),
        ("ab", "bb", [(1, 1)]),
        ("abcb", "xbc", [(1, 1), (2, 2)]),
        ("a", "b", []),
    ],
)
def test_lines_that_repeat_are_paired_once(old, new, pairs):
    assert list(matching_lines(list(old), list(new))) == pairs


def test_an_encoding_that_does_not_exist_is_passed_over():
    assert decode("#coding:none\nþ".encode()) == "#coding:none\nþ"
