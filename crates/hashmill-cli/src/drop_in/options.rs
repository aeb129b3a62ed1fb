//! md5sum's options, with the grammar and the words of glibc's `getopt_long`.

use hashmill::Algorithm;
use std::ffi::OsString;
use std::io::{self, Write};

pub(super) enum Request {
    Work(Options),
    Help,
    Version,
}

#[derive(Default)]
pub(super) struct Options {
    /// Never empty.
    pub(super) files: Vec<OsString>,
    pub(super) binary: Option<bool>,
    pub(super) tag: bool,
    pub(super) zero: bool,
    pub(super) check: bool,
    pub(super) ignore_missing: bool,
    pub(super) strict: bool,
    pub(super) verbosity: Verbosity,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Verbosity {
    Status,
    Quiet,
    #[default]
    Normal,
    Warn,
}

#[derive(Clone, Copy)]
enum Flag {
    Check,
    IgnoreMissing,
    Say(Verbosity),
    Strict,
    Tag,
    Zero,
    Binary(bool),
    Help,
    Version,
}

/// In the order in which md5sum lists the meanings of an ambiguous prefix.
const FLAGS: [(&str, Option<u8>, Flag, &str); 12] = [
    ("check", Some(b'c'), Flag::Check, "verify the files that each FILE lists"),
    ("ignore-missing", None, Flag::IgnoreMissing, "with -c: pass over files that do not exist"),
    ("quiet", None, Flag::Say(Verbosity::Quiet), "with -c: print no OK lines"),
    ("status", None, Flag::Say(Verbosity::Status), "with -c: print no results"),
    ("warn", Some(b'w'), Flag::Say(Verbosity::Warn), "with -c: report each malformed line"),
    ("strict", None, Flag::Strict, "with -c: fail on any malformed line"),
    ("tag", None, Flag::Tag, "print BSD-style lines"),
    ("zero", Some(b'z'), Flag::Zero, "end lines with NUL, and do not escape names"),
    ("binary", Some(b'b'), Flag::Binary(true), "put * before each name; the digest is the same"),
    ("text", Some(b't'), Flag::Binary(false), "put a space before each name (the default)"),
    ("help", None, Flag::Help, "print this help"),
    ("version", None, Flag::Version, "print the version"),
];

/// The error is a message, which may quote an argument that is not UTF-8.
pub(super) fn read(arguments: Vec<OsString>) -> Result<Request, Vec<u8>> {
    let mut options = Options::default();
    let operand_ends_flags = std::env::var_os("POSIXLY_CORRECT").is_some();
    let mut arguments = arguments.into_iter();
    for argument in arguments.by_ref() {
        let flags = match argument.as_encoded_bytes() {
            b"--" => break,
            [b'-', b'-', name @ ..] => vec![long_flag(name)?],
            [b'-', letters @ ..] if !letters.is_empty() => {
                letters.iter().copied().map(short_flag).collect::<Result<_, _>>()?
            }
            _ => {
                options.files.push(argument);
                if operand_ends_flags { break } else { continue }
            }
        };
        for flag in flags {
            match flag {
                Flag::Check => options.check = true,
                Flag::IgnoreMissing => options.ignore_missing = true,
                Flag::Say(verbosity) => options.verbosity = verbosity,
                Flag::Strict => options.strict = true,
                Flag::Tag => (options.tag, options.binary) = (true, Some(true)),
                Flag::Zero => options.zero = true,
                Flag::Binary(binary) => options.binary = Some(binary),
                Flag::Help => return Ok(Request::Help),
                Flag::Version => return Ok(Request::Version),
            }
        }
    }
    options.files.extend(arguments);
    if options.files.is_empty() {
        options.files.push("-".into());
    }
    match options.conflict() {
        Some(problem) => Err(problem.into_bytes()),
        None => Ok(Request::Work(options)),
    }
}

fn short_flag(letter: u8) -> Result<Flag, Vec<u8>> {
    let known = FLAGS.iter().find(|(_, short, ..)| *short == Some(letter));
    known
        .map(|&(_, _, flag, _)| flag)
        .ok_or_else(|| [&b"invalid option -- '"[..], &[letter, b'\'']].concat())
}

fn long_flag(text: &[u8]) -> Result<Flag, Vec<u8>> {
    let prefix = text.split(|&byte| byte == b'=').next().unwrap_or(text);
    let fitting = FLAGS.iter().filter(|(name, ..)| name.as_bytes().starts_with(prefix));
    match fitting.collect::<Vec<_>>()[..] {
        [] => Err([b"unrecognized option '--", text, b"'"].concat()),
        [&(_, _, flag, _)] if prefix == text => Ok(flag),
        [(name, ..)] => Err(format!("option '--{name}' doesn't allow an argument").into_bytes()),
        ref several => {
            let names: String = several.iter().map(|(name, ..)| format!(" '--{name}'")).collect();
            Err([b"option '--", text, b"' is ambiguous; possibilities:", names.as_bytes()].concat())
        }
    }
}

impl Options {
    fn conflict(&self) -> Option<String> {
        if self.tag && self.binary == Some(false) {
            return Some("--tag does not support --text mode".into());
        }
        let first = |cases: &[(bool, &'static str)]| Some(cases.iter().find(|case| case.0)?.1);
        if self.check {
            let problem = first(&[
                (self.zero, "--zero option is not supported"),
                (self.tag, "--tag option is meaningless"),
                (self.binary.is_some(), "--binary and --text options are meaningless"),
            ])?;
            return Some(format!("the {problem} when verifying checksums"));
        }
        let name = first(&[
            (self.ignore_missing, "ignore-missing"),
            (self.verbosity == Verbosity::Status, "status"),
            (self.verbosity == Verbosity::Warn, "warn"),
            (self.verbosity == Verbosity::Quiet, "quiet"),
            (self.strict, "strict"),
        ])?;
        Some(format!("the --{name} option is meaningful only when verifying checksums"))
    }
}

pub(super) fn print_help(algorithm: Algorithm, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Usage: {algorithm}sum [OPTION]... [FILE]...")?;
    writeln!(
        out,
        "Prints or verifies {} digests. No FILE, or -, is standard input.\n",
        algorithm.tag()
    )?;
    for (name, short, _, help) in FLAGS {
        let short = short.map(|letter| format!("-{},", char::from(letter))).unwrap_or_default();
        writeln!(out, "  {short:3} --{name:15} {help}")?;
    }
    writeln!(out, "\nThis is hashmill, which has more options under its own name.")
}
