import ast
import sys
from pathlib import Path

import hivesight_rules


def test_rules_import_only_the_standard_library_and_each_other():
    imported = set()
    for path in Path(hivesight_rules.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    outside = {name.split(".")[0] for name in imported if not name.startswith("hivesight_rules")}
    assert outside
    assert outside <= sys.stdlib_module_names
