"""Prints a file of metrics as JSON, by way of Prometheus's own client library."""

import json
import sys
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

families = text_string_to_metric_families(Path(sys.argv[1]).read_text(encoding="utf-8"))
samples = {}
for family in families:
    for sample in family.samples:
        samples.setdefault(sample.name, []).append({"type": family.type, "value": sample.value, **sample.labels})
print(json.dumps(samples))
