//! The least preperiod and period of a game, as a finding. The search is in `periods`.

use super::{Finding, Verdict};
use crate::answer::periods::{Cycle, DEFAULT_LIMIT, PeriodSearch, ValueTable};
use crate::{Control, Game, Play, Result, Track};
use serde::{Serialize, Serializer};

fn as_kind<S: Serializer>(track: &Track, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(if *track == Track::Nim { "nim" } else { "outcome" })
}

/// The claim that the values of a finite game repeat from some heap on. The check finds the least
/// preperiod and period, and proves them by a window of values that comes back.
///
/// The game may also be `all-but:` a finite set. Its nim-values then repeat with a gain, the *saltus*. For any other game
/// with infinitely many moves, a pattern in the first heaps is proved from the residues of all the moves, and
/// the claim is undecided where that fails.
///
/// ```
/// use coldheap::Control;
/// use coldheap::claims::PeriodClaim;
///
/// let finding = PeriodClaim::of_outcomes().check(&"2,5,7".parse()?, &Control::new())?;
/// assert_eq!(finding.evidence.period, Some(22));
/// # Ok::<(), coldheap::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PeriodClaim {
    kind: Track,
    limit: u64,
    play: Play,
    shows_values: bool,
}

/// The period that was found, and how far it was sought.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PeriodEvidence {
    /// The game's name.
    pub game: String,
    /// The values that repeat.
    #[serde(serialize_with = "as_kind")]
    pub kind: Track,
    /// The first heap from which they repeat, or `None` if no period shows within the limit.
    pub preperiod: Option<u64>,
    /// The least period, or `None` likewise.
    pub period: Option<u64>,
    /// What a nim-value gains in a period, or `None` likewise. It is 0 for a finite set.
    pub saltus: Option<u64>,
    /// The largest move, or the largest amount that an all-but game leaves out. So many heaps in a row
    /// decide all the later ones. For any other game it is the number of heaps that a proof solved, or 0.
    pub window: u64,
    /// For such a proof, the modulus by which it took the moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modulus: Option<u64>,
    /// The heaps within which a window had to repeat.
    pub limit: u64,
    /// The way of play. It is serialised unless it is normal.
    #[serde(skip_serializing_if = "Play::is_normal")]
    pub play: Play,
    /// If they were asked for, the values of the heaps before the part that repeats. Of outcomes, 0 is
    /// cold and 1 is hot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preperiod_values: Option<Vec<u32>>,
    /// The values of the first period, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period_values: Option<Vec<u32>>,
    #[serde(skip)]
    pub(crate) is_all_but: bool,
    #[serde(skip)]
    pub(crate) needs_residue_proof: bool,
}

impl PeriodClaim {
    /// The claim for the outcomes: which heaps are cold.
    pub fn of_outcomes() -> Self {
        Self { kind: Track::Cold, limit: DEFAULT_LIMIT, play: Play::Normal, shows_values: false }
    }

    /// The claim for the nim-values.
    pub fn of_nim_values() -> Self {
        Self { kind: Track::Nim, ..Self::of_outcomes() }
    }

    /// Leaves the claim undecided if no window repeats within this many heaps. The default is 10^9.
    pub fn limit(self, heaps: u64) -> Self {
        Self { limit: heaps, ..self }
    }

    /// How the game is played. The default is normal play.
    pub fn play(self, play: Play) -> Self {
        Self { play, ..self }
    }

    /// Whether the evidence has the values of the preperiod and of one period.
    pub(crate) fn with_values(self, shows_values: bool) -> Self {
        Self { shows_values, ..self }
    }

    /// Seeks the period of `game`. It needs no store.
    pub fn check(&self, game: &Game, control: &Control) -> Result<Finding<PeriodEvidence>> {
        let search =
            PeriodSearch::new().nim(self.kind.into()).limit(self.limit).play(self.play.clone());
        let is_all_but = game.excluded_moves().is_some();
        let (mut window, mut modulus) =
            (game.finite_moves().or(game.excluded_moves()).and_then(<[u64]>::last).copied(), None);
        let (cycle, table) = if game.needs_residue_proof() {
            let proof = search.prove_endless(game, control)?;
            (window, modulus) = proof.as_ref().map(|proof| (proof.heaps, proof.modulus)).unzip();
            (proof.as_ref().and_then(|proof| proof.table.cycle), proof.map(|proof| proof.table))
        } else if is_all_but || self.shows_values {
            let table = search.repeating_table(game, control)?;
            (table.as_ref().and_then(|table| table.cycle), table)
        } else {
            (search.find(game, control)?, None)
        };
        let saltus = table.as_ref().map_or(0, |table| table.saltus);
        let subject =
            format!("the {} of {}{}", self.kind.values(), game.identified(), self.play.suffix());
        let claim = match cycle {
            Some(Cycle { preperiod, period }) if saltus > 0 => format!(
                "{subject} have least preperiod {preperiod} and least arithmetic period {period}, with saltus {saltus}"
            ),
            Some(Cycle { preperiod, period }) => {
                format!("{subject} have least preperiod {preperiod} and least period {period}")
            }
            None if game.needs_residue_proof() => {
                format!("{subject} are periodic from some heap on")
            }
            None => format!("{subject} have a least preperiod and period, to be found"),
        };
        let verdict = if cycle.is_some() { Verdict::Proved } else { Verdict::Undecided };
        let split = |mut table: ValueTable| {
            let block = table.values.split_off(table.values.len() - table.block().len());
            (table.values, block)
        };
        let (preperiod_values, period_values) =
            table.filter(|_| self.shows_values).map(split).unzip();
        let evidence = PeriodEvidence {
            game: game.name().into(),
            kind: self.kind,
            preperiod: cycle.map(|cycle| cycle.preperiod),
            period: cycle.map(|cycle| cycle.period),
            saltus: cycle.map(|_| saltus),
            window: window.unwrap_or(0),
            modulus,
            needs_residue_proof: game.needs_residue_proof(),
            limit: self.limit,
            play: self.play.clone(),
            preperiod_values,
            period_values,
            is_all_but,
        };
        Ok(Finding { claim, verdict, evidence, warnings: game.warnings(u64::MAX) })
    }
}
