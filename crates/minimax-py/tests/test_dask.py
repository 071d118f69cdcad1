"""Two worker processes on loopback give the results of one process, even if one worker exits."""

import os
import time

import dask.array as da
import minimax_entropy as me
import numpy as np
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from minimax_entropy import dask as me_dask
from support import read_files

WORKER_COUNT = 2


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": WORKER_COUNT, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(params=[False, True], ids=["no_failure", "worker_failure"])
def cluster(request, client, tmp_path):
    has_failure = request.param
    marker_path = tmp_path / "worker_exited"

    class FailureInjector(WorkerPlugin):
        """Terminates the first worker that starts its second task."""

        started_task_count = 0

        def transition(self, key, start, finish, **_):
            self.started_task_count += finish == "executing"
            if self.started_task_count == 2 and not marker_path.exists():
                marker_path.touch(exist_ok=False)
                os._exit(1)

    client.wait_for_workers(WORKER_COUNT)
    if has_failure:
        client.register_plugin(FailureInjector(), name="failure_injector")
    yield
    assert marker_path.exists() == has_failure
    if has_failure:
        while len(client.nthreads()) < WORKER_COUNT:
            time.sleep(0.1)
        client.unregister_worker_plugin("failure_injector")


def test_fit_many_matches_local_fits(cluster, raster):
    parts = np.array_split(raster, 6)
    models = me_dask.fit_many(me.IsingNetwork(), [*parts[:-1], lambda: parts[-1]])
    expected = [me.IsingNetwork().fit(part).summary_ for part in parts]
    assert [model.summary_ for model in models] == expected


def test_resampling_matches_local(cluster, traces):
    actual = me_dask.bootstrap(me.GaussianNetwork(seed=3), traces, 50)
    expected = me.GaussianNetwork(seed=3, bootstrap=50).fit(traces)
    assert actual.summary_ == expected.summary_
    assert actual.edge_table_.equals(expected.edge_table_)

    null_bits = me_dask.nulls(expected, traces, 19)
    assert null_bits.tolist() == me_dask._compute_null_information(expected, traces, 0, 19)
    assert 0 < null_bits.max() < expected.information_bits_ / 20


@pytest.mark.filterwarnings("ignore::minimax_entropy.MinimaxWarning")
def test_chunked_fit_matches_local(cluster, raster, traces, tmp_path):
    # Two chunks have one value each, one variable is mostly active, and one is a duplicate.
    spins = np.r_[np.ones((100, 12)), np.zeros((100, 12)), raster] * 2 - 1
    spins = np.c_[spins, spins[:, :3].max(axis=1), -spins[:, 5]]
    for options in [{"criterion": "mdl"}, {"graph": "tree", "edges": "all", "pseudocount": 0}]:
        actual = me.IsingNetwork(**options).fit(da.from_array(spins, chunks=(100, 5)))
        expected = me.IsingNetwork(**options).fit(spins)
        assert actual.summary_ == expected.summary_
        actual_files = read_files(actual.save(tmp_path / "actual"))
        assert actual_files == read_files(expected.save(tmp_path / "expected"))

    shifted = traces + 1e6
    actual = me.GaussianNetwork(criterion="bic").fit(da.from_array(shifted, chunks=(70, 8)))
    expected = me.GaussianNetwork(criterion="bic").fit(shifted)
    assert np.allclose(actual.precision_, expected.precision_, rtol=1e-8)
    assert actual.score(shifted) == pytest.approx(expected.score(shifted), abs=1e-9)


def test_chunked_fit_rejects_cross_validation(client, traces):
    with pytest.raises(ValueError, match='criterion="mdl"'):
        me.GaussianNetwork().fit(da.from_array(traces))


def test_dask_frame_keeps_column_names(client, traces):
    frame = da.from_array(traces, chunks=(300, 8)).to_dask_dataframe(columns=list("abcdefgh"))
    model = me.GaussianNetwork(criterion="bic").fit(frame)
    assert model.feature_names_in_.tolist() == list("abcdefgh")
