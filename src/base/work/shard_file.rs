//! The JSON object that carries a shard's result to the machine that joins the shards.
//!
//! | key | value |
//! |---|---|
//! | `shard` | which share this is |
//! | `task` | what all the shares have in common: `command`, `version`, and in `of` a [`ShardTask`] |
//! | `part` | this share's result |
//! | `checksum` | XXH3-64 of the text before this key, without white space between tokens |
//!
//! [`Shard::seal`] makes the object. [`ShardFiles::read`] accepts files only if they are every shard
//! of one task, once each and undamaged, so that a joined result is never silently incomplete.

use super::shard::{Shard, UncheckedShard};
use crate::base::error::{Error, Remedy, Result, Setting};
use crate::base::wording::{excerpt, joined};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

impl Setting {
    pub(crate) const SHARD: Self = Self::new("shard", "the shard");
}

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The text at which the checksummed part of a file ends.
const CHECKSUM_KEY: &[u8] = br#","checksum":"#;
/// How many missing shards a message names.
const MISSING_NAMED: usize = 10;

/// What the shards of one piece of work have in common: its input and its options.
pub trait ShardTask: Serialize + DeserializeOwned {
    /// The name by which a file tells this kind of work from the others.
    const COMMAND: &str;
    /// The result of one shard.
    type Part: Serialize + DeserializeOwned;
}

/// The value of the key `task`.
#[derive(Serialize, Deserialize)]
struct TaskHeader<T> {
    command: String,
    version: String,
    of: T,
}

/// A shard's result with its checksum. Written as compact JSON, it is a shard's file.
#[derive(Serialize)]
pub struct SealedShard<'a, T, P, K> {
    #[serde(flatten)]
    leading_keys: K,
    shard: Shard,
    task: TaskHeader<&'a T>,
    part: &'a P,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

impl Shard {
    /// The object that carries `part`, this shard's result for `task`.
    pub(crate) fn seal<'a, T: ShardTask>(
        self,
        task: &'a T,
        part: &'a T::Part,
    ) -> Result<SealedShard<'a, T, T::Part, ()>> {
        self.seal_after((), task, part)
    }

    /// [`Shard::seal`], with the fields of the struct `leading_keys` at the start of the object.
    pub(crate) fn seal_after<'a, T: ShardTask, K: Serialize>(
        self,
        leading_keys: K,
        task: &'a T,
        part: &'a T::Part,
    ) -> Result<SealedShard<'a, T, T::Part, K>> {
        let task = TaskHeader { command: T::COMMAND.into(), version: VERSION.into(), of: task };
        let unsealed = SealedShard { leading_keys, shard: self, task, part, checksum: None };
        let hash = hash_before_closing_brace(&unsealed)
            .map_err(|error| Error::io("write the shard", error))?;
        Ok(SealedShard { checksum: Some(format!("{hash:016x}")), ..unsealed })
    }
}

/// Hashes the JSON of `object` up to where one more key would begin, without holding the text.
fn hash_before_closing_brace(object: &impl Serialize) -> io::Result<u64> {
    /// Hashes all that is written to it but the last byte.
    #[derive(Default)]
    struct LaggingHasher {
        hasher: Xxh3,
        last_byte: Option<u8>,
    }

    impl Write for LaggingHasher {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if let Some((&last, earlier)) = bytes.split_last() {
                self.hasher.update(self.last_byte.replace(last).as_slice());
                self.hasher.update(earlier);
            }
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut out = BufWriter::new(LaggingHasher::default());
    serde_json::to_writer(&mut out, object)?;
    out.flush()?;
    debug_assert_eq!(out.get_ref().last_byte, Some(b'}'));
    Ok(out.get_ref().hasher.digest())
}

/// A file's JSON without the white space between tokens, so that indenting a shard does no harm.
fn read_compact(path: &Path) -> io::Result<Vec<u8>> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut text = Vec::new();
    // A wrong file may be huge, so only one that starts like an object is read.
    if matches!(reader.fill_buf()?.trim_ascii_start(), [] | [b'{', ..]) {
        reader.read_to_end(&mut text)?;
    }
    let mut in_string = false;
    let mut after_backslash = false;
    text.retain(|&byte| {
        if byte == b'"' && !after_backslash {
            in_string = !in_string;
        }
        after_backslash = in_string && byte == b'\\' && !after_backslash;
        in_string || !byte.is_ascii_whitespace()
    });
    Ok(text)
}

/// Whether `checksum` is that of `text`, and is its last key, so that it covers everything else.
fn is_intact(text: &[u8], checksum: &str) -> bool {
    let ending = [CHECKSUM_KEY, b"\"", checksum.as_bytes(), b"\"}"].concat();
    text.strip_suffix(&ending[..]).is_some_and(|body| format!("{:016x}", xxh3_64(body)) == checksum)
}

/// A shard's file that has a good checksum and is of this version. Its part is not yet parsed.
struct ShardFile {
    name: String,
    shard: Shard,
    task: TaskHeader<Value>,
    text: Vec<u8>,
}

impl ShardFile {
    fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Keys {
            shard: UncheckedShard,
            task: TaskHeader<Value>,
            #[serde(default)]
            checksum: String,
        }

        let name = path.display().to_string();
        let refuse = |fault: &str| {
            let what = "the whole output of work that was done for one shard";
            Error::invalid(format!("{name} {fault}")).advise(Remedy::Give(
                what,
                Setting::SHARD,
                "0/8",
            ))
        };
        let text =
            read_compact(path).map_err(|error| refuse(&format!("cannot be read: {error}")))?;
        let Keys { shard, task, checksum } = serde_json::from_slice(&text).map_err(|error| {
            let ends_early = error.is_eof() && !text.is_empty();
            refuse(if ends_early { "is cut short" } else { "is not a shard" })
        })?;
        let Some(shard) = Shard::try_from(shard).ok().filter(|_| is_intact(&text, &checksum))
        else {
            return Err(refuse("fails its checksum, so it was edited or damaged"));
        };
        if task.version != VERSION {
            let fault = format!("{name} is from another version of coldheap, {:?}", task.version);
            return Err(Error::invalid(fault).advise("merge it with that version"));
        }
        Ok(Self { name, shard, task, text })
    }

    /// The first way in which this file is not of the same work as `other`.
    fn difference_from<'a>(&'a self, other: &'a Self) -> Option<Difference<'a>> {
        let (task, other_task) = (&self.task, &other.task);
        Difference::of("command", &Value::from(&*task.command), &Value::from(&*other_task.command))
            .or_else(|| Difference::innermost("of", &task.of, &other_task.of))
            .or_else(|| Difference::of("number of shards", &self.shard.count, &other.shard.count))
    }

    fn part<P: DeserializeOwned>(self) -> Result<P> {
        #[derive(Deserialize)]
        struct Keys<P> {
            part: P,
        }
        let keys = serde_json::from_slice::<Keys<P>>(&self.text);
        keys.map(|keys| keys.part).map_err(|error| self.malformed(error))
    }

    fn malformed(&self, error: serde_json::Error) -> Error {
        Error::invalid(format!("{} is not a shard ({error})", self.name)).advise("make it again")
    }
}

/// A key that has one value in a file and another in the file that it is compared with.
struct Difference<'a> {
    key: &'a str,
    found: String,
    expected: String,
}

impl<'a> Difference<'a> {
    fn of<T: PartialEq + ToString>(key: &'a str, found: &T, expected: &T) -> Option<Self> {
        let show = |value: &T| excerpt(&value.to_string());
        (found != expected).then(|| Self { key, found: show(found), expected: show(expected) })
    }

    /// Looks inside objects, to name `bound` rather than the whole `input` that holds it.
    fn innermost(key: &'a str, found: &'a Value, expected: &Value) -> Option<Self> {
        let mut fields = found.as_object().filter(|_| expected.is_object()).into_iter().flatten();
        fields
            .find_map(|(key, value)| Self::innermost(key, value, &expected[key]))
            .or_else(|| Self::of(key, found, expected))
    }
}

/// Every shard of one task, once each and in order. There is at least one.
pub struct ShardFiles(Vec<ShardFile>);

impl ShardFiles {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut files: Vec<_> =
            paths.iter().map(|path| ShardFile::read(path)).collect::<Result<_>>()?;
        let first = files.first().ok_or_else(|| Error::invalid("there are no shards to join"))?;
        files.iter().try_for_each(|file| require_same_task(file, first))?;
        let first_name = first.name.clone();
        files.sort_by_key(|file| file.shard.index);
        require_no_repeats(&files)?;
        require_none_missing(&files, &first_name)?;
        Ok(Self(files))
    }

    /// The [`ShardTask::COMMAND`] of the files' task.
    pub fn command(&self) -> &str {
        &self.0[0].task.command
    }

    /// The name of one of the files.
    pub fn name(&self) -> &str {
        &self.0[0].name
    }

    /// The task, and its parts in order. Each part is parsed only when it is asked for.
    pub fn parts<T: ShardTask>(self) -> Result<(T, impl Iterator<Item = Result<T::Part>>)> {
        debug_assert_eq!(self.command(), T::COMMAND);
        let first = &self.0[0];
        let task = T::deserialize(&first.task.of).map_err(|error| first.malformed(error))?;
        Ok((task, self.0.into_iter().map(ShardFile::part)))
    }

    /// The task, and its parts joined in order. `merge` adds a part to those before it.
    pub fn join<T: ShardTask>(self, merge: impl Fn(&mut T::Part, T::Part)) -> Result<(T, T::Part)> {
        let (task, mut parts) = self.parts::<T>()?;
        let mut whole = parts.next().expect("there is at least one shard")?;
        for part in parts {
            merge(&mut whole, part?);
        }
        Ok((task, whole))
    }
}

fn require_same_task(file: &ShardFile, first: &ShardFile) -> Result<()> {
    let Some(Difference { key, found, expected }) = file.difference_from(first) else {
        return Ok(());
    };
    let fault =
        format!("{} is foreign to {}: its {key} is {found}, not {expected}", file.name, first.name);
    Err(Error::invalid(fault).advise("merge only the shards of one command"))
}

fn require_no_repeats(sorted: &[ShardFile]) -> Result<()> {
    let Some([one, other]) = sorted.array_windows().find(|[a, b]| a.shard == b.shard) else {
        return Ok(());
    };
    let fault = format!("shard {} is repeated, in {} and {}", one.shard, one.name, other.name);
    Err(Error::invalid(fault).advise("give each shard once"))
}

/// `sorted` has no repeats. `name` is the file that the message takes to stand for them all.
fn require_none_missing(sorted: &[ShardFile], name: &str) -> Result<()> {
    let count = sorted[0].shard.count;
    let missing = count - sorted.len() as u64;
    if missing == 0 {
        return Ok(());
    }
    let is_absent =
        |index: &u64| sorted.binary_search_by_key(index, |file| file.shard.index).is_err();
    let named =
        (0..count).filter(is_absent).take(MISSING_NAMED).map(|index| Shard { index, count });
    let more = if missing > MISSING_NAMED as u64 { ", ..." } else { "" };
    let fault = format!(
        "missing {missing} of the {count} shards that go with {name}: {}{more}",
        joined(named, ", ")
    );
    Err(Error::invalid(fault).advise("run each missing shard, and give all the files"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Greeting(String);

    impl ShardTask for Greeting {
        const COMMAND: &str = "greeting";
        type Part = Vec<u64>;
    }

    #[test]
    fn sealed_shards_join_in_order_though_indented() {
        let folder = tempfile::tempdir().unwrap();
        let task = Greeting(r#"a "quoted \" phrase\"#.into());
        let paths = [1, 0].map(|index| {
            // The part is longer than the buffer through which it is hashed.
            let part = vec![index; 10_000];
            let sealed = Shard { index, count: 2 }.seal(&task, &part).unwrap();
            let path = folder.path().join(index.to_string());
            std::fs::write(&path, serde_json::to_string_pretty(&sealed).unwrap()).unwrap();
            path
        });
        let joined =
            ShardFiles::read(&paths).unwrap().join::<Greeting>(|all, part| all.extend(part));
        assert_eq!(joined.unwrap(), (task, [[0; 10_000], [1; 10_000]].concat()));
    }
}
