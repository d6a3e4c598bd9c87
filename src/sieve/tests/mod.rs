//! The sieve against the reference solver. The tests drive it through a run, which they give short chunks.

mod games;
mod guesses;
