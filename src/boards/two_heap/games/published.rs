//! What is published about a game, as data. `two_heap::claims` holds it against the rules.

use super::TwoHeapGame;
use crate::boards::two_heap::Position;
use crate::boards::two_heap::rules::Cone;
use crate::game::Surd;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum PublishedClaim {
    Exact(ExactClaim),
    Limit(LimitClaim),
    /// We know of no theorem or conjecture about the game.
    Unknown,
}

/// A claim that names every cold position, so that one counterexample refutes it.
#[derive(Clone, Debug)]
pub enum ExactClaim {
    /// The cold pairs are `(x, x + n × gap)` with `x = ⌊n c / parts⌋`, where `c` is the slope of the
    /// smaller heaps in `wythoff:a` for `a = gap × parts`. With 1 and 1 they are Wythoff's.
    Lines { gap: u64, parts: u64 },
    /// They are `(⌊nα⌋, ⌊nβ⌋)`.
    Beatty { alpha: Surd, beta: Surd },
    /// They are Wythoff's with this added to each heap, and the equal heaps under it.
    Translated(u64),
    /// They are Wythoff's whose smaller heap is under this.
    Truncated(u64),
    /// They follow a recursion from the terminal positions, whose heaps total at most this.
    Terminal(u64),
    /// They follow the Tribonacci word.
    Tribonacci,
    /// The closed form for the blocking number 2.
    BlockingTwo,
    /// The closed form for the blocking number 3.
    BlockingThree,
    /// With a pass, all but the smallest are the positions of nim-value 1 in Wythoff's game.
    Pass,
    /// A formula gives all the nim-values of `ryuo:p` for this `p`.
    Ryuo(u64),
    /// They are Wythoff's, in coordinates along the edges of this cone.
    Rational(Cone),
    /// The game is the star of the star of this one, and has its cold positions.
    DoubleStarOf(Rc<TwoHeapGame>),
    /// The game is the star of this one, which is Wythoff's. Its own star has Wythoff's cold positions.
    StarOfWythoff(Rc<TwoHeapGame>),
    /// They are those whose limit is under the least term of the heap's Zeckendorf representation.
    Zeckendorf,
}

/// A claim about how the cold positions behave in the long run, which no bound decides.
#[derive(Clone, Copy, Debug)]
pub enum LimitClaim {
    /// Whether the upper beam splits when Wythoff's game gains this ray `(p, q)`, with `p ≤ q`.
    Beams { ray: Position },
    /// The upper beam stays within a bounded distance of `y = φx`.
    BoundedDistance { longest_jump: u64 },
    /// The differences `y − x` of the cold pairs cycle.
    DifferencesCycle { modulus: u64 },
    /// The cold positions approach a translate of Wythoff's.
    ApproachesTranslate,
}

impl From<ExactClaim> for PublishedClaim {
    fn from(claim: ExactClaim) -> Self {
        Self::Exact(claim)
    }
}

impl From<LimitClaim> for PublishedClaim {
    fn from(claim: LimitClaim) -> Self {
        Self::Limit(claim)
    }
}
