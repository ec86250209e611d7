//! A set of fingerprints whose memory doesn't grow with their number.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use unseen_core::batch::{Fingerprints, Seen};
use unseen_core::{Error, Fingerprint, Result};

/// These take 4.5 MB.
const IN_MEMORY: usize = 200_000;
const SLOT_BYTES: u64 = size_of::<Fingerprint>() as u64;

/// Keeps the first fingerprints in memory, and the rest in a hash table in a temporary file.
pub struct Spilling {
    first: Fingerprints,
    rest: Option<File>,
    slots: u64,
}

impl Spilling {
    /// It must never be given more than `capacity` different fingerprints.
    pub fn new(capacity: u64) -> Self {
        Self { first: Fingerprints::default(), rest: None, slots: 2 * capacity }
    }

    fn add_to_file(&mut self, fingerprint: Fingerprint) -> io::Result<bool> {
        let file = match &mut self.rest {
            Some(file) => file,
            none => {
                let file = tempfile::tempfile()?;
                file.set_len(self.slots * SLOT_BYTES)?;
                none.insert(file)
            }
        };
        // A fingerprint is a hash already, and zero marks an empty slot.
        let mut slot = fingerprint as u64 % self.slots;
        loop {
            let (place, mut bytes) = (SeekFrom::Start(slot * SLOT_BYTES), [0; 16]);
            file.seek(place)?;
            file.read_exact(&mut bytes)?;
            match Fingerprint::from_le_bytes(bytes) {
                0 => {
                    file.seek(place)?;
                    file.write_all(&fingerprint.to_le_bytes())?;
                    return Ok(true);
                }
                held if held == fingerprint => return Ok(false),
                _ => slot = (slot + 1) % self.slots,
            }
        }
    }
}

impl Seen for Spilling {
    fn add(&mut self, fingerprint: Fingerprint) -> Result<bool> {
        if self.first.len() < IN_MEMORY {
            return self.first.add(fingerprint);
        }
        if self.first.contains(&fingerprint) {
            return Ok(false);
        }
        self.add_to_file(fingerprint).map_err(|error| {
            Error::input(format!(
                "can't keep fingerprints in a temporary file in {}: {error}; set TMPDIR to \
                 another folder",
                tempfile::env::temp_dir().display()
            ))
        })
    }

    fn hand_over(&mut self) -> Self {
        Self { first: self.first.hand_over(), rest: self.rest.take(), slots: self.slots }
    }
}
