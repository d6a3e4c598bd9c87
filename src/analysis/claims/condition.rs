//! The claim that a condition holds of every heap.

use super::{Finding, Verdict};
use crate::analysis::conditions::Condition;
use crate::analysis::stats::ShardInput;
use crate::base::work::{Merge, Shard, ShardTask};
use crate::game::GameNames;
use crate::{Control, Play, Result, Solution, Solver, Warning};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The claim that a [`Condition`] holds of every heap. It is tried on some, up to the first that fails.
///
/// ```
/// use coldheap::claims::ConditionClaim;
/// use coldheap::{Control, Game, Solver};
///
/// let claim = ConditionClaim::new("g(h) = 4 => g(h+1) = 5".parse()?, 0..1_000_000_000);
/// let finding = claim.check(&Solver::new(Game::fibonacci()), &Control::new())?;
/// assert_eq!(finding.evidence.counterexample.unwrap().heap, 399);
/// # Ok::<(), coldheap::Error>(())
/// ```
///
/// Its serialised form is for the files of shards, and may change between releases.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct ConditionClaim {
    condition: Condition,
    heaps: Range<u64>,
}

/// What trying a [`ConditionClaim`] has shown.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConditionEvidence {
    /// The name of the game.
    pub game: String,
    /// Its [label](crate::Game::label).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The way of play.
    #[serde(skip_serializing_if = "Play::is_normal")]
    pub play: Play,
    /// The first heap that was asked for.
    pub from: u64,
    /// The last.
    pub bound: u64,
    /// How many heaps were tried, up to any counterexample and with it.
    pub heaps: u64,
    /// For a claim `A => B` without a counterexample, how many of them meet `A`.
    pub premises: Option<u64>,
    /// The least heap that fails.
    pub counterexample: Option<Counterexample>,
}

/// A heap of which a condition is false.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The heap.
    pub heap: u64,
    /// What each word of the condition reads there, such as `"g(h+1)": 0`. It is in the JSON.
    pub(crate) values: serde_json::Map<String, serde_json::Value>,
}

/// What some of the heaps have shown.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    counterexample: Option<Counterexample>,
    premises: u64,
}

impl Merge for Trial {
    fn merge(&mut self, later: Self) {
        self.counterexample = self.counterexample.take().or(later.counterexample);
        self.premises += later.premises;
    }
}

impl ConditionClaim {
    /// `condition` is tried on each of `heaps`. Heaps above those are solved and read as it needs them.
    pub fn new(condition: Condition, heaps: Range<u64>) -> Self {
        Self { condition, heaps }
    }

    /// Stops, and stops solving, soon after the least counterexample is certain.
    pub fn check(&self, solver: &Solver, control: &Control) -> Result<Finding<ConditionEvidence>> {
        crate::base::error::require_heaps(&self.heaps)?;
        let try_heaps = |solution: &Solution, heaps| {
            Ok((self.trial(solution, &heaps, control)?, solution.play().clone()))
        };
        let is_refuted = |(trial, _): &(Trial, Play)| trial.counterexample.is_some();
        let (trial, play) = self.condition.reach().in_stages(
            solver,
            &self.heaps,
            control,
            try_heaps,
            is_refuted,
        )?;
        Ok(self.judge(solver.game().names(), play, solver.game().end_of_list(), trial))
    }

    fn trial(&self, solution: &Solution, heaps: &Range<u64>, control: &Control) -> Result<Trial> {
        let (failure, premises) = self.condition.first_failure(solution, heaps, control)?;
        let explained =
            |heap| Ok(Counterexample { heap, values: self.condition.values_at(solution, heap)? });
        Ok(Trial { counterexample: failure.map(explained).transpose()?, premises })
    }

    fn judge(
        &self,
        names: GameNames,
        play: Play,
        end_of_list: Option<u64>,
        trial: Trial,
    ) -> Finding<ConditionEvidence> {
        let (Trial { counterexample, premises }, reach) = (trial, self.condition.reach());
        let tried = reach.tried(
            &(self.heaps.start..counterexample.as_ref().map_or(self.heaps.end, |it| it.heap + 1)),
        );
        let from = if self.heaps.start > 0 {
            format!(" from {} on", self.heaps.start)
        } else {
            String::new()
        };
        let mut warnings = Warning::for_list(end_of_list, reach.last_read(&tried));
        warnings.extend(reach.warnings(&tried));
        Finding {
            claim: format!(
                "in the game {}{}, for every heap h{from}: {}",
                names.shown(),
                play.suffix(),
                self.condition
            ),
            verdict: Verdict::of_comparison(tried.end - tried.start, counterexample.is_some()),
            evidence: ConditionEvidence {
                game: names.game,
                name: names.name,
                play,
                from: self.heaps.start,
                bound: self.heaps.end - 1,
                heaps: tried.end - tried.start,
                premises: (self.condition.has_premise() && counterexample.is_none())
                    .then_some(premises),
                counterexample,
            },
            warnings,
        }
    }
}

/// What all the shards of one check have in common.
#[derive(Serialize, Deserialize)]
pub struct ConditionTask {
    input: ShardInput,
    play: Play,
    #[serde(flatten)]
    claim: ConditionClaim,
}

impl ShardTask for ConditionTask {
    const COMMAND: &str = "check claim";
    type Part = Trial;
}

impl ConditionTask {
    /// The task, and what the shard's run of heaps shows.
    pub fn with_part(
        claim: ConditionClaim,
        solver: &Solver,
        shard: Shard,
        control: &Control,
    ) -> Result<(Self, Trial)> {
        let reach = claim.condition.reach();
        let solution = reach.solution(solver, &claim.heaps, control)?;
        let input =
            ShardInput::of_solution(&solution, reach.track(), reach.last_read(&claim.heaps))?;
        let trial = claim.trial(&solution, &shard.of(&claim.heaps), control)?;
        Ok((Self { input, play: solution.play().clone(), claim }, trial))
    }

    /// The finding from the `trial` that all the parts have been merged into.
    pub fn finding(self, trial: Trial) -> Finding<ConditionEvidence> {
        self.claim.judge(self.input.names, self.play, self.input.end_of_list, trial)
    }
}
