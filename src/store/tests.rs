//! The questions that a store answers, and how much it reads to answer them.

use super::format::record;
use super::volume::Bytes;
use super::*;
use crate::base::bits::{Bitmap, Plane, TILE_HEAPS};
use crate::{ErrorKind, Run, Track, reference};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A volume that counts the reads of another.
struct Counting {
    inner: Arc<dyn Volume>,
    reads: AtomicUsize,
    bytes_read: AtomicUsize,
}

impl Volume for Counting {
    fn read(&self, name: &str, offset: u64, length: usize) -> io::Result<Bytes> {
        self.reads.fetch_add(1, Relaxed);
        self.bytes_read.fetch_add(length, Relaxed);
        self.inner.read(name, offset, length)
    }
    fn location(&self) -> Location {
        self.inner.location()
    }
    fn names(&self) -> io::Result<Vec<String>> {
        self.inner.names()
    }
    fn length(&self, name: &str) -> io::Result<u64> {
        self.inner.length(name)
    }
    fn read_all(&self, name: &str) -> io::Result<Vec<u8>> {
        self.inner.read_all(name)
    }
    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.inner.append(name, bytes)
    }
    fn truncate(&self, name: &str, length: u64) -> io::Result<()> {
        self.inner.truncate(name, length)
    }
    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.inner.rename(from, to)
    }
    fn remove(&self, name: &str) -> io::Result<()> {
        self.inner.remove(name)
    }
    fn sync(&self, name: &str) -> io::Result<()> {
        self.inner.sync(name)
    }
    fn sync_names(&self) -> io::Result<()> {
        self.inner.sync_names()
    }
}

/// The same store with an empty cache, on a volume that counts.
fn counted(store: &Store) -> (Store, Arc<Counting>) {
    let inner = store.volume.clone();
    let volume = Arc::new(Counting { inner, reads: 0.into(), bytes_read: 0.into() });
    (Store { volume: volume.clone(), caches: Arc::default(), ..store.clone() }, volume)
}

/// A store with nim-values, and the plain solver's.
fn solved(game: &str, bound: u64) -> (Store, Vec<u32>) {
    let game: Game = game.parse().unwrap();
    let values = reference::nim_values(&game.moves(0..bound + 1), bound as usize);
    (Run::new(game).nim(true).to(bound).in_memory().unwrap(), values)
}

/// The record of tile `number`, whose only cold heap is `offset` past its start.
fn tile_with_one_cold_heap(number: u64, offset: usize) -> record::Encoded {
    let plane = Plane::dense(Bitmap::of(TILE_HEAPS as usize / 2, [offset / 2])).compact();
    let heaps = number * TILE_HEAPS..(number + 1) * TILE_HEAPS;
    record::encode_plainly(&Game::fibonacci(), Track::Cold, 0, heaps, [(0, offset % 2, &plane)])
}

#[test]
fn a_loop_over_heaps_reads_each_chunk_once_and_threads_share_them() {
    let (store, values) = solved("fibonacci", 100_000);
    let (store, volume) = counted(&store);
    let ask_everything = |store: &Store| {
        let mut cold_heaps = 0;
        for (heap, &value) in (0..).zip(&values) {
            if value == 0 {
                assert_eq!(store.term(cold_heaps).unwrap(), heap);
                cold_heaps += 1;
            }
            assert_eq!(store.is_cold(heap).unwrap(), value == 0);
            assert_eq!(store.count(heap).unwrap(), cold_heaps - 1);
            assert_eq!(store.nim_value(heap).unwrap(), value);
        }
    };
    ask_everything(&store);
    // Each track has at most four chunks. Each takes up to six reads of the index and one of its
    // head, and one for each of its planes, of which there are under 40.
    let reads = volume.reads.load(Relaxed);
    assert!((1..2 * 4 * 47).contains(&reads), "{reads}");
    std::thread::scope(|scope| {
        for clone in [store.clone(), store.clone()] {
            scope.spawn(move || ask_everything(&clone));
        }
    });
    assert_eq!(volume.reads.load(Relaxed), reads);
}

#[test]
fn a_writer_and_its_successor_serve_nothing_stale() {
    let volume: Arc<dyn Volume> = Arc::new(Memory::default());
    let mut writer = Writer::create(volume.clone(), &Game::fibonacci()).unwrap();
    writer.aim(Track::Cold, 5);
    writer.append(Track::Cold, &tile_with_one_cold_heap(0, 10)).unwrap();
    // Heap 10 is in the cached chunk, but past the bound until that is raised.
    assert_eq!(writer.store().select(0, 0..2).unwrap(), None);
    writer.aim(Track::Cold, 2 * TILE_HEAPS - 1);
    assert_eq!(writer.store().select(0, 0..2).unwrap(), Some(10));
    writer.checkpoint(0.0).unwrap();

    let before = writer.store().clone();
    assert_eq!(before.select(1, 0..2).unwrap(), None);
    writer.append(Track::Cold, &tile_with_one_cold_heap(1, 20)).unwrap();
    assert_eq!(writer.store().term(1).unwrap(), TILE_HEAPS + 20);
    // The clone shares the cache, but still ends where it did.
    assert_eq!(before.select(1, 0..2).unwrap(), None);

    // The next writer drops the second chunk, which no checkpoint covers, and writes another.
    let found = Manifest::find(&*volume).unwrap().unwrap();
    let mut writer = Writer::resume(volume, found, Game::fibonacci()).unwrap();
    writer.aim(Track::Cold, 2 * TILE_HEAPS - 1);
    writer.append(Track::Cold, &tile_with_one_cold_heap(1, 31)).unwrap();
    assert_eq!(writer.store().term(1).unwrap(), TILE_HEAPS + 31);
}

#[test]
fn one_plane_of_a_record_is_read_without_the_others() {
    let (store, _) = solved("squares", TILE_HEAPS - 1);
    let (store, volume) = counted(&store);
    let chunks = store.chunks(Track::Nim);
    let chunk = chunks.chunk(0).unwrap();
    let middle = chunk.classes()[chunk.classes().len() / 2];
    let reader = Reader::new(&Cache::for_pass(&store, 0, 0));
    assert!(chunk.plane(middle, 0, &reader).unwrap().count() > 0);
    assert!(volume.bytes_read.load(Relaxed) < chunks.entry(0).unwrap().length as usize / 3);
}

#[test]
fn an_index_with_a_gap_is_damage() {
    let mut writer = Writer::create(Arc::new(Memory::default()), &Game::fibonacci()).unwrap();
    writer.aim(Track::Cold, TILE_HEAPS - 1);
    writer.append(Track::Cold, &tile_with_one_cold_heap(0, 0)).unwrap();
    let store = writer.store();
    let entry = IndexEntry { start: 100, ..store.chunks(Track::Cold).entry(0).unwrap() };
    store.volume.create("cold.index", &entry.to_bytes(0)).unwrap();
    let error = store.is_cold(5).unwrap_err();
    assert!(
        matches!(error.cause(), Cause::Damaged { file: Some(file), .. } if file == "cold.index")
    );
}

#[test]
fn batches_join_to_the_plain_solvers_heaps_and_values() {
    let (store, values) = solved("fibonacci", 3_000_000);
    for heaps in [0..3_000_001, 11..12, 7..7, 32_767..2_100_001] {
        let values = &values[heaps.start as usize..heaps.end as usize];
        let cold =
            heaps.clone().zip(values).filter(|&(_, &value)| value == 0).map(|(heap, _)| heap);
        assert!(store.cold_batches(heaps.clone()).unwrap().flat_map(Result::unwrap).eq(cold));
        let batches = store.nim_batches(heaps).unwrap();
        assert!(batches.flat_map(Result::unwrap).eq(values.iter().copied()));
    }
    assert_eq!(store.nim_batches(..=3_000_001).err().unwrap().kind(), ErrorKind::OutOfRange);
}

#[test]
fn a_winning_move_is_legal_and_leaves_nim_sum_0() {
    for game in ["fibonacci", "squares", "2,5,7"] {
        let (store, values) = solved(game, 40_000);
        let nim_sum = |heaps: &[u64]| heaps.iter().fold(0, |sum, &h| sum ^ values[h as usize]);
        let sums = (0..60).flat_map(|n| [vec![n], vec![32_750 + n], vec![n, 100, 40_000 - 7 * n]]);
        for mut heaps in sums {
            if let Some(winning) = store.winning_move(&heaps).unwrap() {
                assert_eq!(winning.heap, heaps[winning.place]);
                assert_eq!(store.game().moves(winning.amount..winning.amount + 1).len(), 1);
                heaps[winning.place] -= winning.amount;
                assert_eq!(winning.leaves, heaps[winning.place]);
            }
            assert_eq!(nim_sum(&heaps), 0, "{game}: {heaps:?}");
        }
    }
}

#[test]
fn an_overview_names_a_folder_but_not_memory() {
    let folder = tempfile::tempdir().unwrap();
    let run = Run::new(Game::fibonacci()).to(1000);
    run.in_folder(&folder).unwrap();
    let on_disk = Store::open(&folder).unwrap().overview(150).unwrap();
    let in_memory = run.in_memory().unwrap().overview(150).unwrap();
    assert_eq!(on_disk.store.as_deref(), folder.path().to_str());
    assert_eq!(in_memory.store, None);
    // Term 28 of OEIS A001581 is 150.
    assert_eq!((on_disk.terms, on_disk.bound, on_disk.target), (28, 150, 1000));
    assert_eq!(on_disk.digest, in_memory.digest);
}

#[test]
fn open_slots_save_space_and_rest_on_the_cold_heaps() {
    let (store, values) = solved("fibonacci", 400_000);
    assert!(store.nim_batches(..).unwrap().flat_map(Result::unwrap).eq(values));
    let plain = Run::new(Game::fibonacci()).nim(true).to(400_000).in_format(1).in_memory().unwrap();
    assert!(3 * store.bytes() < 2 * plain.bytes(), "{} and {}", store.bytes(), plain.bytes());

    let mut bytes = store.volume.read_all("cold-0000.seg").unwrap();
    bytes[150] ^= 1;
    store.volume.create("cold-0000.seg", &bytes).unwrap();
    let store = Store::on(store.volume.clone()).unwrap();
    let chunk = store.chunks(Track::Nim).chunk(0).unwrap();
    let error = chunk.block(4, &Reader::new(&Cache::for_pass(&store, 0, 0))).err().unwrap();
    assert!(
        matches!(error.cause(), Cause::Damaged { file: Some(file), .. } if file == "cold-0000.seg")
    );
}

#[test]
fn a_store_stays_in_format_1_where_format_2_saves_little() {
    let run = Run::new("squares".parse().unwrap()).to(400_000);
    assert_eq!(run.in_memory().unwrap().manifest.format, 1);
}
