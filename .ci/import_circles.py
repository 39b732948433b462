"""Fails if modules of the given packages import each other in a circle. Imports inside functions count."""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp


def circles(*packages: str) -> list[list[str]]:
    graph = grimp.build_graph(*packages, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in sorted(graph.modules)}
    found = []
    while True:
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            found.append(circle)
            # One import of the circle is taken away, so that the next pass finds another.
            imports[circle[0]].remove(circle[1])
        else:
            return found


if __name__ == "__main__":
    sys.path.insert(0, ".")
    sys.exit("\n".join(f"Import circle: {' -> '.join(circle)}" for circle in circles(*sys.argv[1:])) or None)
