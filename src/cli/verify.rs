//! `coldheap verify`.

use super::advice::path_word;
use super::output::{answer, fields, print_object};
use super::source::{ShardOption, Source};
use super::{Common, exit};
use crate::base::work::{Merge, Shard, ShardFiles, ShardTask};
use crate::input::number;
use crate::verify::{Audit, Scope, Subject, Verification, verify_opened};
use crate::{Result, Warning, present};
use serde::{Deserialize, Serialize};

/// Prove a store right: check every heap against the game's rules, and every checksum
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  coldheap verify\n  coldheap verify --from 1e9 --to 2e9\n  coldheap verify --sample 0.01"
)]
pub struct Arguments {
    /// The first heap to check; those under it are taken on trust
    #[arg(long, value_name = "X", value_parser = number::integer, allow_hyphen_values = true)]
    from: Option<u64>,
    /// The last heap to check [default: the store's last]
    #[arg(long, value_name = "Y", value_parser = number::integer, allow_hyphen_values = true)]
    to: Option<u64>,
    /// Check only this share of the heaps, such as 0.01; that proves nothing about the rest
    #[arg(long, value_name = "FRACTION", value_parser = number::share)]
    sample: Option<f64>,
    /// The seed that picks the sample
    #[arg(long, value_name = "N", default_value = "0", value_parser = number::integer, requires = "sample")]
    seed: u64,
    #[command(flatten)]
    shard: ShardOption,
    #[command(flatten)]
    source: Source,
}

/// What the shards of one verification have in common.
#[derive(Serialize, Deserialize)]
pub struct VerifyTask {
    #[serde(flatten)]
    subject: Subject,
    /// The warning, in a form that `merge` can read back.
    #[serde(rename = "cut", skip_serializing_if = "Option::is_none")]
    passed_list: Option<PassedList>,
}

/// The store goes past the largest move of a list that may be the start of an infinite set.
#[derive(Serialize, Deserialize)]
struct PassedList {
    largest_move: u64,
}

impl ShardTask for VerifyTask {
    const COMMAND: &str = "verify";
    type Part = Audit;
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut scope = self.from.into_iter().fold(Scope::whole(), Scope::starting_at);
        scope = self.to.into_iter().fold(scope, Scope::up_to);
        if let Some(share) = self.sample {
            scope = scope.sample(share, self.seed);
        }
        if let Some(shard) = self.shard.shard {
            scope = scope.shard(shard);
        }
        let game = self.source.named_game()?;
        let result = verify_opened(self.source.open(game.as_ref()), scope, &common.control())?;
        let store = path_word(&self.source.folder(game.as_ref())?.to_string_lossy());
        let code = exit_code(&result);
        match self.shard.shard {
            Some(shard) => print_shard(shard, result)?,
            None => print_verification(&result, &store, common)?,
        }
        Ok(code)
    }
}

pub fn merge(shards: ShardFiles, common: &Common) -> Result<u8> {
    let (task, audit) = shards.join::<VerifyTask>(Merge::merge)?;
    let mut result = Verification::new(task.subject, audit);
    if let Some(PassedList { largest_move }) = task.passed_list {
        result.warnings.push(Warning::PastLargestMove { largest_move });
    }
    print_verification(&result, "DIR", common)?;
    Ok(exit_code(&result))
}

fn print_shard(shard: Shard, mut result: Verification) -> Result<()> {
    // The warning is left for `merge` to give.
    let passed_list = result.warnings.pop().and_then(|warning| match warning {
        Warning::PastLargestMove { largest_move } => Some(PassedList { largest_move }),
        Warning::CoarseFrequency { .. } => None,
    });
    let task = VerifyTask { subject: result.subject.clone(), passed_list };
    print_object(&shard.seal_after(&result, &task, &result.audit())?)
}

/// `store` is the store's folder, as a word of a command.
fn print_verification(result: &Verification, store: &str, common: &Common) -> Result<()> {
    let advice = format!("`coldheap repair --store {store}` rebuilds what is wrong");
    let prose = || fields(&present::store::verification(result, &advice));
    answer(common.json, result, prose, &result.warnings)
}

fn exit_code(result: &Verification) -> u8 {
    if result.ok { exit::DONE } else { exit::DOES_NOT_HOLD }
}
