//! The `avoid` command line.

use std::io::{self, Write};
use std::process::ExitCode;

use avoidance_tool::commands::{Error, Outcome, run, soak, tour};
use clap::{Parser, Subcommand};

use crate::compare;

/// Tries the avoidance capsule mover on scenes and levels.
///
/// With no command, it walks a built-in level on every backend compiled in, prints how they agree,
/// and writes a picture.
#[derive(Debug, Parser)]
#[command(name = "avoid", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 all held, 1 a promise or expectation failed, 2 bad input.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    tour: tour::Options,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Options),
    Soak(soak::Options),
    Compare(compare::Options),
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match &arguments.command {
        None => tour::execute(&arguments.tour),
        Some(Command::Run(options)) => run::execute(options),
        Some(Command::Soak(options)) => soak::execute(options),
        Some(Command::Compare(options)) => compare::run(options, &mut io::stdout())
            .map(Outcome::of)
            .map_err(Error::from),
    };
    match outcome {
        Ok(Outcome::Held) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
    }
}
