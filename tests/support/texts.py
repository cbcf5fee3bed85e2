"""Texts with every feature that the tokenizer has a rule for."""

from hypothesis import strategies as st

_PIECES = [
    *"aeıiİIçĞöŞüñÑâÎéßﬁəЖжΣ中",
    *"  \n.,-‐)'’\"”\x92\u00ad\u200b\u0307\u0327\u0308\u0302😀<>&;",
    *"0123",
    *["kitap", "ANKARA", "Van", "da", "ren", "KO", "etxe", "ve", "eta", "bir", "'Nın", "'I", "'İN"],
    *["<b>", "</B>", "<p class='x'>", "<br/>", "<!-- c -->", "<style>p{}</style>", "<o:p>"],
    *["&uuml;", "&amp;", "&#351;", "&#x2019;", "&nbsp;", "&scedil;", "&lt;", "&bogus;"],
]


def messy_texts():
    return st.lists(st.sampled_from(_PIECES), max_size=30).map("".join)
