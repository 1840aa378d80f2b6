import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import pytest

import harmtrace as ht
from harmtrace.formats import song_to_json
from harmtrace.workbench import saving
from tests.analysis.standards import ALL_THE_THINGS
from tests.workbench.running import file, server

MINE = f"{Path(__file__).parents[1] / 'model' / 'my_rules.py'}:MINE"
CADENCE = "Dm7 G7 | Cmaj7"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "secret.txt").write_text("Title: Secret\nC | F | G | C")
    (folder / "C").write_text("Am | E7 | Am")
    (folder / "other.py").write_text("open('ran', 'w')\nfrom harmtrace.model import JAZZ")
    return folder


@pytest.fixture(scope="module")
def client(folder):
    with server("--model", "jazz", "--model", MINE, cwd=folder) as (_, address), connected(address) as client:
        yield client


def connected(address):
    return httpx.Client(base_url=address, timeout=120, trust_env=False)


def refusal(response, status=422):
    assert response.status_code == status, response.text
    return response.json()["detail"]


def test_the_api_gives_the_analysis_that_python_does(client):
    assert client.post("api/analyse", json={"source": CADENCE}).text == ht.analyse(CADENCE).to_json()
    for pins in ("1-2=G", ["1-2=G"]):
        asked = {"source": ALL_THE_THINGS, "key": "Fm", "model": "pop", "pins": pins}
        expected = ht.analyse(ALL_THE_THINGS, "Fm", "pop", pins).to_json()
        assert client.post("api/analyse", json=asked).text == expected


def test_a_model_of_ones_own_is_named_without_its_folder(client):
    asked = {"source": "C | Fm7 | Bb7 | C", "model": "my_rules.py:MINE"}
    name = client.post("api/analyse", json=asked).json()["model"]
    assert name == ht.model.load_model(MINE).name
    assert client.post("api/analyse", json=asked | {"model": name}).json()["model"] == name
    assert str(Path(__file__).parents[1]) not in client.get("").text


def test_the_api_describes_itself(client):
    spec = client.get("openapi.json").json()
    assert spec["components"]["schemas"]["Tune"]["required"] == ["source"]
    assert "AnalysisData" in json.dumps(spec["paths"]["/api/analyse"]["post"]["responses"]["200"])


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({}, "source: Field required"),
        ({"source": "C", "keys": "C"}, "keys: Extra inputs"),
        ({"source": "Dm7 Gq7 C"}, "chord 2: cannot read the chord 'Gq7'"),
        ({"source": ""}, "no chords"),
        ({"source": "C", "key": "Q"}, "cannot read the key"),
        ({"source": "C", "pins": "9=F"}, "the song has bars 1 to 1"),
        ({"source": "{title: A}\n[C]a\n{new_song}\n{title: B}\n[G]b"}, "holds 2 songs"),
        ({"source": "C G " * 2_000}, "3,000 chords"),
        ({"source": "C;100000"}, "as many bars"),
        ({"source": "C" * 500_001}, "at most 500000"),
    ],
)
def test_bad_input_gets_a_message(client, asked, words):
    assert words in refusal(client.post("api/analyse", json=asked))


def test_what_is_no_json_gets_a_message(client):
    for content in (b"{", b"\xff", b"[1]", rb'{"source": "\ud800"}'):
        response = client.post("api/analyse", content=content, headers={"Content-Type": "application/json"})
        assert response.status_code in (400, 422) and isinstance(response.json()["detail"], str)


def test_no_request_names_a_path_runs_a_file_or_writes_one(client, folder):
    before = sorted(folder.iterdir())
    for source in ("secret.txt", str(folder / "secret.txt"), ".", "-"):
        assert "Secret" not in client.post("api/analyse", json={"source": source}).text
    assert client.post("api/analyse", json={"source": "C"}).json()["key"] == "C:maj"
    for model in ("other.py:JAZZ", "other:JAZZ", "harmtrace.model:JAZZ", "costs.json"):
        assert "has no model" in refusal(client.post("api/analyse", json={"source": "C", "model": model}))
    named = client.post("workbench/open", json={"files": [file("secret.txt", "Em | B7")]})
    assert "Em" in named.json()["address"]
    for path in ("secret.txt", "workbench/page.jinja", "%2e%2e/secret.txt", "docs"):
        assert client.get(path).status_code == 404
    assert sorted(folder.iterdir()) == before


def test_other_hosts_and_other_sites_are_refused(client):
    assert client.get("", headers={"Host": "localhost:9"}).status_code == 200
    for host in ("songs.example", "localhost.example", "192.0.2.1", socket.gethostname() + "x", "["):
        assert "host name" in refusal(client.get("", headers={"Host": host}), 400)
    for headers in ({"Origin": "http://songs.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert "other sites" in refusal(
            client.post("api/analyse", json={"source": "C"}, headers=headers), 403
        )
    link = client.get("", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert link.status_code == 200 and "frame-ancestors 'none'" in link.headers["Content-Security-Policy"]


def test_a_request_that_is_too_large_is_refused(client):
    assert "12 MiB" in refusal(client.post("api/analyse", content=b" " * (13 << 20)), 413)
    assert "12 MiB" in refusal(client.post("api/analyse", content=iter([b" " * (1 << 20)] * 13)), 413)


@pytest.mark.parametrize("format", [name for each in saving.FORMATS.values() for name in each])
def test_every_format_is_saved(client, format):
    asked = {"source": ALL_THE_THINGS, "format": format, "pins": "1-2=Fm", "part": "Bb", "transpose": 1}
    response = client.post("api/save", json=asked)
    assert response.status_code == 200 and len(response.content) > 200
    assert ("pins" in response.headers["Losses"]) == (format in ("ireal page", "midi", "lab"))


@pytest.mark.parametrize("format", ["chart", "chordpro", "jsonl", "musicxml"])
def test_a_saved_tune_keeps_its_pins_in_its_new_key(client, format):
    asked = {"source": "C | Am | Dm7 | G7 | C", "format": format, "pins": "2-3=Am", "transpose": 2}
    analysis = ht.analyse(client.post("api/save", json=asked).text)
    assert [(c.key.symbol, c.pinned) for c in analysis.chords[1:4]] == [
        ("Bm", True),
        ("Bm", True),
        ("D", False),
    ]


def test_nobody_sees_the_songs_that_another_has_brought(client):
    book = [file("mine.txt", "Title: Private One\nC | Fm7 Bb7 | C\n\nTitle: Private Two\nG | D7 | G")]
    assert "Private One" in client.post("workbench/titles", json={"files": book}).text
    assert "Private One" in client.post("workbench/matches", json={"files": book, "pattern": "backdoor"}).text
    for _ in range(4):
        assert "Private" not in client.post("workbench/titles", json={}).text
        assert "Private" not in client.post("workbench/matches", json={"pattern": "backdoor"}).text


SLOW_MODEL = """
import time
from harmtrace.model import JAZZ, Model

class Slow(Model):
    def tokens(self, events, *rest):
        time.sleep(600 * (len(events) > 400))
        return super().tokens(events, *rest)

SLOW = Slow(JAZZ.root, JAZZ.rules, name="slow")
"""


def test_a_slow_request_is_stopped_and_holds_up_no_other(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_MODEL)
    prelude = "import harmtrace.workbench.workers as w; w.SLOW_SECONDS = 8"
    with (
        server("--model", "pop", "--model", "slow.py:SLOW", cwd=tmp_path, prelude=prelude) as (_, address),
        connected(address) as client,
        ThreadPoolExecutor() as pool,
    ):
        slow = pool.submit(client.post, "api/analyse", json={"source": "C G " * 250, "model": "slow"})
        for _ in range(20):
            assert client.post("api/analyse", json={"source": CADENCE}).status_code == 200
        assert not slow.done()
        assert "8 seconds" in refusal(slow.result(), 503)
        assert "tunes" in client.post("workbench/titles", json={}).text


def test_it_serves_an_index_on_loopback_writes_nothing_and_leaves_no_worker(run, tmp_path, empty_cache):
    (tmp_path / "songs.jsonl").write_text("\n".join(map(song_to_json, ht.examples())))
    assert run("index", "songs.jsonl", "-o", "songs.hti").status == 0
    with server("songs.hti", cwd=tmp_path) as (process, address), connected(address) as client:
        [listening] = [
            each for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"
        ]
        assert listening.laddr.ip == "127.0.0.1"
        assert "Pachelbel" in client.post("workbench/titles", json={"words": "pach"}).text
        book = [file("songs.jsonl", (tmp_path / "songs.jsonl").read_text())]
        assert "matches" in client.post("workbench/matches", json={"files": book, "pattern": "ii V"}).text
        assert b"analyses/" not in b"".join(each.read_bytes() for each in empty_cache.rglob("*.sqlite*"))
        workers = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    for _ in range(300):
        workers = [each for each in workers if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]
        time.sleep(0.1 * bool(workers))
    assert not workers


def test_a_port_that_is_taken_gets_a_message(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1])
    assert result.status == 1 and "try another --port" in result.err
