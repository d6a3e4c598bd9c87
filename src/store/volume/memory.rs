//! A volume in memory, for results that are computed on the spot.
//!
//! A file is a list of pages, of which all but the last are full.

use super::{Bytes, Volume};
use crate::store::Location;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Mutex, MutexGuard};

/// A file grows by pages, so that growing never holds two copies of it.
const PAGE: usize = 1 << 18;

type Pages = Vec<Vec<u8>>;

#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<String, Pages>>);

impl Memory {
    fn files(&self) -> MutexGuard<'_, BTreeMap<String, Pages>> {
        self.0.lock().expect("no thread panics")
    }
}

impl Volume for Memory {
    fn location(&self) -> Location {
        Location::Memory
    }

    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.files().keys().cloned().collect())
    }

    fn length(&self, name: &str) -> io::Result<u64> {
        let files = self.files();
        let pages = files.get(name).ok_or(ErrorKind::NotFound)?;
        Ok(pages.last().map_or(0, |last| (pages.len() - 1) * PAGE + last.len()) as u64)
    }

    fn read(&self, name: &str, offset: u64, length: usize) -> io::Result<Bytes> {
        let files = self.files();
        let pages = files.get(name).ok_or(ErrorKind::NotFound)?;
        let mut bytes = Vec::with_capacity(length.min(4 * PAGE));
        while bytes.len() < length {
            let at = (offset as usize).saturating_add(bytes.len());
            let rest = pages
                .get(at / PAGE)
                .and_then(|page| page.get(at % PAGE..))
                .filter(|rest| !rest.is_empty());
            let rest = rest.ok_or(ErrorKind::UnexpectedEof)?;
            bytes.extend_from_slice(&rest[..rest.len().min(length - bytes.len())]);
        }
        Ok(Box::new(bytes))
    }

    fn read_all(&self, name: &str) -> io::Result<Vec<u8>> {
        Ok(self.files().get(name).ok_or(ErrorKind::NotFound)?.concat())
    }

    fn append(&self, name: &str, mut bytes: &[u8]) -> io::Result<()> {
        let mut files = self.files();
        let pages = files.entry(name.into()).or_default();
        while !bytes.is_empty() {
            // The first page grows as needed, since most files are small.
            let capacity = if pages.is_empty() { 0 } else { PAGE };
            match pages.last_mut().filter(|page| page.len() < PAGE) {
                Some(page) => {
                    let (fitting, rest) = bytes.split_at(bytes.len().min(PAGE - page.len()));
                    page.extend_from_slice(fitting);
                    bytes = rest;
                }
                None => pages.push(Vec::with_capacity(capacity)),
            }
        }
        debug_assert!(pages.iter().rev().nth(1).is_none_or(|page| page.len() == PAGE));
        Ok(())
    }

    fn truncate(&self, name: &str, length: u64) -> io::Result<()> {
        let mut files = self.files();
        let pages = files.entry(name.into()).or_default();
        let length = length as usize;
        pages.truncate(length.div_ceil(PAGE));
        if let Some(last) = pages.get_mut(length / PAGE) {
            last.truncate(length % PAGE);
        }
        Ok(())
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let mut files = self.files();
        let pages = files.remove(from).ok_or(ErrorKind::NotFound)?;
        files.insert(to.into(), pages);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.files().remove(name).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    fn sync(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn sync_names(&self) -> io::Result<()> {
        Ok(())
    }
}
