//! Checks that the files hold what the manifest says that they do.
//!
//! | check | cost | made by |
//! |---|---|---|
//! | every file is as long as the manifest says | a call for each file | every opening |
//! | the indexes reach the bounds, and point only at covered bytes | reads the indexes | a resumed run, and a verification |
//! | both manifests are sound | reads them again | a verification |

use crate::store::format::index::ENTRY_BYTES;
use crate::store::format::names::{MANIFEST, MANIFEST_PREVIOUS};
use crate::store::{Manifest, Store};
use crate::{Error, Result, Track};
use std::io::ErrorKind::NotFound;

impl Store {
    /// The name of each index and segment, and how many of its bytes the manifest covers.
    fn covered_files(&self) -> Vec<(String, u64)> {
        let mut files = Vec::new();
        for track in Track::BOTH {
            let coverage = self.manifest.track(track);
            let segments = coverage.segments.iter().enumerate();
            files.extend(segments.map(|(number, &length)| (track.segment(number), length)));
            files.push((track.index(), coverage.chunks.saturating_mul(ENTRY_BYTES)));
        }
        files
    }

    /// The bytes of the chunks, the indexes and the moves.
    pub(crate) fn bytes(&self) -> u64 {
        let moves = size_of_val(self.game.kept_moves()) as u64;
        moves + self.covered_files().iter().map(|(_, length)| length).sum::<u64>()
    }

    pub(crate) fn check_lengths(&self) -> Result<()> {
        for (name, length) in self.covered_files().into_iter().filter(|&(_, length)| length > 0) {
            let fault = match self.volume.length(&name) {
                Ok(found) if found >= length => continue,
                Ok(found) => format!("has {found} bytes of {length}"),
                Err(error) if error.kind() == NotFound => "is missing".into(),
                Err(error) => {
                    return Err(Error::io(format!("read {name} in {}", self.location()), error));
                }
            };
            return Err(self.location().damaged_file(&name, fault));
        }
        Ok(())
    }

    /// Fails unless each index reaches its bound and names only bytes that the manifest covers. A
    /// repair that was cut short can leave a new index under the old manifest.
    pub(crate) fn check_indexes(&self) -> Result<()> {
        for track in Track::BOTH {
            let coverage = self.manifest.track(track);
            let chunks = self.chunks(track);
            let mut agrees = chunks.entry_before(chunks.count)?.end >= self.heap_count(track);
            for number in 0..chunks.count {
                let entry = chunks.entry(number)?;
                let record_end = entry.offset.saturating_add(entry.length.into());
                let covered = coverage.segments.get(entry.segment as usize);
                agrees &= covered.is_some_and(|&covered| record_end <= covered);
            }
            if !agrees {
                let fault = format!("disagrees with {MANIFEST}");
                return Err(self.location().damaged_file(&track.index(), fault));
            }
        }
        Ok(())
    }

    /// Fails if the newest manifest is missing or unsound, if the previous one is there but
    /// unsound, or if an index disagrees with the newest.
    pub(crate) fn check_manifests(&self) -> Result<()> {
        let location = self.location();
        if self.fell_back {
            return Err(location.damaged_file(MANIFEST, "is missing or fails its checksum"));
        }
        if let Ok(bytes) = self.volume.read_all(MANIFEST_PREVIOUS)
            && Manifest::parse(&bytes, &location)?.is_none()
        {
            return Err(location.damaged_file(MANIFEST_PREVIOUS, "fails its checksum"));
        }
        self.check_indexes()
    }
}
