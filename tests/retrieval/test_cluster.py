import asyncio
import logging
import os
import signal
import time
from concurrent.futures import Future
from contextlib import nullcontext
from functools import wraps
from threading import Thread, Timer

import numpy as np
import pytest
from distributed import Client, LocalCluster

from harmtrace.errors import HarmTraceError
from harmtrace.formats import examples
from harmtrace.measures import Encoded
from harmtrace.model import JAZZ, Backdoor
from harmtrace.retrieval import Corpus, Execution, evaluate, group_versions, write_index, write_matrix

pytestmark = pytest.mark.usefixtures("small_blocks")

DEADLINE_SECONDS = 120


def with_deadline(test):
    """Fails a test that hangs. Its thread is a daemon, so that pytest can still exit."""

    @wraps(test)
    def limited(**fixtures):
        outcome = Future()

        def run():
            try:
                outcome.set_result(test(**fixtures))
            except BaseException as error:
                outcome.set_exception(error)

        Thread(target=run, daemon=True).start()
        outcome.result(DEADLINE_SECONDS)

    return limited


def local_cluster(workers):
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # its health pages listen regardless
    listening = {"scheduler_port": 0, "scheduler_kwargs": scheduler, **loopback}
    return LocalCluster(n_workers=workers, threads_per_worker=1, **listening)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as cluster:
        yield cluster


@with_deadline
def test_evaluate_gives_the_same(cluster, songs):
    assert evaluate(songs, execution=Execution(scheduler=cluster.scheduler_address)) == evaluate(songs)


@with_deadline
def test_an_index_is_made_there_and_is_the_same(cluster, songs, tmp_path, monkeypatch):
    monkeypatch.setattr("harmtrace.retrieval.execution.CHUNK", 1)
    songs, models = [*songs, *examples()], [None, JAZZ - Backdoor]
    write_index(tmp_path / "here.hti", songs, models=models)
    monkeypatch.delattr("harmtrace.retrieval.extraction.analyse")
    write_index(
        tmp_path / "there.hti", songs, execution=Execution(scheduler=cluster.scheduler_address), models=models
    )
    assert (tmp_path / "there.hti").read_bytes() == (tmp_path / "here.hti").read_bytes()


@with_deadline
def test_workers_with_other_code_write_no_index(cluster, songs, tmp_path, monkeypatch):
    monkeypatch.setattr("harmtrace.retrieval.dask.code_digest", lambda: "another release")
    with pytest.raises(HarmTraceError, match="another version"):
        write_index(tmp_path / "songs.hti", songs, execution=Execution(scheduler=cluster.scheduler_address))
    assert list(tmp_path.iterdir()) == []


@with_deadline
def test_even_a_few_songs_are_grouped_there(cluster, songs):
    execution = Execution(scheduler=cluster.scheduler_address)
    songs, before = [*songs, songs[1].transpose(2)], len(cluster.scheduler.transition_log)
    assert group_versions(songs, execution=execution) == group_versions(songs) != []
    assert len(cluster.scheduler.transition_log) > before


@with_deadline
def test_a_search_finds_the_same_and_sends_the_corpus_once(cluster, songs, monkeypatch):
    corpus, sent, submit = Corpus(songs), [], Client.submit

    def counting(client, function, *arguments, **options):
        if function is Encoded:
            sent.append(len(arguments[1]) - 1)
        return submit(client, function, *arguments, **options)

    monkeypatch.setattr(Client, "submit", counting)
    with Execution(scheduler=cluster.scheduler_address).workers() as workers:
        for query in songs[:3]:
            assert corpus.search(query, workers=workers) == corpus.search(query)
    assert sum(sent) == len(songs) + 3


@with_deadline
def test_scores_that_do_not_come_are_asked_for_again(cluster, songs, monkeypatch):
    handlers = cluster.scheduler.handlers
    gather = handlers["gather"]

    async def never_answer(keys, serializers=None):
        handlers["gather"] = gather
        await asyncio.Event().wait()

    monkeypatch.setitem(handlers, "gather", never_answer)
    execution = Execution(scheduler=cluster.scheduler_address)
    assert evaluate(songs, ["triadalign"], execution) == evaluate(songs, ["triadalign"])
    assert handlers["gather"] is gather


@with_deadline
def test_the_matrix_is_the_same_though_a_worker_is_killed(cluster, songs, tmp_path):
    corpus = Corpus(songs * 3)
    expected = corpus.matrix(measure="triadalign")
    with Client(cluster, set_as_default=False) as client:
        processes, killed = client.run(os.getpid), []

        def kill_one(rows):
            if rows and not killed:
                killed.append(max(processes, key=lambda worker: len(client.has_what()[worker])))
                os.kill(processes[killed[0]], getattr(signal, "SIGKILL", signal.SIGTERM))

        execution = Execution(scheduler=cluster.scheduler_address, progress=lambda *_: nullcontext(kill_one))
        write_matrix(tmp_path / "m.npy", corpus, measure="triadalign", execution=execution)
        assert killed[0] not in client.nthreads()
    np.testing.assert_array_equal(np.load(tmp_path / "m.npy"), expected, strict=True)


@with_deadline
def test_a_cluster_without_workers_is_an_error(songs, monkeypatch):
    monkeypatch.setattr("harmtrace.retrieval.dask.WORKER_SECONDS", 0)
    with local_cluster(0) as empty, pytest.raises(HarmTraceError, match="no workers"):
        evaluate(songs, "csas", Execution(scheduler=empty.scheduler_address))


@pytest.mark.parametrize("moment", ["during a block", "between searches", "once the client has given up"])
@with_deadline
def test_a_lost_scheduler_is_an_error_and_no_traceback(songs, moment, monkeypatch, caplog):
    monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [caplog.handler])
    with local_cluster(0) as lost, Execution(scheduler=lost.scheduler_address).workers() as workers:
        if moment == "during a block":
            Timer(0.5, lost.close).start()
        else:
            workers._client._timeout = 0.1 if moment == "once the client has given up" else 10
            lost.close()
            time.sleep(0.5)
        with pytest.raises(HarmTraceError, match="the connection to the scheduler was lost"):
            Corpus(songs).search(songs[1], measure="csas", workers=workers)
    assert [record for record in caplog.records if record.name == "distributed.client"] == []


def test_a_malformed_address_is_refused():
    with pytest.raises(HarmTraceError, match="nonsense://x: cannot reach the scheduler"):
        Execution(scheduler="nonsense://x").workers()
