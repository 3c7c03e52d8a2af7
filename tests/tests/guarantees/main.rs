//! What the suite cannot say of one backend at a time: that it bites, that the core needs no more
//! than the contract, that the backends agree, and what a move costs.

/// Makes a test for each of our backends from `fn name<B: Backend>()`.
macro_rules! on_each_backend {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            use avoidance_conformance::backends::{Parry, Rapier};

            #[test]
            fn parry() {
                super::$name::<Parry>();
            }

            #[test]
            fn rapier() {
                super::$name::<Rapier>();
            }

            #[cfg(feature = "avian")]
            #[test]
            fn avian() {
                super::$name::<avoidance_conformance::backends::Avian>();
            }
        }
    )+};
}

#[path = "../common/engines.rs"]
mod engines;

mod agreement;
mod allocation;
mod awkward;
mod batch;
mod broken;
mod character_budgets;
mod core_shapes;
mod doorway;
mod extremes;
mod faults;
mod listing;
mod moving_worlds;
mod parry_platforms;
mod promise;
mod query_counts;
mod replay;
mod soaks;
mod twisted;
mod walk;
mod yielding;
