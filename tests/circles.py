"""A contract for import-linter. Its own `acyclic_siblings` takes a folder as one, and a game's folder spans layers."""

from graphlib import CycleError, TopologicalSorter

from importlinter import Contract, ContractCheck, fields, output


class NoCircles(Contract):
    packages = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        modules = (module for package in self.packages for module in graph.find_descendants(package))
        try:
            TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in modules}).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"circle": error.args[1][::-1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(check.metadata["circle"]))
