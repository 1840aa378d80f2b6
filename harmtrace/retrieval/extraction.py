"""Works out features of songs, and analyses each song once for all of them."""

from collections.abc import Sequence

from harmtrace.analysis import analyse
from harmtrace.errors import HarmTraceError
from harmtrace.measures import Encoded, Measure
from harmtrace.music import Song
from harmtrace.retrieval.features import Analyses, Encoding, SongFeature
from harmtrace.retrieval.records import song_in
from harmtrace.retrieval.summary import Summary, summarise, table_of
from harmtrace.retrieval.table import Column, SongTable


def extract(features: Sequence[SongFeature], items: Sequence[Song | bytes]) -> list[bytes]:
    """Gives each feature's table of one or more songs, or of their records, as bytes."""
    songs = [song_in(item) if isinstance(item, bytes) else item for item in items]
    measures = [each.measure for each in features if isinstance(each, Encoding)]
    tables: dict[SongFeature, SongTable] = {}
    for feature in features:
        if isinstance(feature, Analyses):
            # Measures can save work by reading the default analysis.
            tables |= _analysed(songs, feature, measures if feature.model is None else [])
    for measure in measures:
        if Encoding(measure) not in tables:
            tables[Encoding(measure)] = _table_of_codes(measure.encode_all(songs))
    return [tables[feature].to_bytes() for feature in features]


def _analysed(
    songs: Sequence[Song], feature: Analyses, measures: Sequence[Measure]
) -> dict[SongFeature, SongTable]:
    """Gives the table of summaries, and those of some measures' codes. One analysis is held at a time."""
    summaries, codes = [], []
    for song in songs:
        try:
            analysis = analyse(song, None, feature.model)
        except HarmTraceError as error:
            summaries.append(Summary(fault=[str(error)]))
            codes.append([measure.encode(song) for measure in measures])
        else:
            summaries.append(summarise(analysis, feature.rule))
            codes.append([measure.encode_analysis(analysis) for measure in measures])
    tables = map(_table_of_codes, map(Encoded.of, zip(*codes, strict=True)))
    return {feature: table_of(summaries), **dict(zip(map(Encoding, measures), tables, strict=True))}


def _table_of_codes(encoded: Encoded) -> SongTable:
    return SongTable({"codes": Column(encoded.codes, encoded.starts)})
