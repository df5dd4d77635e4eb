"""Parts of the report that `--json` prints."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ...examples.scoring import Score, Tally
from ...induction.discovery.proving import Proof
from ...privacy.masking import masked


def score_facts(score: Score) -> dict[str, Any]:
    def counts(tally: Tally) -> dict[str, float]:
        return asdict(tally) | {"f1": round(tally.f1, 4)}

    return {
        "values": counts(score.values),
        "records": counts(score.records),
        "fields": {name: counts(tally) for name, tally in score.fields.items()},
        "misses": [
            {
                "place": masked(miss.place),
                "field": miss.field,
                "wanted": miss.wanted,
                "found": miss.found,
                "cause": miss.cause.value,
            }
            for miss in score.misses
        ],
    }


def proof_facts(proof: Proof | None) -> dict[str, Any] | None:
    return (
        {"url": masked(proof.call.url), "method": proof.call.method, "new_records": proof.records}
        if proof
        else None
    )
