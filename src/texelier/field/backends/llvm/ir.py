"""Translate a kernel to LLVM IR with explicit vectors.

No fast-math flag or fused multiply-add is used, so the bytes are the same on every CPU.

The function is `void KERNEL(i64* planes, i32* variables, i32* next_row, i32* stop, i32 band, i8* scratch)`.
`planes` holds the address, width and height of each image and then of each target. Threads call it together,
each with its own `scratch`, and take bands of rows from `next_row` until none are left or `stop` is set.
A kernel that mostly moves texels takes `band` rows and runs along them. One that mostly computes takes
1 / `band` of the rows that are left, and runs down strips a vector wide, where its memos hit most often.
"""

from functools import reduce
from typing import NamedTuple

from texelier.field.backends.llvm import memory
from texelier.field.backends.llvm.memos import Block, Task, as_tasks, read_from_outside, with_memos
from texelier.field.backends.llvm.operations import ELEMENTS, stored_bits
from texelier.field.backends.llvm.scratch import FEWEST_ROWS, MOST_ROWS
from texelier.field.backends.llvm.tasks import Scope, TaskWriter
from texelier.field.backends.llvm.writer import LANES, Operand, Writer, integer, lane_numbers
from texelier.field.image import storage_of
from texelier.field.kernel import Kernel
from texelier.field.node import HEIGHT, WIDTH, Node, X, Y

# A kernel with this many nodes for each image that it loads or stores counts as computing.
_NODES_PER_TRANSFER = 40
_ARGUMENTS = "ptr %planes, ptr %variables, ptr %next_row, ptr %stop, i32 %band_size, ptr %scratch"
_VARIABLES, _BAND = Operand("%variables", "ptr"), Operand("%band_size", "i32")


class Translated(NamedTuple):
    source: str
    scratch_bytes: int
    down_columns: bool


def _is_steady(task: Task) -> bool:
    """Whether this is a floor of the column that the graph treats as the same in all lanes."""
    return isinstance(task, Node) and task.op == "floor" and _reads_column(task.args[0]) > _reads_column(task)


def _reads_column(task: Task) -> bool:
    node = task.node if isinstance(task, Block) else task
    return isinstance(node, Node) and "x" in node.varies_with


def _runs_down_columns(kernel: Kernel) -> bool:
    nodes = kernel.schedule.nodes
    transfers = len(kernel.values) + sum(node.op == "load" for node in nodes)
    return len(nodes) > _NODES_PER_TRANSFER * transfers or any(map(_is_steady, nodes))


class _Function:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.ir = kernel, Writer()
        self.tasks = TaskWriter(self.ir, kernel.schedule.nodes)
        self.tasks.planes = {
            image: self.plane(i, storage_of(image))._replace(is_in_step=kernel.as_wide[i])
            for i, image in enumerate(kernel.images)
        }
        self.targets = [
            self.plane(i, storage) for i, storage in enumerate(kernel.storages, len(kernel.images))
        ]
        self.width, self.height = self.targets[0].width, self.targets[0].height
        self.scope = Scope({WIDTH: self.width, HEIGHT: self.height})
        self.helper = ""

    def per_pass(self) -> None:
        for position, node in enumerate(self.kernel.variables):
            self.scope.values[node] = self.ir.read(_VARIABLES, ELEMENTS[node.kind], position)
        self.tasks.write(as_tasks(self.kernel.schedule.per_pass), self.scope)

    def per_pass_apart(self, read: list[Node]) -> None:
        """A third of a generator's graph is uniform and runs once, so LLVM need spend no time on it."""
        ir, shared = self.ir, list(self.ir.lines)
        self.per_pass()
        address = self.tasks.keep([node for node in read if node in self.scope.values], self.scope)
        self.helper = ir.finish(f"define internal void @uniforms({_ARGUMENTS}) nounwind noinline optnone")
        ir.lines += [*shared, address, f"call void @uniforms({_ARGUMENTS})"]
        self.scope.row_starts.clear()

    def plane(self, position: int, storage: str) -> memory.Plane:
        address, *sides = (self.ir.read(Operand("%planes", "ptr"), "i64", 3 * position + i) for i in range(3))
        width, height = (self.ir.cast("trunc", side, "i32") for side in sides)
        return memory.Plane(self.ir.cast("inttoptr", address, "ptr"), memory.ELEMENTS[storage], width, height)

    def take_band(self, tapering: bool) -> tuple[Operand, Operand]:
        """Gives its first row and the one past its last, in the block `band`."""
        ir = self.ir
        ir.jump("finished_band")
        ir.start("finished_band")
        rows = _BAND
        if tapering:
            # Memos start empty in each band, so bands are tall. The last are short, so threads end together.
            taken = ir.put("load atomic i32, ptr %next_row monotonic, align 4", "i32")
            share = ir.binary("sdiv", ir.binary("sub", self.height, taken), _BAND)
            rows = ir.keep_if("icmp sgt", share, integer(FEWEST_ROWS))
            rows = ir.keep_if("icmp slt", rows, integer(MOST_ROWS))
        top = ir.put(f"atomicrmw add ptr %next_row, {rows} monotonic", "i32")
        bottom = ir.keep_if("icmp slt", ir.binary("add", top, rows), self.height)
        stop = ir.put("load atomic i32, ptr %stop monotonic, align 4", "i32")
        going = ir.binary("and", ir.binary("icmp eq", stop, integer(0)), ir.binary("icmp slt", top, bottom))
        ir.branch(going, "band", "finished")
        ir.start("band")
        return top, bottom

    def set_column(self, column: Operand) -> None:
        self.tasks.column = column
        self.scope.values[X] = self.ir.binary("add", column, lane_numbers())._replace(step=1)

    def vector(self, tasks: list[Task], row: Operand, lanes: Operand) -> None:
        """Compute a vector of texels, and store the first `lanes` of them."""
        ir, stores = self.ir, []
        self.tasks.write(tasks, self.scope)
        index = ir.binary("add", ir.binary("mul", row, self.width), self.tasks.column)
        for node, target in zip(self.kernel.values, self.targets, strict=True):
            value = ir.widen(self.tasks.value(node, self.scope))
            value = (
                stored_bits(ir, value) if node.kind == "float" else ir.cast("trunc", value, target.element)
            )
            stores.append((value, ir.offset(target.texels, target.element, index)))
        memory.store(ir, stores, lanes)

    def advance(
        self, position: Operand, line: int, step: Operand, end: Operand, again: str, done: str
    ) -> None:
        following = self.ir.binary("add", position, step)
        self.ir.close_phi(line, following)
        self.ir.branch(self.ir.binary("icmp slt", following, end), again, done, likely=True)

    def along_rows(self) -> None:
        ir, plan, tasks = self.ir, self.kernel.schedule, self.tasks
        self.per_pass()
        top, bottom = self.take_band(tapering=False)
        ir.jump("row")
        ir.start("row")
        row, row_line = ir.open_phi(top, "band")
        self.scope.values[Y] = row
        tasks.write(as_tasks(plan.per_row), self.scope)
        for node in plan.nodes:
            if node.op == "load" and node.args[1].varies_with <= {"pass", "y"}:
                tasks.row_start(node, self.scope)
        ir.jump("forget")

        ir.start("vector")
        column, column_line = ir.open_phi(integer(0), "forgotten")
        self.set_column(column)
        work = with_memos(as_tasks(plan.per_texel), self.kernel.values, down_columns=False)
        self.vector(work, row, ir.binary("sub", self.width, column))
        self.advance(column, column_line, integer(LANES), self.width, "vector", "finished_row")
        ir.start("finished_row")
        self.advance(row, row_line, integer(1), bottom, "row", "finished_band")
        ir.start("forget")
        self.forget()

    def forget(self) -> None:
        self.tasks.flags.clear()
        self.ir.jump("forgotten")
        self.ir.start("forgotten")
        self.ir.jump("vector")

    def narrow_strip(self, steady: list[Node], lanes: Operand) -> Operand:
        """Make the steady floors scalars, and give how many of `lanes`, from the first, share them."""
        ir, same = self.ir, []
        for node in steady:
            floors = ir.intrinsic("floor", ir.widen(self.tasks.value(node.args[0], self.scope)))
            self.scope.values[node] = first = ir.first_lane(floors)
            same.append(ir.binary("icmp eq", stored_bits(ir, floors), stored_bits(ir, first)))
        if not same:
            return lanes
        shared = memory.leading_lanes(ir, reduce(lambda a, b: ir.binary("and", a, b), same))
        return ir.keep_if("icmp slt", shared, lanes)

    def prefetch_next_strip(self, row: Operand) -> None:
        """The hardware does not foresee accesses that are a whole row apart."""
        ir, loads = self.ir, (node for node in self.kernel.schedule.nodes if node.op == "load")
        in_step = dict.fromkeys(node.detail[0] for node in loads if node.args == (X, Y))
        ahead = ir.binary("add", self.tasks.column, integer(2 * LANES))
        index = ir.binary("add", ir.binary("mul", row, self.width), ahead)
        for plane in (*self.targets, *(self.tasks.planes[image] for image in in_step)):
            memory.prefetch(ir, ir.offset(plane.texels, plane.element, index))

    def down_columns(self) -> None:
        ir, plan, tasks = self.ir, self.kernel.schedule, self.tasks
        per_row = as_tasks(plan.per_row)
        per_strip = [task for task in per_row if _reads_column(task)]
        steady = [task for task in per_row if isinstance(task, Node) and _is_steady(task)]
        per_row = [task for task in per_row if not _reads_column(task) and not _is_steady(task)]
        work = with_memos([*per_row, *as_tasks(plan.per_texel)], self.kernel.values, down_columns=True)
        self.per_pass_apart(read_from_outside([*per_strip, *work], self.kernel.values))

        top, bottom = self.take_band(tapering=True)
        ir.jump("strip")
        ir.start("strip")
        column, column_line = ir.open_phi(integer(0), "band")
        earlier = {node: ir.open_phi(integer(0), "band") for node in steady}
        self.set_column(column)
        tasks.write(per_strip, self.scope)
        lanes = self.narrow_strip(
            steady, ir.keep_if("icmp slt", ir.binary("sub", self.width, column), integer(LANES))
        )
        # What the rows keep holds until the band or a steady floor changes.
        floors = {node: stored_bits(ir, tasks.value(node, self.scope)) for node in steady}
        stale = ir.binary("icmp eq", column, integer(0))
        for node in steady:
            stale = ir.binary("or", stale, ir.binary("icmp ne", floors[node], earlier[node][0]))
        ir.branch(stale, "forget_rows", "forget")

        ir.start("vector")
        row, row_line = ir.open_phi(top, "forgotten")
        self.scope.values[Y], tasks.row_in_band = row, ir.binary("sub", row, top)
        self.prefetch_next_strip(row)
        self.vector(work, row, lanes)
        self.advance(row, row_line, integer(1), bottom, "vector", "finished_strip")
        ir.start("finished_strip")
        for node in steady:
            ir.close_phi(earlier[node][1], floors[node])
        self.advance(column, column_line, lanes, self.width, "strip", "finished_band")

        ir.start("forget_rows")
        tasks.row_flags.clear()
        ir.jump("forget")
        ir.start("forget")
        self.forget()


def translate(kernel: Kernel) -> Translated:
    function, down_columns = _Function(kernel), _runs_down_columns(kernel)
    if down_columns:
        function.down_columns()
    else:
        function.along_rows()
    ir, tasks = function.ir, function.tasks
    ir.start("finished")
    scratch_bytes = tasks.row_flags.settle(tasks.flags.settle(tasks.scratch_bytes))
    # Without these, LLVM halves the vectors on some CPUs that have 512-bit registers.
    attributes = 'nounwind "min-legal-vector-width"="512" "prefer-vector-width"="512"'
    main = ir.finish(f"define void @KERNEL({_ARGUMENTS}) {attributes}")
    return Translated("\n".join([*ir.declarations, main, function.helper]), scratch_bytes, down_columns)
