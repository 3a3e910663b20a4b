//! Panics without their messages.
//!
//! In a browser a panic prints nothing, and traps. So straight code that ends in a trap may as well trap at once, and
//! what only it called can go, as can the places in the source that it would have named.

use walrus::ir::{Instr, InstrSeq, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{ConstExpr, DataKind, Module};

struct Shortener;

impl VisitorMut for Shortener {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        let Some(trap) = block.instrs.iter().position(|own| own.0.is_unreachable()) else { return };
        // Only these can leave the block by another way than the trap.
        let may_leave = |instr: &Instr| {
            use Instr::*;
            matches!(instr, Block(_) | Loop(_) | IfElse(_) | Br(_) | BrIf(_) | BrTable(_) | Return(_))
        };
        let start = block.instrs[..trap].iter().rposition(|own| may_leave(&own.0)).map_or(0, |last| last + 1);
        block.instrs.drain(start..trap);
    }
}

pub fn shorten(module: &mut Module) {
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut Shortener, function, function.entry_block());
    }
    walrus::passes::gc::run(module);
    for id in Vec::from_iter(module.data.iter().map(|data| data.id())) {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = data.kind {
            blank_locations(&mut data.value, start as usize);
        }
    }
}

/// A location is four words: the address and the length of a source file's name, a line and a column. `bytes` are
/// loaded at the address `start`.
fn blank_locations(bytes: &mut [u8], start: usize) {
    let original = bytes.to_vec();
    let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| original[at + byte])) as usize;
    for at in (0..bytes.len().saturating_sub(15)).step_by(4) {
        let name = word(at).checked_sub(start).and_then(|first| original.get(first..first + word(at + 4)));
        let is_path = |name: &[u8]| name.ends_with(b".rs") && name.iter().all(u8::is_ascii_graphic);
        if name.is_some_and(is_path) && word(at + 8) < 1 << 16 && word(at + 12) < 1 << 8 {
            bytes[at..at + 16].fill(0);
        }
    }
}
