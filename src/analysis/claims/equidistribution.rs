//! Whether the terms fall evenly into the residue classes.
//!
//! The terms are not random, so no p-value applies. The verdict rests on the largest relative
//! deviation of a residue class from its even share, by the rule in [`judge_modulus`].
//!
//! Counting and judging are separate steps, so that the counts can come from shards.

use super::{Finding, Verdict};
use crate::analysis::stats::{
    Residues, RowStarts, StatsRequest, default_moduli, residues, residues_by_nim_value,
    validate_moduli,
};
use crate::base::wording::joined;
use crate::base::work::Merge;
use crate::game::GameNames;
use crate::{Control, Error, Result, Store, Track, Warning};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// With fewer terms than this to a residue class, nothing is judged.
const LEAST_PER_CLASS: f64 = 100.0;
/// A deviation within this many times `1/√(terms to a class)` may be due to the fewness of terms.
const NOISE: f64 = 4.0;

/// The claim that the terms fall evenly into the residue classes of each of some moduli.
///
/// ```
/// use coldheap::claims::{EquidistributionClaim, Verdict};
/// use coldheap::{Control, Game, Run};
///
/// let store = Run::new(Game::fibonacci()).to(100_000).in_memory()?;
/// let claim = EquidistributionClaim::new(0..100_001).moduli([2]);
/// // Nearly all the terms are even.
/// assert_eq!(claim.check(&store, &Control::new())?.verdict, Verdict::Unsupported);
/// # Ok::<(), coldheap::Error>(())
/// ```
///
/// Its serialised form is for the files of shards, and may change between releases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct EquidistributionClaim {
    pub(super) heaps: Range<u64>,
    moduli: Vec<u64>,
    tolerance: f64,
    #[serde(rename = "nim")]
    pub(super) track: Track,
}

/// What is counted for the claim.
#[derive(Default, Serialize, Deserialize)]
pub struct ResidueCounts {
    /// The terms of each decade.
    pub decades: Vec<Residues>,
    /// The heaps of each nim-value, if the claim is about those.
    pub nim: Vec<Residues>,
}

impl Merge for ResidueCounts {
    fn merge(&mut self, later: Self) {
        self.decades.merge(later.decades);
        self.nim.merge(later.nim);
    }
}

/// The counts in the residue classes, and how even they are.
///
/// A *relative deviation* is |count / even share − 1|: with 1,040 even and 960 odd terms, it is 0.04.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EquidistributionEvidence {
    /// The game's name.
    pub game: String,
    /// The first heap that was looked at.
    pub from: u64,
    /// The last.
    pub bound: u64,
    /// How many terms there are among those heaps.
    pub terms: u64,
    /// The largest relative deviation that still counts as even.
    pub tolerance: f64,
    /// Each modulus, in the order given.
    pub moduli: Vec<ModulusEvidence>,
    /// The least even modulus up to each power of 10 and the bound, once there are terms.
    pub decades: Vec<WorstDeviation>,
    /// Each nim-value that occurs, if the claim is about those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nim: Vec<NimValueEvidence>,
}

/// How evenly the heaps of one nim-value fall. Heap 0 is left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NimValueEvidence {
    /// The nim-value.
    pub value: u32,
    /// How many heaps have it.
    pub heaps: u64,
    /// The verdict for this value alone.
    pub verdict: Verdict,
    /// Each modulus, in the order given. These have no decades.
    pub moduli: Vec<ModulusEvidence>,
}

/// The counts for one modulus.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModulusEvidence {
    /// The modulus.
    pub modulus: u64,
    /// How many terms have each residue, from 0 up.
    pub counts: Vec<u64>,
    /// The largest relative deviation of a count, or `None` without terms.
    pub max_relative_deviation: Option<f64>,
    /// The verdict for this modulus alone.
    pub verdict: Verdict,
    /// The same deviation up to each power of 10, and up to the bound.
    pub decades: Vec<Deviation>,
}

/// How uneven the terms up to a heap are, for one modulus.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Deviation {
    /// The last heap that is counted.
    pub to: u64,
    /// The largest relative deviation of a count, or `None` without terms.
    pub max_relative_deviation: Option<f64>,
}

/// The modulus for which the terms up to a heap are the least even.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WorstDeviation {
    /// The last heap that is counted.
    pub to: u64,
    /// How many terms are counted.
    pub terms: u64,
    /// The largest relative deviation of a count, over all the moduli.
    pub max_relative_deviation: f64,
    /// The modulus that has it.
    pub modulus: u64,
}

/// How the terms stand from the first heap to the end of a decade.
struct RunningTotal {
    to: u64,
    terms: u64,
    /// For each modulus.
    deviations: Vec<Option<f64>>,
}

impl EquidistributionClaim {
    pub(crate) const DEFAULT_TOLERANCE: f64 = 0.05;

    /// The claim for the terms among `heaps`, modulo each odd number from 3 to 99, to within 5%.
    pub fn new(heaps: Range<u64>) -> Self {
        Self {
            heaps,
            moduli: default_moduli(),
            tolerance: Self::DEFAULT_TOLERANCE,
            track: Track::Cold,
        }
    }

    /// Whether the claim is made of the heaps of each nim-value, and not of the terms alone.
    pub fn nim(self, nim: bool) -> Self {
        Self { track: nim.into(), ..self }
    }

    /// The moduli. Each must be at least 2, and their sum at most 200,000.
    pub fn moduli(self, moduli: impl IntoIterator<Item = u64>) -> Self {
        Self { moduli: moduli.into_iter().collect(), ..self }
    }

    /// The largest relative deviation that still counts as even: above 0, and at most 1.
    pub fn tolerance(self, share: f64) -> Self {
        Self { tolerance: share, ..self }
    }

    /// Counts the terms in one pass over the store, and judges the counts.
    pub fn check(
        &self,
        store: &Store,
        control: &Control,
    ) -> Result<Finding<EquidistributionEvidence>> {
        let counts = self.measure(store, &self.heaps, control)?;
        let warnings = store.game().warnings(self.heaps.end - 1);
        Ok(self.judge(&store.game().names(), warnings, counts))
    }

    /// The request for statistics that reads the same heaps.
    pub(super) fn request(&self) -> StatsRequest {
        StatsRequest::over(self.heaps.clone()).nim(self.track == Track::Nim)
    }

    /// The counts of those of the claim's heaps that lie in `part`.
    pub(crate) fn measure(
        &self,
        store: &Store,
        part: &Range<u64>,
        control: &Control,
    ) -> Result<ResidueCounts> {
        let _ = self.request().fitted_to(store)?;
        validate_moduli(&self.moduli)?;
        if !(self.tolerance > 0.0 && self.tolerance <= 1.0) {
            let fault = format!("a tolerance of {} is not above 0 and at most 1", self.tolerance);
            return Err(Error::invalid(fault).advise("give a share such as 0.05"));
        }
        let decades = RowStarts::decades().intervals(&self.heaps);
        let by_value = || residues_by_nim_value(store, part, &self.moduli, control);
        Ok(ResidueCounts {
            nim: (self.track == Track::Nim).then(by_value).transpose()?.unwrap_or_default(),
            decades: residues(store, &decades, part, &self.moduli, control)?,
        })
    }

    /// The finding for the game with these `names`, from the counts of all the heaps.
    pub(crate) fn judge(
        &self,
        names: &GameNames,
        warnings: Vec<Warning>,
        ResidueCounts { decades, nim }: ResidueCounts,
    ) -> Finding<EquidistributionEvidence> {
        let mut total = Residues::new();
        let mut history = Vec::new();
        for (heaps, counts) in RowStarts::decades().intervals(&self.heaps).into_iter().zip(decades)
        {
            total.merge(counts);
            history.push(RunningTotal {
                to: heaps.end - 1,
                terms: total[0].iter().sum(),
                deviations: total.iter().map(|counts| max_relative_deviation(counts)).collect(),
            });
        }
        let of_modulus = |(place, counts)| ModulusEvidence {
            decades: history.iter().map(|total| total.deviation(place)).collect(),
            ..self.modulus_evidence(counts)
        };
        let of_value = |(value, counts): (u32, Residues)| {
            let heaps = counts[0].iter().sum();
            let moduli: Vec<_> =
                counts.into_iter().map(|each| self.modulus_evidence(each)).collect();
            let verdict = weakest(moduli.iter().map(|modulus| modulus.verdict));
            (heaps > 0).then_some(NimValueEvidence { value, heaps, verdict, moduli })
        };
        let evidence = EquidistributionEvidence {
            game: names.game.clone(),
            from: self.heaps.start,
            bound: self.heaps.end - 1,
            terms: history.last().map_or(0, |total| total.terms),
            tolerance: self.tolerance,
            moduli: total.into_iter().enumerate().map(of_modulus).collect(),
            decades: history.iter().filter_map(|total| total.worst(&self.moduli)).collect(),
            nim: (0..).zip(nim).filter_map(of_value).collect(),
        };
        let of_moduli = evidence.moduli.iter().map(|modulus| modulus.verdict);
        let verdict = weakest(of_moduli.chain(evidence.nim.iter().map(|value| value.verdict)));
        let moduli = match self.moduli == default_moduli() {
            true => "each odd number from 3 to 99".into(),
            false => joined(&self.moduli, ", "),
        };
        let what =
            if self.track == Track::Nim { "the heaps of each nim-value" } else { "the terms" };
        let claim =
            format!("{what} of the game {} are equidistributed modulo {moduli}", names.shown());
        Finding { claim, verdict, evidence, warnings }
    }

    fn modulus_evidence(&self, counts: Vec<u64>) -> ModulusEvidence {
        ModulusEvidence {
            modulus: counts.len() as u64,
            max_relative_deviation: max_relative_deviation(&counts),
            verdict: judge_modulus(&counts, self.tolerance),
            decades: Vec::new(),
            counts,
        }
    }
}

/// A claim is only as good as its weakest part.
fn weakest(verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    let is_given = |weak: &Verdict| verdicts.clone().any(|verdict| verdict == *weak);
    [Verdict::Unsupported, Verdict::Undecided]
        .into_iter()
        .find(is_given)
        .unwrap_or(Verdict::Supported)
}

impl RunningTotal {
    /// The deviation of the modulus at `place` in the claim's list.
    fn deviation(&self, place: usize) -> Deviation {
        Deviation { to: self.to, max_relative_deviation: self.deviations[place] }
    }

    fn worst(&self, moduli: &[u64]) -> Option<WorstDeviation> {
        let each = self.deviations.iter().zip(moduli).filter_map(|(&deviation, &modulus)| {
            let max_relative_deviation = deviation?;
            Some(WorstDeviation { to: self.to, terms: self.terms, max_relative_deviation, modulus })
        });
        each.max_by(|a, b| a.max_relative_deviation.total_cmp(&b.max_relative_deviation))
    }
}

/// The largest `|count / even share - 1|`; `None` without terms.
fn max_relative_deviation(counts: &[u64]) -> Option<f64> {
    let terms = i128::from(counts.iter().sum::<u64>());
    let modulus = counts.len() as i128;
    // The even share is terms / modulus. Multiplying through keeps the subtraction exact.
    let furthest = counts.iter().map(|&count| (i128::from(count) * modulus - terms).abs()).max()?;
    (terms > 0).then(|| furthest as f64 / terms as f64)
}

/// The counts of one modulus are even if they lie within the tolerance. They are uneven only if
/// they lie outside it by more than the fewness of the terms can explain.
fn judge_modulus(counts: &[u64], tolerance: f64) -> Verdict {
    let per_class = counts.iter().sum::<u64>() as f64 / counts.len() as f64;
    match max_relative_deviation(counts).filter(|_| per_class >= LEAST_PER_CLASS) {
        Some(deviation) if deviation <= tolerance => Verdict::Supported,
        Some(deviation) if deviation > NOISE / per_class.sqrt() => Verdict::Unsupported,
        Some(_) | None => Verdict::Undecided,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rule_has_three_outcomes() {
        use Verdict::*;
        let cases = [[1040, 960], [1100, 900], [10_600, 9400], [99, 99], [0, 0]];
        assert_eq!(
            cases.map(|counts| judge_modulus(&counts, 0.05)),
            [Supported, Undecided, Unsupported, Undecided, Undecided]
        );
    }
}
