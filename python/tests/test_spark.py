"""Runs the manual's Spark recipe in local mode, against Spark's own md5()."""

import os
import shutil
import sys

import pytest
from manual.pages import blocks

sql = pytest.importorskip("pyspark.sql", reason="SKIPPED: pyspark is not installed")
if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
    pytest.skip("SKIPPED: Java is not installed", allow_module_level=True)


@pytest.fixture
def spark(monkeypatch):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    with (
        sql.SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .getOrCreate()
    ) as session:
        yield session


def test_the_recipe_equals_sparks_md5(spark):
    (recipe,) = [block.code for block in blocks("docs/clusters.md") if block.heading == "Spark"]
    # More rows than one Arrow batch holds, with nulls, empty strings and non-ASCII text.
    frame = spark.range(25_000).selectExpr(
        "id", "if(id % 11 = 0, null, repeat(concat('ø', id), id % 23)) as email"
    )
    scope = {"frame": frame}
    exec(recipe, scope)
    rows = scope["hashed"].selectExpr("email_md5", "md5(email)").collect()
    assert len(rows) == 25_000
    assert [row[0] for row in rows] == [row[1] for row in rows]
