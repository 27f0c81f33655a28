"""Running fields over given arrays, on any back end."""

import numpy as np

from texelier.field.bundles import flatten
from texelier.field.evaluation import array_backend
from texelier.field.expression import as_field
from texelier.field.image import materialize_together, source_image
from texelier.field.program import Program


def apply(function, *arrays, backend="cpu", variables=None):
    """The results of `function`, given a field for each (height, width) or flat array."""
    sources = {f"in{i}": np.ascontiguousarray(np.atleast_2d(array)) for i, array in enumerate(arrays)}
    fields = function(*(source_image(name, array.dtype.name).near() for name, array in sources.items()))
    stored = [(f, "float32" if as_field(f).node.kind == "float" else "int32") for f in flatten(fields)]
    program = Program({str(i): image for i, image in enumerate(materialize_together(stored))})
    results = program.run(array_backend(backend), sources["in0"].shape[::-1], variables, sources)
    return [result.reshape(np.shape(arrays[0])) for result in results.values()]


def assert_backends_agree(function, *arrays, variables=None):
    compiled, defined = (
        apply(function, *arrays, backend=b, variables=variables) for b in ("cpu", "reference")
    )
    for index, (ours, theirs) in enumerate(zip(compiled, defined, strict=True)):
        np.testing.assert_array_equal(ours.view(np.int32), theirs.view(np.int32), f"result {index}")
