// A depth-first search by the top-left rule for each lane. `program.rs` makes the tables, and `lanes.rs` drives it.
//
// There is one loop, with none inside it, and a lane's state is whole after every pass. So a driver that ends a long loop
// early, as lavapipe does, delays a task and cannot change its count.

// Whether keys have 128 bits and not 64, and whether any item has a counter.
override IS_WIDE: bool;
override HAS_COUNTERS: bool;

// The page of a position that is covered already. Its one move changes nothing.
const PASS: u32 = 0u;

// A 64-bit word is two components, the low one first.
alias Key = vec4<u32>;

struct Position {
    page: u32,
    // The most positions that a move from here passes before it stops to settle fields. It is below 32.
    reach: u32,
    settles: u32,
    // On arrival, adding `bias` must set the `needed` bits. Then a `joining` bit moves into the window, and fields are cleared.
    bias: Key,
    needed: Key,
    joining: Key,
    cleared: Key,
}

struct Page {
    moves: u32,
    table: u32,
    has_next: u32,
}

struct Move {
    raised: Key,
    added: Key,
    bias: Key,
    guard: Key,
}

struct Task {
    key: Key,
    position: u32,
    ticket: u32,
}

struct Round {
    window: Key,
    end: u32,
    lanes: u32,
    most_depth: u32,
    steps: u32,
    number: u32,
    queued: u32,
    taken: atomic<u32>,
    finished: atomic<u32>,
    nodes: atomic<u32>,
    has_overflowed: atomic<u32>,
    // The lanes that stored their state. One that a driver kills leaves a stack that no longer fits the rest.
    ended: atomic<u32>,
    steps_taken: atomic<u32>,
    // A ticket, the two halves of its count, and the round's number, which is the flag that says "done".
    results: array<vec4<u32>>,
}

@group(0) @binding(0) var<storage, read> positions: array<Position>;
@group(0) @binding(1) var<storage, read> pages: array<Page>;
@group(0) @binding(2) var<storage, read> moves: array<Move>;
@group(0) @binding(3) var<storage, read> tables: array<vec2<u32>>;
// Tasks are taken from the end, so that those which are left stay in place.
@group(0) @binding(4) var<storage, read> queue: array<Task>;
@group(0) @binding(5) var<storage, read_write> round: Round;
// Rows with an entry for each lane: its ticket, depth and count; then two rows for its node, and two for each on its stack.
@group(0) @binding(6) var<storage, read_write> rows: array<vec4<u32>>;

struct Node {
    key: Key,
    // The moves of the page that are still to be made, as bits.
    fits: vec2<u32>,
    page: u32,
    position: u32,
}

fn load(slot: u32, lane: u32) -> Node {
    let at = (1u + 2u * slot) * round.lanes + lane;
    let rest = rows[at + round.lanes];
    return Node(rows[at], rest.xy, rest.z, rest.w);
}

fn store(slot: u32, lane: u32, node: Node) {
    let at = (1u + 2u * slot) * round.lanes + lane;
    rows[at] = node.key;
    rows[at + round.lanes] = vec4(node.fits, node.page, node.position);
}

fn sum(a: Key, b: Key) -> Key {
    let halves = a + b;
    return halves + Key(0u, u32(halves.x < a.x), 0u, u32(halves.z < a.z));
}

fn meets(a: Key, b: Key) -> bool {
    return any((a & b) != Key());
}

fn look_up(table: u32, word: u32) -> vec2<u32> {
    return tables[table + (word & 255u)] & tables[table + 256u + ((word >> 8u) & 255u)]
        & tables[table + 512u + ((word >> 16u) & 255u)] & tables[table + 768u + (word >> 24u)];
}

fn fitting(page: u32, key: Key) -> vec2<u32> {
    let table = pages[page].table;
    var fits = look_up(table, key.x) & look_up(table + 1024u, key.y);
    if IS_WIDE {
        fits &= look_up(table + 2048u, key.z) & look_up(table + 3072u, key.w);
    }
    return fits;
}

fn enter(position: u32, key: Key) -> Node {
    if (key.x & 1u) != 0u {
        return Node(key, vec2(1u, 0u), PASS, position);
    }
    let page = positions[position].page;
    return Node(key, fitting(page, key), page, position);
}

fn has_more(node: Node) -> bool {
    return any(node.fits != vec2(0u)) || pages[node.page].has_next != 0u;
}

// Makes a move, and goes on to the next open position or the next that settles fields. False if a bound is broken.
fn follow(number: u32, position: ptr<function, u32>, key: ptr<function, Key>) -> bool {
    *key |= moves[number].raised;
    if HAS_COUNTERS {
        *key = sum(*key, moves[number].added);
        if meets(sum(*key, moves[number].bias), moves[number].guard) {
            return false;
        }
    }
    let moving = *key & round.window;
    let passed = min(countTrailingZeros(~moving.x), positions[*position].reach);
    *key = (*key ^ moving) | (moving >> Key(passed)) | ((Key(moving.yzw, 0u) << Key(1u)) << Key(31u - passed));
    *position += passed;
    if positions[*position].settles == 0u {
        return true;
    }
    let here = positions[*position];
    let is_met = all((sum(*key, here.bias) & here.needed) == here.needed);
    *key = (*key & ~here.cleared) | Key(u32(meets(*key, here.joining)), 0u, 0u, 0u);
    return is_met;
}

@compute @workgroup_size(64)
fn search(@builtin(global_invocation_id) id: vec3<u32>) {
    let lane = id.x;
    if lane >= round.lanes {
        return;
    }
    // A lane of zeros has no task, so tickets begin at 1. Solutions are found one at a time, so 64 bits outlast any run.
    var ticket = rows[lane].x;
    var depth = rows[lane].y;
    var count = rows[lane].zw;
    var node = load(0u, lane);
    var nodes = 0u;
    var step = 0u;

    // Each pass finds a move if it has none, and then makes one, so that the lanes of a warp stay together.
    for (; step < round.steps; step++) {
        if all(node.fits == vec2(0u)) {
            if pages[node.page].has_next != 0u {
                node.page++;
                node.fits = fitting(node.page, node.key);
            } else if depth > 0u {
                node = load(depth, lane);
                depth--;
            } else {
                if ticket != 0u {
                    round.results[atomicAdd(&round.finished, 1u)] = vec4(ticket, count, round.number);
                    ticket = 0u;
                    count = vec2(0u);
                }
                let taken = atomicAdd(&round.taken, 1u);
                if taken >= round.queued {
                    break;
                }
                let task = queue[round.queued - 1u - taken];
                ticket = task.ticket;
                node = enter(task.position, task.key);
            }
        }
        if any(node.fits != vec2(0u)) {
            let is_low = node.fits.x != 0u;
            let bit = countTrailingZeros(select(node.fits.y, node.fits.x, is_low));
            node.fits ^= select(vec2(0u, 1u << bit), vec2(1u << bit, 0u), is_low);
            nodes++;
            var position = node.position;
            var key = node.key;
            if follow(pages[node.page].moves + bit + select(32u, 0u, is_low), &position, &key) {
                if position == round.end {
                    count += vec2(1u, u32(count.x == 0xffffffffu));
                } else {
                    let child = enter(position, key);
                    if has_more(child) {
                        if has_more(node) {
                            if depth == round.most_depth {
                                atomicStore(&round.has_overflowed, 1u);
                                break;
                            }
                            depth++;
                            store(depth, lane, node);
                        }
                        node = child;
                    }
                }
            }
        }
    }
    rows[lane] = vec4(ticket, depth, count);
    store(0u, lane, node);
    atomicAdd(&round.nodes, nodes);
    atomicAdd(&round.steps_taken, step);
    atomicAdd(&round.ended, 1u);
}
