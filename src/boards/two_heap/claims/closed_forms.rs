//! Each exact claim in words, and as the positions that it names. These only ever stand for the
//! claim: no result comes from them.

use crate::Result;
use crate::boards::two_heap::engines::SkipBitset;
use crate::boards::two_heap::games::ExactClaim;
use crate::boards::two_heap::rules::{Cone, TwoHeapRules};
use crate::boards::two_heap::{Board, Position};
use crate::game::Surd;
use std::iter::once;

pub struct ClosedForm {
    /// What follows "the cold positions are".
    pub words: String,
    /// Ascending, to the bound or past it. In a symmetric game, only those with `x ≤ y`.
    pub pairs: Box<dyn Iterator<Item = Result<Position>>>,
    /// The claim says nothing about the rows under this.
    pub lowest_row: u64,
}

impl ClosedForm {
    fn new(words: impl Into<String>, pairs: impl Iterator<Item = Position> + 'static) -> Self {
        Self { words: words.into(), pairs: Box::new(pairs.map(Ok)), lowest_row: 0 }
    }
}

/// The closed form of a `claim` about a game with these `rules`.
pub fn of(claim: &ExactClaim, rules: &TwoHeapRules, board: &Board) -> Result<ClosedForm> {
    Ok(match *claim {
        ExactClaim::Lines { gap: 1, parts: 1 } | ExactClaim::Translated(0) => {
            ClosedForm::new("(⌊nφ⌋, ⌊nφ⌋ + n)", wythoff_pairs())
        }
        ExactClaim::Lines { gap, parts } => lines(gap, parts),
        ExactClaim::Beatty { alpha, beta } => {
            ClosedForm::new("(⌊nα⌋, ⌊nβ⌋)", (0..).map(move |n| (alpha.floor(n), beta.floor(n))))
        }
        ExactClaim::Translated(k) => ClosedForm::new(
            format!("(i, i) for i < {k}, and Wythoff's with {k} added to each heap"),
            (0..k).map(|i| (i, i)).chain(wythoff_pairs().map(move |(x, y)| (x + k, y + k))),
        ),
        ExactClaim::Truncated(m) => ClosedForm::new(
            format!("Wythoff's whose smaller heap is under {m}"),
            wythoff_pairs().take_while(move |&(x, _)| x < m),
        ),
        ExactClaim::Terminal(sum) => terminal(sum, board.bound),
        ExactClaim::Tribonacci => tribonacci(board.bound),
        ExactClaim::BlockingTwo => blocking_two(),
        ExactClaim::BlockingThree => ClosedForm::new(
            "(0, 0), (n, 2n + 1) and (n, 2n + 2)",
            once((0, 0)).chain((0..).flat_map(|x| [(x, 2 * x + 1), (x, 2 * x + 2)])),
        ),
        ExactClaim::Pass => pass(rules, board)?,
        ExactClaim::Ryuo(p) => ryuo_zeros(p),
        ExactClaim::Rational(cone) => rational(cone, rules, board.bound),
        ExactClaim::DoubleStarOf(ref base) | ExactClaim::StarOfWythoff(ref base) => {
            // A star game is solved only for the rows up to the bound.
            let bound = board.bound;
            let pairs = base.rules.cold_pairs(&board.unwatched())?;
            let pairs = pairs.filter(move |pair| !matches!(pair, Ok((_, y)) if *y > bound));
            let words = format!("those of {}", base.name);
            ClosedForm { words, pairs: Box::new(pairs), lowest_row: 0 }
        }
        ExactClaim::Zeckendorf => zeckendorf(board.bound),
    })
}

/// The `n`-th cold pair of Wythoff's game. Its heaps differ by `n`: pair 2 is (3, 5).
pub fn wythoff_pair(n: u64) -> Position {
    let smaller = Surd::wythoff(1, 1).floor(n);
    (smaller, smaller + n)
}

fn wythoff_pairs() -> impl Iterator<Item = Position> {
    (0..).map(wythoff_pair)
}

pub fn ryuo_formula(p: u64) -> String {
    format!("(x + y) mod {p} + {p} (⌊x/{p}⌋ xor ⌊y/{p}⌋)")
}

pub fn ryuo_nim_value(p: u64, (x, y): Position) -> u64 {
    (x + y) % p + p * ((x / p) ^ (y / p))
}

fn ryuo_zeros(p: u64) -> ClosedForm {
    // Both terms vanish for the y in the same block of p as x whose residue is that of −x.
    let zero_in_column = move |x: u64| (x, x / p * p + (p - x % p) % p);
    ClosedForm::new(
        format!("those where {} is 0", ryuo_formula(p)),
        (0..).map(zero_in_column).filter(|(x, y)| x <= y),
    )
}

fn lines(gap: u64, parts: u64) -> ClosedForm {
    // The slope is (√(a² + 4) + 2 − a) / (2 parts).
    let a = u128::from(gap * parts);
    let plus_2_minus_a = match a {
        ..2 => format!(" + {}", 2 - a),
        2 => String::new(),
        3.. => format!(" − {}", a - 2),
    };
    let times = if gap == 1 { String::new() } else { gap.to_string() };
    let slope = Surd::wythoff(gap * parts, parts);
    let slope_in_words = format!("(√{}{plus_2_minus_a}) / {}", a * a + 4, 2 * parts);
    ClosedForm::new(
        format!("(x, x + {times}n) with x = ⌊n {slope_in_words}⌋"),
        (0..).map(move |n| (slope.floor(n), slope.floor(n) + gap * n)),
    )
}

fn terminal(sum: u64, bound: u64) -> ClosedForm {
    let terminal = (0..=sum / 2).flat_map(move |x| (x..=sum - x).map(move |y| (x, y)));
    let others = least_unused_pairs(sum + 1, bound, move |a, n| a + n + sum + 1);
    let words = format!(
        "those with x + y ≤ {sum}, and (a, a + n + {}) with a the least unused number above {sum}",
        sum + 1
    );
    ClosedForm::new(words, terminal.chain(others))
}

fn tribonacci(bound: u64) -> ClosedForm {
    let mut places_of_a = (1..).zip(tribonacci_word()).filter(|&(_, letter)| letter == b'a');
    // The claim counts its pairs from 1.
    let larger = move |_, n: u64| {
        let (place, _): (u64, _) = places_of_a.next().expect("the word outlasts every bound");
        n + 1 + place
    };
    ClosedForm::new(
        "(0, 0), and (x, n + the place of the n-th a in the Tribonacci word) with x the least unused number",
        once((0, 0)).chain(least_unused_pairs(1, bound, larger)),
    )
}

/// The pairs `(a, larger(a, n))` for `n` from 0, up to `a = bound` or just past it. Each `a` is the
/// least number from `first` on that is in no earlier pair.
fn least_unused_pairs(
    first: u64,
    bound: u64,
    mut larger: impl FnMut(u64, u64) -> u64,
) -> impl Iterator<Item = Position> {
    let mut larger_heaps = SkipBitset::new(bound + 1);
    let mut next = first;
    (0..).map_while(move |n| {
        let a = (next <= bound).then(|| larger_heaps.next_clear(next))?;
        let b = larger(a, n);
        if b <= bound {
            larger_heaps.set(b);
        }
        next = a + 1;
        Some((a, b))
    })
}

/// abacabaabacab…, the fixed point of the substitution a → ab, b → ac, c → a.
fn tribonacci_word() -> impl Iterator<Item = u8> {
    // The letters still to come, last first, each with how often it is yet to be substituted. Sixty
    // times makes more letters of an a than any bound needs.
    let mut pending = vec![(b'a', 60)];
    std::iter::from_fn(move || {
        let (mut letter, times) = pending.pop()?;
        // Each substitution gives an a, which is expanded first, and but for c a second letter.
        for times_left in (0..times).rev() {
            pending.extend((letter != b'c').then_some((letter + 1, times_left)));
            letter = b'a';
        }
        Some(letter)
    })
}

fn blocking_two() -> ClosedForm {
    let mut doubled = wythoff_pairs().map(|(x, y)| (2 * x + 2, 2 * y + 2)).peekable();
    let column = move |x| doubled.next_if(|pair| pair.0 == x).into_iter().chain([(x, 2 * x + 1)]);
    ClosedForm::new(
        "(0, 0), (n, 2n + 1) and (2⌊nφ⌋ + 2, 2⌊nφ²⌋ + 2)",
        once((0, 0)).chain((0..).flat_map(column)),
    )
}

fn pass(rules: &TwoHeapRules, board: &Board) -> Result<ClosedForm> {
    const LEAST_HEAP: u64 = 9;
    // A pass that even (0, 0) allows is a second game of nim-value 1 beside Wythoff's. So the cold
    // positions with such a pass are those of nim-value 1 without it.
    let free_pass = TwoHeapRules { pass_from_sum: Some(0), ..rules.clone() };
    Ok(ClosedForm {
        words: format!(
            "those of nim-value 1 in Wythoff's game, where a heap is at least {LEAST_HEAP}"
        ),
        pairs: Box::new(free_pass.cold_pairs(&board.unwatched())?),
        lowest_row: LEAST_HEAP,
    })
}

fn rational(cone: Cone, rules: &TwoHeapRules, bound: u64) -> ClosedForm {
    let Cone { flat: (p1, q1), steep: (p2, q2) } = cone;
    let determinant = p1 * q2 - q1 * p2;
    let is_cold = move |&(x, y): &Position| {
        // How often each edge of the cone fits into the position.
        let flat_steps = (x * q2 - y * p2) / determinant;
        let steep_steps = (y * p1 - x * q1) / determinant;
        wythoff_pair(flat_steps.abs_diff(steep_steps)).0 == flat_steps.min(steep_steps)
    };
    let symmetric = rules.is_symmetric();
    let rules = rules.clone();
    let column = move |x| {
        let rows = cone.rows(x);
        let lowest = if symmetric { x.max(*rows.start()) } else { *rows.start() };
        let highest = (rules.height(x) as u64).min(*rows.end());
        (lowest..=highest).map(move |y| (x, y))
    };
    ClosedForm::new(
        "those where (⌊(x q2 − y p2)/D⌋, ⌊(y p1 − x q1)/D⌋) is cold in Wythoff's game",
        (0..=bound).flat_map(column).filter(is_cold),
    )
}

fn zeckendorf(bound: u64) -> ClosedForm {
    let column = move |heap| {
        // Heap 0 has no term, and is cold under every limit.
        let limit_end = least_zeckendorf_term(heap).unwrap_or(u64::MAX).min(bound + 1);
        (0..limit_end).map(move |limit| (heap, limit))
    };
    ClosedForm::new(
        "those whose limit is under the heap's least Zeckendorf term",
        (0..).flat_map(column),
    )
}

/// What is taken last when the largest Fibonacci number that fits is taken from `heap` again and
/// again. For 20 = 13 + 5 + 2 it is 2.
fn least_zeckendorf_term(mut heap: u64) -> Option<u64> {
    let (mut term, mut next) = (1, 2);
    while next <= heap {
        (term, next) = (next, term + next);
    }
    while heap > 0 {
        if term == heap {
            return Some(term);
        }
        heap -= if term < heap { term } else { 0 };
        (term, next) = (next - term, term);
    }
    None
}
