//! `coldheap query`.

use super::output::{print, print_object, warn_of};
use super::source::{PlayOption, Source};
use super::{Common, exit};
use crate::Error;
use crate::answer::MoveToValue;
use crate::boards::two_heap::{LIST_COLD_POSITIONS, TwoHeapGame};
use crate::input::number;
use crate::{Result, Track, Warning};
use crate::{Solution, WinningMove};
use serde::Serialize;
use std::fmt;

/// Answer one question, such as whether a heap is cold; a small one needs no store
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coldheap query term 28\n  coldheap query cold 1e18 --game 1,3,4\n  coldheap query move 100 200 --game squares\n  coldheap query move 10 20 --game wythoff"
)]
pub struct Arguments {
    #[command(subcommand)]
    question: Question,
    #[command(flatten)]
    play: PlayOption,
    #[command(flatten)]
    source: Source,
    /// Accepted for symmetry: the question says whether it needs nim-values
    #[arg(long, global = true, hide = true)]
    nim: bool,
}

#[derive(clap::Args)]
struct Number {
    /// A whole number, such as 1000, 1e6 or 2^30
    #[arg(value_name = "N", value_parser = number::integer, allow_negative_numbers = true)]
    n: u64,
}

#[derive(clap::Subcommand)]
enum Question {
    /// The N-th cold heap; heap 0 is term 0
    #[command(after_help = "Example:\n  coldheap query term 28")]
    Term(Number),
    /// How many of the heaps 1 to N are cold; `info --to N` counts the odd ones too
    #[command(after_help = "Example:\n  coldheap query count 1e6")]
    Count(Number),
    /// Whether heap N is cold (a P-position) or hot (an N-position)
    #[command(
        after_help = "Examples:\n  coldheap query cold 169\n  coldheap query cold 3 5 --game wythoff"
    )]
    Cold {
        #[command(flatten)]
        first: Number,
        /// The second heap, in a game of two heaps
        #[arg(value_name = "M", value_parser = number::integer, allow_negative_numbers = true)]
        second: Option<u64>,
    },
    /// The nim-value (Grundy value) of heap N
    #[command(
        after_help = "Examples:\n  coldheap query value 144\n  coldheap query value 144 --explain"
    )]
    Value {
        #[command(flatten)]
        heap: Number,
        /// For each lower value, also give a move that leads to it
        #[arg(long)]
        explain: bool,
    },
    /// A winning move in a sum of heaps, or in a game of two heaps
    #[command(after_help = "Example:\n  coldheap query move 100 200 300")]
    Move {
        #[arg(required = true, value_parser = number::integer, allow_negative_numbers = true)]
        heaps: Vec<u64>,
    },
}

/// What `--json` prints.
#[derive(Serialize)]
struct Reply {
    answer: QueryAnswer,
    #[serde(skip_serializing_if = "Option::is_none")]
    witnesses: Option<Vec<MoveToValue>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum QueryAnswer {
    Cold,
    Hot,
    #[serde(untagged)]
    Number(u64),
    #[serde(untagged)]
    Move(Option<WinningMove>),
    /// In a game of two heaps. A split may add to a heap, and so take a negative amount.
    #[serde(untagged)]
    TwoHeapMove {
        heaps: [u64; 2],
        #[serde(rename = "move")]
        amounts: [i64; 2],
        leaves: [u64; 2],
    },
    /// In misère play, a heap with no move. It serialises as null.
    #[serde(untagged)]
    AlreadyWon,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let reply = match self.source.two_heap_game()? {
            Some(game) => Reply {
                answer: self.of_two_heaps(&game, common)?,
                witnesses: None,
                warnings: Vec::new(),
            },
            None => self.reply(common)?,
        };
        warn_of(&reply.warnings);
        if common.json { print_object(&reply) } else { print(&reply) }?;
        Ok(exit::DONE)
    }

    fn of_two_heaps(&self, game: &TwoHeapGame, common: &Common) -> Result<QueryAnswer> {
        game.notes.iter().for_each(super::output::note);
        if self.source.store.is_some() || !self.play.or_normal().is_normal() {
            return Err(Error::invalid("a game of two heaps has no store, and is played normally")
                .advise("leave out --store and --play"));
        }
        match &self.question {
            &Question::Cold { first: Number { n: x }, second: Some(y) } => {
                Ok(if game.is_cold((x, y), &common.control())? {
                    QueryAnswer::Cold
                } else {
                    QueryAnswer::Hot
                })
            }
            Question::Move { heaps } if heaps.len() == 2 => {
                Ok(match game.winning_move((heaps[0], heaps[1]), &common.control())? {
                    Some((x, y)) => {
                        let amounts = [heaps[0] as i64 - x as i64, heaps[1] as i64 - y as i64];
                        QueryAnswer::TwoHeapMove {
                            heaps: [heaps[0], heaps[1]],
                            amounts,
                            leaves: [x, y],
                        }
                    }
                    None => QueryAnswer::Move(None),
                })
            }
            _ => Err(Error::invalid(format!("{} is a game of two heaps", game.name))
                .advise("give both to `query cold` or `query move`")
                .advise(LIST_COLD_POSITIONS)),
        }
    }

    fn reply(&self, common: &Common) -> Result<Reply> {
        let solver = self.source.solver(common, None)?.play(self.play.or_normal());
        let noted = |solution| self.source.noting_store(solution);
        let to_heap = |track, heap| solver.to_heap(track, heap, &common.control()).map(noted);
        // `last_heap` is the highest heap on which the answer rests.
        let reply = |answer, solution: &Solution, last_heap| Reply {
            answer,
            witnesses: None,
            warnings: solution.game().warnings(last_heap),
        };
        Ok(match self.question {
            Question::Term(Number { n }) => {
                let solution = solver.to_term(n, &common.control()).map(noted)?;
                let term = solution.term(n)?;
                reply(QueryAnswer::Number(term), &solution, term)
            }
            Question::Count(Number { n }) => {
                let solution = to_heap(Track::Cold, n)?;
                reply(QueryAnswer::Number(solution.count(n)?), &solution, n)
            }
            Question::Cold { second: Some(_), .. } => {
                return Err(Error::invalid(format!("{} is a game of one heap", solver.game()))
                    .advise("give a game of two, as in --game wythoff")
                    .advise("ask `query move` about a sum of heaps"));
            }
            Question::Cold { first: Number { n }, second: None } => {
                let solution = to_heap(Track::Cold, n)?;
                let outcome =
                    if solution.is_cold(n)? { QueryAnswer::Cold } else { QueryAnswer::Hot };
                reply(outcome, &solution, n)
            }
            Question::Value { heap: Number { n }, explain } => {
                let solution = to_heap(Track::Nim, n)?;
                let witnesses = explain.then(|| solution.witnesses(n)).transpose()?;
                Reply {
                    witnesses,
                    ..reply(QueryAnswer::Number(solution.nim_value(n)?), &solution, n)
                }
            }
            Question::Move { ref heaps } => {
                let largest = heaps.iter().copied().max().unwrap_or(0);
                let solution = solver.to_sum(heaps, &common.control()).map(noted)?;
                let answer = match solution.winning_move(heaps)? {
                    None if heaps.len() == 1 && !solution.is_cold(largest)? => {
                        QueryAnswer::AlreadyWon
                    }
                    found => QueryAnswer::Move(found),
                };
                reply(answer, &solution, largest)
            }
        })
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.answer)?;
        self.witnesses.iter().flatten().try_for_each(|MoveToValue { value, amount, leaves }| {
            write!(f, "\nnot {value}: taking {amount} leaves {leaves}, which has nim-value {value}")
        })
    }
}

impl fmt::Display for QueryAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cold => f.write_str("cold"),
            Self::Hot => f.write_str("hot"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Move(Some(winning @ WinningMove { heap, amount, .. })) => {
                write!(f, "take {amount} from {heap}, leaving {}", winning.leads_to())
            }
            Self::TwoHeapMove {
                amounts: [from_x @ (0..), from_y @ (0..)], leaves: [x, y], ..
            } => {
                write!(f, "take {from_x} and {from_y}, leaving {x} and {y}")
            }
            Self::TwoHeapMove { leaves: [x, y], .. } => write!(f, "move to {x} and {y}"),
            Self::AlreadyWon => {
                f.write_str("none: there is no move, so the player to move has won")
            }
            Self::Move(None) => f.write_str("none: there is no winning move"),
        }
    }
}
