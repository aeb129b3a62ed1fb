"""A Polars expression that hashes a column, in eager, lazy and streaming queries."""

import polars as pl

from . import hash_array

__all__ = ["hash_column"]


def hash_column(
    algorithm: str,
    column: str | pl.Expr,
    *,
    hex: bool = True,
    threads: int | None = None,
) -> pl.Expr:
    """Hash each row of a String, Binary, Categorical or Enum column.

    The result is String, or Binary with ``hex=False``. Nulls stay null.
    ``threads`` limits the threads for each batch that Polars hands over.
    """

    def hash_batch(batch: pl.Series) -> pl.Series:
        return pl.Series(batch.name, hash_array(algorithm, batch, hex=hex, threads=threads))

    # Report a bad argument here, not when the query runs.
    hash_batch(pl.Series(dtype=pl.String))
    expression = pl.col(column) if isinstance(column, str) else column
    return expression.map_batches(
        hash_batch, return_dtype=pl.String if hex else pl.Binary, is_elementwise=True
    )
