"""The operation `append` on an extension's vectors: is its data still there after something else was added?"""

from conformance.vectors.keeping import ADDING, moved_facts
from vectors.source.case import Case, origin
from vectors.source.edits import become
from vectors.source.folders import cases_of


def keeping_tasks(origins: list[Case], core: str, prefix: str, plain: Case, **holders: Case) -> None:
    """Add an analysis to each of `holders`. Their twin is the same task on `plain`, which has none of the data."""
    task = next(case for case in cases_of(core) if case.id == ADDING)

    def holding(case: Case) -> object:
        """The document with an analysis to add to, since making the array is a task of core's."""
        return {"analysis": task.document["analysis"]} | case.document

    def adding(case: Case) -> Case:
        facts = moved_facts(task.fields["facts"], task.document, case.document)
        # Keeping the data is too little of a processor's work to earn that role.
        return case.using(operations=("append",), arguments=task.fields["arguments"], facts=facts, optional=True)

    first = adding(origin(origins, f"append.{prefix}.plain", "An analysis for core alone", holding(plain)))
    for name, holder in holders.items():
        summary = f"An analysis beside this: {holder.summary}"
        adding(first.valid(f"append.{prefix}.{name}", summary, become(holding(holder)), at=holder.pointer))
