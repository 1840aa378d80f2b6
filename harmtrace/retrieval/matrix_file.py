"""A matrix of any size on disk, written so that an interrupted run can go on where it stopped.

The draft is laid out as the .npy file will be, but until the end its header holds the number of rows done.
"""

import glob
import io
import json
import os
import time
from hashlib import sha256
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harmtrace.cache import code_digest
from harmtrace.errors import HarmTraceError
from harmtrace.files import check_kind, keep_mode, replacing, turn_at, writable
from harmtrace.formats import Source
from harmtrace.measures import DEFAULT_MEASURE, Encoded, Measure, MeasureLike, as_measure
from harmtrace.measures.matrix import check_scorable, stripes
from harmtrace.retrieval.corpus import Corpus, as_corpus
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.parts import Collection

CHECKPOINT_SECONDS = 2
_SCORE, _ROWS_DONE = np.dtype("<f4"), np.dtype("<u8")
_JOB_DIGITS = 16


def write_matrix(
    path: Source,
    corpus: Corpus | Collection,
    queries: Corpus | Collection | None = None,
    measure: MeasureLike = DEFAULT_MEASURE,
    execution: Execution = LOCAL,
) -> None:
    """Saves what `corpus.matrix` would return, without holding it in memory, and its songs' ids beside it."""
    measure, target = as_measure(measure), writable(Path(path))
    check_matrix_place(Path(path))
    corpus, queries = as_corpus(corpus), None if queries is None else as_corpus(queries)
    ids = {"rows": (corpus if queries is None else queries).ids, "columns": corpus.ids}
    columns = corpus.encoded(measure, execution)
    rows = columns if queries is None else queries.encoded(measure, execution)
    check_scorable(measure, rows, columns)  # before there is a draft to leave behind
    header = _npy_header((len(rows), len(columns)))
    draft = target.with_name(f"{target.name}.{_job(measure, rows, columns)}.part")
    with (
        corpus.scoring(measure),
        (queries or corpus).scoring(measure),
        execution.workers() as workers,
        execution.progress(f"Scoring {measure.name}", len(rows)) as advance,
    ):
        _reserve(draft, len(header) + _SCORE.itemsize * len(rows) * len(columns))
        keep_mode(target, draft)
        file = np.memmap(draft, np.uint8, "r+")
        saved = file[: _ROWS_DONE.itemsize].view(_ROWS_DONE)
        matrix = file[len(header) :].view(_SCORE).reshape(len(rows), len(columns))
        done, due = min(int(saved[0]), len(rows)), time.monotonic() + CHECKPOINT_SECONDS
        advance(done)
        try:
            for stripe in stripes(measure, rows, columns, workers, done):
                stripe.write(matrix)
                done = stripe.rows.stop
                advance(len(stripe.scores))
                if time.monotonic() >= due:
                    file.flush()  # the rows reach the disk before the claim that they have
                    saved[0], due = done, time.monotonic() + CHECKPOINT_SECONDS
        finally:
            file.flush()
            saved[0] = done
    file[: len(header)] = np.frombuffer(header, np.uint8)
    file.flush()
    del file, saved, matrix  # Windows cannot rename a file that is mapped
    ids_file = _ids_beside(Path(path))
    with turn_at(target), replacing(ids_file) as ids_draft:
        ids_draft.write_text(json.dumps(ids) + "\n")
        keep_mode(target, ids_draft)
        ids_file.resolve().unlink(missing_ok=True)  # old ids must never stand beside new scores
        draft.replace(target)
    for abandoned in target.parent.glob(f"{glob.escape(target.name)}.{'[0-9a-f]' * _JOB_DIGITS}.part"):
        abandoned.unlink(missing_ok=True)


def read_matrix(path: Source, corpus: Corpus) -> NDArray[Any]:
    """Maps a matrix into memory. If it has ids beside it, they must be the corpus's."""
    path = Path(path)
    try:
        matrix: NDArray[Any] = np.lib.format.open_memmap(path, "r")
        ids = json.loads(_ids_beside(path).read_bytes()) if _ids_beside(path).exists() else None
    except OSError as error:
        raise HarmTraceError(str(error.strerror).lower(), str(path)) from None
    except (ValueError, SyntaxError, TokenError):
        raise HarmTraceError(
            "this is no NumPy matrix of numbers, or its ids are damaged", str(path)
        ) from None
    if ids is not None and ids != {"rows": list(corpus.ids), "columns": list(corpus.ids)}:
        raise HarmTraceError(
            "its rows and columns are not the corpus's songs, by the ids beside it", str(path)
        )
    return matrix


def check_matrix_place(path: Path) -> None:
    """Refuses a path if a matrix or its ids would replace a file of another kind there."""
    check_kind(path, "a NumPy matrix", lambda header: header.startswith(np.lib.format.MAGIC_PREFIX))
    check_kind(_ids_beside(path), "a matrix's list of ids", lambda header: header.startswith(b'{"rows": '))


def _ids_beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.ids.json")


def _job(measure: Measure, rows: Encoded, columns: Encoded) -> str:
    """Names all that the scores depend on, so that no other run takes up this one's draft."""
    digest = sha256(
        f"{code_digest()} {measure.fingerprint} {len(rows)} {len(columns)} {rows is columns}".encode()
    )
    for array in (rows.starts, rows.codes, columns.starts, columns.codes):
        digest.update(array.data)
    return digest.hexdigest()[:_JOB_DIGITS]


def _npy_header(shape: tuple[int, int]) -> bytes:
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": _SCORE.str, "fortran_order": False, "shape": shape}
    )
    return header.getvalue()


def _reserve(draft: Path, size: int) -> None:
    """Starts a draft, unless there is a whole one. A disk that fills up under a mapping kills the process."""
    if draft.exists() and draft.stat().st_size == size:
        return
    try:
        with draft.open("wb") as stream:
            stream.truncate(size)
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(stream.fileno(), 0, size)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise HarmTraceError(f"cannot write {size:,} bytes: {error.strerror}", str(draft.parent)) from None
