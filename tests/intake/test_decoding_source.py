"""However source was saved, its UTF-8 form is the same program, line for line."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.text.decoding import decode, decode_source

quick = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("head", "word", "saved_as"),
    [
        ("# -*- coding: latin-1 -*-", "Zoë", "latin-1"),
        ("#!/usr/bin/python\n# vim: fileencoding=koi8-r", "Зоя", "koi8-r"),
        ("\n# coding=shift_jis", "表", "shift_jis"),
        ("# coding: utf-8", "Zoë", "cp1252"),
        ("# coding: latin-1", "Zoë", "utf-8"),
        ("# coding: ascii", "Zoë", "cp1252"),
        ("# coding: cp1252", "Zoë", "utf-8-sig"),
        ("# coding: utf-16", "Zoë", "utf-16"),
        ("# coding: nonsense", "Zoë", "cp1252"),
        ("# coding: hex", "Zoë", "cp1252"),
        ("# coding: utf-7", "+AGE-", "utf-8"),
        ("# Coding style: encoding: first try", "Zoë", "utf-32"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_cookies_true_or_false(head, word, saved_as, newline):
    source = f"{head}\nWORD = '{word}'\n"
    text = decode_source(source.replace("\n", newline).encode(saved_as)).text
    assert ast.dump(ast.parse(text.encode())) == ast.dump(ast.parse(source))
    assert text.lower() == source.lower()  # nothing moved, so style findings stay put


def test_what_only_looks_like_a_cookie_is_kept():
    source = "TEXT = '''\n# coding: latin-1'''\n"
    assert decode_source(source.encode()) == (source, ())


def test_one_nul_byte_is_not_utf16():
    assert decode(b"x = 1\0\ny = 2\n").text == "x = 1\0\ny = 2\n"


@quick
@given(
    st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=8),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_unicode_encodings_round_trip(word, encoding, newline):
    text = f"def greet():\n    return 1  # {word}\n"
    assert decode(text.replace("\n", newline).encode(encoding)).text == text


@quick
@given(st.sampled_from([b"", b"\xff\xfe", b"# coding: idna\n", b"# coding: utf-7\n"]), st.binary())
def test_any_bytes_decode_to_text_that_can_be_saved(start, rest):
    assert b"\r" not in decode_source(start + rest).text.encode()
