//! A crash, a full disk and a passing failure, at every step that changes a store.

use super::*;
use crate::base::bits::TILE_HEAPS;
use crate::store::format::record::RecordHead;
use crate::store::volume::fragile::{Fault, Fragile, Image, Saved, restore};
use crate::store::{Location, Manifest, Memory, Volume};
use crate::verify::{Scope, verify};
use crate::{ErrorKind, Result, Store, Track};
use std::collections::BTreeMap;

const FIRST: u64 = TILE_HEAPS + 77;
const LAST: u64 = 3 * TILE_HEAPS + 77;

fn runs() -> [Run; 2] {
    // In the second run every record starts a segment.
    [("fibonacci", u64::MAX), ("2,5,7,40000", 1)].map(|(game, segment_bytes)| {
        let run =
            Run { segment_bytes, ..Run::new(game.parse().unwrap()).nim(true).with_threads(1) };
        run.chunk_tiles(1).checkpoint_every(Duration::ZERO)
    })
}

/// The files that an unbroken run leaves.
fn image(run: &Run) -> Image {
    let volume = Arc::new(Memory::default());
    run.on(volume.clone(), &mut |_| {}).unwrap();
    let file = |name: String| (name.clone(), volume.read_all(&name).unwrap());
    volume.names().unwrap().into_iter().map(file).collect()
}

/// Every distinct state in which a fault at some step of `work` can leave `start`.
fn outcomes(start: &Image, work: impl Fn(&Arc<Fragile>) -> Result<()>) -> BTreeMap<Image, Saved> {
    let unbroken = Fragile::new(start, Fault::Crashes);
    work(&unbroken).unwrap();
    let mut found = BTreeMap::<Image, Saved>::new();
    let mut add = |volume: &Fragile| {
        for (mut image, saved) in volume.outcomes() {
            assert_no_record_is_newer_than_a_manifest(&image);
            // Times, and files that nothing reads, would make equal states look different.
            image.remove("coldheap.log");
            image.entry("manifest.new".into()).and_modify(|bytes| bytes.truncate(1));
            image.entry("manifest.spare".into()).and_modify(Vec::clear);
            for bytes in image.values_mut() {
                if let Ok(Some(manifest)) = Manifest::parse(bytes, &Location::Memory) {
                    *bytes = Manifest { seconds: 0.0, ..manifest }.to_bytes();
                }
            }
            let most = found.entry(image).or_default();
            *most = [0, 1].map(|track| most[track].max(saved[track]));
        }
    };
    add(&unbroken);
    for fault in (0..unbroken.steps()).flat_map(|step| [Fault::FullFrom(step), Fault::Once(step)]) {
        let volume = Fragile::new(start, fault);
        assert_eq!(work(&volume).map_err(|error| error.kind()), Err(ErrorKind::Io), "{fault:?}");
        add(&volume);
    }
    assert!(found.len() > 10);
    found
}

/// If one were, an earlier release that read that manifest would report damage.
fn assert_no_record_is_newer_than_a_manifest(image: &Image) {
    let segments = image.iter().filter(|(name, _)| name.ends_with(".seg"));
    let heads = segments.flat_map(|(_, bytes)| {
        (0..bytes.len()).filter_map(|offset| RecordHead::parse(&bytes[offset..]))
    });
    let latest = heads.map(|head| head.header.format).max();
    for bytes in ["manifest", "manifest.previous"].iter().filter_map(|&name| image.get(name)) {
        let manifest = Manifest::parse(bytes, &Location::Memory).unwrap();
        assert!(manifest.is_none_or(|manifest| Some(manifest.format) >= latest));
    }
}

fn digests(store: &Store, [cold, nim]: [Option<u64>; 2]) -> Result<[Option<String>; 2]> {
    Ok([
        cold.map(|bound| store.digest(bound)).transpose()?,
        nim.map(|bound| store.nim_digest(bound)).transpose()?,
    ])
}

fn bounds(store: &Store) -> [Option<u64>; 2] {
    Track::BOTH.map(|track| store.bound_of(track))
}

/// Holds a store to a full verification and to the digests of `whole`, and gives its bounds.
fn assert_sound(volume: Arc<Memory>, whole: &Store) -> Saved {
    let store = Store::on(volume).unwrap();
    let report = verify(&store, Scope::whole(), &crate::Control::new().memory(1 << 26)).unwrap();
    assert!(report.ok, "{report:?}");
    assert_eq!(digests(&store, bounds(&store)).unwrap(), digests(whole, bounds(&store)).unwrap());
    bounds(&store).map(|bound| bound.unwrap_or(0))
}

/// Breaks `run` at every step on its way from `start`, which is saved up to `from`, to `bound`.
fn assert_run_survives(run: Run, start: &Image, from: u64, bound: u64) {
    let run = run.to(bound);
    let whole = run.in_memory().unwrap();
    let work = |volume: &Arc<Fragile>| {
        let promise =
            |bound| Track::BOTH.into_iter().for_each(|track| volume.promise(track, bound));
        promise(from);
        run.on(volume.clone(), &mut |progress| volume.promise(progress.track(), progress.saved))?;
        promise(bound);
        Ok(())
    };
    for (image, saved) in outcomes(start, work) {
        let volume = restore(&image);
        let found = match Store::on(volume.clone()).map_err(|error| error.kind()) {
            Err(ErrorKind::NotAStore | ErrorKind::OutOfRange) => [0; 2],
            _ => assert_sound(volume.clone(), &whole),
        };
        assert!(found[0] >= saved[0] && found[1] >= saved[1], "{found:?} is under {saved:?}");
        assert_eq!(run.on(volume.clone(), &mut |_| {}).unwrap(), Ending::Finished);
        assert_eq!(assert_sound(volume, &whole), [bound; 2]);
    }
}

#[test]
fn a_new_store_survives_a_fault_at_every_step() {
    runs().into_iter().for_each(|run| assert_run_survives(run, &Image::new(), 0, FIRST));
}

#[test]
fn an_extension_survives_a_fault_at_every_step() {
    for run in runs() {
        let mut start = image(&run.clone().to(FIRST));
        // What an earlier crash left behind must go first.
        start.get_mut("cold-0000.seg").unwrap().extend(b"torn");
        start.insert("nim-0002.seg".into(), b"torn".into());
        assert_run_survives(run, &start, FIRST, LAST);
    }
}

#[test]
fn the_change_to_format_2_survives_a_fault_at_every_step() {
    let [run, _] = runs();
    let start = image(&run.clone().in_format(1).to(FIRST));
    let format = |image: &Image| Store::on(restore(image)).unwrap().manifest().format;
    let volume = restore(&start);
    run.clone().to(LAST).on(volume.clone(), &mut |_| {}).unwrap();
    assert_eq!([format(&start), Store::on(volume).unwrap().manifest().format], [1, 2]);
    assert_run_survives(run, &start, FIRST, LAST);
}

#[test]
fn a_repair_survives_a_fault_at_every_step() {
    let harms: [fn(&mut Image); 3] = [
        |image| image.get_mut("cold-0000.seg").unwrap()[150] ^= 1,
        |image| image.retain(|name, _| !name.starts_with("manifest")),
        |image| image.retain(|name, _| !["cold.index", "nim-0000.seg"].contains(&name.as_str())),
    ];
    for (run, harm) in runs().iter().flat_map(|run| harms.map(|harm| (run, harm))) {
        let (first, further) = (run.clone().to(FIRST), run.clone().to(FIRST + TILE_HEAPS));
        let (mut start, whole) = (image(&first), further.in_memory().unwrap());
        harm(&mut start);
        let repair = |volume: Arc<dyn Volume>| first.repair(volume).map(drop);
        for image in outcomes(&start, |volume| repair(volume.clone())).keys() {
            let volume = restore(image);
            match Store::on(volume.clone()).and_then(|store| digests(&store, [Some(FIRST); 2])) {
                Ok(found) => assert_eq!(found, digests(&whole, [Some(FIRST); 2]).unwrap()),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Damaged, "{error}"),
            }
            repair(volume.clone()).unwrap();
            assert_eq!(assert_sound(volume.clone(), &whole), [FIRST; 2]);
            // A run cuts off what the manifest does not cover, so it shows whether all is covered.
            further.on(volume.clone(), &mut |_| {}).unwrap();
            assert_eq!(assert_sound(volume, &whole), [FIRST + TILE_HEAPS; 2]);
        }
    }
}

#[test]
fn a_full_disk_loses_no_chunk_that_was_stored() {
    let run = Run::new(Game::fibonacci()).with_threads(1).chunk_tiles(1).to(8 * TILE_HEAPS);
    let whole = run.in_memory().unwrap();
    let unbroken = Fragile::new(&Image::new(), Fault::Once(usize::MAX));
    run.on(unbroken.clone(), &mut |_| {}).unwrap();
    let mut interrupted = 0;
    for step in 0..unbroken.steps() {
        let volume = Fragile::new(&Image::new(), Fault::FullFrom(step));
        let mut solved = 0;
        run.on(volume.clone(), &mut |progress| solved = progress.solved).unwrap_err();
        // A failed sync rightly stops a checkpoint, and only the last one syncs chunks past the first.
        if (TILE_HEAPS..8 * TILE_HEAPS).contains(&solved) {
            interrupted += 1;
            for image in volume.outcomes().keys() {
                assert_eq!(
                    assert_sound(restore(image), &whole)[0],
                    solved,
                    "full from step {step}"
                );
            }
        }
    }
    assert!(interrupted >= 10, "{interrupted}");
}
