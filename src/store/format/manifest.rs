//! The manifest: what a checkpoint covers. It is the only file that a run replaces.
//!
//! A reader takes the newest manifest. If that is missing or fails its checksum, it falls back on the
//! previous one, which covers a part of the same bytes. A sound manifest of a later format is
//! refused, and is never taken for damage.
//!
//! Invariants: no bound is above its target, no target is above the highest bound that a run takes,
//! and the nim bound is not above the cold bound. A manifest that breaks one is unsound.

use super::names::{MANIFEST, MANIFEST_PREVIOUS, MOVES, is_data_file};
use crate::base::error::{Remedy, Setting};
use crate::store::volume::Volume;
use crate::store::{FORMAT, Location};
use crate::{Cause, Error, Game, Result, Track};
use serde::{Deserialize, Serialize};
use std::io::ErrorKind::NotFound;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// No record of the store has a later format.
    pub format: u16,
    /// The game's name.
    pub game: String,
    /// The game's fingerprint, in hexadecimal.
    pub fingerprint: String,
    /// The label that the user gave the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where the moves of a file were merged with higher ones, the largest that the file listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_of_list: Option<u64>,
    /// Time spent running, over all resumes.
    pub seconds: f64,
    pub cold: Coverage,
    pub nim: Coverage,
}

/// How far a track goes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// The heap that the track is meant to reach.
    pub target: Option<u64>,
    /// The last heap that it answers for.
    pub bound: Option<u64>,
    /// How many entries of its index count.
    pub chunks: u64,
    /// How many bytes of each segment count.
    pub segments: Vec<u64>,
}

/// A manifest as it was found.
pub struct Found {
    pub manifest: Manifest,
    /// Whether the newest was damaged or missing, so that this is the one before.
    pub fell_back: bool,
}

/// The one key that the manifest of every format has.
#[derive(Deserialize)]
struct AnyFormat {
    format: u64,
}

fn hexadecimal(hash: u64) -> String {
    format!("{hash:016x}")
}

/// The line that follows a manifest's line of JSON.
fn checksum_line(json: &str) -> String {
    hexadecimal(xxh3_64(json.as_bytes())) + "\n"
}

impl Manifest {
    /// The manifest of an empty store of `game`.
    pub fn of(game: &Game) -> Self {
        let end_of_list = game.end_of_list().filter(|end| game.kept_moves().last() != Some(end));
        let name = game.label().map(String::from);
        Self { name, end_of_list, ..Self::named(game.name(), game.fingerprint()) }
    }

    /// An empty manifest for a game of which only the name and the fingerprint are known.
    pub fn named(game: &str, fingerprint: u64) -> Self {
        Self {
            format: 1,
            game: game.into(),
            fingerprint: hexadecimal(fingerprint),
            name: None,
            end_of_list: None,
            seconds: 0.0,
            cold: Coverage::default(),
            nim: Coverage::default(),
        }
    }

    pub fn track(&self, track: Track) -> &Coverage {
        match track {
            Track::Cold => &self.cold,
            Track::Nim => &self.nim,
        }
    }

    pub fn track_mut(&mut self, track: Track) -> &mut Coverage {
        match track {
            Track::Cold => &mut self.cold,
            Track::Nim => &mut self.nim,
        }
    }

    /// Whether the invariants hold. `None` counts as lower than any heap.
    pub(crate) fn is_consistent(&self) -> bool {
        let in_range = |coverage: &Coverage| {
            coverage.bound <= coverage.target && coverage.target <= Some(crate::MAX_BOUND)
        };
        self.format > 0
            && in_range(&self.cold)
            && in_range(&self.nim)
            && self.nim.bound <= self.cold.bound
    }

    /// A line of JSON, then a line with its checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let json = serde_json::to_string(self).expect("plain data");
        format!("{json}\n{}", checksum_line(&json)).into_bytes()
    }

    /// `None` for an unsound manifest; an error for a sound one in a later format.
    pub fn parse(bytes: &[u8], location: &Location) -> Result<Option<Self>> {
        let lines = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n'));
        let Some((json, _)) = lines.filter(|&(json, rest)| rest == checksum_line(json)) else {
            return Ok(None);
        };
        if let Ok(AnyFormat { format }) = serde_json::from_str(json)
            && format > FORMAT.into()
        {
            return Err(location.too_new(format!("data in format {format}")));
        }
        Ok(serde_json::from_str(json).ok().filter(Self::is_consistent))
    }

    /// The newest sound manifest; `None` if the volume has no data and no manifest.
    pub fn find(volume: &dyn Volume) -> Result<Option<Found>> {
        let location = volume.location();
        // A run that is starting writes its manifest before any data. With the listing first, data
        // in it means that there was a manifest to find.
        let names = volume.names().map_err(|error| Error::io(format!("list {location}"), error))?;
        for name in [MANIFEST, MANIFEST_PREVIOUS] {
            let manifest = match volume.read_all(name) {
                Ok(bytes) => Self::parse(&bytes, &location)?,
                Err(error) if error.kind() == NotFound => None,
                Err(error) => return Err(Error::io(format!("read {name} in {location}"), error)),
            };
            if let Some(manifest) = manifest {
                return Ok(Some(Found { manifest, fell_back: name != MANIFEST }));
            }
        }
        if names.iter().any(|name| is_data_file(name)) {
            return Err(location.damaged(Some(MANIFEST), None, "it has no sound manifest"));
        }
        Ok(None)
    }

    fn is_of(&self, game: &Game) -> bool {
        self.fingerprint == hexadecimal(game.fingerprint())
    }

    /// Fails unless this is a manifest of `game`. `label` names the store.
    pub fn require_game(&self, game: &Game, label: &str) -> Result<()> {
        if self.is_of(game) {
            return Ok(());
        }
        let cause = Cause::WrongGame {
            store: label.into(),
            stored: self.game.clone(),
            asked: game.name().into(),
        };
        Err(Error::of(cause).advise(Remedy::LeaveOut(Setting::GAME)).advise(Remedy::Give(
            "another folder",
            Setting::STORE,
            "other.coldheap",
        )))
    }

    /// The game, from its name or else from the store's copy of its moves.
    pub fn game(&self, volume: &dyn Volume) -> Result<Game> {
        let from_moves = || {
            let bytes = volume.read_all(MOVES).ok()?;
            Game::from_moves(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))).ok()
        };
        let is_this = |game: &Game| self.is_of(game);
        // A set's name may be cut short, where it was salvaged from a record.
        let renamed = || Some(from_moves().filter(is_this)?.renamed(&self.game));
        let by_name = Game::from_recorded_name(&self.game, &from_moves).filter(is_this);
        if let Some(game) = by_name.or_else(renamed) {
            let game = self.end_of_list.into_iter().fold(game, Game::listed_up_to);
            return self.name.iter().try_fold(game, |game, label| game.labelled(label));
        }
        // The fingerprint of a named game is the hash of its name, and that of a set is not.
        let is_hash_of_name = self.fingerprint == hexadecimal(xxh3_64(self.game.as_bytes()));
        if is_hash_of_name && !Game::name_needs_kept_moves(&self.game) {
            let name = crate::base::wording::excerpt(&self.game);
            return Err(volume.location().too_new(format!("the game {name}")));
        }
        let cause = Cause::Damaged {
            store: volume.label(),
            file: Some(MOVES.into()),
            heaps: None,
            fault: format!("{MOVES} is missing or changed"),
        };
        Err(Error::of(cause).advise(Remedy::RepairWithMoves { store: volume.label() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_of_a_later_release_is_not_called_damage() {
        let manifest = Manifest::named("padovan", xxh3_64(b"padovan"));
        let error = manifest.game(&crate::store::Memory::default()).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::TooNew { unknown, .. } if unknown == "the game padovan")
        );
        assert!(error.to_string().contains("newer coldheap"));
        let format_0 = Manifest { format: 0, ..manifest }.to_bytes();
        assert_eq!(Manifest::parse(&format_0, &Location::Memory).unwrap(), None);
    }
}
