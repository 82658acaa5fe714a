"""The compiled engine and the NumPy grower agree on seeded tables, with every option mixed."""

import pytest
from random_fits import compare_engines
from strategies import EXAMPLES

pytestmark = pytest.mark.compiled
SEEDS, BATCH = range(EXAMPLES * 3 // 2), 50


@pytest.mark.parametrize("first", SEEDS[::BATCH])
def test_the_engines_agree(first):
    for seed in SEEDS[first : first + BATCH]:
        compare_engines(seed)


@pytest.mark.parametrize("seed", [729, 1466, 9913])
def test_they_agree_when_one_row_has_nearly_all_the_weight(seed):
    compare_engines(seed)
