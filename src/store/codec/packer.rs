//! Chooses the codecs of a run's records.
//!
//! The *plain* codecs store a plane by itself. The *dependent* ones, echoes and open slots, store it
//! by way of other planes, and pay only in some games. So now and then a chunk is encoded both ways,
//! and the chunks in between use the dependent codecs only if those trials show a clear saving.

use super::{ECHO, OPEN_SLOTS, Packed, echo, open_slots};
use crate::base::bits::Body;
use crate::game::ShiftedClasses;
use crate::store::format::record::ClassPlane;
use crate::store::{Reader, codec};
use crate::{Game, Track};
use std::sync::{Mutex, MutexGuard};

/// This many chunks at the start are trials, and after them one in every [`TRIAL_EVERY`].
const FIRST_TRIALS: u64 = 8;
const TRIAL_EVERY: u64 = 32;
/// While the dependent codecs take under this share of the plain codecs' bytes, only one in so many of
/// those trials is made.
const CLEAR_SHARE: f64 = 0.6;
const CLEAR_TRIAL_EVERY: u64 = 8;
/// Each new trial multiplies the weight of the earlier ones by this.
const FORGETTING: f64 = 0.75;
/// The dependent codecs are used while they take under this share of the plain codecs' bytes.
const PAYING_SHARE: f64 = 0.9;

/// Shared by the threads of a run on one track.
pub struct Packer {
    /// `None` if the store must stay in format 1.
    dependent: Option<Dependent>,
    trials: Mutex<Trials>,
}

enum Dependent {
    Echoes(echo::Encoder),
    OpenSlots(ShiftedClasses),
}

#[derive(Default)]
struct Trials {
    chunks: u64,
    plain_bytes: f64,
    dependent_bytes: f64,
}

impl Packer {
    /// For records of at most this `format`. The game's even moves are twice `even_halves`.
    /// Records that `will_be_read_back` by their own run are a little larger, and quicker to read.
    pub fn new(
        game: &Game,
        even_halves: &[u64],
        track: Track,
        format: u16,
        will_be_read_back: bool,
    ) -> Self {
        let dependent = (format >= codec::format_of(ECHO)).then(|| match track {
            Track::Cold => Dependent::Echoes(echo::Encoder::new(even_halves, will_be_read_back)),
            Track::Nim => Dependent::OpenSlots(game.shifted_classes()),
        });
        Self { dependent, trials: Mutex::default() }
    }

    fn trials(&self) -> MutexGuard<'_, Trials> {
        self.trials.lock().expect("no thread panics")
    }

    /// Packs each of `planes`, which are all that have members in the chunk from heap `start`.
    pub fn pack(&self, planes: &[ClassPlane], start: u64, reader: &Reader) -> Vec<Packed> {
        let (is_trial, pays) = self.trials().next_chunk();
        let dependent = match &self.dependent {
            Some(codec) if is_trial || pays => codec.pack(planes, start, reader),
            _ => vec![None; planes.len()],
        };
        let plain = |&(_, _, plane): &ClassPlane| codec::encode(plane);
        if !is_trial {
            let chosen = planes.iter().zip(dependent);
            return chosen.map(|(plane, packed)| packed.unwrap_or_else(|| plain(plane))).collect();
        }
        let plain: Vec<Packed> = planes.iter().map(plain).collect();
        let smaller = plain.iter().zip(dependent).map(|(plain, dependent)| {
            let dependent = dependent.filter(|it| it.stored_bytes() < plain.stored_bytes());
            dependent.unwrap_or_else(|| plain.clone())
        });
        let smaller: Vec<Packed> = smaller.collect();
        let bytes =
            |packed: &[Packed]| packed.iter().map(Packed::stored_bytes).sum::<usize>() as f64;
        self.trials().learn(bytes(&plain), bytes(&smaller));
        if bytes(&smaller) < PAYING_SHARE * bytes(&plain) { smaller } else { plain }
    }
}

impl Dependent {
    /// Each plane by this codec, where it can take the plane.
    fn pack(&self, planes: &[ClassPlane], start: u64, reader: &Reader) -> Vec<Option<Packed>> {
        match self {
            Self::Echoes(encoder) => {
                let pack = |&(_, parity, plane): &ClassPlane| {
                    let Body::Dense(bitmap, _) = plane.body() else { return None };
                    Some(Packed {
                        codec: ECHO,
                        bytes: encoder.encode(bitmap, parity, start, reader)?,
                    })
                };
                planes.iter().map(pack).collect()
            }
            Self::OpenSlots(shifted) => {
                let planes: Vec<_> =
                    planes.iter().map(|&(_, parity, plane)| (parity, plane)).collect();
                let packed = |bytes| Packed { codec: OPEN_SLOTS, bytes };
                open_slots::encode(&planes, *shifted).into_iter().map(|it| it.map(packed)).collect()
            }
        }
    }
}

impl Trials {
    /// Whether the next chunk is a trial, and whether the dependent codecs pay.
    fn next_chunk(&mut self) -> (bool, bool) {
        self.chunks += 1;
        let is_clear = self.dependent_bytes < CLEAR_SHARE * self.plain_bytes;
        let every = TRIAL_EVERY * if is_clear { CLEAR_TRIAL_EVERY } else { 1 };
        let is_trial = self.chunks <= FIRST_TRIALS || self.chunks.is_multiple_of(every);
        (is_trial, self.dependent_bytes < PAYING_SHARE * self.plain_bytes)
    }

    fn learn(&mut self, plain_bytes: f64, dependent_bytes: f64) {
        self.plain_bytes = FORGETTING * self.plain_bytes + plain_bytes;
        self.dependent_bytes = FORGETTING * self.dependent_bytes + dependent_bytes;
    }
}
