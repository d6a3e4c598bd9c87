//! Locks, failing file systems and memory limits as clusters have them. `cluster.c` plays the cluster.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use crate::Desk;
use rustix::io::Errno;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};

const ENDLESS: &str = "run --to 1e13 --store s --threads 1 --force --quiet";
const SHORT: &str = "run --to 1000 --store s";

/// A node that shares the desk with others, and whose `flock` the others do not see.
struct Node<'a> {
    desk: &'a Desk,
    /// Holds the compiled `cluster.c`, and the files that stand in for those of `/proc`.
    mocks: Desk,
    settings: Vec<(&'static str, String)>,
}

impl<'a> Node<'a> {
    fn new(desk: &'a Desk, boot_id: &str) -> Self {
        let mocks = Desk::new();
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/cluster.c");
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(mocks.path("cluster.so"));
        assert!(compiler.status().unwrap().success());
        fs::write(mocks.path("boot_id"), boot_id).unwrap();
        Self { desk, mocks, settings: vec![("FLOCK_ERRNO", "0".into())] }
    }

    fn failing(mut self, setting: &'static str, error: Errno) -> Self {
        self.settings.push((setting, error.raw_os_error().to_string()));
        self
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.desk.command(line);
        command.env("LD_PRELOAD", self.mocks.path("cluster.so"));
        command.env("MOCK_PROC", self.mocks.path("")).envs(self.settings.clone());
        command
    }

    /// Checks the exit code, and that the output or the messages have `words`.
    fn says(&self, code: i32, line: &str, words: &str) {
        let output = self.command(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}: {text}");
        assert!(text.contains(words), "{line}: {text}");
    }
}

#[test]
fn a_share_that_lacks_the_full_sync_takes_stores_and_files() {
    let desk = Desk::new();
    let node = Node::new(&desk, "one").failing("NO_FULL_SYNC", Errno::NOTSUP);
    node.says(0, SHORT, "1,000");
    node.says(0, "export cold --store s --terms 2 -o terms.txt", "");
    assert_eq!(desk.read("terms.txt"), "1 4\n2 10\n");
}

/// A run that is extending the store `s`. It is killed when dropped.
struct Writer(Child);

impl Writer {
    fn start(desk: &Desk, mut command: Command) -> Self {
        desk.text(SHORT);
        let index_length = || desk.path("s/cold.index").metadata().unwrap().len();
        let before = index_length();
        command.stdout(Stdio::null()).stderr(Stdio::piped());
        let mut writer = Self(command.spawn().unwrap());
        while index_length() == before {
            assert_eq!(writer.0.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(2));
        }
        writer
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn claims(desk: &Desk) -> Vec<PathBuf> {
    let paths = desk.path("s").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.to_str().unwrap().contains("coldheap.owner.")).collect()
}

#[test]
fn another_node_is_kept_out_until_a_clean_stop() {
    let desk = Desk::new();
    let other = Node::new(&desk, "other");
    let mut writer = Writer::start(&desk, desk.command(ENDLESS));
    for line in [SHORT, "repair --store s"] {
        other.says(3, line, &format!("locked by coldheap process {} on", writer.0.id()));
    }
    writer.signal("TERM");
    assert_eq!(writer.0.wait().unwrap().code(), Some(143));
    assert!(claims(&desk).is_empty());
    other.says(0, SHORT, "");
}

/// Version 0.1 takes `flock` on `coldheap.lock`, and nothing else.
#[test]
fn release_1_is_kept_out_and_keeps_us_out() {
    let desk = Desk::new();
    let writer = Writer::start(&desk, desk.command(ENDLESS));
    let release_1 = File::open(desk.path("s/coldheap.lock")).unwrap();
    assert!(matches!(release_1.try_lock(), Err(fs::TryLockError::WouldBlock)));
    drop(writer);
    release_1.lock().unwrap();
    desk.says(3, SHORT, "locked");
}

#[test]
fn a_killed_writer_and_a_copy_of_a_busy_store_lock_nothing() {
    let desk = Desk::new();
    let writer = Writer::start(&desk, desk.command(ENDLESS));
    writer.signal("STOP");
    fs::create_dir(desk.path("copy")).unwrap();
    for entry in desk.path("s").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), desk.path("copy").join(entry.file_name())).unwrap();
    }
    desk.text("run --to 1e6 --store copy");
    drop(writer);
    assert_eq!(claims(&desk).len(), 1);
    desk.text(SHORT);
    assert!(claims(&desk).is_empty());
}

#[test]
fn a_silent_writer_is_taken_over_and_then_stops() {
    let desk = Desk::new();
    let other = Node::new(&desk, "other");
    let mut writer = Writer::start(&desk, desk.command(ENDLESS));
    writer.signal("STOP");
    let status = format!("/proc/{}/status", writer.0.id());
    while !fs::read_to_string(&status).unwrap().contains("(stopped)") {
        std::thread::yield_now();
    }
    let long_ago = SystemTime::now() - Duration::from_secs(61);
    File::open(&claims(&desk)[0]).unwrap().set_modified(long_ago).unwrap();
    other.says(0, SHORT, "last writer is silent");
    writer.signal("CONT");
    assert_eq!(writer.0.wait().unwrap().code(), Some(3));
    let message = std::io::read_to_string(writer.0.stderr.take().unwrap()).unwrap();
    assert!(message.contains("lost the store's lock"), "{message}");
}

#[test]
fn a_file_system_without_locks_still_has_one_writer() {
    let desk = Desk::new();
    let node = Node::new(&desk, "one").failing("FLOCK_ERRNO", Errno::NOLCK);
    let writer = Writer::start(&desk, node.command(ENDLESS));
    node.says(3, SHORT, "locked by coldheap process");
    drop(writer);
    node.says(0, SHORT, "");
    for error in [Errno::NOSYS, Errno::OPNOTSUPP] {
        Node::new(&desk, "one").failing("FLOCK_ERRNO", error).says(0, SHORT, "");
    }
    node.failing("FLOCK_ERRNO", Errno::IO).says(3, SHORT, "cannot lock");
}

#[test]
fn a_folder_sync_may_be_unknown_but_must_not_fail() {
    let desk = Desk::new();
    Node::new(&desk, "one").failing("FOLDER_SYNC_ERRNO", Errno::INVAL).says(0, SHORT, "");
    let failing = Node::new(&desk, "one").failing("FOLDER_SYNC_ERRNO", Errno::IO);
    failing.says(3, "run --to 1e6 --store s", "Input/output error");
}

#[test]
fn a_read_error_is_an_io_error_and_an_old_kernel_reads_all_the_same() {
    let desk = Desk::new();
    desk.text("run --to 2e7 --store s");
    let old_kernel = Node::new(&desk, "one").failing("POPULATE_ERRNO", Errno::INVAL);
    old_kernel.says(0, "stats --store s", &desk.text("stats --store s"));
    let node = Node::new(&desk, "one").failing("BAD_SEGMENTS", Errno::IO);
    for line in ["verify --store s", "stats --store s"] {
        node.says(3, line, "cannot read cold-0000.seg in s: Input/output error");
    }
}

/// Slurm limits the job's cgroup, and runs the process in one further down.
#[test]
fn the_limit_of_an_ancestor_cgroup_refuses_a_run() {
    let version_1 = ["memory.limit_in_bytes", "memory.usage_in_bytes", "9223372036854771712"];
    let version_2 = ["memory.max", "memory.current", "max"];
    for (hierarchy, kind, [limit_file, usage_file, unlimited]) in [
        ("4:memory", "cgroup cgroup rw,memory", version_1),
        ("0:", "cgroup2 cgroup2 rw", version_2),
    ] {
        let desk = Desk::new();
        let node = Node::new(&desk, "one");
        let write = |name: &str, text: &str| fs::write(node.mocks.path(name), text).unwrap();
        fs::create_dir_all(node.mocks.path("root/job_7/step_batch")).unwrap();
        for group in ["root", "root/job_7", "root/job_7/step_batch"] {
            write(&format!("{group}/{limit_file}"), unlimited);
            write(&format!("{group}/{usage_file}"), "0");
            write(&format!("{group}/memory.stat"), "anon 0\ntotal_rss 0\n");
        }
        write("cgroup", &format!("{hierarchy}:/job_7/step_batch\n"));
        let root = node.mocks.path("root");
        write("mountinfo", &format!("40 36 0:36 / {} rw - {kind}\n", root.display()));
        node.says(0, "run --to 1e6 --dry-run --json", "\"fits\":true");
        write(&format!("root/job_7/{limit_file}"), &(100 << 20).to_string());
        node.says(3, "run --to 1e6", "job or container has 100");
    }
}
