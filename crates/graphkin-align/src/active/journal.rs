//! The file that answers are kept in.
//!
//! Its first line is `graphkin-answers`, the format's version and the graphs' fingerprint. Each other
//! line is a CRC-32 and an entry in JSON. Lines are only ever appended, so a kill can at worst leave
//! the last one unfinished, and that one was never acknowledged.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Record;
use crate::{Error, Result};

const MAGIC: &str = "graphkin-answers";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Entry {
    Answer(Record),
    Undo,
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    /// Where the last whole line ends.
    length: u64,
}

impl Journal {
    /// The journal, locked, and the answers that stand in it with their lines.
    pub fn open(path: &Path, fingerprint: u64) -> Result<(Self, Vec<(usize, Record)>)> {
        let fail = |cause: String| Error::Journal { path: path.into(), cause };
        let system = |error: io::Error| fail(error.to_string());
        let mut file = OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(system)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => fail("another process is writing answers to it".into()),
            TryLockError::Error(error) => system(error),
        })?;
        let (header, mut bytes) = (format!("{MAGIC} {VERSION} {fingerprint:016x}\n"), Vec::new());
        file.read_to_end(&mut bytes).map_err(system)?;
        let mut journal = Self { path: path.into(), file, length: 0 };
        if bytes.len() < header.len() && header.as_bytes().starts_with(&bytes) {
            journal.write(header.as_bytes()).and_then(|()| sync_folder(path)).map_err(system)?;
            return Ok((journal, Vec::new()));
        }

        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let text = String::from_utf8_lossy(&bytes[..whole]);
        let mut lines = text.lines();
        match lines.next().unwrap_or_default().split(' ').collect::<Vec<_>>()[..] {
            [MAGIC, version, ..] if version != VERSION.to_string() => {
                return Err(fail(format!(
                    "it has format version {version}, and needs a newer graphkin than this one"
                )));
            }
            [MAGIC, _, graphs] if header.trim_end().ends_with(graphs) => {}
            [MAGIC, ..] => return Err(fail("its answers are about other graphs".into())),
            _ => return Err(fail("this is not a journal of answers".into())),
        }
        let mut standing = Vec::new();
        for (number, line) in (2..).zip(lines).filter(|line| !line.1.is_empty()) {
            let checked = line.split_once(' ').filter(|(check, json)| *check == checksum(json));
            match checked.and_then(|(_, json)| serde_json::from_str(json).ok()) {
                Some(Entry::Answer(record)) => standing.push((number, record)),
                Some(Entry::Undo) => drop(standing.pop()),
                None => {
                    return Err(fail(format!(
                        "line {number} is damaged; delete that line to keep the others"
                    )));
                }
            }
        }
        journal.length = whole as u64;
        Ok((journal, standing))
    }

    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        let json = serde_json::to_string(entry).map_err(|error| self.error(error.to_string()))?;
        self.write(format!("{} {json}\n", checksum(&json)).as_bytes())
            .map_err(|error| self.error(error.to_string()))
    }

    pub fn error(&self, cause: String) -> Error {
        Error::Journal { path: self.path.clone(), cause }
    }

    /// Writes after the last whole line, over whatever an earlier failure left there.
    fn write(&mut self, line: &[u8]) -> io::Result<()> {
        self.file.set_len(self.length)?;
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(line)?;
        self.file.sync_data()?;
        self.length += line.len() as u64;
        Ok(())
    }
}

fn checksum(json: &str) -> String {
    format!("{:08x}", crc32fast::hash(json.as_bytes()))
}

/// A new file's name outlasts a power cut only once its folder is synced, which only Unix offers.
fn sync_folder(path: &Path) -> io::Result<()> {
    match path.canonicalize()?.parent() {
        Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
        _ => Ok(()),
    }
}
