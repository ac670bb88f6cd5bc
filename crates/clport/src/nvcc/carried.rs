//! The device code that relocatable objects carry to the link, and how the link finds it again.
//!
//! It lies in a section that linkers leave out of programs, so nothing is kept beside an object. `ld -r` joins such
//! sections, and so they are a sequence of records:
//!
//! ```text
//! "clport" | version: 1 byte | kind: 1 byte | length: 8 bytes, little-endian | content
//! ```
//!
//! A relocatable object has a *part*, whose content is the translator's. The object that a device link writes has the
//! digest of each part that it *covers*.

use super::invocation::{Invocation, Linked};
use crate::failure::{Failure, Outcome};
use clport_port::paths::{folder_of, quoted};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ReadCache, ReadRef};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SECTION: &str = ".clport.device";
const MAGIC: &[u8; 6] = b"clport";
const VERSION: u8 = 1;
const PART: u8 = b'P';
const COVERED: u8 = b'C';

pub fn part_record(part: &[u8]) -> Vec<u8> {
    record(PART, part)
}

pub fn covering_records(parts: &[Vec<u8>]) -> Vec<u8> {
    parts.iter().flat_map(|part| record(COVERED, &Sha256::digest(part))).collect()
}

fn record(kind: u8, content: &[u8]) -> Vec<u8> {
    [&MAGIC[..], &[VERSION, kind], &(content.len() as u64).to_le_bytes(), content].concat()
}

/// Makes a command that compiles C++ put the records in its object.
pub fn attach(command: &mut Command, records: &[u8], scratch: &Path) -> io::Result<()> {
    let (data, header) = (scratch.join("carried"), scratch.join("carried.h"));
    fs::write(&data, records)?;
    let before = format!("__asm__(R\"clport(.pushsection {SECTION}, \"e\", %progbits\n.incbin ");
    fs::write(&header, [before.as_bytes(), &quoted(&data), b"\n.popsection)clport\");\n"].concat())?;
    // Link-time optimisation would put off the assembler until the file is gone.
    command.arg("-fno-lto").arg("-include").arg(header);
    Ok(())
}

/// The parts in `objects` and in what the call links, each once, less those that a device link has covered.
pub fn unlinked_parts(call: &Invocation, objects: &[PathBuf]) -> Outcome<Vec<Vec<u8>>> {
    let mut found = Found::default();
    for path in objects.iter().chain(&linked_files(call)) {
        found.search_file(path).map_err(|()| {
            let help = "compile it again with this clport-nvcc";
            Failure::failed(format!("{} holds device code of another version, or damaged\n{help}", path.display()))
        })?;
    }
    found.parts.retain(|part| found.covered.insert(Sha256::digest(part).to_vec()));
    Ok(found.parts)
}

#[derive(Default)]
struct Found {
    parts: Vec<Vec<u8>>,
    covered: BTreeSet<Vec<u8>>,
}

impl Found {
    /// A file that is no object or archive is the linker's to judge.
    fn search_file(&mut self, path: &Path) -> Result<(), ()> {
        let Ok(file) = fs::File::open(path).map(ReadCache::new) else { return Ok(()) };
        let Ok(archive) = ArchiveFile::parse(&file) else { return self.search_object(&file) };
        for member in archive.members().map_while(Result::ok) {
            let (start, length) = member.file_range();
            if member.is_thin() {
                let Ok(file) = fs::File::open(folder_of(path).join(OsStr::from_bytes(member.name()))) else { continue };
                self.search_object(&ReadCache::new(file))?;
            } else {
                self.search_object(file.range(start, length))?;
            }
        }
        Ok(())
    }

    fn search_object<'a>(&mut self, data: impl ReadRef<'a>) -> Result<(), ()> {
        let Ok(object) = object::File::parse(data) else { return Ok(()) };
        for section in object.sections().filter(|section| section.name() == Ok(SECTION)) {
            self.read_records(section.data().map_err(drop)?).ok_or(())?;
        }
        Ok(())
    }

    fn read_records(&mut self, mut rest: &[u8]) -> Option<()> {
        while !rest.is_empty() {
            let (&[VERSION, kind], after) = rest.strip_prefix(MAGIC)?.split_first_chunk()? else { return None };
            let (length, after) = after.split_first_chunk()?;
            let (content, after) = after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            match kind {
                PART => self.parts.push(content.to_vec()),
                COVERED => drop(self.covered.insert(content.to_vec())),
                _ => return None,
            }
            rest = after;
        }
        Some(())
    }
}

/// The files that the linker will read for the call, however they are named.
fn linked_files(call: &Invocation) -> Vec<PathBuf> {
    let words = call.linked.iter().flat_map(|item| match item {
        Linked::File(path) => vec![path.as_os_str().as_bytes().to_vec()],
        Linked::Library(name) => vec![[b"-l", name.as_bytes()].concat()],
        Linked::Folder(path) => vec![[b"-L", path.as_os_str().as_bytes()].concat()],
        Linked::Flag(flag) => flag.as_bytes().split(|&byte| byte == b',').skip(1).map(Vec::from).collect(),
    });
    let words: Vec<_> = words.collect();
    let path = |bytes: &[u8]| PathBuf::from(OsStr::from_bytes(bytes));
    let mut folders: Vec<_> = words.iter().filter_map(|word| word.strip_prefix(b"-L")).map(path).collect();
    folders.extend(env::var_os("LIBRARY_PATH").iter().flat_map(env::split_paths));
    folders.extend(["/usr/local/lib64", "/usr/local/lib", "/usr/lib64", "/usr/lib"].map(PathBuf::from));

    let mut is_static = call.host_flags.contains(&OsString::from("-static"));
    let mut files = Vec::new();
    for word in &words {
        match &word[..] {
            b"-Bstatic" | b"-static" | b"-Bdynamic" => is_static = word != b"-Bdynamic",
            [b'-', b'l', name @ ..] => {
                let names = match name {
                    [b':', file @ ..] => vec![file.to_vec()],
                    _ if is_static => vec![[b"lib", name, b".a"].concat()],
                    _ => vec![[b"lib", name, b".so"].concat(), [b"lib", name, b".a"].concat()],
                };
                let mut places = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(path(name))));
                files.extend(places.find(|place| place.is_file()));
            }
            [b'-', ..] => {}
            file => files.extend(Some(path(file)).filter(|file| file.is_file())),
        }
    }
    files
}
