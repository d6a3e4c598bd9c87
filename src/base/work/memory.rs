//! How much memory the system has for this process.

use std::sync::LazyLock;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Memory that a call may use besides what it is given.
pub const MEMORY_SLACK: u64 = 256 << 20;
/// The default where the system does not tell what it has.
const UNINFORMED_DEFAULT: u64 = 1 << 30;
/// A cache does not grow into the machine's last memory: its total divided by this.
const SPARED_DIVISOR: u64 = 16;

/// Under a limit of the address space there is a thread for every so many bytes of it. The C library
/// reserves 64 MiB for each, however little it uses.
const ADDRESS_SPACE_PER_THREAD: u64 = 256 << 20;

/// The least of what the machine, the process's control group and its `ulimit` allow.
struct SystemMemory {
    total: u64,
    /// What no process holds. The page cache counts as free.
    available: u64,
}

impl SystemMemory {
    fn now() -> Option<Self> {
        let mut system = System::new().ok()?;
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let this = sysinfo::get_current_pid().ok()?;
        let with_memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[this]), false, with_memory);
        let process = system.process(this)?;

        let (mut total, mut available) = (system.total_memory(), system.available_memory());
        let of_group = process.cgroup_limits().map(|group| (group.total_memory, group.rss));
        let of_process = address_space_limit().map(|limit| (limit, process.memory()));
        for (limit, held) in of_group.into_iter().chain(of_process) {
            (total, available) = (total.min(limit), available.min(limit.saturating_sub(held)));
        }
        // sysinfo gives 0 where it cannot tell.
        (total > 0).then_some(Self { total, available })
    }
}

#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).current).min()
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}

/// The bytes of the machine's memory or, if that is less, the limit of the process: its `ulimit -v`, or
/// that of its control group, which Slurm and containers set. `None` if the system does not tell.
pub fn machine_memory() -> Option<u64> {
    SystemMemory::now().map(|memory| memory.total)
}

/// What a call is given by default. With its slack that is half of what was available when the process
/// first asked, so two runs that start together both fit.
pub fn default_memory() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        let half = SystemMemory::now().map(|memory| memory.available / 2);
        half.map_or(UNINFORMED_DEFAULT, |half| half - MEMORY_SLACK.min(half / 2))
    });
    *BYTES
}

/// The most threads that the address space has room for.
pub fn most_threads() -> u64 {
    address_space_limit().map_or(u64::MAX, |bytes| bytes / ADDRESS_SPACE_PER_THREAD)
}

/// Whether an allocation of `bytes` would succeed now. One that fails anywhere else ends the process.
pub fn can_allocate(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted =
        usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    // An allocation that is never used may be left out by the compiler.
    std::hint::black_box(probe);
    is_granted
}

/// Whether a cache can grow by `bytes`, and leave enough for the rest of its work and for other programs.
pub fn can_spare(bytes: u64) -> bool {
    SystemMemory::now()
        .is_none_or(|memory| memory.available >= bytes + memory.total / SPARED_DIVISOR)
        && can_allocate(bytes + MEMORY_SLACK / 2)
}
