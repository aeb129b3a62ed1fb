import pytest


@pytest.fixture(scope="module")
def cluster():
    """A real Dask cluster of processes on loopback."""
    distributed = pytest.importorskip("distributed", reason="SKIPPED: distributed is not installed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster
