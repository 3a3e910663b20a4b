//! Each processor's operations against the same ones on plain words.

use super::{Butterfly, Cpu, Processor, Vector, Work};

type Words = [u64; 4];

/// Words of every density, with zeros and full ones among them.
fn random_word(random: &mut fastrand::Rng) -> u64 {
    let sparse = (0..random.u32(..8)).fold(!0, |word, _| word & random.u64(..));
    if random.bool() { sparse } else { !sparse }
}

fn words(vector: impl Vector) -> Words {
    let mut words = [0; 4];
    vector.store(&mut words);
    words
}

fn bits(mask: u64) -> impl Iterator<Item = (usize, usize)> {
    (0..64).filter(move |bit| mask >> bit & 1 == 1).enumerate()
}

fn check<C: Cpu>(cpu: C, [a, b, c]: [Words; 3], shift: u32) {
    let [x, y, z] = [a, b, c].map(|words| C::Vector::load(&words));
    let each =
        |operation: fn(u64, u64) -> u64| -> Words { std::array::from_fn(|at| operation(a[at], b[at])) };
    let low = |vector| words(vector).map(|word| word & u64::from(u32::MAX));
    assert_eq!(words(C::Vector::splat(a[0])), [a[0]; 4]);
    assert_eq!(words(x.and(y)), each(|a, b| a & b));
    assert_eq!(words(x.or(y)), each(|a, b| a | b));
    assert_eq!(words(x.xor(y)), each(|a, b| a ^ b));
    assert_eq!(words(x.minus(y)), each(|a, b| a & !b));
    assert_eq!(words(x.not()), a.map(|a| !a));
    assert_eq!(words(x.add(y)), each(u64::wrapping_add));
    assert_eq!(words(x.blend(y, z)), std::array::from_fn(|at| a[at] & !c[at] | b[at] & c[at]));
    assert_eq!(words(x.shift_up(shift)), a.map(|a| a << shift));
    assert_eq!(words(x.shift_down(shift)), a.map(|a| a >> shift));
    assert_eq!(words(x.zeros()), a.map(|a| if a == 0 { !0 } else { 0 }));
    assert_eq!(low(x.low_popcounts()), a.map(|a| u64::from(a.count_ones())));
    assert_eq!(low(x.low_min(y)), each(|a, b| (a as u32).min(b as u32).into()));
    assert_eq!(x.or_words(), a[0] | a[1] | a[2] | a[3]);
    assert_eq!(Some(x.least_low()), a.iter().map(|&a| a as u32).min());
    let common = each(|a, b| a & b);
    assert_eq!(x.and(y).and(z).is_clear(), (0..4).all(|at| common[at] & c[at] == 0));

    let (mask, stages) = (b[0], Butterfly::new(b[0]));
    let extracted = a.map(|a| bits(mask).map(|(rank, bit)| (a >> bit & 1) << rank).sum::<u64>());
    let deposited = a.map(|a| bits(mask).map(|(rank, bit)| (a >> rank & 1) << bit).sum::<u64>());
    let bottom = !u64::MAX.unbounded_shl(mask.count_ones());
    assert_eq!(words(stages.extract(x)).map(|word| word & bottom), extracted);
    assert_eq!(words(stages.deposit(x)), deposited);
    if let (Some(pext), Some(pdep)) = (cpu.extractor(), cpu.depositor()) {
        assert_eq!((pext(a[0], mask), pdep(a[0], mask)), (extracted[0], deposited[0]));
    }
}

#[test]
fn vectors_agree_with_words() {
    struct Check;

    impl Work for Check {
        type Output = ();

        fn run(self, cpu: impl Cpu) {
            let mut random = fastrand::Rng::with_seed(1);
            for shift in (0..64).cycle().take(5000) {
                check(cpu, [(); 3].map(|()| [(); 4].map(|()| random_word(&mut random))), shift);
            }
        }
    }

    Processor::all().for_each(|processor| processor.run(Check));
}

#[test]
fn a_product_by_halves_is_exact() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let (a, b) = (random_word(&mut random), random_word(&mut random));
        assert_eq!(super::product::by_halves(a, b), a.carrying_mul(b, 0));
    }
}
