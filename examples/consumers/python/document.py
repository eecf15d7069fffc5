"""Opens an IR or a snapshot: checks its version, its features and its digest, and orders its nodes."""

import hashlib
import json
from typing import Any, cast

import rfc8785

from ir_types import Ir, Node
from values import MAX_SAFE_INTEGER

# This reader runs no handler, so `immediate` and `transitions` ask nothing of it. List only what yours honours.
FEATURES = ["collections", "exists", "immediate", "invariants", "time", "timers", "transitions"]


class Refused(Exception):
    """The document cannot be trusted."""


def load(data: bytes) -> Ir:
    try:
        document = json.loads(data, parse_int=_as_double, object_pairs_hook=_without_duplicates)
    except ValueError as error:
        raise Refused(f"not JSON: {error}") from error
    if not isinstance(document, dict) or not isinstance(document.get("ir_version"), str):
        raise Refused("not an IR")
    if document["ir_version"].split(".")[0] not in ("1", "2"):
        raise Refused(f"unsupported IR version {document['ir_version']}")
    if not isinstance(required := document.get("requires", []), list):
        raise Refused("not an IR")
    for feature in required:
        if feature not in FEATURES:
            raise Refused(f"unsupported feature {json.dumps(feature)}")
    manifest = document.get("manifest")
    if not isinstance(manifest, dict) or manifest.get("digest") != digest(document):
        raise Refused("the digest does not match")
    return cast(Ir, document)


def digest(document: dict[str, Any]) -> str:
    covered = {key: value for key, value in document.items() if key != "state"}
    covered["manifest"] = {key: value for key, value in document["manifest"].items() if key != "digest"}
    return "sha256:" + hashlib.sha256(rfc8785.dumps(covered)).hexdigest()


def waves(nodes: list[Node]) -> list[list[str]]:
    """The ids of the nodes. Those of one wave can be created together, once the waves before are done.

    A dependency that is not among `nodes` does not exist, and is passed over.
    """
    result: list[list[str]] = []
    wave_of: dict[str, int] = {}
    for node in nodes:
        wave = max((wave_of[other] + 1 for other in node.get("depends_on", []) if other in wave_of), default=0)
        if wave == len(result):
            result.append([])
        result[wave].append(node["id"])
        wave_of[node["id"]] = wave
    return result


def _as_double(text: str) -> int | float:
    """An integer this large would be a string, so this is a float that was written without a fraction."""
    return int(text) if abs(float(text)) <= MAX_SAFE_INTEGER else float(text)


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) != len(pairs):
        raise Refused("an object has a key twice")
    return result
