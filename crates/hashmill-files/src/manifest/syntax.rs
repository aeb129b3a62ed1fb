//! The formats with one self-contained line for each entry, and what a damaged line looks like.

use super::digests::{method_of, plain};
use super::{Damage, Format, names};

/// The digits of the shortest digest.
const SHORTEST: usize = 32;

/// An entry, cut into its pieces.
#[derive(Default)]
pub(super) struct Fields<'l> {
    /// Empty for a bare digest.
    pub(super) name: Vec<u8>,
    /// The name if the line is split the other possible way.
    pub(super) other_name: Option<Vec<u8>>,
    pub(super) size: Option<u64>,
    /// Each with its tag, if it has one.
    pub(super) digests: Vec<(Option<&'l [u8]>, &'l [u8])>,
    pub(super) format: Option<Format>,
}

impl<'l> Fields<'l> {
    pub(super) fn new(tag: Option<&'l [u8]>, digest: &'l [u8], name: &[u8]) -> Self {
        Self { name: name.to_vec(), digests: vec![(tag, digest)], ..Self::default() }
    }
}

/// `None` if the line has the shape of no entry.
pub(super) fn split(line: &[u8]) -> Option<Result<Fields<'_>, Damage>> {
    let line = line.trim_ascii_start();
    let escaped = line.strip_prefix(b"\\").and_then(|line| digest_first(line).or(tagged(line)));
    if let Some(fields) = escaped {
        let name = names::unescape(&fields.name);
        return Some(name.map(|name| Fields { name, other_name: None, ..fields }));
    }
    let shapes = [digest_first, tagged, bare, ed2k_link, name_first];
    shapes.iter().find_map(|shape| shape(line)).map(Ok)
}

/// `HEX  NAME`, `HEX *NAME`, `HEX NAME` or `HEX`.
fn digest_first(line: &[u8]) -> Option<Fields<'_>> {
    let (digest, rest) = first_word(line);
    if !is_digest(digest) {
        return None;
    }
    let name = match rest {
        [] | [_] => &[],
        [_, b' ' | b'*', name @ ..] | [_, name @ ..] => name,
    };
    // Further blanks belong to the name for md5sum, but people pad and paste.
    let trimmed = name.trim_ascii();
    let other_name = (trimmed.len() < name.len()).then(|| trimmed.to_vec());
    let format = (!name.is_empty()).then_some(Format::Gnu);
    Some(Fields { other_name, format, ..Fields::new(None, digest, name) })
}

/// `MD5 (NAME) = HEX`, with any blanks around the brackets.
fn tagged(line: &[u8]) -> Option<Fields<'_>> {
    let (tag, rest) = split_once(line, b"(")?;
    let tag = tag.trim_ascii_end();
    let close = rest.iter().rposition(|&byte| byte == b')')?;
    let digest = rest[close + 1..].trim_ascii_start().strip_prefix(b"=")?;
    let is_tag = !tag.is_empty() && !tag.iter().any(u8::is_ascii_whitespace);
    let fields =
        || Fields { format: Some(Format::Bsd), ..Fields::new(Some(tag), digest, &rest[..close]) };
    is_tag.then(fields)
}

/// `SHA256: HEX`, or a digest with spaces between its bytes.
fn bare(line: &[u8]) -> Option<Fields<'_>> {
    if is_digest(line) {
        return Some(Fields::new(None, line, b""));
    }
    let (tag, digest) = split_once(line, b":").or(split_once(line, b"="))?;
    let tag = tag.trim_ascii();
    (is_digest(digest) && method_of(tag).is_some()).then(|| Fields::new(Some(tag), digest, b""))
}

/// `ed2k://|file|NAME|SIZE|HEX|/`
fn ed2k_link(line: &[u8]) -> Option<Fields<'_>> {
    let mut parts = line.strip_prefix(b"ed2k://|file|")?.split(|&byte| byte == b'|');
    let (name, size, digest) = (parts.next()?, number(parts.next()?)?, parts.next()?);
    Some(Fields { size: Some(size), ..Fields::new(Some(b"ed2k"), digest, name) })
}

/// `NAME  HEX  HEX`, as RHash writes several digests.
fn name_first(line: &[u8]) -> Option<Fields<'_>> {
    let mut name = line.trim_ascii_end();
    let mut digests = Vec::new();
    while let Some(gap) = memchr::memmem::rfind(name, b"  ")
        && is_digest(&name[gap + 2..])
    {
        digests.push((None, &name[gap + 2..]));
        name = &name[..gap];
    }
    digests.reverse();
    (!digests.is_empty()).then(|| Fields { name: name.to_vec(), digests, ..Fields::default() })
}

/// Tells a damaged entry from a title, for a line that [`split`] does not take.
pub(super) fn damage(line: &[u8], is_unfinished: bool) -> Option<Damage> {
    let line = line.trim_ascii();
    let line = line.strip_prefix(b"\\").unwrap_or(line);
    let (word, rest) = first_word(line);
    let has_mark = rest.starts_with(b"  ") || rest.starts_with(b" *");
    if !word.is_empty() && word.iter().all(u8::is_ascii_hexdigit) {
        // A date or a word such as "decade" is a title, unless it stands where a digest would.
        let is_mixed =
            word.iter().any(u8::is_ascii_digit) && word.iter().any(u8::is_ascii_alphabetic);
        let is_cut_off = rest.is_empty() && (is_unfinished || is_mixed);
        if is_cut_off || word.len() >= 16 || word.len() >= 6 && has_mark {
            return Some(Damage::Length { digits: word.len(), method: None });
        }
    }
    if is_mostly_hex(word) || word.len() >= SHORTEST && has_mark {
        return Some(Damage::NotHex);
    }
    if let Some((tag, rest)) = split_once(line, b"(").or(is_unfinished.then_some((line, b"")))
        && (is_unfinished || !rest.contains(&b')'))
        && method_of(tag.trim_ascii()).is_some()
    {
        return Some(Damage::NoDigest);
    }
    holds_stray_digest(line).then_some(Damage::Malformed)
}

/// Whether some word resembles a digest, and is not cited as a commit, a key or a link.
fn holds_stray_digest(line: &[u8]) -> bool {
    let mut is_cited = false;
    line.split(|&byte| byte == b' ').filter(|&word| word != b"=").any(|word| {
        let mut pieces = word.split(|byte| b"\t-/,;:\"()=|".contains(byte));
        let is_stray = !is_cited
            && !word.starts_with(b"http")
            && (holds_digest(word) || pieces.any(is_mostly_hex));
        let label = word.strip_suffix(b":").unwrap_or(word);
        let label = label.strip_prefix(b"(").unwrap_or(label);
        let citations = ["commit", "revision", "git", "key", "fingerprint"];
        is_cited = citations.iter().any(|known| label.eq_ignore_ascii_case(known.as_bytes()));
        is_stray
    })
}

fn is_mostly_hex(word: &[u8]) -> bool {
    let digits = word.iter().filter(|byte| byte.is_ascii_hexdigit()).count();
    digits >= 24 && digits * 4 >= word.len() * 3
}

pub(super) fn holds_digest(text: &[u8]) -> bool {
    text.split(|byte| !byte.is_ascii_hexdigit()).any(|run| run.len() >= SHORTEST)
}

/// Hex that is long enough, and perhaps an ETag's part count.
pub(super) fn is_digest(text: &[u8]) -> bool {
    let text = plain(text);
    let digits = text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    digits >= SHORTEST && matches!(text[digits..], [] | [b'-', b'0'..=b'9', ..])
}

/// The text up to its first blank, and the rest.
pub(super) fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(memchr::memchr2(b' ', b'\t', text).unwrap_or(text.len()))
}

pub(super) fn split_once<'t>(text: &'t [u8], mark: &[u8]) -> Option<(&'t [u8], &'t [u8])> {
    memchr::memmem::find(text, mark).map(|at| (&text[..at], &text[at + mark.len()..]))
}

pub(super) fn number(text: &[u8]) -> Option<u64> {
    str::from_utf8(text).ok()?.parse().ok()
}
