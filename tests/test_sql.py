"""Exported SQL, run in SQLite and DuckDB."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from samples import fitted
from sql_cases import CASES, assert_sql_is_the_model

from cart_lit import C50Classifier, CARTClassifier, CARTRegressor, export_sql
from cart_lit.exports import sql


def in_duckdb(rows, expression):
    with duckdb.connect() as database:
        database.register(
            "t", rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows)
        )
        return [
            value for (value,) in database.execute(f"SELECT {expression} FROM t").fetchall()
        ]


def in_sqlite(rows, expression):
    rows = rows.assign(
        **{name: rows[name].dt.total_seconds() for name in rows.select_dtypes("timedelta")}
    )
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("t", database)
        return [
            value for (value,) in database.execute(f"SELECT {expression} FROM t ORDER BY rowid")
        ]


DATABASES = {"duckdb": in_duckdb, "sqlite": in_sqlite}


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("case", CASES)
def test_sql_equals_the_model(case, dialect):
    assert_sql_is_the_model(case, dialect, DATABASES[dialect])


@pytest.mark.parametrize("y", [[0, 1, 1, 0], [0, 1, 1, 1], [0, 0, 0, 1]])
def test_a_stored_nan_is_missing(y):
    rows = pa.table({"x": [1, 2, 3, float("nan")]})
    assert in_duckdb(rows, export_sql(CARTClassifier().fit(rows, y))) == y


@pytest.mark.parametrize("dialect", DATABASES)
def test_nanoseconds_and_blank_times(dialect):
    rows = pd.DataFrame(
        {"t": pd.Timestamp("2024-01-01") + pd.to_timedelta([0, 1, 2, None], "ns")}
    )
    expression = export_sql(CARTClassifier().fit(rows, [0, 1, 0, 2]), dialect=dialect)
    rows = rows.astype(str).where(rows.notna()) if dialect == "sqlite" else rows
    assert DATABASES[dialect](rows, expression) == [0, 1, 0, 2]


def test_sqlite_reads_imported_text_and_refuses_an_absent_column():
    expression = export_sql(
        CARTClassifier().fit({"x": [9, 10, None]}, [0, 1, 2]), dialect="sqlite"
    )
    assert in_sqlite(pd.DataFrame({"x": ["9", "10", ""]}), expression) == [0, 1, 2]
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sqlite(pd.DataFrame({"other": [1]}), expression)


def test_sqlite_takes_its_stated_limits_and_no_more():
    rows = pd.DataFrame(
        {"t": pd.to_datetime(np.arange(2**13), unit="s"), "u": np.arange(2**13)}
    )
    model = CARTRegressor(missing="surrogate", max_depth=12).fit(rows, rows.u)
    assert in_sqlite(rows, export_sql(model, dialect="sqlite")) == model.predict(rows).tolist()
    with pytest.raises(ValueError, match="limit for sqlite is 12"):
        export_sql(model.set_params(max_depth=13).fit(rows, rows.u), dialect="sqlite")


def test_sqlite_mixes_to_its_stated_depth_and_no_more():
    def staircase(depth):
        sizes = np.linspace(60, 30, depth + 1).astype(int)
        rows = pd.DataFrame(
            {"t": pd.to_datetime(np.repeat(np.arange(depth + 1), sizes), unit="s")}
        )
        return C50Classifier(global_pruning=False).fit(
            rows, np.repeat(np.arange(depth + 1) % 2, sizes)
        ), rows

    model, rows = staircase(16)
    rows.loc[0, "t"] = None
    assert model.get_depth() == 16
    assert in_sqlite(rows, export_sql(model, dialect="sqlite")) == model.predict(rows).tolist()
    with pytest.raises(ValueError, match="limit for sqlite is 16"):
        export_sql(staircase(17)[0], dialect="sqlite")


@pytest.mark.parametrize(
    "name, options, cause",
    [
        ("cv", {"dialect": "oracle"}, "duckdb"),
        ("cv", {"output": "proba"}, "probability"),
        ("cv", {"output": "probability"}, "label must be one of"),
        ("cv", {"label": "low"}, "output='probability'"),
        ("regression", {"output": "probability"}, "regression"),
        ("cv", {"feature_names": list("aAbcdefgh")}, "can't tell 'a' from 'A'"),
        ("cv", {"feature_names": [f"{c}\0" for c in "abcdefghi"]}, "NUL"),
    ],
)
def test_refusals(name, options, cause):
    with pytest.raises(ValueError, match=cause):
        export_sql(fitted(name)[0], **options)


def test_a_tree_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(sql, "MAX_NODES", 5)
    with pytest.raises(ValueError, match="limit for duckdb is 5"):
        export_sql(fitted("learn")[0])
