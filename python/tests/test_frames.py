import hashlib

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from manual.pages import blocks

from hashmill import hash_array
from hashmill.polars import hash_column

ROWS = ["", None, "a\0b", "Grøstl 🦀", *("x" * length for length in range(140))]
MD5 = [None if row is None else hashlib.md5(row.encode()).hexdigest() for row in ROWS]


@pytest.fixture(scope="module")
def manual():
    """Runs the manual's examples, and gives the names that they define."""
    names = {}
    for block in blocks("docs/columns.md"):
        exec(block.code, names)
    return names


@pytest.mark.parametrize("algorithm", ["md5", "sha1", "sha256"])
def test_the_duckdb_recipe_equals_duckdb(manual, algorithm):
    connection = manual["connection"]
    connection.register("words", pa.table({"word": ROWS * 30}))
    query = f"SELECT hashmill_{algorithm}(word), {algorithm}(word) FROM words"
    ours, theirs = zip(*connection.sql(query).fetchall(), strict=True)
    assert ours == theirs


def test_a_duckdb_relation():
    relation = duckdb.from_arrow(pa.table({"word": ROWS}))
    assert pa.array(hash_array("md5", relation)).to_pylist() == MD5


@pytest.mark.parametrize("dtype", ["str", "string[pyarrow]", object, "category"])
def test_pandas(dtype):
    series = pd.Series(ROWS, dtype=dtype)
    for source in series, series.to_frame():
        result = pd.Series.from_arrow(hash_array("md5", source))
        assert [None if pd.isna(row) else row for row in result] == MD5


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("hex", [True, False])
@pytest.mark.parametrize("dtype", [pl.String, pl.Binary, pl.Categorical, pl.Enum(ROWS[2:])])
def test_polars_queries(engine, hex, dtype):
    frame = pl.concat([pl.DataFrame({"word": ROWS}).cast(dtype)] * 3, rechunk=False)
    query = frame[1:].lazy().select(hash_column("md5", "word", hex=hex))
    result = query.collect(engine=engine)
    assert query.collect_schema() == result.schema == {"word": pl.String if hex else pl.Binary}
    expected = MD5 if hex else [row and bytes.fromhex(row) for row in MD5]
    assert result["word"].to_list() == (expected * 3)[1:]


def test_polars_groups_empty_frames_and_nulls():
    frame = pl.DataFrame({"word": ROWS, "group": 1, "nothing": None})
    expression = hash_column("md5", pl.col("word"))
    assert frame.group_by("group").agg(expression)["word"].to_list() == [MD5]
    assert frame.clear().select(expression).schema == {"word": pl.String}
    assert frame.select(hash_column("md5", "nothing"))["nothing"].null_count() == len(ROWS)


def test_polars_errors():
    with pytest.raises(ValueError, match="md6"):
        hash_column("md6", "word")
    for series in pl.Series([1]), pl.Series([object()], dtype=pl.Object):
        with pytest.raises(TypeError, match="cast"):
            hash_array("md5", series)
