//! The engine beside the reference solver, and queries of a store. `scripts/bench.sh` times whole
//! processes instead.

use coldheap::{Control, Game, Run, Store, reference};
use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use std::hint::black_box;

/// The reference solver gets a smaller bound, so compare heaps a second and not times.
const REFERENCE_BOUND: u64 = 1_000_000;
const COLD_BOUND: u64 = 100_000_000;
const NIM_BOUND: u64 = 10_000_000;

fn solve(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fibonacci");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);

    let moves = Game::fibonacci().moves(0..REFERENCE_BOUND + 1);
    group.throughput(Throughput::Elements(REFERENCE_BOUND + 1));
    group.bench_function(BenchmarkId::new("reference", REFERENCE_BOUND), |bencher| {
        bencher.iter(|| reference::nim_values(black_box(&moves), REFERENCE_BOUND as usize));
    });

    for (name, nim, bound) in [("cold", false, COLD_BOUND), ("nim", true, NIM_BOUND)] {
        let run = Run::new(Game::fibonacci()).to(bound).nim(nim);
        group.throughput(Throughput::Elements(bound + 1));
        for (threads, run) in
            [("one-thread", run.clone().control(&Control::new().threads(1))), ("all-threads", run)]
        {
            group.bench_function(BenchmarkId::new(format!("{name}-{threads}"), bound), |bencher| {
                bencher.iter(|| run.in_memory().unwrap());
            });
        }
    }
    group.finish();
}

/// Numbers under `end` that jump about, so that successive queries fall in different chunks.
fn scattered(end: u64) -> impl FnMut() -> u64 {
    let mut state = 0u64;
    move || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        state % end
    }
}

fn query(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    Run::new(Game::fibonacci()).to(COLD_BOUND).in_folder(&folder).unwrap();
    Run::new(Game::fibonacci()).to(NIM_BOUND).nim(true).in_folder(&folder).unwrap();
    let store = Store::open(&folder).unwrap();
    let (mut heap, mut nim_heap) = (scattered(COLD_BOUND), scattered(NIM_BOUND));
    let mut index = scattered(store.count(COLD_BOUND).unwrap());

    let mut group = criterion.benchmark_group("store");
    group.bench_function("open", |bencher| bencher.iter(|| Store::open(&folder).unwrap()));
    group.bench_function("is_cold", |bencher| bencher.iter(|| store.is_cold(heap()).unwrap()));
    group.bench_function("count", |bencher| bencher.iter(|| store.count(heap()).unwrap()));
    group.bench_function("term", |bencher| bencher.iter(|| store.term(index()).unwrap()));
    group.bench_function("nim_value", |bencher| {
        bencher.iter(|| store.nim_value(nim_heap()).unwrap())
    });

    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(COLD_BOUND + 1));
    group.bench_function("cold_heaps", |bencher| {
        bencher.iter(|| store.cold_heaps(..).unwrap().map(Result::unwrap).sum::<u64>());
    });
    group.throughput(Throughput::Elements(NIM_BOUND + 1));
    group.bench_function("nim_values", |bencher| {
        bencher.iter(|| store.nim_values(..).unwrap().map(Result::unwrap).max());
    });
    group.finish();
}

criterion_group!(benches, solve, query);
criterion_main!(benches);
