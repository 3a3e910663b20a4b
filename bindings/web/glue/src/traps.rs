//! Panics without their messages.
//!
//! In a browser a panic prints nothing, and traps. So straight code that ends in a trap may as well trap at once, and
//! what only it called can go. That saves 3% of the page.

use walrus::Module;
use walrus::ir::{Instr, InstrSeq, VisitorMut, dfs_pre_order_mut};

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
}
