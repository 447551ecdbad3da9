"""docs/licences.md names everything that an installation brings with it."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def runtime_dependencies():
    """From the lock file, so that those of other platforms and versions of Python count too."""
    packages = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]
    seen = set()
    waiting = [("stormwater-monitor", None)]
    while waiting:
        wanted = waiting.pop()
        if wanted in seen:
            continue
        seen.add(wanted)
        name, extra = wanted
        for package in packages:
            if package["name"] == name:
                needs = package.get("optional-dependencies", {}).get(extra) if extra else package.get("dependencies")
                waiting += [(need["name"], one) for need in needs or [] for one in [None, *need.get("extra", [])]]
    return {name for name, _ in seen} - {"stormwater-monitor"}


def test_every_runtime_dependency_has_its_licence_listed():
    page = (ROOT / "docs" / "licences.md").read_text(encoding="utf-8")
    rows = "\n".join(line for line in page.splitlines() if line.startswith("|"))
    needed = runtime_dependencies()
    assert {"fastapi", "pydantic-core", "psycopg-binary"} <= needed  # Direct, indirect, and through an extra.
    assert "pytest" not in needed
    assert needed - set(re.findall(r"`([^`]+)`", rows)) == set(), "add these to docs/licences.md"
