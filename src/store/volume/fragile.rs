//! A volume for tests. It knows what is synced, and so what a crash could leave, and can fail any step.

use crate::store::format::names::LOG;
use crate::store::{Memory, Volume};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard};

/// The files of a volume.
pub type Image = BTreeMap<String, Vec<u8>>;

/// The bound of each track that a run has reported as saved.
pub type Saved = [u64; 2];

/// What goes wrong. Steps count from 0.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// No step fails, and before each one every outcome of a crash is recorded.
    Crashes,
    /// This step fails, and so does every later append.
    FullFrom(usize),
    /// This step alone fails.
    Once(usize),
}

#[derive(Default)]
struct File {
    bytes: Vec<u8>,
    synced: Vec<u8>,
    /// Whether a sync has failed. Later ones then succeed and save nothing, as they may on Linux.
    dropped: bool,
}

impl File {
    /// With the unsynced bytes lost, kept, cut in the middle, or zeroed in their first half.
    fn outcomes(&self) -> [Vec<u8>; 4] {
        let same = self.bytes.iter().zip(&self.synced).take_while(|(a, b)| a == b).count();
        let (middle, mut holed) = (same.midpoint(self.bytes.len()), self.bytes.clone());
        holed[same..middle].fill(0);
        [self.synced.clone(), self.bytes.clone(), self.bytes[..middle].to_vec(), holed]
    }
}

/// One atomic change of names: each now means a file, or none.
type Change = Vec<(String, Option<usize>)>;
type Names = BTreeMap<String, usize>;

fn apply(names: &mut Names, change: &Change) {
    for (name, file) in change {
        match file {
            Some(file) => names.insert(name.clone(), *file),
            None => names.remove(name),
        };
    }
}

#[derive(Default)]
struct State {
    files: Vec<File>,
    names: Names,
    synced_names: Names,
    unsynced: Vec<Change>,
    steps: usize,
    saved: Saved,
    outcomes: BTreeMap<Image, Saved>,
}

impl State {
    fn change(&mut self, change: Change) {
        apply(&mut self.names, &change);
        self.unsynced.push(change);
    }

    fn find(&self, name: &str) -> io::Result<usize> {
        self.names.get(name).copied().ok_or(ErrorKind::NotFound.into())
    }

    fn open(&mut self, name: &str) -> &mut File {
        if !self.names.contains_key(name) {
            self.change(vec![(name.into(), Some(self.files.len()))]);
            self.files.push(File::default());
        }
        &mut self.files[self.names[name]]
    }

    /// Records each subset of the unsynced changes of names, with each fate of the unsynced bytes.
    fn crash(&mut self) {
        for subset in 0..1u32 << self.unsynced.len() {
            let mut names = self.synced_names.clone();
            let kept = (0..).zip(&self.unsynced).filter(|(bit, _)| subset >> bit & 1 == 1);
            kept.for_each(|(_, change)| apply(&mut names, change));
            let mut images: [Image; 4] = Default::default();
            for (name, file) in names {
                for (image, bytes) in images.iter_mut().zip(self.files[file].outcomes()) {
                    image.insert(name.clone(), bytes);
                }
            }
            self.outcomes.extend(images.map(|image| (image, self.saved)));
        }
    }
}

pub struct Fragile(Mutex<State>, Fault);

impl Fragile {
    /// A volume on which `image` is synced.
    pub fn new(image: &Image, fault: Fault) -> Arc<Self> {
        let mut state = State::default();
        for (name, bytes) in image {
            *state.open(name) =
                File { bytes: bytes.clone(), synced: bytes.clone(), dropped: false };
        }
        (state.synced_names, state.unsynced) = (state.names.clone(), Vec::new());
        Arc::new(Self(Mutex::new(state), fault))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn steps(&self) -> usize {
        self.state().steps
    }

    /// Notes that no crash from now on may take a track under `bound`.
    pub fn promise(&self, track: crate::Track, bound: u64) {
        self.state().saved[track as usize] = bound;
    }

    /// What the recorded crashes, or one now, could leave; each with what was promised by then.
    pub fn outcomes(&self) -> BTreeMap<Image, Saved> {
        let mut state = self.state();
        state.crash();
        std::mem::take(&mut state.outcomes)
    }

    /// Counts a step, and tells whether it succeeds.
    fn step(&self, appends: bool) -> (MutexGuard<'_, State>, io::Result<()>) {
        let mut state = self.state();
        let fails = match self.1 {
            Fault::Crashes => {
                state.crash();
                false
            }
            Fault::FullFrom(step) => state.steps == step || appends && state.steps > step,
            Fault::Once(step) => state.steps == step,
        };
        state.steps += 1;
        (state, if fails { Err(ErrorKind::StorageFull.into()) } else { Ok(()) })
    }
}

impl Volume for Fragile {
    fn location(&self) -> crate::store::Location {
        crate::store::Location::Folder("the fragile volume".into())
    }

    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.state().names.keys().cloned().collect())
    }

    fn length(&self, name: &str) -> io::Result<u64> {
        Ok(self.read_all(name)?.len() as u64)
    }

    fn read(
        &self,
        name: &str,
        offset: u64,
        length: usize,
    ) -> io::Result<Box<dyn AsRef<[u8]> + Send + Sync>> {
        let bytes = self.read_all(name)?;
        let part = bytes.get(offset as usize..offset as usize + length);
        Ok(Box::new(part.ok_or(ErrorKind::UnexpectedEof)?.to_vec()))
    }

    fn read_all(&self, name: &str) -> io::Result<Vec<u8>> {
        let state = self.state();
        Ok(state.files[state.find(name)?].bytes.clone())
    }

    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        // Only a run that happens to be slow logs its progress, and tests need the same steps each time.
        if name == LOG && String::from_utf8_lossy(bytes).contains(" progress: ") {
            return Ok(());
        }
        let (mut state, result) = self.step(true);
        let written = if result.is_ok() { bytes.len() } else { bytes.len() / 2 };
        state.open(name).bytes.extend(&bytes[..written]);
        result
    }

    fn truncate(&self, name: &str, length: u64) -> io::Result<()> {
        let (mut state, result) = self.step(false);
        result.map(|()| state.open(name).bytes.resize(length as usize, 0))
    }

    fn overwrite(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let (mut state, result) = self.step(false);
        result.map(|()| state.open(name).bytes = bytes.to_vec())
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let (mut state, result) = self.step(false);
        let file = state.find(from)?;
        result.map(|()| state.change(vec![(from.into(), None), (to.into(), Some(file))]))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        let (mut state, result) = self.step(false);
        result.map(|()| state.change(vec![(name.into(), None)]))
    }

    fn sync(&self, name: &str) -> io::Result<()> {
        let (mut state, result) = self.step(false);
        let file = state.open(name);
        // Bytes that are written afresh, from the start, owe nothing to a failed sync.
        file.dropped = result.is_err() || file.dropped && !name.ends_with(".new");
        if !file.dropped {
            file.synced = file.bytes.clone();
        }
        result
    }

    fn sync_names(&self) -> io::Result<()> {
        let (mut state, result) = self.step(false);
        result.map(|()| (state.synced_names, state.unsynced) = (state.names.clone(), Vec::new()))
    }
}

/// A sound volume that holds `image`.
pub fn restore(image: &Image) -> Arc<Memory> {
    let volume = Memory::default();
    image.iter().for_each(|(name, bytes)| volume.create(name, bytes).unwrap());
    Arc::new(volume)
}
