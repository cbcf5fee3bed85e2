import numpy as np
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from rootdex.classifier.training.near_duplicates import _linked

ROWS = 30


@given(st.lists(st.tuples(st.integers(0, ROWS - 1), st.integers(0, ROWS - 1)), max_size=40))
def test_chains_of_copies_are_scipys_components(pairs):
    one, other = np.array(pairs, np.int64).reshape(-1, 2).T
    links = csr_array((np.ones(len(pairs)), (one, other)), (ROWS, ROWS))
    numbers = np.unique(_linked(ROWS, one, other), return_inverse=True)[1]
    assert numbers.tolist() == connected_components(links, directed=False)[1].tolist()
