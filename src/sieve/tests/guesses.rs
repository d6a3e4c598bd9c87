//! Guesses against the reference solver.
//!
//! Real threads would take the tasks in an order that no test could repeat. So here one thread plays
//! them all, and a seed decides which starts or finishes its task next.

use crate::base::bits::{TILE_HEAPS, tile_end};
use crate::run::Run;
use crate::run::schedule::job::TrackWork;
use crate::run::schedule::queue::Queue;
use crate::run::schedule::task::{Assignment, Done, Task};
use crate::run::tests::{assert_values, move_sets, reference};
use crate::store::{Memory, Writer};
use crate::{Game, Store, Track};
use proptest::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Ample for any number of threads.
const MEMORY: u64 = 1 << 34;

enum Thread {
    Idle,
    Assigned(Assignment),
    Finished(Done),
}

struct Simulation {
    run: Run,
    writer: Writer,
    seed: u64,
    steps: u64,
    /// Each finished task, with its chunk's first heap and the share of tiles that it solved again.
    history: Vec<(Task, u64, f64)>,
}

impl Simulation {
    fn new(game: &Game, threads: usize, chunk_tiles: u64, seed: u64) -> Self {
        let run = Run::new(game.clone())
            .with_threads(threads)
            .with_memory(MEMORY)
            .chunk_tiles(chunk_tiles);
        let writer = Writer::create(Arc::new(Memory::default()), game).unwrap();
        Self { run, writer, seed, steps: 0, history: Vec::new() }
    }

    /// Solves a track toward `bound`, and tells whether it got there. It drops all that is in flight
    /// after `most_records` records.
    fn solve(&mut self, track: Track, bound: u64, mut most_records: u64) -> bool {
        self.writer.aim(track, bound);
        let heaps = self.writer.end(track)..tile_end(bound);
        let (work, plan) =
            TrackWork::new(&self.run, self.writer.store(), track, heaps, Instant::now(), 0.0);
        let mut queue = Queue::new(plan, work.first_class());
        let mut threads: Vec<_> = (0..self.run.control.threads).map(|_| Thread::Idle).collect();
        while most_records > 0 && (queue.admit(&work) || !queue.is_empty()) {
            self.steps += 1;
            let next = xxh3_64_with_seed(&self.steps.to_le_bytes(), self.seed) as usize;
            let thread = &mut threads[next % self.run.control.threads];
            *thread = match std::mem::replace(thread, Thread::Idle) {
                Thread::Idle => queue.assign().map_or(Thread::Idle, Thread::Assigned),
                Thread::Assigned(task) => Thread::Finished(task.carry_out(&work).unwrap()),
                Thread::Finished(done) => {
                    self.history.push((done.task, done.start, done.solved_again));
                    // A busy machine must not change the lengths of the chunks.
                    queue.complete(Done { seconds: 0.0, ..done });
                    Thread::Idle
                }
            };
            if let Some(record) = queue.take_record() {
                self.writer.append(track, &record).unwrap();
                work.ledger.hand_over(&work.cache);
                most_records -= 1;
            }
        }
        self.writer.end(track) > bound
    }

    fn solve_both(&mut self, bound: u64, records_between_stops: u64) -> &Store {
        for track in Track::BOTH {
            while !self.solve(track, bound, records_between_stops) {}
        }
        self.writer.store()
    }

    fn count(&self, task: Task) -> usize {
        self.history.iter().filter(|done| done.0 == task).count()
    }
}

#[test]
fn wrong_guesses_are_mended_over_many_rounds() {
    let (game, bound) = (Game::fibonacci(), 100 * TILE_HEAPS + 77);
    let expected = reference(&game, bound);
    for (threads, chunk_tiles, seed) in [(6, 1, 1), (8, 3, 2), (16, 2, 3), (40, 1, 4)] {
        let mut play = Simulation::new(&game, threads, chunk_tiles, seed);
        assert!(play.solve(Track::Cold, bound, u64::MAX));
        let mut rounds = HashMap::<u64, u32>::new();
        for &(_, start, _) in play.history.iter().filter(|done| done.2 > 0.0) {
            *rounds.entry(start).or_default() += 1;
        }
        assert!(rounds.values().any(|&rounds| rounds >= 3), "{rounds:?}");
        assert_values(play.solve_both(bound, u64::MAX), &expected);
    }
}

#[test]
fn a_stop_in_mid_round_stores_nothing_provisional() {
    let (game, bound) = (Game::fibonacci(), 30 * TILE_HEAPS);
    let mut play = Simulation::new(&game, 8, 1, 5);
    assert_values(play.solve_both(bound, 3), &reference(&game, bound));
    assert!(play.count(Task::Guess) > play.count(Task::Settle), "no guess was dropped");
}

/// In a periodic game a guess that starts out of phase stays so.
#[test]
fn guessing_pauses_where_it_does_not_settle() {
    let (game, chunks): (Game, _) = ("1..100".parse().unwrap(), 600);
    let bound = chunks * TILE_HEAPS - 1;
    let mut play = Simulation::new(&game, 4, 1, 6);
    assert!(play.solve(Track::Cold, bound, u64::MAX));
    let cold = play.writer.store().cold_heaps(..).unwrap().map(Result::unwrap);
    assert!(cold.eq((0..=bound).step_by(101)));
    let [guessed, in_order] = [Task::Guess, Task::Solve].map(|task| play.count(task));
    assert!(guessed > 12 && in_order > 2 * guessed, "{guessed} guessed, {in_order} in order");
}

#[test]
fn few_threads_make_no_guess() {
    let mut play = Simulation::new(&Game::fibonacci(), 2, 1, 7);
    play.solve_both(20 * TILE_HEAPS, u64::MAX);
    assert_eq!(play.count(Task::Guess), 0);
}

#[test]
fn real_threads_agree_with_the_reference_in_every_named_game() {
    let bound = 12 * TILE_HEAPS + 77;
    let games = crate::game::FAMILIES.iter().map(|family| family.name.parse::<Game>().unwrap());
    for game in games.filter(|game| !game.has_primes()) {
        let run = Run::new(game.clone()).to(bound).nim(true).with_memory(MEMORY).chunk_tiles(1);
        assert_values(&run.with_threads(8).in_memory().unwrap(), &reference(&game, bound));
    }
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn random_sets_agree_with_the_reference_in_any_order_of_tasks(
        moves in move_sets(),
        bound in 4 * TILE_HEAPS..14 * TILE_HEAPS,
        threads in 3..12usize,
        chunk_tiles in 1..4u64,
        records_between_stops in 2..20u64,
        seed: u64,
    ) {
        let game = Game::from_moves(moves).unwrap();
        let mut play = Simulation::new(&game, threads, chunk_tiles, seed);
        assert_values(play.solve_both(bound, records_between_stops), &reference(&game, bound));
    }
}
