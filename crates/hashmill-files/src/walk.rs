//! Replaces folders by what they hold.

use crate::input::{Input, Origin};
use crate::listing::Listing;
use crate::method::Method;
use crate::sys::{self, EntryKind, FileKind, Files, Identity, Links};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Replaces each folder among `inputs` by everything under it.
///
/// The walk is depth first, and takes a folder's entries in the order of their names' bytes. A
/// link among `inputs` is followed; links, FIFOs, sockets and devices inside a folder become
/// [`Event::Skipped`](crate::Event::Skipped). Trees may be of any depth: no folder stays open.
pub fn walk(inputs: impl IntoIterator<Item = Input>) -> impl Iterator<Item = Input> {
    Walk::new().run(inputs)
}

type Filter = Arc<dyn Fn(&Path) -> bool + Send + Sync>;

/// A [`walk`] with options.
#[derive(Clone, Default)]
pub struct Walk {
    follows_links: bool,
    filters: Vec<Filter>,
}

impl Walk {
    /// The same as [`walk`], so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether links inside folders are followed. One that leads nowhere, or back to a folder that it
    /// lies in, becomes [`Event::Failed`](crate::Event::Failed).
    #[must_use]
    pub fn follow_links(mut self, follow: bool) -> Self {
        self.follows_links = follow;
        self
    }

    /// Also leaves out the entries of folders whose path `is_excluded`. Such a folder is not entered.
    /// The inputs themselves are never left out.
    #[must_use]
    pub fn exclude(mut self, is_excluded: impl Fn(&Path) -> bool + Send + Sync + 'static) -> Self {
        self.filters.push(Arc::new(is_excluded));
        self
    }

    /// Replaces each folder among `inputs` by everything under it.
    pub fn run<I: IntoIterator<Item = Input>>(
        &self,
        inputs: I,
    ) -> impl Iterator<Item = Input> + use<I> {
        Walker {
            options: self.clone(),
            inputs: inputs.into_iter(),
            methods: None,
            root: PathBuf::new(),
            folder: PathBuf::new(),
            listings: Vec::new(),
            ancestors: Vec::new(),
        }
    }
}

struct Walker<I> {
    options: Walk,
    inputs: I,
    /// Those of the named folder.
    methods: Option<Arc<[Method]>>,
    /// The named folder, as it was spelled.
    root: PathBuf,
    /// The folder of the last listing.
    folder: PathBuf,
    listings: Vec<Listing>,
    /// The folder of each listing, if links are followed.
    ancestors: Vec<Identity>,
}

impl<I> Walker<I> {
    /// Returns a failed input if the folder cannot be entered.
    fn enter(&mut self, folder: PathBuf) -> Option<Input> {
        if self.options.follows_links {
            match sys::identity(&folder) {
                Ok(identity) if self.ancestors.contains(&identity) => {
                    let error = io::Error::other("Leads back to a folder that it lies in");
                    return Some(self.input(folder, Origin::Unlisted(error)));
                }
                Ok(identity) => self.ancestors.push(identity),
                Err(error) => return Some(self.input(folder, Origin::Unlisted(error))),
            }
        }
        self.folder = folder;
        self.listings.push(Listing::unread());
        None
    }

    /// The input that an entry gives, unless it is left out or entered.
    fn meet(&mut self, path: PathBuf, kind: EntryKind) -> Option<Input> {
        if self.options.filters.iter().any(|is_excluded| is_excluded(&path)) {
            return None;
        }
        let origin = match kind {
            EntryKind::Folder => return self.enter(path),
            EntryKind::Other if self.options.follows_links => {
                match Files::default().kind(&path, Links::Follow) {
                    Ok(FileKind::Folder) => return self.enter(path),
                    Ok(FileKind::Regular { .. }) => Origin::Linked,
                    Ok(FileKind::Special) => Origin::Found(kind),
                    Err(error) => Origin::Unlisted(error),
                }
            }
            _ => Origin::Found(kind),
        };
        Some(self.input(path, origin))
    }

    fn input(&self, path: PathBuf, origin: Origin) -> Input {
        Input { path, origin, methods: self.methods.clone() }
    }

    fn leave(&mut self) {
        self.listings.pop();
        self.ancestors.pop();
        if self.listings.len() == 1 {
            // `pop` would also drop the `.` of `a/.`.
            self.folder.clone_from(&self.root);
        } else {
            self.folder.pop();
        }
    }
}

impl<I: Iterator<Item = Input>> Iterator for Walker<I> {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        loop {
            let links = match self.listings.len() == 1 || self.options.follows_links {
                true => Links::Follow,
                false => Links::Refuse,
            };
            let Some(listing) = self.listings.last_mut() else {
                let input = self.inputs.next()?;
                if !names_folder(&input) {
                    return Some(input);
                }
                self.root.clone_from(&input.path);
                self.methods = input.methods;
                match self.enter(input.path) {
                    None => continue,
                    failed => return failed,
                }
            };
            match listing.next(&self.folder, links) {
                Ok(Some((name, kind))) => {
                    let folder = self.folder.as_os_str();
                    let mut path = PathBuf::with_capacity(folder.len() + 1 + name.len());
                    path.push(folder);
                    sys::push_name(&mut path, name);
                    if let Some(input) = self.meet(path, kind) {
                        return Some(input);
                    }
                }
                Ok(None) => self.leave(),
                Err(error) => {
                    let (path, origin) = (self.folder.clone(), Origin::Unlisted(error));
                    self.leave();
                    return Some(self.input(path, origin));
                }
            }
        }
    }
}

fn names_folder(input: &Input) -> bool {
    let kind = || Files::default().kind(&input.path, Links::Follow);
    matches!(input.origin, Origin::Named) && matches!(kind(), Ok(FileKind::Folder))
}
