"""Translate a kernel to LLVM IR with explicit vectors.

A value stays scalar until it depends on the column. No fast-math flag or fused multiply-add is used, so the
bytes are the same on every CPU.

The function is `void KERNEL(i64* planes, i32* variables, i32* next_row, i32* stop, i32 band)`. `planes` holds
the address, width and height of each image and then of each target. Threads call it together, and each takes
`band` rows at a time from `next_row` until none are left or `stop` is set. A row is one stretch, or several
where a steady floor changes along it, and the schedule's work per row is done at the start of each.
"""

from collections.abc import Sequence

from texelier.field.backends.llvm import memory
from texelier.field.backends.llvm.operations import ELEMENTS, constant, operate, stored_bits
from texelier.field.backends.llvm.ranges import Range, float_ranges
from texelier.field.backends.llvm.tables import Table, Values
from texelier.field.backends.llvm.writer import LANES, Operand, Writer, integer, lane_numbers
from texelier.field.image import storage_of
from texelier.field.kernel import Kernel
from texelier.field.node import COUNTER, HEIGHT, STEADY, WIDTH, Carried, Dependency, Node, X, Y, make
from texelier.field.schedule import Nested, Step

_LONGEST_RUN_STEP = 4
_COLUMN = frozenset[Dependency]({"x"})


class _Translation:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.ir = kernel, Writer()
        self.planes: dict[Node, memory.Plane] = {}
        self.results: dict[Node, dict[int, Operand]] = {}
        self.ranges = float_ranges(kernel.schedule.nodes)
        self.table: Table | None = None
        """The innermost loop's."""
        self.row_starts: dict[tuple[Node, str, Node], Operand] = {}
        """By image, wrap mode and row, for the rows that a whole stretch reads."""
        self.table_counts: list[Operand] = []

    def steps(self, steps: Sequence[Step], values: Values, wide: frozenset[Dependency]) -> None:
        """Translate `steps`. `wide` is what differs from lane to lane."""
        for step in steps:
            if isinstance(step, Nested):
                translate = self.loop if step.node.op == "loop" else self.when
                self.results[step.node] = translate(step, values, wide)
            elif self.table and step in self.table.nodes:
                self.table.look_up(step, values)
            elif step.op == "const":
                values[step] = constant(step)
            elif step.op == "item":
                values[step] = self.results[step.args[0]][step.detail]
            elif step.op == "load":
                values[step] = self.load(step, values)
            elif step.args:
                args = [values[arg] for arg in step.args]
                values[step] = operate(self.ir, step.op, args, self.ranges.get(step.args[0], Range()))

    def lane_step(self, index: Node, values: Values) -> int | None:
        """How much an index grows from each lane to the next, if that is a constant."""
        if not values[index].wide:
            return 0
        if index is X:
            return 1
        if index.op in ("add", "sub", "mul"):
            a, b = (self.lane_step(arg, values) for arg in index.args)
            if a is not None and b is not None:
                if index.op != "mul":
                    return a + b if index.op == "add" else a - b
                factors = [arg.detail for arg in index.args if arg.op == "const"]
                return (a + b) * factors[0] if factors else None
        return None

    def first_lane(self, index: Node, values: Values) -> Operand:
        if index is X:
            return self.column
        if not values[index].wide:
            return values[index]
        return self.ir.binary(index.op, *(self.first_lane(arg, values) for arg in index.args))

    def load(self, node: Node, values: Values) -> Operand:
        (image, wrap), (x, y) = node.detail, node.args
        ir, plane, step = self.ir, self.planes[image], self.lane_step(x, values)
        start = self.row_starts.get((image, wrap, y)) or memory.row_start(ir, plane, values[y], wrap)
        if step is not None and 0 < step <= _LONGEST_RUN_STEP and not start.wide:
            return memory.load_run(ir, plane, self.first_lane(x, values), step, start, wrap)
        return memory.gather(ir, plane, values[x], start, wrap)

    def when(self, step: Nested, values: Values, wide: frozenset[Dependency]) -> dict[int, Operand]:
        ir, node, condition = self.ir, step.node, values[step.node.args[0]]
        skipped = {}
        for slot in step.slots:
            is_wide = condition.wide or bool(node.body_results[slot].varies_with & wide)
            skipped[slot] = ir.widen(values[node.skipped_results[slot]], is_wide)
        body, done = ir.name("then"), ir.name("merge")
        ir.branch(memory.any_lane(ir, condition), body, done)
        before = ir.block
        ir.start(body)
        inner = dict(values)
        self.steps(step.body, inner, wide)
        taken = {slot: ir.widen(inner[node.body_results[slot]], skipped[slot].wide) for slot in skipped}
        if condition.wide:
            taken = {slot: ir.select(condition, taken[slot], skipped[slot]) for slot in skipped}
        after = ir.block
        ir.jump(done)
        ir.start(done)
        return {slot: ir.phi((skipped[slot], before), (taken[slot], after)) for slot in skipped}

    def loop(self, step: Nested, values: Values, wide: frozenset[Dependency]) -> dict[int, Operand]:
        ir, node, depth = self.ir, step.node, step.node.detail
        firsts = {slot: values[node.skipped_results[slot]] for slot in step.slots}
        wide = frozenset(tag for tag in wide if not (isinstance(tag, Carried) and tag.depth == depth))
        wide |= {Carried(depth, slot) for slot, first in firsts.items() if first.wide}
        # Each round finds at least one more state that takes a vector from another, or all are found.
        for _ in step.slots:
            wide |= {Carried(depth, slot) for slot in firsts if node.body_results[slot].varies_with & wide}
        firsts = {slot: ir.widen(first, Carried(depth, slot) in wide) for slot, first in firsts.items()}

        before, head, body, done = ir.block, ir.name("loop"), ir.name("body"), ir.name("end")
        ir.jump(head)
        ir.start(head)
        phis = {slot: ir.open_phi(first, before) for slot, first in (firsts | {COUNTER: integer(0)}).items()}
        inner = dict(values)
        for slot, (value, _) in phis.items():
            kind = "int" if slot == COUNTER else node.body_results[slot].kind
            inner[make("carried", kind, detail=Carried(depth, slot))] = value
        index, index_line = phis.pop(COUNTER)
        ir.branch(ir.binary("icmp slt", index, values[node.args[0]]), body, done)
        ir.start(body)
        outer_table, self.table = self.table, None
        if values[X].wide and (table := Table(ir, step, inner)).nodes:
            self.table_counts.append(table.fill(index, inner, lambda node, at: self.steps([node], at, wide)))
            self.table = table
        self.steps(step.body, inner, wide)
        self.table = outer_table
        for slot, (value, line) in phis.items():
            ir.close_phi(line, ir.widen(inner[node.body_results[slot]], value.wide))
        ir.close_phi(index_line, ir.binary("add", index, integer(1)))
        ir.jump(head)
        ir.start(done)
        return {slot: value for slot, (value, _) in phis.items()}

    def plane(self, position: int, storage: str) -> memory.Plane:
        address, *sides = (self.ir.read(Operand("%planes", "ptr"), "i64", 3 * position + i) for i in range(3))
        width, height = (self.ir.cast("trunc", side, "i32") for side in sides)
        return memory.Plane(self.ir.cast("inttoptr", address, "ptr"), memory.ELEMENTS[storage], width, height)

    def store_all(self, targets: Sequence[memory.Plane], values: Values, lanes: Operand) -> None:
        ir, stores = self.ir, []
        index = ir.binary("add", ir.binary("mul", values[Y], values[WIDTH]), self.column)
        for node, target in zip(self.kernel.values, targets, strict=True):
            value = ir.widen(values[node])
            value = (
                stored_bits(ir, value) if node.kind == "float" else ir.cast("trunc", value, target.element)
            )
            stores.append((value, ir.offset(target.texels, target.element, index)))
        memory.store(ir, stores, ir.keep_if("icmp slt", ir.binary("sub", values[WIDTH], self.column), lanes))

    def lanes_in_stretch(self, values: Values) -> Operand:
        """How many lanes, from the first, have the steady floors that this stretch began with."""
        ir, same = self.ir, None
        for step in self.kernel.schedule.per_row:
            node = step.node if isinstance(step, Nested) else step
            if "x" in node.varies_with:
                self.steps([step], values, _COLUMN)
            elif node.op == "floor" and node.detail == STEADY and values[node.args[0]].wide:
                here = ir.intrinsic("floor", values[node.args[0]])
                equal = ir.binary("icmp eq", stored_bits(ir, here), stored_bits(ir, values[node]))
                same = equal if same is None else ir.binary("and", same, equal)
        return integer(LANES) if same is None else memory.leading_lanes(ir, same)

    def row(self, targets: Sequence[memory.Plane], values: Values) -> None:
        ir, plan = self.ir, self.kernel.schedule
        ir.start("stretch")
        start, stretch_line = ir.open_phi(integer(0), "row")
        values[X] = start
        self.steps(plan.per_row, values, frozenset())
        rows_read = dict.fromkeys((node.detail, node.args[1]) for node in plan.nodes if node.op == "load")
        for (image, wrap), y in rows_read:
            if y.varies_with <= {"pass", "y"}:
                self.row_starts[image, wrap, y] = memory.row_start(ir, self.planes[image], values[y], wrap)
        ir.jump("empty_tables")

        ir.start("vector")
        self.column, column_line = ir.open_phi(start, "empty_tables")
        values[X] = ir.binary("add", self.column, lane_numbers())
        lanes = self.lanes_in_stretch(values)
        ir.branch(ir.binary("icmp sgt", lanes, integer(0)), "texels", "advance", likely=True)
        ir.start("texels")
        self.steps(plan.per_texel, values, _COLUMN)
        self.store_all(targets, values, lanes)
        ir.jump("advance")

        ir.start("empty_tables")
        ir.lines += [f"store i32 0, {count}" for count in self.table_counts]
        ir.jump("vector")

        ir.start("advance")
        following = ir.binary("add", self.column, lanes)
        ir.branch(ir.binary("icmp slt", following, values[WIDTH]), "more", "row_done")
        ir.start("more")
        ir.close_phi(column_line, following)
        ir.close_phi(stretch_line, following)
        ir.branch(ir.binary("icmp eq", lanes, integer(LANES)), "vector", "stretch", likely=True)

    def function_body(self) -> None:
        ir, kernel = self.ir, self.kernel
        self.planes = {image: self.plane(i, storage_of(image)) for i, image in enumerate(kernel.images)}
        targets = [self.plane(len(kernel.images) + i, storage) for i, storage in enumerate(kernel.storages)]
        values = {WIDTH: targets[0].width, HEIGHT: targets[0].height, X: integer(0)}
        for position, node in enumerate(kernel.variables):
            values[node] = ir.read(Operand("%variables", "ptr"), ELEMENTS[node.kind], position)
        self.steps(kernel.schedule.per_pass, values, frozenset())
        ir.jump("next_band")

        ir.start("next_band")
        top = ir.put("atomicrmw add ptr %next_row, i32 %band monotonic", "i32")
        bottom = ir.keep_if("icmp slt", ir.binary("add", top, Operand("%band", "i32")), values[HEIGHT])
        going = ir.binary(
            "icmp eq", ir.put("load atomic i32, ptr %stop monotonic, align 4", "i32"), integer(0)
        )
        ir.branch(ir.binary("and", going, ir.binary("icmp slt", top, bottom)), "row", "finished")

        ir.start("row")
        values[Y], row_line = ir.open_phi(top, "next_band")
        ir.jump("stretch")
        self.row(targets, values)

        ir.start("row_done")
        next_row = ir.binary("add", values[Y], integer(1))
        ir.close_phi(row_line, next_row)
        ir.branch(ir.binary("icmp slt", next_row, bottom), "row", "next_band")
        ir.start("finished")
        ir.lines.append("ret void")


def translate(kernel: Kernel) -> str:
    translation = _Translation(kernel)
    translation.function_body()
    ir = translation.ir
    signature = "define void @KERNEL(ptr %planes, ptr %variables, ptr %next_row, ptr %stop, i32 %band)"
    # Without these, LLVM halves the vectors on some CPUs that have 512-bit registers.
    attributes = 'nounwind "min-legal-vector-width"="512" "prefer-vector-width"="512"'
    return "\n".join(
        [*ir.declarations, f"{signature} {attributes} {{", "entry:", *ir.stack_slots, *ir.lines, "}"]
    )
