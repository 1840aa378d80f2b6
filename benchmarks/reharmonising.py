"""Checks the reharmonisations of 200 standards against their originals.

python -m benchmarks.reharmonising
"""

from collections import Counter
from random import Random

import harmtrace as ht
from benchmarks.common import corpus
from harmtrace.compose.edits import TimedAnalysis
from harmtrace.compose.idioms import alike
from harmtrace.compose.soundness import faults
from harmtrace.compose.timeline import between, merged

STANDARDS, VERSIONS = 200, 2


def keeps_tonics(analysis: ht.Analysis, version: ht.Song) -> bool:
    """Tells whether each tonic chord still sounds in the time that it had."""
    tonics = (held for held in TimedAnalysis(analysis).leaves if held and held.annotation.at_rest)
    return all(any(alike(t.chord, e.chord) for e in between(version, t.start, t.end)) for t in tonics)


def main() -> None:
    standards = [song for song in corpus("jazz") if song.extra.get("source") == "ireal-jazz1460"]
    passed, devices = Counter[str](), Counter[str]()
    for song in Random(0).sample(standards, STANDARDS):
        original, versions = ht.analyse(song), ht.reharmonise(song, count=VERSIONS, seed=0)
        distinct = {tuple(merged(each.chords)) for each in (song, *versions)}
        passed[f"standards have {VERSIONS} versions that differ from it and each other"] += (
            len(distinct) > VERSIONS
        )
        for version in versions:
            analysis = ht.analyse(version)
            pairs = zip(faults(analysis), faults(original), strict=True)
            passed["versions"] += 1
            passed["keep the length and the bars"] += version.metre == song.metre
            passed["keep the home key"] += analysis.key == original.key
            passed["have no more repairs or aimless chords"] += all(new <= old for new, old in pairs)
            passed["keep each tonic chord"] += keeps_tonics(original, version)
            devices.update(change["device"] for change in version.extra["changes"])
    for claim, count in passed.items():
        print(count, claim)
    print(f"{devices.total() / passed['versions']:.1f} changes each")
    print(", ".join(f"{name} {count / devices.total():.0%}" for name, count in devices.most_common(12)))


if __name__ == "__main__":
    main()
