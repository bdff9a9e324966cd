"""Write values.schema.json, with the service's settings in it: `python helm/values_schema.py`."""

import json
from pathlib import Path
from typing import Any

from analyzer_service.settings import Settings

FILE = Path(__file__).with_name("values.schema.json")
SET_BY_THE_CHART = {
    *("host", "port", "ops_host", "ops_port", "api_key", "vault_keys", "vault_keys_file"),
    *("upstreams", "token_key", "store_url"),
}
STRING, SWITCH, OBJECT, LIST = ({"type": kind} for kind in ("string", "boolean", "object", "array"))
COUNT = {"type": "integer", "minimum": 1}
PORT = {"type": "integer", "minimum": 1024, "maximum": 65535}


def only(**properties: Any) -> dict[str, Any]:
    return OBJECT | {"additionalProperties": False, "properties": properties}


def bare(schema: Any) -> Any:
    """Without the prose, and without formats that only pydantic knows."""
    if isinstance(schema, list):
        return list(map(bare, schema))
    if not isinstance(schema, dict):
        return schema
    dropped = ("title", "description", "default", "format")
    return {key: bare(value) for key, value in schema.items() if key not in dropped}


def values_schema() -> dict[str, Any]:
    settings = bare(Settings.model_json_schema()["properties"])
    secret = only(existingSecret=STRING, secretKey=STRING | {"minLength": 1})
    with_image = {"properties": {"gateway": {"properties": {"container": {"required": ["image"]}}}}}
    return only(
        mode={"enum": ["service", "sidecar"]},
        image=only(
            repository=STRING | {"minLength": 1},
            tag=STRING,
            pullPolicy={"enum": ["Always", "IfNotPresent", "Never"]},
        ),
        settings=only(**{k: v for k, v in settings.items() if k not in SET_BY_THE_CHART}),
        policy=only(profiles=OBJECT, teams=OBJECT),
        upstreams=settings["upstreams"],
        port=PORT,
        opsPort=PORT,
        vaultKeys=secret,
        tokenKey=secret,
        apiKey=secret,
        store=only(**secret["properties"], port=PORT | {"minimum": 1}),
        resources=only(requests=OBJECT, limits=OBJECT),
        replicas={"type": "integer", "minimum": 0},
        autoscaling=only(
            enabled=SWITCH,
            minReplicas=COUNT,
            maxReplicas=COUNT,
            targetCPUUtilizationPercentage=COUNT,
        ),
        podDisruptionBudget=only(enabled=SWITCH, maxUnavailable={"type": ["integer", "string"]}),
        networkPolicy=only(
            enabled=SWITCH, apiFrom=LIST, metricsFrom=LIST, upstreamsTo=LIST, storeTo=LIST
        ),
        serviceMonitor=only(enabled=SWITCH, interval=STRING, labels=OBJECT),
        prometheusRule=only(enabled=SWITCH, labels=OBJECT),
        gateway=only(port=PORT, container=OBJECT),
        **dict.fromkeys(
            ("imagePullSecrets", "extraEnv", "extraVolumes", "extraVolumeMounts", "tolerations"),
            LIST,
        ),
        **dict.fromkeys(("podAnnotations", "nodeSelector", "affinity", "global"), OBJECT),
    ) | {"if": {"properties": {"mode": {"const": "sidecar"}}}, "then": with_image}


if __name__ == "__main__":
    FILE.write_text(json.dumps(values_schema(), indent=2) + "\n")
