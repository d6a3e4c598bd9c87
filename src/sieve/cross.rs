//! The cross step: mark every target slot that is a solved member plus a move.
//!
//! 1. Find the *band*: the moves that can lead from some slot of the target to some member.
//! 2. Cut the source down to the members that the band reaches.
//! 3. Estimate what each of four methods would cost, and run the cheapest.
//!
//! | method | work | suits |
//! |---|---|---|
//! | shift | a shifted copy of the members for each move | many members, few moves |
//! | spread | a shifted copy of the moves for each member | few members, many moves |
//! | scatter | one bit for each member and move | few of both |
//! | convolve | a product of the two sets' FFTs | many of both |
//!
//! All four give the same marks, so a poor estimate costs only time.
//!
//! Throughout, slot `x` of the target, member `j` of the source and a move's half `h` are joined
//! exactly when `x + base = j + h`, where `x` and `j` count from the start of their own planes.

use super::moves::MoveRun;
use super::tuning::{
    CONVOLVE_COST, FEW_SURVIVORS, SATURATING_HITS, SCATTER_COST, SCATTER_START_COST, SHIFT_COST,
    TRIAL_SHIFTS,
};
use super::{Engine, PreparedGame, Route, convolve, scatter, shift};
use crate::base::bits::simd::vectorized;
use crate::base::bits::{Bitmap, Body, Plane, TILE_SLOTS, count_ones};
use shift::{Limit, Pattern};
use std::borrow::Cow;
use std::ops::Range;

/// Solved slots of one plane.
#[derive(Clone)]
pub enum SourceSlots<'a> {
    /// The members, ascending.
    List(&'a [u32]),
    /// Some `tiles` of a bitmap, and the number of members in each of all its tiles.
    Tiles { bitmap: &'a Bitmap, counts: &'a [u16], tiles: Range<usize> },
}

impl<'a> SourceSlots<'a> {
    pub fn whole(plane: &'a Plane) -> Self {
        match plane.body() {
            Body::Sparse(members) => Self::List(members),
            Body::Dense(bitmap, counts) => Self::Tiles { bitmap, counts, tiles: 0..counts.len() },
        }
    }

    /// A range of slots that holds every member; `None` if there is no member.
    fn extent(&self) -> Option<Range<u64>> {
        match self {
            Self::List(members) => {
                Some(u64::from(*members.first()?)..u64::from(*members.last()?) + 1)
            }
            Self::Tiles { counts, tiles, .. } => {
                let mut occupied = tiles.clone().filter(|&tile| counts[tile] > 0);
                let first = occupied.next()?;
                let last = occupied.next_back().unwrap_or(first);
                Some((first * TILE_SLOTS) as u64..((last + 1) * TILE_SLOTS) as u64)
            }
        }
    }

    /// The members among `slots`. A bitmap keeps whole tiles, and so may keep more.
    fn within(self, slots: Range<i64>) -> Self {
        match self {
            Self::List(members) => {
                let members = &members[members.partition_point(|&m| i64::from(m) < slots.start)..];
                Self::List(&members[..members.partition_point(|&m| i64::from(m) < slots.end)])
            }
            Self::Tiles { bitmap, counts, tiles } => {
                let first = slots.start.max(0) as usize / TILE_SLOTS;
                let end = (slots.end.max(0) as usize).div_ceil(TILE_SLOTS);
                Self::Tiles { bitmap, counts, tiles: tiles.start.max(first)..tiles.end.min(end) }
            }
        }
    }

    fn count(&self) -> usize {
        match self {
            Self::List(members) => members.len(),
            Self::Tiles { counts, tiles, .. } => {
                counts[tiles.clone()].iter().map(|&count| usize::from(count)).sum()
            }
        }
    }

    fn members(&self) -> Cow<'a, [u32]> {
        match self {
            Self::List(members) => Cow::Borrowed(members),
            Self::Tiles { bitmap, counts, tiles } => {
                Cow::Owned(bitmap.members(counts, tiles.clone()))
            }
        }
    }
}

/// How a target lies to its source.
pub struct Crossing {
    pub route: Route,
    /// The target starts this many slots after slot 0 of the source.
    pub distance: u64,
    /// Moves that span fewer slots are left out, or may be, since the tile solver applies them.
    pub shortest: u64,
}

impl Crossing {
    /// Marks the slots of `target`, which is whole tiles, that have a move to a member of `source`.
    pub fn mark(&self, game: &PreparedGame, target: &mut [u64], source: SourceSlots) {
        let Some(extent) = source.extent() else { return };
        debug_assert!(extent.end <= self.distance, "the source ends before the target starts");
        let base = self.distance as i64 - self.route.borrow as i64;
        let slots = 64 * target.len() as i64;
        // h = x + base − j, with 0 ≤ x < slots and j in the extent.
        let least_half =
            (base + 1 - extent.end as i64).max(self.shortest as i64 - self.route.borrow as i64);
        let halves_end = base + slots - extent.start as i64;
        let halves = least_half.max(0) as u64..halves_end as u64;
        game.moves.for_each_run(self.route.move_parity, halves, |moves| {
            // j = x + base − h, with h in the run.
            let reached =
                base + 1 - moves.extent.end as i64..base + slots - moves.extent.start as i64;
            let source = source.clone().within(reached);
            if let Some(extent) = source.extent() {
                Band { game, source, extent, moves, base }.mark(target);
            }
        });
    }
}

/// A source and the moves that join it to a target. Neither is empty.
struct Band<'a> {
    game: &'a PreparedGame,
    source: SourceSlots<'a>,
    /// The slots that hold the source's members.
    extent: Range<u64>,
    moves: &'a MoveRun<'a>,
    base: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Shift,
    Spread,
    Scatter,
    Convolve,
}

/// What the cost of a band depends on. A *span* is the slots from a set's first to its last.
struct Sizes {
    members: f64,
    member_span: f64,
    moves: f64,
    move_span: f64,
    target_slots: f64,
    members_are_listed: bool,
    moves_are_listed: bool,
    moves_have_a_bitmap: bool,
}

impl Band<'_> {
    fn mark(&self, target: &mut [u64]) {
        // Two copies of a bitmap take less time than an estimate.
        let is_tiny = matches!(self.source, SourceSlots::Tiles { .. }) && self.moves.count <= 2;
        let method = match self.game.engine {
            Engine::Shift => Method::Shift,
            Engine::Convolve => Method::Convolve,
            Engine::Scatter => self.sizes(target).cheapest(&[Method::Spread, Method::Scatter]),
            Engine::Auto if is_tiny => Method::Shift,
            Engine::Auto => match self.choose(target) {
                Some(method) => method,
                None => return,
            },
        };
        self.run(method, target, usize::MAX);
    }

    /// The cheapest way to finish the band, or `None` if a trial has finished it.
    ///
    /// Shifts stop as soon as a tile is full, which the other two methods cannot. So where each slot
    /// is likely to be marked many times over, a few shifts are tried before one of those.
    fn choose(&self, target: &mut [u64]) -> Option<Method> {
        use Method::{Convolve, Scatter, Shift, Spread};
        let sizes = self.sizes(target);
        // A game of primes would gain too seldom for memory to be set aside for the transforms.
        let methods: &[Method] = match self.game.wheel {
            Some(_) => &[Shift, Spread, Scatter],
            None => &[Shift, Spread, Scatter, Convolve],
        };
        let cheapest = sizes.cheapest(methods);
        if matches!(cheapest, Shift | Spread)
            || sizes.hits() <= SATURATING_HITS * sizes.target_slots
        {
            return Some(cheapest);
        }
        let members_are_denser = sizes.members / sizes.member_span > sizes.moves / sizes.move_span;
        self.run(if members_are_denser { Shift } else { Spread }, target, TRIAL_SHIFTS);
        let open = sizes.target_slots - vectorized!(count_ones(target)) as f64;
        // The shifts test the open slots of a tile one by one once they are few.
        let testing = open * sizes.members.min(sizes.moves) * SCATTER_COST;
        if open == 0.0 {
            None
        } else if open < FEW_SURVIVORS * sizes.target_slots && testing < sizes.cost(cheapest) {
            Some(sizes.cheapest(&[Shift, Spread]))
        } else {
            Some(cheapest)
        }
    }

    fn sizes(&self, target: &[u64]) -> Sizes {
        Sizes {
            members: self.source.count() as f64,
            member_span: (self.extent.end - self.extent.start) as f64,
            moves: self.moves.count as f64,
            move_span: (self.moves.extent.end - self.moves.extent.start) as f64,
            target_slots: 64.0 * target.len() as f64,
            members_are_listed: matches!(self.source, SourceSlots::List(_)),
            moves_are_listed: self.moves.is_listed(),
            moves_have_a_bitmap: self.moves.bitmap.is_some(),
        }
    }

    /// Runs a method. One that shifts stops after `most_shifts` copies for each tile.
    fn run(&self, method: Method, target: &mut [u64], most_shifts: usize) {
        let Self { game, source, extent, moves, base } = self;
        let limit = Limit { most_copies: most_shifts, cancelled: &game.cancelled };
        match (method, source) {
            (Method::Shift, SourceSlots::Tiles { bitmap, counts, .. }) => {
                let pattern = Pattern { bitmap, counts: Some(counts), extent: extent.clone() };
                shift::shift(target, &pattern, &moves.halves(), *base, limit);
            }
            (Method::Shift, SourceSlots::List(members)) => {
                let bitmap = bitmap_of(members.iter().map(|&member| member.into()), extent);
                let pattern =
                    Pattern { bitmap: &bitmap, counts: None, extent: 0..extent.end - extent.start };
                shift::shift(target, &pattern, &moves.halves(), base - extent.start as i64, limit);
            }
            // A sum is the same either way round, so the members and the moves can change places.
            (Method::Spread, _) => {
                let members: Vec<u64> =
                    source.members().iter().map(|&member| member.into()).collect();
                let made;
                let (bitmap, origin) = match moves.bitmap {
                    Some(kept) => kept,
                    None => {
                        made = bitmap_of(moves.halves().iter().copied(), &moves.extent);
                        (&made, moves.extent.start)
                    }
                };
                let extent = moves.extent.start - origin..moves.extent.end - origin;
                let pattern = Pattern { bitmap, counts: None, extent };
                shift::shift(target, &pattern, &members, base - origin as i64, limit);
            }
            (Method::Scatter, _) => {
                scatter::scatter(target, &source.members(), &moves.halves(), *base, &game.cancelled)
            }
            (Method::Convolve, _) => {
                convolve::convolve(target, &source.members(), &moves.halves(), *base)
            }
        }
    }
}

/// A bitmap of the ascending `numbers`, whose bit 0 is the start of their `extent`.
fn bitmap_of(numbers: impl Iterator<Item = u64>, extent: &Range<u64>) -> Bitmap {
    Bitmap::of(
        (extent.end - extent.start) as usize,
        numbers.map(|number| (number - extent.start) as usize),
    )
}

impl Sizes {
    /// The share of all sums of a member and a move that fall in the target, roughly.
    fn landing_share(&self) -> f64 {
        let shorter = self.member_span.min(self.move_span);
        let longer = self.member_span.max(self.move_span);
        self.target_slots / (shorter + self.target_slots).max(longer)
    }

    /// How many marks fall in the target, repeats included.
    fn hits(&self) -> f64 {
        self.members * self.moves * self.landing_share()
    }

    /// In processor cycles.
    fn cost(&self, method: Method) -> f64 {
        // A copy covers at least one tile. `SHIFT_COST` is for 256 slots, as is a cycle of clearing.
        let copy =
            |span: f64| (span * self.landing_share()).max(TILE_SLOTS as f64) / 256.0 * SHIFT_COST;
        let make_bitmap = |count: f64, span: f64| count * SCATTER_COST + span / 256.0;
        let (members_to_bitmap, members_to_list) = match self.members_are_listed {
            true => (make_bitmap(self.members, self.member_span), 0.0),
            false => (0.0, self.members * SCATTER_COST + self.member_span / 32.0),
        };
        let moves_to_bitmap =
            if self.moves_have_a_bitmap { 0.0 } else { make_bitmap(self.moves, self.move_span) };
        let moves_to_list = if self.moves_are_listed { 0.0 } else { self.moves * SCATTER_COST };
        match method {
            Method::Shift => {
                self.moves * copy(self.member_span) + members_to_bitmap + moves_to_list
            }
            Method::Spread => {
                self.members * copy(self.move_span) + members_to_list + moves_to_bitmap
            }
            Method::Scatter => {
                self.hits() * SCATTER_COST
                    + self.moves * SCATTER_START_COST
                    + members_to_list
                    + moves_to_list
            }
            Method::Convolve => {
                let length = convolve::length(
                    self.member_span as u64,
                    self.move_span as u64,
                    self.target_slots as u64,
                );
                length as f64 * f64::from(length.ilog2()) * CONVOLVE_COST
            }
        }
    }

    /// Of equally cheap methods, the first.
    fn cheapest(&self, methods: &[Method]) -> Method {
        let costed = methods.iter().map(|&method| (method, self.cost(method)));
        costed.min_by(|a, b| a.1.total_cmp(&b.1)).expect("some method is offered").0
    }
}
