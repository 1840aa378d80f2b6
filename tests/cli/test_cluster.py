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


def test_an_index_is_made_on_a_cluster_with_a_model_of_the_users(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from harmtrace.model import *\n"
        "class Rear(Dom[Major], cost=1):\n    four: Leaf[IV, Min]\n    seven: Leaf[VIIb, Dom7]\n"
        "MINE = PAPER + Rear\n"
    )
    model = f"--model={tmp_path / 'mine.py'}:MINE"
    with local_cluster(1) as cluster:
        command = [sys.executable, "-m", "harmtrace", "index", "C | Fm7 Bb7 | C", model, "-o", "songs.hti"]
        subprocess.run(
            [*command, "--scheduler", cluster.scheduler_address], check=True, timeout=DEADLINE_SECONDS
        )
        assert cluster.scheduler.n_tasks
    result = run("find", "rear", "songs.hti", model)
    assert (result.err, result.out.splitlines()[-1]) == ("", "rear: 1 match in 1 of 1 song")
