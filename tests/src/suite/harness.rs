//! Runs the cases as tests. The standard harness cannot list a test as skipped at run time.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use super::{Case, Fault, cases};
use crate::backend::Engine;

/// The body of [`suite!`](crate::suite!). Failures are written under `scratch`.
pub fn main(engines: &[Engine], scratch: Option<&str>) -> ExitCode {
    let folder = (scratch.map_or_else(std::env::temp_dir, PathBuf::from)).join("conformance");
    let mut trials = Vec::new();
    for &engine in engines {
        let cases = cases(engine).into_iter();
        trials.extend(cases.map(|case| trial(case, engine, folder.clone())));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(case: Case, engine: Engine, folder: PathBuf) -> Trial {
    let name = format!("{}::{}", engine.name(), case.name());
    let is_skipped = !case.missing().is_empty();
    let title = match is_skipped {
        true => format!("{name} (skipped: lacks {:?})", case.missing()),
        false => name.clone(),
    };
    let run = move || {
        let explained = |fault: Box<Fault>| explain(&fault, &folder, &name).into();
        case.run().map_err(explained)
    };
    Trial::test(title, run).with_ignored_flag(is_skipped)
}

fn explain(fault: &Fault, folder: &Path, name: &str) -> String {
    let stem = name.replace("::", "-").replace(['/', '\\', ':'], "_");
    match fault.write(folder, &stem) {
        Ok(scene) => {
            let scene = scene.display();
            format!("{fault}\nscene:    {scene}\npicture:  avoid run {scene} --svg fault.svg")
        }
        Err(error) => format!("{fault}\ncannot write to {}: {error}", folder.display()),
    }
}
