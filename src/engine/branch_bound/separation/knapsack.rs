//! Knapsack cuts: the bound of one item with weights, as whole options can meet it.
//!
//! An upper bound is a knapsack of the options that are chosen, and a lower bound one of those that are not. Where the
//! relaxed solution is no mix of a knapsack's packings, a small linear program finds the *profits* of the fractional
//! members that show it best. The whole members are then *lifted* in. Covers are a special case.

use crate::engine::branch_bound::cut::Cut;
use crate::engine::branch_bound::problem::Problem;
use crate::engine::lp::{Basis, Program, Simplex, Status};
use crate::model::matrix::NO_TOP;
use crate::sort;
use crate::tuning::{self, tolerance::INTEGRALITY};

#[derive(Clone, Copy)]
struct Member {
    option: u32,
    weight: u64,
    /// How much of it the relaxed solution packs.
    value: f64,
    profit: u64,
}

#[derive(Clone, Copy, Default)]
struct Packing {
    weight: u64,
    profit: u64,
    /// As bits, those of the first 64 members that it has.
    members: u64,
}

/// The packings of some members that no other beats in both weight and profit, the lightest first.
struct Front {
    packings: Vec<Packing>,
    spare: Vec<Packing>,
    most: usize,
}

impl Front {
    fn of(members: &[Member], capacity: u64, tuning: &tuning::Cuts, ticks: &mut u64) -> Option<Self> {
        let mut front =
            Self { packings: vec![Packing::default()], spare: Vec::new(), most: tuning.most_front };
        members
            .iter()
            .zip(0..)
            .try_for_each(|(member, place)| front.add(member, 1 << place, capacity, ticks))?;
        Some(front)
    }

    /// `None` if it grows too long.
    fn add(&mut self, member: &Member, bit: u64, capacity: u64, ticks: &mut u64) -> Option<()> {
        if member.profit == 0 {
            return Some(());
        }
        *ticks += 10 + 8 * self.packings.len() as u64;
        let with = |packing: &Packing| Packing {
            weight: packing.weight + member.weight,
            profit: packing.profit + member.profit,
            members: packing.members | bit,
        };
        let mut heavier =
            self.packings.iter().map(with).take_while(|packing| packing.weight <= capacity).peekable();
        let mut keep = |packing: Packing| match self.spare.last_mut() {
            Some(last) if last.profit >= packing.profit => {}
            Some(last) if last.weight == packing.weight => *last = packing,
            _ => self.spare.push(packing),
        };
        for &packing in &self.packings {
            std::iter::from_fn(|| heavier.next_if(|other| other.weight < packing.weight)).for_each(&mut keep);
            keep(packing);
        }
        heavier.for_each(keep);
        std::mem::swap(&mut self.packings, &mut self.spare);
        self.spare.clear();
        (self.packings.len() <= self.most).then_some(())
    }

    fn place_of_best(&self, capacity: u64) -> usize {
        self.packings.partition_point(|packing| packing.weight <= capacity) - 1
    }

    fn best(&self, capacity: u64) -> Packing {
        self.packings[self.place_of_best(capacity)]
    }
}

/// The profits from 0 to 1 under which no packing has more than 1, and the members' values have the most. Packings become
/// rows as they are found to have more. `None` if the values cannot pass 1.
fn deepest_profits(
    members: &mut [Member],
    capacity: u64,
    tuning: &tuning::Cuts,
    ticks: &mut u64,
) -> Option<Vec<f64>> {
    const ONE: f64 = (1u64 << 30) as f64;
    let (mut packings, mut basis) = (Vec::<u64>::new(), Basis::new());
    let mut profits = vec![1.0; members.len()];
    for _ in 0..tuning.most_packings {
        let reached: f64 = members.iter().zip(&profits).map(|(member, profit)| member.value * profit).sum();
        (reached > 1.0 + tuning.least_kept_excess).then_some(())?;
        // Every member has some profit, so that the best packing is a full one.
        members
            .iter_mut()
            .zip(&profits)
            .for_each(|(member, profit)| member.profit = (profit * ONE) as u64 + 1);
        let best = Front::of(members, capacity, tuning, ticks)?.best(capacity);
        if best.profit as f64 <= ONE * (1.0 + INTEGRALITY) {
            break;
        }
        // The new row's sum is basic, and comes before the columns.
        let row = packings.len() as u32;
        basis.iter_mut().for_each(|basic| basic.0 += u32::from(basic.0 >= row));
        basis.push((row, 1.0));
        packings.push(best.members);
        let columns = members.iter().zip(0..).map(|(member, place)| {
            let rows = (0..).zip(&packings).filter(move |row| row.1 >> place & 1 == 1);
            (-member.value, rows.map(|row| (row.0, 1)))
        });
        let program = Program::new(packings.iter().map(|_| ((0, 1), 0.0)), columns);
        let mut simplex = Simplex::new(&program, basis, std::iter::empty());
        let status = simplex.solve(f64::INFINITY, 1000 * program.size() as u64, &|| false);
        *ticks += simplex.ticks() + 20 * program.size() as u64;
        (status == Status::Optimal).then_some(())?;
        profits.fill(0.0);
        simplex.support().into_iter().for_each(|(place, profit)| profits[place] = profit);
        basis = simplex.basis().clone();
    }
    Some(profits)
}

/// Gives each member a whole profit, and returns the most that a packing has; `None` if the values cannot pass that.
/// Members come in the order in which they are lifted, and the earlier ones get the better profits.
fn lifted(members: &mut Vec<Member>, capacity: u64, tuning: &tuning::Cuts, ticks: &mut u64) -> Option<u64> {
    let mut packed = Vec::from_iter(members.extract_if(.., |member| member.value > 1.0 - INTEGRALITY));
    let mut parts = Vec::from_iter(members.extract_if(.., |member| member.value > INTEGRALITY));
    let mut room = capacity.checked_sub(packed.iter().map(|member| member.weight).sum())?;
    let is_full = parts.iter().map(|member| member.weight).sum::<u64>() > room;
    (is_full && parts.len() <= tuning.most_knapsack_parts).then_some(())?;

    // A part that does not fit beside the packed members breaks the bound by itself.
    let profits = match parts.iter().any(|member| member.weight > room) {
        true => parts.iter().map(|member| f64::from(member.weight > room)).collect(),
        false => deepest_profits(&mut parts, room, tuning, ticks)?,
    };
    let is_whole = |scale: &f64| profits.iter().all(|profit| (profit * scale + 0.01).fract() < 0.02);
    let scale = (1..tuning.most_profit).map(f64::from).find(is_whole).unwrap_or(tuning.most_profit.into());
    parts
        .iter_mut()
        .zip(&profits)
        .for_each(|(member, profit)| member.profit = (profit * scale).round() as u64);

    let mut front = Front::of(&parts, capacity, tuning, ticks)?;
    let mut most = front.best(room).profit;
    let unpacked: u64 = members.iter().map(|member| member.weight).sum();
    for member in &mut packed {
        room += member.weight;
        member.profit = front.best(room).profit - most;
        most += member.profit;
        front.add(member, 0, capacity, ticks)?;
        // No later look-up is for less.
        front.packings.drain(..front.place_of_best(room.saturating_sub(unpacked)));
        (most < NO_TOP.into()).then_some(())?;
    }
    for member in members.iter_mut() {
        member.profit =
            capacity.checked_sub(member.weight).map_or(most, |rest| most - front.best(rest).profit);
        front.add(member, 0, capacity, ticks)?;
    }
    members.extend(parts.into_iter().chain(packed));
    Some(most)
}

/// `values` and `reduced_costs` are by option.
pub(super) fn separate(
    problem: &Problem,
    (values, reduced_costs): (&[f64], &[f64]),
    tuning: &tuning::Cuts,
    ticks: &mut u64,
) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for item in (0..problem.heaviest.len()).filter(|&item| problem.heaviest[item] > 1) {
        let mut column = Vec::from_iter(problem.columns.marked(problem.matrix, item));
        *ticks += 60 * column.len() as u64;
        // The options that the relaxation is nearest to changing are lifted first.
        sort::by(&mut column, |a, b| {
            reduced_costs[a.0 as usize].abs().total_cmp(&reduced_costs[b.0 as usize].abs())
        });
        let total: u64 = column.iter().map(|term| u64::from(term.1)).sum();
        let (lo, hi) = problem.matrix.items[item].bounds();
        for (capacity, is_lower) in [(u64::from(hi), false), (total.saturating_sub(lo.into()), true)] {
            let member = |&(option, weight): &(u32, u32)| {
                let value = if is_lower { 1.0 - values[option as usize] } else { values[option as usize] };
                Member { option, weight: weight.into(), value, profit: 0 }
            };
            let mut members = Vec::from_iter(column.iter().map(member));
            let Some(most) = lifted(&mut members, capacity, tuning, ticks) else { continue };
            members.retain(|member| member.profit > 0);
            let all: u64 = members.iter().map(|member| member.profit).sum();
            let mut terms =
                Vec::from_iter(members.iter().map(|member| (member.option, member.profit as u32)));
            sort::by(&mut terms, Ord::cmp);
            let bounds = if is_lower { (all.saturating_sub(most) as u32, NO_TOP) } else { (0, most as u32) };
            cuts.extend((all < NO_TOP.into()).then_some(Cut { terms, bounds }));
        }
    }
    cuts
}
