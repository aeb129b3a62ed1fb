//! A walk's options.
#![cfg(unix)]

use hashmill::Algorithm::Md5;
use hashmill_files::{Event, FileHasher, Input, Walk};
use std::fs;
use std::ops::ControlFlow;
use std::os::unix::fs::symlink;

fn events(walk: Walk) -> String {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir(root.join("a")).unwrap();
    fs::write(root.join("a/file"), "x").unwrap();
    for (target, link) in [("..", "a/up"), ("a", "b"), ("a/file", "c"), ("nowhere", "d")] {
        symlink(target, root.join(link)).unwrap();
    }
    let mut seen = Vec::new();
    let _ = FileHasher::new(&[Md5]).run(walk.run([Input::path(root)]), |event| {
        let (word, path) = match event {
            Event::Hashed { path, .. } => ("hashed", path),
            Event::Failed { path, .. } => ("failed", path),
            Event::Skipped { path, .. } => ("skipped", path),
            _ => return ControlFlow::<()>::Continue(()),
        };
        seen.push(format!("{word} {}", path.strip_prefix(root).unwrap().display()));
        ControlFlow::Continue(())
    });
    seen.join(", ")
}

#[test]
fn links_are_followed_on_request_and_loops_are_reported() {
    assert_eq!(events(Walk::new()), "hashed a/file, skipped a/up, skipped b, skipped c, skipped d");
    assert_eq!(
        events(Walk::new().follow_links(true)),
        "hashed a/file, failed a/up, hashed b/file, failed b/up, hashed c, failed d"
    );
}

#[test]
fn an_excluded_folder_is_not_entered() {
    let walk = Walk::new().exclude(|path| path.ends_with("a")).exclude(|path| path.ends_with("c"));
    assert_eq!(events(walk), "skipped b, skipped d");
}
