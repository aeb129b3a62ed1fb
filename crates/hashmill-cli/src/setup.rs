//! The engine, set up as the options say. Every mode starts here.

use crate::Abort;
use crate::args::Args;
use crate::exclude::Exclusions;
use hashmill::{Algorithm, Kernel};
use hashmill_files::FileHasher;

/// The methods that `-a` names, each once; none without `-a`.
pub(crate) fn methods(args: &Args) -> Result<Vec<Algorithm>, Abort> {
    let mut methods = Vec::new();
    for name in &args.algorithms {
        let method = name.trim().parse()?;
        if !methods.contains(&method) {
            methods.push(method);
        }
    }
    Ok(methods)
}

/// A hasher that heeds `--kernel`, `--threads` and `--sequential`.
pub(crate) fn hasher(args: &Args, methods: &[Algorithm]) -> Result<FileHasher, Abort> {
    let mut hasher = match args.kernels.is_empty() {
        true => FileHasher::new(methods),
        false => FileHasher::with_kernels(&kernels(&args.kernels, methods)?)?,
    };
    if let Some(threads) = args.threads {
        hasher = hasher.threads(threads);
    }
    Ok(hasher)
}

/// The walk that `--follow-links` and `--exclude` describe.
pub(crate) fn walk(args: &Args) -> Result<Option<Exclusions>, Abort> {
    Exclusions::new(&args.exclude)
}

fn kernels(names: &[String], methods: &[Algorithm]) -> Result<Vec<Kernel>, Abort> {
    let (given, wanted) = (names.len(), methods.len());
    if given != 1 && given != wanted {
        return Err(Abort::Usage(format!(
            "--kernel takes one name, or one for each algorithm: got {given} for {wanted}"
        )));
    }
    let pairs = methods.iter().zip(names.iter().cycle());
    pairs.map(|(algorithm, name)| Ok(algorithm.kernel(name.trim())?)).collect()
}
