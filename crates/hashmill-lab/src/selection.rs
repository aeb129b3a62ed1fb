//! Which kernels a command looks at.

use anyhow::{Result, ensure};
use hashmill::{Algorithm, Kernel};

#[derive(clap::Args)]
pub struct Selection {
    /// Algorithms [default: all]
    #[arg(value_name = "ALGO", value_delimiter = ',')]
    algorithms: Vec<Algorithm>,
    /// Only the kernels whose names contain one of these
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    kernel: Vec<String>,
}

impl Selection {
    /// The available kernels of each algorithm that has any. Without `--kernel`, `usual` chooses.
    pub fn kernels(&self, usual: fn(Kernel) -> bool) -> Result<Vec<Vec<Kernel>>> {
        let is_chosen = |kernel: &Kernel| match self.kernel.as_slice() {
            [] => usual(*kernel),
            texts => texts.iter().any(|text| kernel.name().contains(text)),
        };
        let algorithms = if self.algorithms.is_empty() { Algorithm::ALL } else { &self.algorithms };
        let mut groups = Vec::new();
        for algorithm in algorithms {
            let (kernels, missing): (Vec<_>, Vec<_>) =
                algorithm.kernels().filter(is_chosen).partition(|kernel| kernel.is_available());
            if !missing.is_empty() {
                let names: Vec<_> = missing.iter().map(|kernel| kernel.name()).collect();
                eprintln!("{algorithm}: skipped, not available on this CPU: {}", names.join(", "));
            }
            groups.extend((!kernels.is_empty()).then_some(kernels));
        }
        ensure!(
            !groups.is_empty(),
            "no available kernel matches --kernel {}; `hashmill --list` names them",
            self.kernel.join(",")
        );
        Ok(groups)
    }
}

/// `one`, `many`, both or neither.
pub fn default_for(kernel: Kernel) -> Vec<&'static str> {
    let defaults = [("one", kernel.is_default_for_one()), ("many", kernel.is_default_for_many())];
    defaults.iter().filter(|(_, is)| *is).map(|(work, _)| *work).collect()
}
