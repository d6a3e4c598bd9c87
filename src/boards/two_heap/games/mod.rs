//! The games by name: reads `wythoff:2` or `star:altered:changes.txt` into rules and a claim.

pub mod altered;
mod definitions;
mod forms;
mod published;

pub use forms::{FORMS, GameForm};
pub use published::{ExactClaim, LimitClaim, PublishedClaim};

use super::Position;
use super::engines::Board;
use super::engines::row_periods::{RowPeriod, row_periods};
use super::rules::{Cone, TwoHeapRules};
use crate::base::error::{Remedy, Setting};
use crate::base::wording;
use crate::game::Surd;
use crate::input::files::{self, Notes};
use crate::input::number;
use crate::{Error, Game, Result};
use definitions::Definition;
use forms::{MAX_PARAMETER, MAX_STARS, Parameters};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

impl Setting {
    pub(crate) const ROW_PERIODS: Self = Self::new("periods", "the periods");
}

#[derive(Clone, Debug)]
pub struct TwoHeapGame {
    /// As typed, in lower case but for a path.
    pub name: String,
    pub rules: TwoHeapRules,
    pub claim: PublishedClaim,
    /// The file of declared positions that was read for it, under any number of stars.
    pub file: Option<PathBuf>,
    /// What was skipped in that file.
    pub notes: Notes,
    /// The game that this is the star of.
    star_of: Option<Rc<TwoHeapGame>>,
}

impl TwoHeapGame {
    pub fn named(text: &str) -> Result<Self> {
        Self::under_stars(text.trim(), 0)
    }

    /// Whether `text` starts with the name of a game, whatever its parameters.
    pub fn has_name(text: &str) -> bool {
        GameForm::of(text.trim()).is_some()
    }

    pub fn is_wythoff(&self) -> bool {
        self.rules == definitions::wythoff_rules()
    }

    /// The proved periods of the nim-values in the rows from 0 to the board's bound.
    pub fn row_periods(&self, board: &Board) -> Result<Vec<RowPeriod>> {
        if !self.is_wythoff() {
            let fault = "the periods of rows are proved for the game wythoff only";
            return Err(Error::invalid(fault).advise(Remedy::LeaveOut(Setting::ROW_PERIODS)));
        }
        row_periods(board)
    }

    fn new(name: String, Definition { rules, claim }: Definition) -> Self {
        Self { name, rules, claim, file: None, notes: Notes::new(), star_of: None }
    }

    /// Reads a game before which `star:` has been read `stars` times.
    fn under_stars(text: &str, stars: usize) -> Result<Self> {
        let form = GameForm::of(text).ok_or_else(|| unknown_name(text))?;
        let (_, typed) = forms::split(text);
        let definition = match &form.takes {
            Parameters::Nothing(define) => typed.is_none().then(define),
            Parameters::Number(range, define) => {
                typed.and_then(numbers).map(|[n]| n).filter(|n| range.contains(n)).map(define)
            }
            Parameters::OptionalNumber(range, define) => match typed {
                Some(typed) => {
                    numbers(typed).filter(|[n]| range.contains(n)).map(|[n]| define(Some(n)))
                }
                None => Some(define(None)),
            },
            Parameters::TwoNumbers { largest_first, define } => typed
                .and_then(numbers)
                .filter(|&[first, second]| (1..=*largest_first).contains(&first) && second > 0)
                .map(|[first, second]| define(first, second)),
            Parameters::Alpha(define) => {
                let pair = typed.map(|alpha| Surd::beatty_pair(&alpha.to_lowercase()));
                pair.transpose()?.map(|(alpha, beta)| define(alpha, beta))
            }
            Parameters::Rays => typed.and_then(steps).map(definitions::rays),
            Parameters::Cone => typed.and_then(cone).map(definitions::rational),
            Parameters::File => {
                return Self::altered(typed.ok_or_else(|| bad_parameters(text, form))?);
            }
            Parameters::Game => {
                let inner = typed.filter(|_| stars < MAX_STARS);
                let inner = inner.ok_or_else(|| bad_parameters(text, form))?;
                return Ok(Self::under_stars(inner, stars + 1)?.star());
            }
        };
        Ok(Self::new(text.to_lowercase(), definition.ok_or_else(|| bad_parameters(text, form))?))
    }

    fn altered(path: &str) -> Result<Self> {
        let shown = wording::excerpt(path);
        let bytes = files::load(path.as_ref())?;
        let (declared, notes) = altered::declared(&bytes).map_err(|error| error.in_file(&shown))?;
        Ok(Self {
            file: Some(path.into()),
            notes: notes.into_iter().map(|note| note.in_file(&shown)).collect(),
            ..Self::new(format!("altered:{path}"), definitions::altered(declared))
        })
    }

    /// The game whose moves are the cold positions of this one.
    pub(super) fn star(self) -> Self {
        let inner = Rc::new(self);
        Self {
            file: inner.file.clone(),
            notes: inner.notes.clone(),
            star_of: Some(inner.clone()),
            ..Self::new(format!("star:{}", inner.name), definitions::star(&inner))
        }
    }
}

/// Exactly `N` parameters between commas.
fn numbers<const N: usize>(text: &str) -> Option<[u64; N]> {
    let parameter = |word| number::integer(word).ok().filter(|&n| n <= MAX_PARAMETER);
    text.split(',').map(parameter).collect::<Option<Vec<u64>>>()?.try_into().ok()
}

fn steps(text: &str) -> Option<BTreeSet<Position>> {
    let step = |text| numbers(text).map(|[p, q]| (p, q)).filter(|&step| step != (0, 0));
    text.split('/').map(step).collect()
}

fn cone(text: &str) -> Option<Cone> {
    let [p1, q1, p2, q2] = numbers(text)?;
    (p1 * q2 > q1 * p2).then_some(Cone { flat: (p1, q1), steep: (p2, q2) })
}

fn unknown_name(text: &str) -> Error {
    let name = forms::split(text).0.to_lowercase();
    if name.parse::<Game>().is_ok() {
        return Error::unreadable(text, "is a one-heap game, not a two-heap game")
            .advise(Remedy::Instead {
                words: "solve it",
                operation: "run",
                switch: Some(Setting::GAME),
            })
            .advise(crate::game::SEE_THE_LIST);
    }
    let guess = wording::nearest(&name, FORMS.iter().map(|form| form.name));
    let guess = guess.map_or(String::new(), |known| format!(" (did you mean {known}?)"));
    Error::unreadable(text, format!("is no two-heap game{guess}")).advise(crate::game::SEE_THE_LIST)
}

fn bad_parameters(text: &str, form: &GameForm) -> Error {
    let GameForm { syntax, takes, example, .. } = form;
    let advice = format!("{syntax} takes {}, as in '{example}'", takes.describe());
    Error::unreadable(text, "defines no game").advise(advice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_knows_its_file_under_any_stars() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("Altered:Changes.txt");
        std::fs::write(&file, "3 5 cold\n").unwrap();
        let game = TwoHeapGame::named(&format!(" Star:star:ALTERED:{} ", file.display())).unwrap();
        assert_eq!(game.name, format!("star:star:altered:{}", file.display()));
        assert_eq!(game.file, Some(file));
        assert_eq!(TwoHeapGame::named("star:wythoff").unwrap().file, None);
    }
}
