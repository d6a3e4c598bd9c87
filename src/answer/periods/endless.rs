//! Proves a period of a game with infinitely many moves. `docs/algorithms.md` has the argument.
//!
//! The first heaps are solved, and a pattern is sought in them. It holds for ever if, in each residue class of
//! the heaps past those, no move leads to the heap's own value, and some move leads to each lower one. That is
//! decided from the residues of the moves alone.

use super::{Cycle, ValueTable};
use crate::{Control, Game, Play, Result, Track};
use num_integer::Integer;
use std::collections::BTreeSet;

/// So many heaps are solved for the first attempt, and this many times as many for each later one.
const FIRST_HEAPS: u64 = 1 << 10;
const GROWTH: u64 = 8;
pub const MOST_HEAPS: u64 = 1 << 22;
/// An attempt is not made if it would test more moves than this for each heap of the limit.
const STEPS_PER_HEAP: u64 = 500;
const LARGEST_MODULUS: u64 = 8192;
/// The period is tried as the modulus, and then its multiples by up to this: a higher one may tell more.
const MOST_MULTIPLES: u64 = 6;

pub struct Proof {
    pub table: ValueTable,
    /// How many heaps were solved.
    pub heaps: u64,
    pub modulus: u64,
}

/// A proof from at most `limit` heaps, if one is found. The play must follow from normal play.
pub fn prove(
    game: &Game,
    track: Track,
    play: &Play,
    limit: u64,
    control: &Control,
) -> Result<Option<Proof>> {
    let limit = limit.min(MOST_HEAPS);
    let lengths = std::iter::successors(Some(FIRST_HEAPS), |heaps| Some(heaps * GROWTH));
    for heaps in lengths.take_while(|&heaps| heaps <= limit) {
        game.require_true_moves(heaps)?;
        let moves = game.moves(0..heaps);
        let Some(values) = first_values(&moves, track, heaps, STEPS_PER_HEAP * limit, control)?
        else {
            break;
        };
        let Some(cycle) = pattern_of(&values) else { continue };
        if !game.surely_has_no_late_move(heaps) {
            break;
        }
        let table = ValueTable::new(
            values[..(cycle.preperiod + cycle.period) as usize].into(),
            Some(cycle),
            0,
        );
        // From any later heap, a move under this leads into the pattern, and any other is a far move.
        let least_far = heaps + 1 - cycle.preperiod;
        let step = game.far_steps(least_far).into_iter().fold(cycle.period, |all, step| {
            if step <= LARGEST_MODULUS { all.lcm(&step).min(LARGEST_MODULUS + 1) } else { all }
        });
        let moduli: BTreeSet<u64> =
            (1..=MOST_MULTIPLES).flat_map(|times| [times * cycle.period, times * step]).collect();
        let near = &moves[..moves.partition_point(|&amount| amount < least_far)];
        for modulus in moduli.into_iter().filter(|&modulus| modulus <= LARGEST_MODULUS) {
            control.require_running()?;
            if holds_for_ever(game, track, &table, near, least_far, modulus) {
                return Ok(shifted(table, play.first_free_heap(game.least_move()))
                    .map(|table| Proof { table, heaps, modulus }));
            }
        }
    }
    Ok(None)
}

/// The values of the first `heaps`, unless that takes over so many `steps`.
fn first_values(
    moves: &[u64],
    track: Track,
    heaps: u64,
    steps: u64,
    control: &Control,
) -> Result<Option<Vec<u32>>> {
    if track == Track::Nim {
        return Ok((heaps * moves.len() as u64 <= steps)
            .then(|| crate::reference::nim_values(moves, heaps as usize - 1)));
    }
    let (mut outcomes, mut steps_left) = (vec![0; heaps as usize], steps);
    for heap in 0..heaps {
        if outcomes[heap as usize] == 0 {
            control.require_running()?;
            let within = &moves[..moves.partition_point(|&amount| amount < heaps - heap)];
            let Some(left) = steps_left.checked_sub(within.len() as u64) else { return Ok(None) };
            steps_left = left;
            within.iter().for_each(|amount| outcomes[(heap + amount) as usize] = 1);
        }
    }
    Ok(Some(outcomes))
}

/// The least period of the later half of `values`, if it shows there at least twice, and where it starts.
fn pattern_of(values: &[u32]) -> Option<Cycle> {
    let later = &values[values.len() / 2..];
    // Knuth, Morris and Pratt's table: the length of the longest start of `later[..=at]` that is also its end.
    let mut borders = vec![0; later.len()];
    for at in 1..later.len() {
        let mut border = borders[at - 1];
        while border > 0 && later[at] != later[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(later[at] == later[border]);
    }
    let period =
        Some(later.len() - borders[later.len() - 1]).filter(|period| 2 * period <= later.len())?;
    let preperiod = (0..values.len() / 2)
        .rfind(|&heap| values[heap] != values[heap + period])
        .map_or(0, |heap| heap + 1);
    Some(Cycle { preperiod: preperiod as u64, period: period as u64 })
}

/// Whether the values of `table` obey the rule at each heap from `least_far + preperiod - 1` on.
fn holds_for_ever(
    game: &Game,
    track: Track,
    table: &ValueTable,
    near: &[u64],
    least_far: u64,
    modulus: u64,
) -> bool {
    let preperiod = table.cycle.expect("it has a pattern").preperiod;
    let far = game.far_residues(least_far, modulus);
    let minus = |residue: u64, other: u64| ((residue + modulus - other) % modulus) as usize;
    let in_pattern: Vec<u64> = (0..modulus)
        .map(|residue| table.value(residue + preperiod.next_multiple_of(modulus)))
        .collect();
    let early: BTreeSet<(u64, u64)> =
        (0..preperiod).map(|heap| (table.value(heap), heap % modulus)).collect();
    let near: BTreeSet<u64> = near.iter().map(|amount| amount % modulus).collect();
    let any_move: Vec<u64> = (0..modulus)
        .filter(|residue| near.contains(residue) || far.possible[*residue as usize])
        .collect();
    (0..modulus).all(|residue| {
        let value = in_pattern[residue as usize];
        let early_of = |value: u64| {
            early.range((value, 0)..(value + 1, 0)).map(|&(_, heap)| minus(residue, heap))
        };
        let may_keep_value = || {
            any_move.iter().any(|&amount| in_pattern[minus(residue, amount)] == value)
                || early_of(value).any(|amount| far.possible[amount])
        };
        let reaches = |lower: u64| {
            near.iter().any(|&amount| in_pattern[minus(residue, amount)] == lower)
                || early_of(lower).any(|amount| far.sure[amount])
        };
        // A hot heap may have a move to another hot one.
        let is_allowed_to_keep_value = track == Track::Cold && value > 0;
        (is_allowed_to_keep_value || !may_keep_value()) && (0..value).all(reaches)
    })
}

/// The outcomes if the heaps under `first_free` are hot and normal play starts there, as it does in misère play.
fn shifted(table: ValueTable, first_free: u64) -> Option<ValueTable> {
    let period = table.cycle?.period as usize;
    let mut values: Vec<u32> =
        std::iter::repeat_n(1, Some(first_free).filter(|&heap| heap <= MOST_HEAPS)? as usize)
            .chain(table.values)
            .collect();
    while values.len() > period && values[values.len() - 1] == values[values.len() - 1 - period] {
        values.pop();
    }
    let cycle = Cycle { preperiod: (values.len() - period) as u64, period: period as u64 };
    Some(ValueTable::new(values, Some(cycle), 0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn proved(name: &str, track: Track, play: Play) -> Option<ValueTable> {
        prove(&name.parse().unwrap(), track, &play, 1 << 13, &Control::new())
            .unwrap()
            .map(|proof| proof.table)
    }

    #[test]
    fn known_periods_are_proved_and_one_far_move_prevents_that() {
        for (name, cycle) in [
            ("lucas", Some([0, 5])),
            ("2n-1", Some([0, 2])),
            ("2n", Some([2, 1])),
            ("primes|1", Some([0, 4])),
            ("powers:2", Some([0, 3])),
            ("2^(n-1)", Some([0, 3])),
            ("all-but:3n", Some([0, 3])),
            ("lucas|10^18+1", Some([0, 5])),
            ("lucas|10^18", None),
            ("lucas|5*10^15*n", None),
            ("primes|1|4^n*10^6", None),
            ("all-but:3n|10^15", Some([0, 3])),
            ("3e15|all-but:3n", None),
            ("2^n-1", Some([0, 2])),
            ("rec:3,-2:1,3", Some([0, 2])),
            ("2n-1|2*(n!)+1", Some([0, 2])),
            // This is 3 × 2^n × (n − 2000)^2 + 1, which is 1 at n = 2000.
            ("all-but:3n|rec:7,-18,20,-8:23976007,47904049,95712217,191232769", None),
            ("powers:18446744073709551615", None),
            ("(n+29)!/(2^26*3^14*5^5)|1", None),
            ("fibonacci", None),
            ("squares", None),
        ] {
            let found = proved(name, Track::Cold, Play::Normal).and_then(|table| table.cycle);
            assert_eq!(found.map(|cycle| [cycle.preperiod, cycle.period]), cycle, "{name}");
        }
        assert_eq!(proved("primes|1", Track::Nim, Play::Normal).unwrap().values, [0, 1, 2, 3]);
        assert_eq!(proved("lucas", Track::Cold, Play::Misere).unwrap().values, [1, 0, 1, 1, 1]);
    }

    proptest! {
        #![proptest_config(crate::seeded(150))]

        /// The extra move may lie past the heaps that the proof solves.
        #[test]
        fn a_proved_pattern_goes_on(
            (a, b, kind) in (1..7u64, 1..9u64, 0..7usize),
            (small, extra) in (prop::collection::vec(1..7u64, 1..4), prop_oneof![1..9u64, 8000..20_000u64]),
            (is_complement, track) in (prop::bool::weighted(0.2), prop::sample::select(&Track::BOTH[..])),
        ) {
            let rule = [format!("{a}n+{b}"), format!("{a}n^2+{b}"), format!("rec:1,1:{a},{}", a + b), format!("powers:{}", a + 1), format!("n!+{b}"), "primes".into(), format!("{}^n+{b}", a + 1)];
            let name = format!("{}{}|{},{extra}", if is_complement { "all-but:" } else { "" }, rule[kind], crate::base::wording::joined(small, ","));
            let Ok(game) = name.parse::<Game>() else { return Ok(()) };
            if let Some(table) = proved(&name, track, Play::Normal) {
                let values = first_values(&game.moves(0..25_000), track, 25_000, u64::MAX, &Control::new()).unwrap().unwrap();
                prop_assert!(table.values_of(0..25_000).into_iter().eq(values.into_iter().map(u64::from)), "{name}");
            }
        }
    }
}
