"""A build: find the items that are out of date, plan them, check that they can all be written, make them."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from texelier.errors import FileError, InputError, TexelierError
from texelier.project.entries import REPORT_NAME, Project, prefixing_errors
from texelier.project.items import BuiltItem, Failure, Item, failure_of, join, list_items
from texelier.project.ledger import Ledger, Record, folded, open_ledger
from texelier.project.report import Outcome, check_report_place, item_report, reported_outputs, save_report


class BuildOptions(NamedTuple):
    jobs: int | None = None
    max_memory: int | None = None
    scheduler: str | None = None
    force: bool = False
    prune: bool = False
    progress: Callable[[Sequence[Any], str], Iterable[Any]] = lambda steps, label: steps
    on_failure: Callable[[Item, str], object] = lambda item, cause: None


class _Build:
    def __init__(self, project: Project, ledger: Ledger, settings: BuildOptions) -> None:
        self.project, self.ledger, self.settings = project, ledger, settings
        self.root = project.root
        self._owners: dict[str, Outcome | None] = {REPORT_NAME: None}
        self.outcomes = [Outcome(*pair) for pair in list_items(project, ledger.written)]
        for outcome in () if settings.force else self.outcomes:
            outcome.record = ledger.current(outcome.item.key())

    def _fail(self, outcome: Outcome, failure: Failure) -> None:
        if failure.is_disk_full:
            raise FileError(f"{failure.cause}; free some space, and build again to carry on from here")
        outcome.status, outcome.error = "failed", failure.cause
        self.settings.on_failure(outcome.item, failure.cause)

    def _shown(self, results: Iterator[Any], count: int, label: str) -> Iterator[Any]:
        return (next(results) for _ in self.settings.progress(range(count), label))

    def _outputs(self, outcome: Outcome) -> Iterable[str]:
        if outcome.plan:
            return [join(outcome.item.folder, name) for name in outcome.plan.outputs]
        return outcome.record.named if outcome.record else ()

    def _claim(self, outcome: Outcome, names: Iterable[str]) -> None:
        for name in names:
            if (rival := self._owners.setdefault(folded(name), outcome)) is not outcome:
                raise InputError(
                    f"{rival or 'the report'} and {outcome} would both write "
                    f"{self.project.output / name}; give one another name or output"
                )

    def check_clashes(self) -> None:
        """Refuse two items with one output."""
        with prefixing_errors(self.project.file):
            for outcome in self.outcomes:
                self._claim(outcome, self._outputs(outcome))

    def _inputs(self) -> set[str]:
        names = {name for outcome in self.outcomes for name in outcome.inputs()}
        return {folded(os.path.realpath(self.root / name)) for name in (self.project.file.name, *names)}

    def _is_input(self, name: str, inputs: set[str]) -> bool:
        return folded(os.path.realpath(self.project.output / name)) in inputs

    def _check_inputs_are_safe(self, outcomes: list[Outcome]) -> None:
        inputs = self._inputs()
        for outcome in outcomes:
            for name in self._outputs(outcome):
                if self._is_input(name, inputs):
                    raise InputError(
                        f"{self.project.file}: {outcome} would overwrite {self.project.output / name}, "
                        "which is an input; choose another output"
                    )

    def _is_owned_by_engine(self, name: str) -> bool:
        """Godot rewrites a `.import`, and keeps the image's id and the user's settings in it."""
        if not name.endswith(".import") or (digest := self.ledger.output_hash(name)) is None:
            return False
        return digest not in self.ledger.written.get(name, ())

    def _install(self, outcome: Outcome, before: Record, made: BuiltItem, staged: Path) -> None:
        """`before` has the inputs and folders as they were when the work began."""
        # With no hash, an input that was edited during the build makes the next one redo its item.
        now = self.ledger.input_hash
        inputs = {name: old if old == now(name) else None for name, old in before.inputs.items()}
        paths = {name: join(outcome.item.folder, name) for name in made.hashes}
        paths = {name: path for name, path in paths.items() if not self._is_owned_by_engine(path)}
        outputs = {path: made.hashes[name] for name, path in paths.items()}
        named = list(outputs if outcome.plan and outcome.plan.has_more_outputs else self._outputs(outcome))
        record = Record(inputs, outputs, named, made.recipe, made.warnings, before.folders)
        files = {path: staged / name for name, path in paths.items()}
        try:
            self._claim(outcome, named)
            self.ledger.install(outcome.item.key(), record, files, self.settings.force)
            outcome.status, outcome.record = "built", record
        except TexelierError as error:
            self._fail(outcome, failure_of(error))

    def _start(self, outcome: Outcome) -> Record:
        assert outcome.plan
        inputs = {name: self.ledger.input_hash(name) for name in outcome.inputs()}
        return Record(inputs, {}, [], None, [], {f: self.ledger.listing(f) for f in outcome.plan.folders})

    def make(self, stale: list[Outcome]) -> None:
        from texelier.formats.parallel import thread_count
        from texelier.project import cluster, jobs
        from texelier.project.workers import Workers

        for place, item in {outcome.entry.place: outcome.item for outcome in stale}.items():
            with prefixing_errors(f"{self.project.file}: {place}"):
                jobs.check(item)
        cores, address = thread_count(None), self.settings.scheduler
        count = min(self.settings.jobs or cores, len(stale))
        with ExitStack() as stack:
            remote = stack.enter_context(cluster.connect(address, self.root)) if address else None
            workers = stack.enter_context(Workers(count, self.settings.max_memory))
            # Planning runs users' generators and parses their models, so it too is kept out of this process.
            plans = workers.map(jobs.plan, [(outcome.item, self.root) for outcome in stale])
            for index, plan in self._shown(plans, len(stale), "Planning"):
                if isinstance(plan, Failure):
                    self._fail(stale[index], plan)
                else:
                    stale[index].plan = plan
            ready = [outcome for outcome in stale if outcome.plan]
            self.check_clashes()
            self._check_inputs_are_safe(ready)

            starts = [self._start(outcome) for outcome in ready]
            staging = self.ledger.staging.resolve() / uuid4().hex[:8]
            work = [
                (outcome.item, dict(starts[i].inputs), staging / str(i)) for i, outcome in enumerate(ready)
            ]
            if remote:
                workers.stop()
                results = remote.make(work)
            else:
                threads = max(cores // count, 1)
                results = workers.map(jobs.make, [(item, self.root, into, threads) for item, _, into in work])
            for index, made in self._shown(results, len(work), "Building"):
                if isinstance(made, Failure):
                    self._fail(ready[index], made)
                else:
                    self._install(ready[index], starts[index], made, work[index][2])
                shutil.rmtree(work[index][2], ignore_errors=True)

    def leftovers(self) -> list[str]:
        """Files as earlier builds wrote them, which no item makes or reads any more."""
        wanted = {name for outcome in self.outcomes if outcome.record for name in outcome.record.outputs}
        ledger = self.ledger
        names = [
            name
            for name in ledger.written.keys() - wanted
            if ledger.output_hash(name) in ledger.written[name]
        ]
        if not names:
            return []
        # Where letter case does not count, an old spelling leads to a file that is wanted.
        inputs, spellings = self._inputs(), {folded(name): name for name in wanted}

        def is_wanted(name: str) -> bool:
            other = spellings.get(folded(name))
            return other is not None and ledger.is_one_file(name, other)

        return sorted(name for name in names if not is_wanted(name) and not self._is_input(name, inputs))

    def outdated(self, leftovers: list[str]) -> list[str]:
        """The old files of the materials that were just built, which could be mistaken for their maps."""
        built = [(o.item.folder, o.plan.material) for o in self.outcomes if o.plan and o.plan.material]
        if not (built and leftovers):
            return []
        from texelier.export.exporter import possible_files

        rivals = {join(folder, file) for folder, name in built for file in possible_files(name)}
        return [name for name in leftovers if name in rivals]


def build(project: Project, settings: BuildOptions) -> dict[str, Any]:
    """Bring the project's output folder up to date, and return the report, with what this run did."""
    with open_ledger(project.root, project.output) as ledger:
        check_report_place(project.output)
        if not ledger.written:
            ledger.adopt(reported_outputs(project.output))
        run = _Build(project, ledger, settings)
        if stale := [outcome for outcome in run.outcomes if not outcome.record]:
            run.make(stale)
        else:
            run.check_clashes()
        items = [item_report(outcome, ledger) for outcome in run.outcomes]
        header = save_report(items, ledger)
        statuses = [outcome.status for outcome in run.outcomes]
        # What a failed item made last time is still wanted, and cannot be told from a leftover.
        leftovers = [] if "failed" in statuses else run.leftovers()
        removed = leftovers if settings.prune else run.outdated(leftovers)
        for name in removed:
            ledger.remove(name)
    return {
        **header,
        "output": str(project.output),
        **{status: statuses.count(status) for status in ("built", "unchanged", "failed")},
        "removed": removed,
        "leftovers": sorted(set(leftovers) - set(removed)),
        "items": [{"status": status, **item} for status, item in zip(statuses, items, strict=True)],
    }
