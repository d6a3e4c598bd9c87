//! Where a result is written. A file appears whole or not at all, and never takes the place of
//! one of the command's inputs or of a store's own files.
//!
//! A file is written as a draft beside its place and then renamed. A failure or a signal removes
//! the draft. Pipes, devices and open descriptors cannot be renamed, so they are written in place.

use super::{output, signals};
use crate::{Error, Result};
use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use tempfile::TempPath;

/// The draft that is being written. Dropping it removes the file.
static DRAFT: Mutex<Option<TempPath>> = Mutex::new(None);

pub struct Destination {
    /// The path as it was typed.
    name: PathBuf,
    place: Place,
}

#[derive(PartialEq)]
enum Place {
    Stdout,
    Stderr,
    /// A pipe, a device, or a descriptor such as `/dev/fd/3`: added to, and never cut short.
    Stream,
    /// An ordinary file, which may not exist yet, by its path without links.
    File(PathBuf),
}

impl Destination {
    /// `None` and `-` mean standard output. `inputs` are the files that the command reads.
    pub fn new(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Self> {
        let Some(name) = path.filter(|&path| path != "-") else {
            return Ok(Self { name: "-".into(), place: Place::Stdout });
        };
        let place = locate(name).map_err(|error| unwritten(name, error))?;
        if let Place::File(file) = &place {
            let is_input = |input| fs::canonicalize(input).is_ok_and(|input| input == *file);
            let what = if inputs.iter().any(is_input) {
                Some("is read by this command")
            } else {
                crate::store::belongs_to_a_store(file).then_some("is one of a store's own files")
            };
            if let Some(what) = what {
                let name = name.display();
                return Err(
                    Error::invalid(format!("{name} {what}")).advise("give the output another name")
                );
            }
        }
        Ok(Self { name: name.into(), place })
    }

    /// The path as it was typed, unless this is standard output.
    pub fn file(&self) -> Option<&Path> {
        (self.place != Place::Stdout).then_some(&self.name)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        matches!(self.place, Place::File(_)) && self.place == other.place
    }

    pub fn write_all(&self, bytes: &[u8]) -> Result<()> {
        self.write(|out| out.write_all(bytes).map_err(|error| unwritten(&self.name, error)))
    }

    /// If `fill` fails, a file that was there stays as it was.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let failed = |error| unwritten(&self.name, error);
        match &self.place {
            Place::Stdout => output::stream(fill),
            Place::Stderr => self.buffered(io::stderr(), fill),
            Place::Stream => {
                let opened = OpenOptions::new().append(true).open(&self.name);
                self.buffered(opened.map_err(failed)?, fill)
            }
            Place::File(path) => {
                static CAUGHT: OnceLock<Result<()>> = OnceLock::new();
                CAUGHT.get_or_init(|| signals::before_ending(discard_draft)).clone()?;
                let file = start_draft(path).map_err(failed)?;
                let filled = self
                    .buffered(&file, fill)
                    .and_then(|()| crate::store::sync_file(&file).map_err(failed));
                drop(file);
                // Holding the lock makes a signal wait for the renaming.
                let mut draft = draft();
                let written =
                    draft.take().expect("only a signal takes the draft, and it ends the program");
                filled.and_then(|()| written.persist(path).map_err(|error| failed(error.error)))
            }
        }
    }

    fn buffered(
        &self,
        out: impl Write,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let filled = fill(&mut out);
        // If a write has failed, so will this, and its error names the file.
        out.flush().map_err(|error| unwritten(&self.name, error)).and(filled)
    }
}

fn unwritten(name: &Path, error: io::Error) -> Error {
    Error::io(format!("write {}", name.display()), error)
}

fn locate(name: &Path) -> io::Result<Place> {
    let path = std::path::absolute(name)?;
    let (folder, file_name) = (path.parent().zip(path.file_name()))
        .filter(|_| !path.is_dir() && !name.to_string_lossy().ends_with(std::path::is_separator))
        .ok_or(io::ErrorKind::IsADirectory)?;
    let folder = fs::canonicalize(folder)?;
    if let Some(stream) = standard_stream(&path) {
        return Ok(stream);
    }
    let is_descriptor = fs::canonicalize("/dev/fd").is_ok_and(|descriptors| descriptors == folder);
    match fs::canonicalize(&path) {
        // Renaming would replace even a file that its owner has protected, so that is tried first.
        Ok(file) if file.is_file() && !is_descriptor => {
            OpenOptions::new().append(true).open(&file).map(|_| Place::File(file))
        }
        Ok(_) => Ok(Place::Stream),
        Err(_) if is_descriptor => Ok(Place::Stream),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        // A link may lead to a file that does not exist yet.
        Err(_) if path.is_symlink() => locate(&folder.join(fs::read_link(&path)?)),
        Err(_) => Ok(Place::File(folder.join(file_name))),
    }
}

/// Standard output or standard error, if `path` leads to the same file, as `/dev/stdout` does.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<Place> {
    use rustix::fs::{Stat, fstat, stat};
    let identity = |found: Stat| (found.st_dev, found.st_ino);
    let wanted = stat(path).map(identity).ok()?;
    let streams = [(fstat(io::stdout()), Place::Stdout), (fstat(io::stderr()), Place::Stderr)];
    // Whoever names /dev/null wants no other output with it, wherever standard output goes.
    let streams = streams.into_iter().filter(|_| path != "/dev/null");
    streams.filter(|(found, _)| found.map(identity) == Ok(wanted)).map(|(_, place)| place).next()
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> Option<Place> {
    None
}

fn draft() -> MutexGuard<'static, Option<TempPath>> {
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the draft. While the result is held, no other is started.
fn discard_draft() -> MutexGuard<'static, Option<TempPath>> {
    let mut draft = draft();
    *draft = None;
    draft
}

/// A draft beside `path`, with the permissions of the file that it will replace, or else those of
/// any new file.
fn start_draft(path: &Path) -> io::Result<fs::File> {
    let mut draft = draft();
    let folder = path.parent().expect("the path was joined to a folder");
    let create = |path: &Path| fs::File::create_new(path);
    let made =
        tempfile::Builder::new().prefix(".coldheap-").suffix(".part").make_in(folder, create)?;
    if let Ok(old) = fs::metadata(path) {
        // Some file systems have no permissions to set.
        let _ = made.as_file().set_permissions(old.permissions());
    }
    let (file, name) = made.into_parts();
    *draft = Some(name);
    Ok(file)
}
