//! The binary, as users meet it. Published figures are from the OEIS (CC BY-SA 4.0) unless noted.

mod bfile;
mod candour;
mod conditions;
mod docs;
mod export;
mod families;
mod faults;
mod figures;
mod files;
mod games;
mod help;
mod locks;
mod memory;
mod moves;
mod night;
mod outputs;
mod periods;
mod pinned;
mod plot;
mod query;
mod referee;
mod report;
mod run;
mod series;
mod shards;
mod simd;
mod stats;
mod two_heap;
mod zoom;

use serde_json::Value;
use std::path::PathBuf;
use std::process::{Child, Command, Output};

/// An empty folder to work in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The command with these arguments, split as a shell would.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_coldheap"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    /// A shell script in which `$0` is the program.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_coldheap")]).current_dir(self.0.path());
        shell
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn expect(&self, code: i32, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(code),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    fn text(&self, line: &str) -> String {
        String::from_utf8(self.expect(0, line).stdout).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        self.json_with(0, line)
    }

    fn json_with(&self, code: i32, line: &str) -> Value {
        serde_json::from_slice(&self.expect(code, &format!("{line} --json")).stdout).unwrap()
    }

    /// Checks the exit code, and that standard error has `words`.
    fn says(&self, code: i32, line: &str, words: &str) {
        let message = String::from_utf8(self.expect(code, line).stderr).unwrap();
        assert!(message.contains(words), "{line}: {message}");
    }

    /// Every file below the desk, with its bytes.
    fn snapshot(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let (mut found, mut todo) = (Vec::new(), vec![self.path("")]);
        while let Some(path) = todo.pop() {
            todo.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
            found.push((path.clone(), std::fs::read(path).unwrap_or_default()));
        }
        found.sort();
        found
    }
}

/// Waits for something that `child` is to bring about, and fails if the child ends first.
fn wait_until(child: &mut Child, mut happened: impl FnMut() -> bool) {
    while !happened() {
        assert_eq!(child.try_wait().unwrap(), None, "the program ended too soon");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

/// Lets children heed SIGHUP even if the tests run under `nohup`. A child inherits a signal that is
/// ignored, but not one that is caught.
#[cfg(unix)]
fn let_children_heed_hangups() {
    signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
}

/// Sends the signal with this name, such as `TERM`.
#[cfg(unix)]
fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
