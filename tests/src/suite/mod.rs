//! The tests that certify a backend: each clause of the query contract on its own, then whole
//! movements from scenario files and in seeded random worlds.
//!
//! [`suite!`](crate::suite!) makes a named test of each. [`report`] runs them all and counts.

mod case;
mod contract;
mod exam;
mod fault;
mod harness;
mod random;
mod scenarios;
mod specimens;

pub use case::{Case, Report, cases, check, report};
pub use fault::Fault;
#[doc(hidden)]
pub use harness::main;
pub use random::random_world;
pub use scenarios::scenarios;

/// Stamps out a named test for each contract clause, scenario and random world, on each
/// [`Backend`](crate::Backend) given: `avoidance_conformance::suite!(MyBackend);`
///
/// The line is the `main` of a test file, which needs its own entry in `Cargo.toml`:
///
/// ```toml
/// [[test]]
/// name = "conformance"
/// harness = false
/// ```
///
/// The tests take the usual filters and flags. Those that need something in
/// [`Backend::LACKS`](crate::Backend::LACKS) are listed as ignored, with what they need. A failure
/// writes a scene file to `target/tmp/conformance`.
#[macro_export]
macro_rules! suite {
    ($($(#[$condition:meta])* $backend:ty),+ $(,)?) => {
        fn main() -> ::std::process::ExitCode {
            $crate::suite::main(
                &[$($(#[$condition])* $crate::backend::Engine::of::<$backend>()),+],
                ::std::option_env!("CARGO_TARGET_TMPDIR"),
            )
        }

        // Only the standard harness compiles this. It would ignore `main`, and pass with no tests.
        #[test]
        fn the_suite_has_its_own_harness() {
            ::std::panic!(
                "the suite did not run: in Cargo.toml, add [[test]] with name = {:?} and harness = false",
                ::std::env!("CARGO_CRATE_NAME"),
            );
        }
    };
}
