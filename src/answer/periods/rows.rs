//! The rows of a scan, handed out as they become final.

use super::family::SetFamily;
use super::rounds::Rounds;
use super::tally::{KeptRow, OrderedRows, ScanTally};
use super::{Cycle, PeriodSearch};
use crate::Result;
use crate::game::{Member, Parameters};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::fmt;
use std::sync::Arc;

/// What a scan found for one set.
///
/// It serialises as `{"set": [1, 3], "preperiod": 0, "period": 2, "status": "proved"}`. An unresolved
/// set has that status, and nulls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetPeriod {
    /// The position of the set in its family or list, counting from 0.
    pub number: u64,
    /// The moves, ascending.
    pub moves: Vec<u64>,
    /// The proved cycle, or `None` if the set is *unresolved*: none shows within the limit.
    pub cycle: Option<Cycle>,
    /// In a parametric family, the values that gave the set. They serialise after the rest.
    pub(crate) member: Member,
}

impl SetPeriod {
    pub(crate) fn status(&self) -> &'static str {
        if self.cycle.is_some() { "proved" } else { "unresolved" }
    }
}

impl Serialize for SetPeriod {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("set", &self.moves)?;
        object.serialize_entry("preperiod", &self.cycle.map(|cycle| cycle.preperiod))?;
        object.serialize_entry("period", &self.cycle.map(|cycle| cycle.period))?;
        object.serialize_entry("status", self.status())?;
        self.member
            .0
            .iter()
            .try_for_each(|(letter, value)| object.serialize_entry(letter, value))?;
        object.end()
    }
}

/// The rows of a [`PeriodScan`](super::PeriodScan). Nothing follows an error.
///
/// They come in the order of the sets, which are searched a batch at a time, so that memory does not
/// grow with their number. With a top, every set is searched before the first row comes.
#[must_use]
pub struct ScanRows {
    pub(crate) search: PeriodSearch,
    pub(crate) parameters: Arc<Parameters>,
    /// `None` once the last round is done, which frees the threads and lets go of the control.
    rounds: Option<Rounds>,
    /// What gives the rows their moves, if they do not hold them.
    family: Option<SetFamily>,
    tally: ScanTally,
    ready: OrderedRows,
}

impl ScanRows {
    pub(super) fn new(rounds: Rounds, parameters: Arc<Parameters>) -> Self {
        Self {
            parameters,
            search: rounds.search(),
            family: rounds.family(),
            tally: rounds.empty_tally(),
            rounds: Some(rounds),
            ready: OrderedRows::default(),
        }
    }

    /// The rows of a scan that was done elsewhere. They hold their moves.
    pub(super) fn finished(
        search: PeriodSearch,
        parameters: Arc<Parameters>,
        mut tally: ScanTally,
    ) -> Self {
        Self { search, parameters, rounds: None, family: None, ready: tally.take_rows(), tally }
    }

    /// How many sets have been searched so far. That is all of them once the rows have ended.
    pub fn sets(&self) -> u64 {
        self.tally.sets
    }

    /// How many of those [`sets`](Self::sets) are unresolved, whether or not they have a row.
    pub fn unresolved(&self) -> u64 {
        self.tally.unresolved
    }

    /// Whether the next row can be had without any searching.
    pub(crate) fn has_row_ready(&self) -> bool {
        self.ready.remaining().next().is_some()
    }

    /// Searches until a row is ready, or no sets are left.
    pub(crate) fn wait_for_row(&mut self) -> Result<()> {
        while !self.has_row_ready()
            && let Some(mut rounds) = self.rounds.take()
        {
            if rounds.add_next(&mut self.tally)? {
                self.rounds = Some(rounds);
            }
            if self.rounds.is_none() || !self.tally.is_top() {
                self.ready = self.tally.take_rows();
            }
        }
        Ok(())
    }
}

impl Iterator for ScanRows {
    type Item = Result<SetPeriod>;

    fn next(&mut self) -> Option<Self::Item> {
        if !self.has_row_ready()
            && let Err(error) = self.wait_for_row()
        {
            return Some(Err(error));
        }
        let KeptRow { number, moves, cycle } = self.ready.next()?;
        let mut moves = moves.into_vec();
        if let Some(family) = &self.family {
            family.write_set(number, &mut moves);
        }
        Some(Ok(SetPeriod {
            number,
            moves,
            cycle,
            member: self.parameters.member(number as usize),
        }))
    }
}

impl fmt::Debug for ScanRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScanRows")
            .field("sets", &self.sets())
            .field("unresolved", &self.unresolved())
            .finish_non_exhaustive()
    }
}
