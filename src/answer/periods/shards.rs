//! A scan in shards: what their files share, what each carries, and how they are joined.

use super::family::SetFamily;
use super::tally::{KeptRow, OrderedRows, ScanTally};
use super::{Cycle, PeriodScan, PeriodSearch, ScanRows};
use crate::base::work::{ShardFiles, ShardTask};
use crate::{Control, Play, Result, Track};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::game::Parameters;

/// Which sets are searched, and for what.
#[derive(Serialize, Deserialize)]
pub struct ScanTask {
    max_move: Option<u64>,
    size: Option<u64>,
    list_digest: Option<String>,
    parameters: Vec<String>,
    #[serde(rename = "nim")]
    track: Track,
    top: Option<u64>,
    limit: u64,
    #[serde(default, skip_serializing_if = "Play::is_normal")]
    play: Play,
}

impl ShardTask for ScanTask {
    const COMMAND: &str = "periods";
    type Part = ScanPart;
}

/// The result of one shard.
#[derive(Serialize, Deserialize)]
pub struct ScanPart {
    sets: u64,
    unresolved: u64,
    top: Option<u64>,
    rows: PartRows,
}

impl ScanTask {
    /// Does all of `scan`, which has been given its shard.
    pub fn run(scan: PeriodScan, control: &Control) -> Result<(Self, ScanPart)> {
        let (PeriodSearch { track, limit, play }, top) = (scan.search.clone(), scan.top);
        let parameters = scan.parameters.definitions.clone();
        let mut rounds = scan.into_rounds(control)?;
        let mut tally = rounds.empty_tally();
        while rounds.add_next(&mut tally)? {}

        let family = rounds.family();
        let task = Self {
            max_move: family.map(|family| family.largest_move),
            size: family.and_then(|family| family.size),
            list_digest: rounds.list_digest(),
            parameters,
            track,
            top,
            limit,
            play,
        };
        let rows = PartRows { family, rows: tally.take_rows() };
        Ok((task, ScanPart { sets: tally.sets, unresolved: tally.unresolved, top, rows }))
    }

    /// The rows that the scan would have given if it had been done whole.
    pub fn join(files: ShardFiles) -> Result<ScanRows> {
        let (task, parts) = files.parts::<Self>()?;
        let mut tally = ScanTally::new(task.top);
        for part in parts {
            let part = part?;
            tally.sets += part.sets;
            tally.unresolved += part.unresolved;
            part.rows.rows.for_each(|row| tally.offer(row));
        }
        let parameters = if task.parameters.is_empty() {
            Parameters::default()
        } else {
            Parameters::read(&task.parameters)?
        };
        let search = PeriodSearch { track: task.track, limit: task.limit, play: task.play };
        Ok(ScanRows::finished(search, parameters.into(), tally))
    }
}

/// In a file every row has its moves. Those of a family are worked out one row at a time, as it is
/// written.
struct PartRows {
    family: Option<SetFamily>,
    rows: OrderedRows,
}

impl Serialize for PartRows {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct WrittenRow<'a> {
            number: u64,
            moves: &'a [u64],
            cycle: Option<Cycle>,
        }

        let mut array = serializer.serialize_seq(None)?;
        let mut worked_out = Vec::new();
        for row in self.rows.remaining() {
            let moves = match &self.family {
                Some(family) => {
                    family.write_set(row.number, &mut worked_out);
                    &worked_out[..]
                }
                None => &row.moves[..],
            };
            array.serialize_element(&WrittenRow { number: row.number, moves, cycle: row.cycle })?;
        }
        array.end()
    }
}

impl<'de> Deserialize<'de> for PartRows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let rows = Vec::<KeptRow>::deserialize(deserializer)?;
        Ok(Self { family: None, rows: OrderedRows::new(rows, Vec::new()) })
    }
}
