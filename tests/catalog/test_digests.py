"""A recorded digest per generator catches a change to its pixels that nobody meant.

After a change that is meant, raise the generator's `revision` and run `python -m tests.catalog.test_digests`,
with the generators' names to record only those.
"""

import hashlib
import json
import sys
from pathlib import Path

import texelier as tx
from tests.support.recipes import WEATHERED, each, forms, output

RECORD = Path(__file__).with_name("digests.json")


def current(name):
    recipes = forms(name)
    if recipes[0].family == "surface":
        recipes.append(recipes[0].replace(**WEATHERED))
    texels = b"".join(plane for recipe in recipes for plane in output(recipe, 192)[0])
    return {"revision": recipes[0].revision, "digest": hashlib.sha256(texels).hexdigest()[:24]}


@each()
def test_digest_is_as_recorded(name):
    assert current(name) == json.loads(RECORD.read_text())[name], __doc__


if __name__ == "__main__":
    recorded = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    found = recorded | {name: current(name) for name in sys.argv[1:] or tx.generators()}
    unraised = [
        n
        for n in found.keys() & recorded
        if found[n] != recorded[n] and found[n]["revision"] <= recorded[n]["revision"]
    ]
    if unraised:
        raise SystemExit(f"These changed, so raise their revision first: {', '.join(sorted(unraised))}")
    RECORD.write_text(
        "{\n" + ",\n".join(f'  "{n}": {json.dumps(entry)}' for n, entry in sorted(found.items())) + "\n}\n"
    )
