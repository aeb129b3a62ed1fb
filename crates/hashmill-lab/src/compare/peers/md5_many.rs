//! The `md5-many` crate.

use md5_many::Md5Many;

use crate::compare::in_memory::{Interface, Library};

pub const LIBRARY: Library = |_, _| {
    let engine = Md5Many::new();
    Ok(vec![Interface {
        name: "md5-many".into(),
        digest_many: Box::new(move |messages, out| {
            engine.hash_many(messages, out.as_chunks_mut().0);
            Ok(())
        }),
    }])
};
