"""Fails if an #include points back up the layout, which is the order in which CMake adds folders."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE_SUFFIXES = {".h", ".cc", ".cu", ".cuh"}
# Those whose work a GPU can also do.
CONTRACT_USERS = {Path("drivers/cameras"), Path("tracking/perception"), Path("tracking/perception/network")}


def ranks_of_folders():
    """A subfolder that has no library of its own has the rank of the folder whose library holds it."""
    order = []
    for top in re.findall(r"add_subdirectory\((?!tests)(\w+)\)", (ROOT / "CMakeLists.txt").read_text()):
        order += re.findall(r"driftless_add_folder\(([\w/]+)", (ROOT / top / "CMakeLists.txt").read_text())
        if top not in order:
            order.append(top)
    return {Path(folder): rank for rank, folder in enumerate(order)}


def rank_of(path, ranks):
    return next((ranks[folder] for folder in path.parents if folder in ranks), None)


def may_include(source, header, ranks):
    if not (ROOT / header).exists():
        return True  # Generated from proto/.
    if source.parts[0] == "cuda":
        return header.parts[0] == "cuda"
    if header.parts[0] == "cuda":
        is_contract = header.parent == Path("cuda/contract") or header.name == "cuda_error.h"
        return source.parent == Path("tracking/chamfer") or (is_contract and source.parent in CONTRACT_USERS)
    rank = rank_of(header, ranks)
    return rank is not None and rank <= rank_of(source, ranks)


def product_sources(ranks):
    tops = {folder.parts[0] for folder in ranks}
    return [path.relative_to(ROOT) for top in tops for path in (ROOT / top).rglob("*")
            if path.suffix in SOURCE_SUFFIXES and "node_modules" not in path.parts]


def main():
    ranks = ranks_of_folders()
    sources = product_sources(ranks)
    faults = [f"{source} includes {header}, which comes after it." for source in sorted(sources)
              for header in re.findall(r'^#include "(.+?)"', (ROOT / source).read_text(), re.MULTILINE)
              if not may_include(source, Path(header), ranks)]
    if faults or not sources:
        sys.exit("\n".join(faults) or "No source was found.")


if __name__ == "__main__":
    main()
