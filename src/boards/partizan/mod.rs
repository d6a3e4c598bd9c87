//! One-heap subtraction in which Left and Right have moves of their own.
//!
//! A player who starts at a heap wins if a move leaves one that the other loses when starting. The
//! heaps are solved upwards, with a bit for each player and heap that says "wins when starting":
//!
//! 1. When a heap's turn comes its two bits are final, and give its outcome.
//! 2. If one player loses it when starting, the other wins each heap that is one of the other's own
//!    moves higher. Those bits are set move by move, or for many moves as one shifted bitmap.
//!
//! Let Left take 1 and Right 2. Both lose heap 0 when starting, so Left wins heap 1 when starting,
//! and Right wins heap 2. Right has no move from heap 1, so Left wins it whoever starts.

mod dyadic;
pub mod golden_nugget;
mod stops;

use crate::base::bits::Bitmap;
use crate::{Control, Game, Result, Warning};
use std::fmt;

/// Who wins a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Outcome {
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
    /// The next player, who starts.
    N,
    /// The previous player.
    P,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a command has only one")]
pub enum Partizan {
    Sets {
        left: Game,
        right: Game,
    },
    /// Left takes any ⌊nφ⌋, and Right any ⌊nφ²⌋.
    GoldenNugget,
}

/// One player's moves, and the heaps found so far that the player wins when starting.
struct Player {
    moves: MoveSet,
    wins_starting: Vec<u64>,
}

enum MoveSet {
    /// Ascending.
    Few(Vec<u64>),
    Many(Bitmap),
}

impl Outcome {
    fn new(left_wins_starting: bool, right_wins_starting: bool) -> Self {
        match (left_wins_starting, right_wins_starting) {
            (true, false) => Self::L,
            (false, true) => Self::R,
            (true, true) => Self::N,
            (false, false) => Self::P,
        }
    }

    pub fn letter(self) -> char {
        match self {
            Self::L => 'L',
            Self::R => 'R',
            Self::N => 'N',
            Self::P => 'P',
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

impl Partizan {
    /// The built-in game that is called so.
    pub fn named(name: &str) -> Option<Self> {
        name.trim().eq_ignore_ascii_case(golden_nugget::NAME).then_some(Self::GoldenNugget)
    }

    /// The outcomes of the heaps from 0 to `bound`, solved as they are asked for.
    pub fn outcomes(
        &self,
        bound: u64,
        control: &Control,
    ) -> Result<impl Iterator<Item = Result<Outcome>> + use<>> {
        control.require_room_for_board(bound, self.bytes_per_heap(bound) * bound as f64)?;
        let [mut left, mut right] = self.moves(bound)?.map(|moves| Player::new(moves, bound));
        let control = control.clone();
        Ok((0..=bound).map(move |heap| {
            control.report_board_line(heap, bound)?;
            let (left_wins, right_wins) = (left.wins(heap), right.wins(heap));
            if !right_wins {
                left.win_by_moving_to(heap, bound);
            }
            if !left_wins {
                right.win_by_moving_to(heap, bound);
            }
            Ok(Outcome::new(left_wins, right_wins))
        }))
    }

    /// The warnings for the heaps up to `bound`. If both lists of moves end, the shorter one counts.
    pub fn warnings(&self, bound: u64) -> Vec<Warning> {
        match self {
            Self::Sets { left, right } => {
                let first_end = left.end_of_list().into_iter().chain(right.end_of_list()).min();
                Warning::for_list(first_end, bound)
            }
            Self::GoldenNugget => Vec::new(),
        }
    }

    /// Left's moves and Right's, up to `bound`.
    fn moves(&self, bound: u64) -> Result<[Vec<u64>; 2]> {
        let checked =
            |game: &Game| game.require_true_moves(bound + 1).map(|()| game.moves(0..bound + 1));
        Ok(match self {
            Self::Sets { left, right } => [checked(left)?, checked(right)?],
            Self::GoldenNugget => golden_nugget::moves(bound),
        })
    }

    fn bytes_per_heap(&self, bound: u64) -> f64 {
        // Each player has a bit for a win and at most one for a move.
        const BITS: f64 = 0.5;
        // The moves are first listed, at 8 bytes each, in vectors that grow by doubling.
        let listed = |game: &Game| {
            16.0 * game.most_moves_under(bound.saturating_add(1)) as f64 / bound.max(1) as f64
        };
        let lists = match self {
            Self::Sets { left, right } => listed(left) + listed(right),
            // Every number is a move of one player.
            Self::GoldenNugget => 16.0,
        };
        BITS + lists
    }
}

impl Player {
    fn new(moves: Vec<u64>, bound: u64) -> Self {
        // Shifting a bitmap costs about as much as one listed move for every 256 of its bits.
        let moves = match moves.last() {
            Some(&last) if moves.len() as u64 > 8 + last / 256 => {
                MoveSet::Many(Bitmap::of(last as usize + 1, moves.iter().map(|&m| m as usize)))
            }
            _ => MoveSet::Few(moves),
        };
        Self { moves, wins_starting: vec![0; bound as usize / 64 + 1] }
    }

    /// Whether the player wins `heap` when starting, once all smaller heaps are solved.
    #[inline]
    fn wins(&self, heap: u64) -> bool {
        self.wins_starting[heap as usize / 64] >> (heap % 64) & 1 == 1
    }

    /// Records as won each heap up to `bound` from which a move leads to `heap`.
    #[inline]
    fn win_by_moving_to(&mut self, heap: u64, bound: u64) {
        match &self.moves {
            MoveSet::Many(moves) => moves.or_into(&mut self.wins_starting, heap as i64),
            MoveSet::Few(moves) => {
                for won in moves.iter().map(|amount| heap + amount).take_while(|&won| won <= bound)
                {
                    self.wins_starting[won as usize / 64] |= 1 << (won % 64);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;

    /// The outcomes by their definition.
    fn plain_outcomes(game: &Partizan, bound: u64) -> Vec<Outcome> {
        use Outcome::*;
        let [left, right] = game.moves(bound).unwrap();
        let mut outcomes = Vec::new();
        for heap in 0..=bound {
            let can_leave = |moves: &[u64], wanted: [Outcome; 2]| {
                moves.iter().any(|&m| m <= heap && wanted.contains(&outcomes[(heap - m) as usize]))
            };
            outcomes.push(match (can_leave(&left, [L, P]), can_leave(&right, [R, P])) {
                (true, true) => N,
                (true, false) => L,
                (false, true) => R,
                (false, false) => P,
            });
        }
        outcomes
    }

    proptest! {
        #![proptest_config(crate::seeded(60))]

        #[test]
        fn outcomes_follow_the_rule(
            left in vec(1..90u64, 1..30),
            right in vec(1..900u64, 1..5),
            bound in 0..1000u64,
        ) {
            let [left, right] = [left, right].map(|moves| Game::from_moves(moves).unwrap());
            for game in [Partizan::Sets { left, right }, Partizan::GoldenNugget] {
                let outcomes = game.outcomes(bound, &Control::new()).unwrap().map(Result::unwrap);
                prop_assert_eq!(Vec::from_iter(outcomes), plain_outcomes(&game, bound));
            }
        }
    }
}
