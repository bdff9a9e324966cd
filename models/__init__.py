"""Named-entity recognition: the bundled model and the spaCy back end."""

import os
from pathlib import Path

# Or importing ONNX Runtime starts a thread that reports to its maker, and a database for that.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

WEIGHTS = Path(__file__).with_name("weights")
