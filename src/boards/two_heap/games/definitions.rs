//! The rules of each game and the claim about it, from its parameters. `docs/two-heap.md` has the
//! sources.

use super::{ExactClaim, LimitClaim, PublishedClaim, TwoHeapGame};
use crate::boards::two_heap::Position;
use crate::boards::two_heap::rules::{Cone, Doubling, Ray, TwoHeapRules, VaryingMoves};
use crate::game::Surd;
use crate::input::files::positions::Declared;
use std::collections::BTreeSet;
use std::rc::Rc;

pub struct Definition {
    pub rules: TwoHeapRules,
    pub claim: PublishedClaim,
}

const WYTHOFF_PAIRS: ExactClaim = ExactClaim::Lines { gap: 1, parts: 1 };

fn define(rules: TwoHeapRules, claim: impl Into<PublishedClaim>) -> Definition {
    Definition { rules, claim: claim.into() }
}

/// These rays, those that take any amount from one heap, and all their mirror images.
fn rook_and(rays: impl IntoIterator<Item = Ray>) -> TwoHeapRules {
    let rays = rays.into_iter().chain([Ray::multiples((1, 0))]);
    let rays: BTreeSet<Ray> = rays.flat_map(|ray| [ray, ray.mirrored()]).collect();
    TwoHeapRules { rays: rays.into_iter().collect(), ..TwoHeapRules::default() }
}

fn wythoff_and(rays: impl IntoIterator<Item = Ray>) -> TwoHeapRules {
    rook_and(rays.into_iter().chain([Ray::multiples((1, 1))]))
}

pub fn wythoff_rules() -> TwoHeapRules {
    wythoff_and([])
}

fn rook_and_varying(varying: VaryingMoves) -> TwoHeapRules {
    TwoHeapRules { varying: Some(varying), ..rook_and([]) }
}

/// The move `first`, and those that take the same amount more from each heap.
fn diagonal_from(first: Position) -> Ray {
    Ray { first, ..Ray::multiples((1, 1)) }
}

pub fn wythoff() -> Definition {
    define(wythoff_rules(), WYTHOFF_PAIRS)
}

/// Fraenkel's game, `wythoff:a`.
pub fn wide_wythoff(a: u64) -> Definition {
    let diagonals = (1..=a).map(|i| diagonal_from((i, 1)));
    define(rook_and(diagonals), ExactClaim::Lines { gap: a, parts: 1 })
}

/// Generalised diagonal Wythoff nim.
pub fn gdwn(p: u64, q: u64) -> Definition {
    define(wythoff_and([Ray::multiples((p, q))]), LimitClaim::Beams { ray: (p.min(q), p.max(q)) })
}

pub fn rays(mut steps: BTreeSet<Position>) -> Definition {
    const ROOK_STEPS: [Position; 2] = [(0, 1), (1, 0)];
    steps.extend(ROOK_STEPS);
    // The ray (2, 4) adds nothing to (1, 2). Without such rays, equal games have equal rules.
    let is_proper_multiple = |(p, q): Position, (r, s): Position| {
        let times = (p + q) / (r + s);
        times > 1 && (p, q) == (times * r, times * s)
    };
    let is_needed = |&step: &Position| !steps.iter().any(|&other| is_proper_multiple(step, other));
    let needed: Vec<Position> = steps.iter().copied().filter(is_needed).collect();
    let claim = match needed.strip_prefix(&ROOK_STEPS).expect("they are the least steps") {
        [(1, 1)] => WYTHOFF_PAIRS.into(),
        &[(p, q)] if p == q && p.is_power_of_two() => {
            LimitClaim::DifferencesCycle { modulus: p * p }.into()
        }
        _ => PublishedClaim::Unknown,
    };
    let rays = needed.into_iter().map(Ray::multiples).collect();
    define(TwoHeapRules { rays, ..TwoHeapRules::default() }, claim)
}

pub fn maharaja(k: u64, l: u64) -> Definition {
    define(wythoff_and([Ray::jump((k, l))]), LimitClaim::BoundedDistance { longest_jump: k.max(l) })
}

pub fn splythoff() -> Definition {
    define(TwoHeapRules { splits: true, ..wythoff_rules() }, ExactClaim::Tribonacci)
}

pub fn blocking(k: u64) -> Definition {
    let mut rules = TwoHeapRules { blocking: Some(k as u32), ..wythoff_rules() };
    rules.rays.iter_mut().for_each(|ray| ray.blockable = true);
    match k {
        1 => define(rules, WYTHOFF_PAIRS),
        2 => define(rules, ExactClaim::BlockingTwo),
        3 => define(rules, ExactClaim::BlockingThree),
        _ => define(rules, PublishedClaim::Unknown),
    }
}

pub fn terminal(sum: u64) -> Definition {
    define(TwoHeapRules { terminal_sum: sum, ..wythoff_rules() }, ExactClaim::Terminal(sum))
}

pub fn altered(declared: Declared) -> Definition {
    define(TwoHeapRules { declared, ..wythoff_rules() }, LimitClaim::ApproachesTranslate)
}

pub fn f_wythoff(rise: u64) -> Definition {
    define(rook_and_varying(VaryingMoves::EqualKeepingRatio { rise }), ExactClaim::Translated(1))
}

pub fn translated(k: u64) -> Definition {
    define(rook_and_varying(VaryingMoves::EqualLeaving(k)), ExactClaim::Translated(k))
}

pub fn pass() -> Definition {
    define(TwoHeapRules { pass_from_sum: Some(1), ..wythoff_rules() }, ExactClaim::Pass)
}

pub fn ryuo(p: u64) -> Definition {
    let jumps = (1..p).flat_map(|i| (1..p - i).map(move |j| Ray::jump((i, j))));
    define(rook_and(jumps), ExactClaim::Ryuo(p))
}

pub fn modular(m: u64) -> Definition {
    define(rook_and_varying(VaryingMoves::Congruent(m)), ExactClaim::Truncated(m))
}

pub fn restricted(m: u64, p: u64) -> Definition {
    // Taking less than m from one heap is the start of a diagonal, which cannot be blocked.
    let long_rook_moves = Ray { first: (m, 0), step: Some((1, 0)), blockable: true };
    let one_side = (1..m).map(|i| diagonal_from((i, 0))).chain([long_rook_moves]);
    let rays = one_side.flat_map(|ray| [ray, ray.mirrored()]).chain([diagonal_from((1, 1))]);
    let rules =
        TwoHeapRules { rays: rays.collect(), blocking: Some(p as u32), ..TwoHeapRules::default() };
    define(rules, ExactClaim::Lines { gap: m, parts: p })
}

pub fn beatty(alpha: Surd, beta: Surd) -> Definition {
    define(rook_and_varying(VaryingMoves::Beatty { beta }), ExactClaim::Beatty { alpha, beta })
}

pub fn relaxed(alpha: Surd, beta: Surd) -> Definition {
    let rules = rook_and_varying(VaryingMoves::Relaxed { alpha, beta });
    define(rules, ExactClaim::Beatty { alpha, beta })
}

pub fn rational(cone: Cone) -> Definition {
    let Cone { flat, steep } = cone;
    let rays = [flat, steep, (flat.0 + steep.0, flat.1 + steep.1)].map(Ray::multiples).into();
    let rules = TwoHeapRules { rays, cone: Some(cone), ..TwoHeapRules::default() };
    define(rules, ExactClaim::Rational(cone))
}

pub fn star(inner: &Rc<TwoHeapGame>) -> Definition {
    let claim = match &inner.star_of {
        Some(base) => ExactClaim::DoubleStarOf(base.clone()).into(),
        None if inner.is_wythoff() => ExactClaim::StarOfWythoff(inner.clone()).into(),
        None => PublishedClaim::Unknown,
    };
    define(inner.rules.star(), claim)
}

/// With a first limit the game has two heaps.
pub fn whinihan(first_limit: Option<u64>) -> Definition {
    let rules = |doubling| TwoHeapRules { doubling: Some(doubling), ..TwoHeapRules::default() };
    match first_limit {
        None => define(rules(Doubling::OneHeap), ExactClaim::Zeckendorf),
        Some(first_limit) => {
            define(rules(Doubling::TwoHeaps { first_limit }), PublishedClaim::Unknown)
        }
    }
}
