//! Replaces folders by what they hold.

use crate::input::{Input, Origin};
use crate::listing::Listing;
use crate::sys::{self, EntryKind, FileKind, Files, Links};
use std::path::PathBuf;

/// Replaces each folder among `inputs` by everything under it.
///
/// The walk is depth first, and takes a folder's entries in the order of their names' bytes. A
/// link among `inputs` is followed; links, FIFOs, sockets and devices inside a folder become
/// [`Event::Skipped`](crate::Event::Skipped). Trees may be of any depth: no folder stays open.
pub fn walk(inputs: impl IntoIterator<Item = Input>) -> impl Iterator<Item = Input> {
    Walk {
        inputs: inputs.into_iter(),
        root: PathBuf::new(),
        folder: PathBuf::new(),
        listings: Vec::new(),
    }
}

struct Walk<I> {
    inputs: I,
    /// The named folder, as it was spelled.
    root: PathBuf,
    /// The folder of the last listing.
    folder: PathBuf,
    listings: Vec<Listing>,
}

impl<I> Walk<I> {
    fn enter(&mut self, folder: PathBuf) {
        self.folder = folder;
        self.listings.push(Listing::unread());
    }

    fn leave(&mut self) {
        self.listings.pop();
        if self.listings.len() == 1 {
            // `pop` would also drop the `.` of `a/.`.
            self.folder.clone_from(&self.root);
        } else {
            self.folder.pop();
        }
    }
}

impl<I: Iterator<Item = Input>> Iterator for Walk<I> {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        loop {
            let links = match self.listings.len() {
                1 => Links::Follow,
                _ => Links::Refuse,
            };
            let Some(listing) = self.listings.last_mut() else {
                let input = self.inputs.next()?;
                if !names_folder(&input) {
                    return Some(input);
                }
                self.root.clone_from(&input.path);
                self.enter(input.path);
                continue;
            };
            match listing.next(&self.folder, links) {
                Ok(Some((name, kind))) => {
                    let folder = self.folder.as_os_str();
                    let mut path = PathBuf::with_capacity(folder.len() + 1 + name.len());
                    path.push(folder);
                    sys::push_name(&mut path, name);
                    if kind != EntryKind::Folder {
                        let origin = Origin::Found(kind);
                        return Some(Input { path, origin });
                    }
                    self.enter(path);
                }
                Ok(None) => self.leave(),
                Err(error) => {
                    let (path, origin) = (self.folder.clone(), Origin::Unlisted(error));
                    self.leave();
                    return Some(Input { path, origin });
                }
            }
        }
    }
}

fn names_folder(input: &Input) -> bool {
    let kind = || Files::default().kind(&input.path, Links::Follow);
    matches!(input.origin, Origin::Named) && matches!(kind(), Ok(FileKind::Folder))
}
