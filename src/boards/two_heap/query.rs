//! Whether one position is cold, and a winning move from it.
//!
//! Wythoff's theorem answers for his own game at once: the cold positions are (A(n), A(n) + n) and their mirror
//! images, where A(n) = ⌊nφ⌋. Any other game is solved up to the position.

use super::rules::Doubling;
use super::{Board, Position, TwoHeapGame};
use crate::{Control, Error, MAX_BOUND, Result};

fn lower_wythoff(n: u64) -> u64 {
    (n + (5 * u128::from(n).pow(2)).isqrt() as u64) / 2
}

/// The cold position that a move leads to, or the position itself if that is cold.
fn wythoff_target((x, y): Position) -> Position {
    if x > y {
        let (y, x) = wythoff_target((y, x));
        return (x, y);
    }
    let on_diagonal = lower_wythoff(y - x);
    if on_diagonal <= x {
        return (on_diagonal, on_diagonal + y - x);
    }
    // So many of the A(n), from n = 1 on, are at most x.
    let n = lower_wythoff(x + 1) - (x + 1);
    (x, if lower_wythoff(n) == x { x + n } else { n })
}

impl TwoHeapGame {
    pub fn is_cold(&self, position: Position, control: &Control) -> Result<bool> {
        self.require_position(position)?;
        if self.is_wythoff() {
            return Ok(wythoff_target(position) == position);
        }
        let (x, y) = position;
        let position = if self.rules.is_symmetric() { (x.min(y), x.max(y)) } else { position };
        let bound = if self.rules.has_endless_columns() { x.max(y) } else { position.0 };
        let mut cold = self.rules.cold_positions(&Board::new(bound, control))?;
        let first_not_before =
            cold.find(|cold| cold.as_ref().map_or(true, |&cold| cold >= position));
        Ok(first_not_before.transpose()? == Some(position))
    }

    /// The cold position that a winning move leads to, if there is one.
    pub fn winning_move(&self, position: Position, control: &Control) -> Result<Option<Position>> {
        self.require_position(position)?;
        if self.is_wythoff() {
            return Ok(Some(wythoff_target(position)).filter(|&target| target != position));
        }
        let (rules, (x, y)) = (&self.rules, position);
        if rules.blocking > Some(1)
            || rules.pass_from_sum.is_some()
            || matches!(rules.doubling, Some(Doubling::TwoHeaps { .. }))
        {
            let fault = format!(
                "in {} a turn does more than change two heaps, so no pair of them names a winning move",
                self.name
            );
            return Err(Error::invalid(fault).advise("ask whether the position is cold"));
        }
        match rules.declared.get(&position) {
            Some(true) => return Ok(None),
            Some(false) => {
                let fault = format!("({x}, {y}) is declared hot, so it is won without a move");
                return Err(Error::invalid(fault).advise("ask about another position"));
            }
            None => {}
        }
        // A split may raise the first heap, and a removal the limit on the next.
        let bound = match rules.doubling {
            Some(_) => 2 * x,
            None if rules.splits || rules.has_endless_columns() => x.max(y),
            None => x,
        };
        control.require_room_for_board(
            bound.max(y),
            64.0 * bound as f64
                * if rules.has_endless_columns() { bound as f64 / 8.0 } else { 1.0 },
        )?;
        let board = Board::new(bound, control);
        let cold: Vec<Position> = rules.cold_positions(&board)?.collect::<Result<_>>()?;
        Ok(rules
            .with_moves_listed(&board)?
            .find_option(position, |option| cold.binary_search(&option).is_ok()))
    }

    fn require_position(&self, (x, y): Position) -> Result<()> {
        let limit = if self.is_wythoff() { MAX_BOUND } else { LARGEST_SOLVED_HEAP };
        if x.max(y) > limit {
            return Err(Error::past_limit(
                format!("in the game {}, the heap {}", self.name, x.max(y)),
                limit,
            )
            .advise("ask about lower heaps"));
        }
        match self.rules.legal_rows(x).contains(&y) {
            true => Ok(()),
            false => Err(Error::invalid(format!("({x}, {y}) is no position of {}", self.name))
                .advise("give one within its cone")),
        }
    }
}

/// Every option of a position is tried, which for larger heaps would take long.
const LARGEST_SOLVED_HEAP: u64 = 1_000_000_000;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boards::two_heap::FORMS;

    #[test]
    fn each_answer_agrees_with_the_oracle() {
        let control = Control::new();
        for name in
            FORMS.iter().map(|form| form.example).filter(|name| !name.starts_with("altered"))
        {
            let game = TwoHeapGame::named(name).unwrap();
            let board = Board { by_oracle: true, ..Board::new(30, &control) };
            let cold: Vec<Position> =
                game.rules.cold_positions(&board).unwrap().map(Result::unwrap).collect();
            let listed = game.rules.with_moves_listed(&board).unwrap();
            for position in (0..15)
                .flat_map(|x| (0..15).map(move |y| (x, y)))
                .filter(|&(x, y)| game.rules.legal_rows(x).contains(&y))
            {
                assert_eq!(
                    game.is_cold(position, &control).unwrap(),
                    cold.contains(&position),
                    "{name} {position:?}"
                );
                if let Ok(target) = game.winning_move(position, &control) {
                    assert_eq!(target.is_none(), cold.contains(&position), "{name} {position:?}");
                    let is_legal =
                        |target| listed.find_option(position, |option| option == target).is_some();
                    assert!(
                        target.is_none_or(|target| cold.contains(&target) && is_legal(target)),
                        "{name} {position:?}"
                    );
                }
            }
        }
    }

    /// Two Fibonacci numbers in a row are a cold pair just if the first has an even index.
    #[test]
    fn wythoffs_game_is_exact_up_to_the_highest_bound() {
        for (index, &[x, y]) in
            (2..).zip(crate::Game::fibonacci().moves(0..MAX_BOUND).array_windows())
        {
            assert_eq!(wythoff_target((x, y)) == (x, y), index % 2 == 0, "{x}");
        }
    }
}
