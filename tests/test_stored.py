"""The files that releases wrote still open, and predict what they did."""

import re

import pytest
from forking import call_alone
from samples import FIXTURES
from stored import check_criterion_objects, check_file, check_file_first

STORED = sorted(
    path
    for path in FIXTURES.glob("format*/**/*")
    if path.suffix in (".json", ".pickle", ".joblib")
)


def name_of(path):
    return str(path.relative_to(FIXTURES))


def modules_named_by(path):
    return tuple(re.findall(rb"cart_lit[a-z0-9_.]*|samples", path.read_bytes()))


# One pickle for each order in which pickles import our modules.
FIRST_IMPORTS = {modules_named_by(path): path for path in STORED if path.suffix != ".json"}


@pytest.mark.parametrize("path", STORED, ids=name_of)
def test_it_opens_and_predicts_as_stored(path):
    check_file(path)


@pytest.mark.compiled
@pytest.mark.parametrize("path", FIRST_IMPORTS.values(), ids=name_of)
def test_a_pickle_opens_before_cart_lit_is_imported(path):
    call_alone(check_file_first, path)


@pytest.mark.compiled
def test_a_pickle_that_holds_a_built_in_criterion_as_an_object_opens():
    call_alone(check_criterion_objects, FIXTURES / "criteria_in_format2.pickle")
