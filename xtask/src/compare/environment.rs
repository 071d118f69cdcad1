//! Installs the peers, and writes the inputs that they and `minimax` read.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use minimax_entropy::io::read_file;
use minimax_entropy::{Dataset, Silent, Values, save_samples};

use super::job::{Job, Peer};
use crate::error::Result;
use crate::sources::{DataSources, LoadedData};
use crate::tools::{build_minimax, prepare_python, resolve_checkout_path, run_command};

/// An optional peer, which is in a directory `peers` next to the data directory.
const EXTERNAL_SCRIPT_NAME: &str = "tree_numpy.py";
/// The maximum shape of `hundred.npy`.
const SUBSET_NEURON_COUNT: usize = 100;
const SUBSET_FRAME_COUNT: usize = 4500;

/// The programs and the inputs of a comparison.
pub(super) struct Environment {
    /// The directory of the inputs, which is every program's working directory.
    pub input_directory: PathBuf,
    minimax_path: PathBuf,
    python_path: PathBuf,
    external_script_path: Option<PathBuf>,
}

impl Environment {
    /// Builds `minimax`, installs the peers of `jobs`, and writes their inputs.
    pub fn prepare(sources: &DataSources, jobs: &[&Job]) -> Result<Self> {
        if jobs.iter().flat_map(|job| job.peers).any(Peer::is_r_script) {
            install_r_packages()?;
        }
        let external_script_path = sources.data_directory.as_ref().and_then(|directory| {
            directory.join("../peers").join(EXTERNAL_SCRIPT_NAME).canonicalize().ok()
        });
        let environment = Self {
            input_directory: resolve_checkout_path("target/compare"),
            minimax_path: build_minimax()?,
            python_path: prepare_python(
                "peers",
                &["--requirement", "xtask/peers/requirements.txt"],
            )?,
            external_script_path,
        };
        fs::create_dir_all(&environment.input_directory)?;
        if let Some(data_directory) = &sources.data_directory {
            environment.copy_data_files(data_directory, jobs)?;
        }
        environment.write_neurons(sources)?;
        run_command(&mut environment.create_peer_command(&Peer::new("", "simulate.py")))?;
        Ok(environment)
    }

    fn copy_data_files(&self, data_directory: &Path, jobs: &[&Job]) -> Result<()> {
        for relative_path in jobs.iter().flat_map(|job| job.data_files).map(Path::new) {
            let Some(file_name) = relative_path.file_name() else { continue };
            let content = read_file(&data_directory.join(relative_path))?;
            fs::write(self.input_directory.join(file_name), content)?;
        }
        Ok(())
    }

    /// Writes all neurons to `neurons.npy`, a subset to `hundred.npy`, and the subset's GSP model
    /// to `hundred`.
    fn write_neurons(&self, sources: &DataSources) -> Result<()> {
        let LoadedData { data, description } = sources.load_neurons()?;
        println!("The neurons: {description}\n");
        save_samples(&data, &self.input_directory.join("neurons.npy"), &Silent)?;
        let Values::Binary(samples, coding) = data.values() else {
            return Err("the recording of neurons is not binary".into());
        };
        let neurons: Vec<usize> = (0..samples.variables().min(SUBSET_NEURON_COUNT)).collect();
        let frames = 0..samples.samples().min(SUBSET_FRAME_COUNT);
        let subset = Values::Binary(samples.select(&neurons, &[frames]), *coding);
        let subset_path = self.input_directory.join("hundred.npy");
        save_samples(&Dataset::with_index_names(subset)?, &subset_path, &Silent)?;
        run_command(&mut self.create_minimax_command("fit hundred.npy --edges all -o hundred"))?;
        Ok(())
    }

    /// Returns whether the script of `peer` is available.
    pub fn has_peer(&self, peer: &Peer) -> bool {
        peer.script_name() != EXTERNAL_SCRIPT_NAME || self.external_script_path.is_some()
    }

    /// Creates the command `minimax ARGUMENTS --json`, from space-separated `arguments`.
    pub fn create_minimax_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.minimax_path);
        command.args(arguments.split(' ')).arg("--json").current_dir(&self.input_directory);
        command
    }

    /// Creates the command that runs the script of `peer`.
    pub fn create_peer_command(&self, peer: &Peer) -> Command {
        let script_path = match (peer.script_name(), &self.external_script_path) {
            (EXTERNAL_SCRIPT_NAME, Some(path)) => path.clone(),
            (script_name, _) => resolve_checkout_path("xtask/peers").join(script_name),
        };
        let interpreter = if peer.is_r_script() { Path::new("Rscript") } else { &self.python_path };
        let mut command = Command::new(interpreter);
        command.arg(script_path).args(peer.command_line.split(' ').skip(1));
        command.current_dir(&self.input_directory);
        // These variables would restrict OpenBLAS to the kernels of an older processor.
        command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        command
    }
}

/// Installs Debian's packages of the R peers, unless R can load them already.
fn install_r_packages() -> Result<()> {
    const INSTALL_SCRIPT: &str = "apt-get update -qq && \
        apt-get install -y -qq --no-install-recommends r-cran-glasso r-cran-qgraph";
    let probe = Command::new("Rscript").args(["-e", "library(glasso); library(qgraph)"]).output();
    if probe.is_ok_and(|output| output.status.success()) {
        return Ok(());
    }
    println!("Installing the R peers as root: {INSTALL_SCRIPT}");
    let is_root = run_command(Command::new("id").arg("-u"))?.trim() == "0";
    let launcher = if is_root { "env" } else { "sudo" };
    run_command(Command::new(launcher).args(["sh", "-c", INSTALL_SCRIPT]))
        .map_err(|cause| format!("{cause}; install R with glasso and qgraph, and try again"))?;
    Ok(())
}
