"""Both engines still grow the stored trees."""

import gzip
import json

import numpy as np
import pytest
from pinned import N_FITS, STORED, case, record

RECORDS = json.loads(gzip.decompress(STORED.read_bytes()))
BATCH = 20


@pytest.mark.parametrize(
    "engine", ["python", pytest.param("compiled", marks=pytest.mark.compiled)]
)
@pytest.mark.parametrize("first", range(0, N_FITS, BATCH))
@pytest.mark.filterwarnings("ignore:Only the chosen tree")
def test_the_trees_are_the_stored_ones(first, engine):
    for seed in range(first, first + BATCH):
        model, data = case(seed)
        if engine == "compiled" and callable(model.get_params().get("criterion")):
            continue
        found = record(model.set_params(engine=engine).fit(*data))
        assert found.keys() == RECORDS[seed].keys()
        for name, stored in RECORDS[seed].items():
            # A logarithm's last digit depends on the processor.
            np.testing.assert_allclose(
                found[name], stored, 1e-12, 1e-12, err_msg=f"{name} of fit {seed}, {model}"
            )
