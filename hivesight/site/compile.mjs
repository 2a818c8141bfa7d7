// Compiles the Python in each folder under the second argument, with the Pyodide in the first. A phone would take
// longer to compile it, at every start, than to load all the rest.
import { pathToFileURL } from "node:url";

const [home, root] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${home}/pyodide.mjs`));
const pyodide = await loadPyodide({ indexURL: home, env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/source", root);
pyodide.runPython(`
from pathlib import Path
from py_compile import PycInvalidationMode, compile

for file in sorted(Path("/source").rglob("*.py")):
    name = "/".join(file.parts[3:])
    compile(file, f"{file}c", name, doraise=True, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
`);
