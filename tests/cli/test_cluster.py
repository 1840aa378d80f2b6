import subprocess
import sys

from tests.retrieval.test_cluster import DEADLINE_SECONDS, local_cluster


def test_a_search_on_a_cluster_prints_the_same(run):
    arguments = ["search", "Dm7 G7 | Cmaj7", "--format", "json"]
    with local_cluster(1) as cluster:
        command = [sys.executable, "-m", "harmtrace", *arguments, "--scheduler", cluster.scheduler_address]
        found = subprocess.run(command, capture_output=True, check=True, timeout=DEADLINE_SECONDS)
        assert cluster.scheduler.n_tasks
    assert found.stdout.decode().splitlines() == run(*arguments).out.splitlines()
