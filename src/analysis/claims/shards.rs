//! The check of equidistribution in shards: each counts a run of the heaps, and the merged counts
//! are judged as if one pass had made them.

use super::equidistribution::ResidueCounts;
use super::{EquidistributionClaim, EquidistributionEvidence, Finding};
use crate::analysis::stats::ShardInput;
use crate::base::work::{Shard, ShardTask};
use crate::{Control, Result, Store};
use serde::{Deserialize, Serialize};

/// What all the shards of one check have in common.
#[derive(Serialize, Deserialize)]
pub struct EquidistributionTask {
    input: ShardInput,
    #[serde(rename = "request")]
    claim: EquidistributionClaim,
}

impl ShardTask for EquidistributionTask {
    const COMMAND: &str = "check equidistribution";
    type Part = ResidueCounts;
}

impl EquidistributionTask {
    pub fn new(store: &Store, claim: EquidistributionClaim) -> Result<Self> {
        Ok(Self { input: ShardInput::of(store, &claim.request())?, claim })
    }

    /// The counts in the shard's run of heaps.
    pub fn part(&self, store: &Store, shard: Shard, control: &Control) -> Result<ResidueCounts> {
        shard.rows(&self.claim.heaps, |part| self.claim.measure(store, part, control))
    }

    /// The finding from the `counts` that all the parts have been merged into.
    pub fn finding(&self, counts: ResidueCounts) -> Finding<EquidistributionEvidence> {
        self.claim.judge(&self.input.names, self.input.warnings(), counts)
    }
}
