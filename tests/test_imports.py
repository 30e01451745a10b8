"""No module imports itself by way of others, not even for types or inside a function."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def test_no_import_runs_in_a_circle():
    graph = grimp.build_graph("playhall", exclude_type_checking_imports=False, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "playhall.core.run.draft" in imports["playhall.core.run.machine"]
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))
