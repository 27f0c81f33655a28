// Find the key above which a mip level of a mask has as large a share of its texels as passed at level 0.
// A key is 24 bits. Each of two rounds counts 12 of them into a histogram, and picks the bin of the threshold.

const BINS = 4096u;

struct Search {
    covered: atomic<u32>,
    round: u32,
    wanted: u32,
    threshold: u32,
    bins: array<atomic<u32>, BINS>,
}

@group(0) @binding(0) var<storage, read_write> search: Search;
@group(0) @binding(1) var top: texture_2d<u32>;
@group(0) @binding(2) var means: texture_2d<u32>;

fn area(size: vec2u) -> f32 {
    return f32(size.x * size.y);
}

@compute @workgroup_size(8, 8)
fn measure(@builtin(global_invocation_id) id: vec3u) {
    _ = means;
    if all(id.xy < textureDimensions(top)) && textureLoad(top, id.xy, 0).x >> 24u >= PASSING {
        atomicAdd(&search.covered, 1u);
    }
}

@compute @workgroup_size(8, 8)
fn count(@builtin(global_invocation_id) id: vec3u) {
    _ = top;
    if any(id.xy >= textureDimensions(means)) { return; }
    let key = coverage_key(means, id.xy);
    // The lowest bin is never read, and most of a card would queue up for it.
    if search.round == 0u && key >= BINS {
        atomicAdd(&search.bins[key / BINS], 1u);
    } else if search.round == 1u && key / BINS == search.threshold {
        atomicAdd(&search.bins[key % BINS], 1u);
    }
}

// Each lane sums a run of bins, so that the one which searches can skip whole runs.
const RUN = 64u;
var<workgroup> runs: array<u32, BINS / RUN>;

fn search_bins() {
    if search.round == 0u {
        let share = f32(atomicLoad(&search.covered)) / area(textureDimensions(top));
        let texels = area(textureDimensions(means));
        // Where all should pass, asking for more than there are gives a threshold of 0, which bends nothing.
        search.wanted = select(u32(round(share * texels)), ~0u, round(share * texels) >= texels);
        search.threshold = 0u;
    }
    var wanted = search.wanted;
    var bin = BINS - 1u;
    while bin >= RUN && runs[bin / RUN] < wanted {
        wanted -= runs[bin / RUN];
        bin -= RUN;
    }
    while bin > 0u && atomicLoad(&search.bins[bin]) < wanted {
        wanted -= atomicLoad(&search.bins[bin]);
        bin--;
    }
    // Where none should pass, the threshold lies above every key.
    search.threshold = search.threshold * BINS + bin + u32(wanted == 0u);
    search.wanted = wanted;
    search.round ^= 1u;
}

// Leaves the bins empty for the next count.
@compute @workgroup_size(BINS / RUN)
fn pick(@builtin(local_invocation_index) lane: u32) {
    // Summed apart, since llvmpipe does not reliably zero workgroup memory.
    var sum = 0u;
    for (var bin = lane * RUN; bin < (lane + 1u) * RUN; bin++) {
        sum += atomicLoad(&search.bins[bin]);
    }
    runs[lane] = sum;
    workgroupBarrier();
    if lane == 0u { search_bins(); }
    storageBarrier();
    for (var bin = lane * RUN; bin < (lane + 1u) * RUN; bin++) {
        atomicStore(&search.bins[bin], 0u);
    }
}
