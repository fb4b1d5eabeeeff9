"""Keeps Schemathesis's requests on loopback, and leads them to things that exist."""

import itertools
import json
import os
import zlib
from typing import Any

import schemathesis
from schemathesis import Case, HookContext

SCENE = json.loads(os.environ["SCENE"])
serials = itertools.count()


def is_address(name: str) -> bool:
    return name.rsplit("_", 1)[-1].lower() in {"url", "urls", "uri", "link", "host", "hostname"}


def on_loopback(value: Any, in_address: bool = False) -> Any:
    if isinstance(value, dict):
        return {name: on_loopback(item, in_address or is_address(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [on_loopback(item, in_address) for item in value]
    return SCENE["receiver_url"] if in_address and value is not None else value


def mostly(real: str, generated: Any) -> Any:
    """Chosen by the generated value, so that the same request is made whenever it is generated."""
    return generated if zlib.crc32(ascii(generated).encode()) % 5 == 0 else real


def use_real_ids(case: Case) -> None:
    # What is deleted is a spare, so the key in use is never revoked, and the other routes still find theirs.
    is_deleted = case.method.upper() == "DELETE" and case.path.endswith("}")
    ids = SCENE["spare_ids" if is_deleted else "ids"]
    for word, segment in itertools.pairwise(case.path.split("/")):
        name = segment.strip("{}")
        if name in case.path_parameters and word in ids:
            case.path_parameters[name] = mostly(ids[word], case.path_parameters[name])
    if isinstance(case.body, dict):
        for name, real in SCENE["fields"].items():
            # Elsewhere, from and to are times.
            fits = name not in {"from", "to"} or case.path == "/v1/messages"
            if fits and isinstance(case.body.get(name), str):
                case.body[name] = mostly(real, case.body[name])


@schemathesis.hook
def before_load_schema(context: HookContext, document: dict[str, Any]) -> None:
    """With a default response any status would count as documented, so it stands for two that any request can meet."""
    for path in document["paths"].values():
        for operation in path.values():
            responses = operation["responses"]
            responses["429"] = responses["431"] = responses.pop("default")


@schemathesis.hook
def before_call(context: HookContext, case: Case, kwargs: dict[str, Any]) -> None:
    use_real_ids(case)
    if isinstance(case.body, (dict, list)):
        case.body = on_loopback(case.body)
    # A PagerDuty channel that is given no URL gets PagerDuty's own.
    if case.path == "/v1/alert-channels" and isinstance(case.body, dict):
        case.body["url"] = SCENE["receiver_url"]
    # Generated keys repeat, and a repeat is refused before its operation runs.
    if key := case.headers.get("Idempotency-Key"):
        case.headers["Idempotency-Key"] = mostly(f"key-{next(serials)}", key)
    if case.operation.definition.raw["security"] == [{"login": []}]:
        case.headers.update({"Cookie": SCENE["cookie"], "Origin": SCENE["origin"]})
    else:
        case.headers["Authorization"] = f"Bearer {SCENE['api_key']}"
