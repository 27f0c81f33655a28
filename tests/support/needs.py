import os

import pytest


def need(present, reason):
    """Skip a test whose outside judge or device is missing, or fail it where all must be installed."""
    if not present:
        (pytest.fail if os.environ.get("TEXELIER_REQUIRE_ALL") == "1" else pytest.skip)(reason)
