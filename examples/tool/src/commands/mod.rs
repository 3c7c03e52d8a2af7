//! The commands of `avoid`. Each has its options, and a function that carries them out.

mod engines;
mod output;
pub mod run;
pub mod soak;
pub mod tour;

/// Why a command could not do its work. The exit status is then 2.
pub type Error = Box<dyn std::error::Error>;

/// How a command that did its work came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Exit status 0.
    Held,
    /// A promise or an expectation failed: exit status 1.
    Failed,
}

impl Outcome {
    /// `Held` if all held.
    pub fn of(all_held: bool) -> Self {
        if all_held { Self::Held } else { Self::Failed }
    }
}
