import ast
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
# Imports point down this list, or within one line of it.
LAYERS = [
    {"__main__", "cli", "server"},
    {"evaluation", "training"},
    {
        "__init__",
        "api",
        "arguments",
        "batch",
        "engine",
        "driver",
        "options",
        "route",
        "settings",
        "testing",
        "threads",
        "watch",
    },
    {"turn", "output", "taxonomy"},
    {"text", "cascade", "classifier", "llm", "files", "validation"},
    {"errors"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def test_the_wheel_routes_and_builds_its_prompts_outside_the_checkout(unpacked):
    program = (
        "import router; from router.testing import FakeLLM; llm = FakeLLM(kind='action');"
        "route = router.Router(llm).route_sync('Write 10 blogs on AI safety', escalate='always');"
        "print(router.__file__, route.output.item_count, [bool(q.system) for q in llm.questions])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=unpacked, text=True)
    assert printed.strip() == f"{unpacked / 'router' / '__init__.py'} 10 [True, True]"


def test_the_wheel_is_typed_and_its_weights_are_small(unpacked):
    assert (unpacked / "router" / "py.typed").exists()
    assert 0 < sum(file.stat().st_size for file in unpacked.rglob("weights.gz")) <= 3_000_000


def test_imports_point_one_way():
    upward = []
    for file in (ROOT / "router").rglob("*.py"):
        own = file.relative_to(ROOT / "router").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "router":
                target = [*node.module.split("."), "__init__"][1]
                if DEPTH[target] < DEPTH[own]:
                    upward.append(f"{file.relative_to(ROOT)} imports {node.module}")
    assert upward == []


def test_no_folder_uses_the_underscore_names_of_another():
    defined, used = {}, []
    for file in (ROOT / "router").rglob("*.py"):
        folder = file.relative_to(ROOT / "router").parent.parts[:1]
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("router."):
                used += [(folder, file.name, alias.name) for alias in node.names]
            elif isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Store):
                used.append((folder, file.name, node.attr))
            elif not isinstance(getattr(node, "ctx", None), ast.Load):
                for name in ("name", "id", "attr"):
                    defined.setdefault(getattr(node, name, None), set()).add(folder)
    private = [(folder, file, name) for folder, file, name in used if re.fullmatch(r"_[^_]\w*", name)]
    private = [each for each in private if each[2] not in ("_fields", "_asdict", "_replace")]  # A NamedTuple's API.
    private = [each for each in private if each[1] != "private_names.py"]  # Those belong to dependencies.
    assert [(file, name) for folder, file, name in private if folder not in defined.get(name, [folder])] == []
