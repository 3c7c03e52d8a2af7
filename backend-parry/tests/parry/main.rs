//! Queries against parry's shapes, and the stand-alone world.
#![cfg(feature = "parry-0-31")]

mod character;
mod convex;
mod culling;
mod custom;
mod dense;
mod edits;
mod patch;
mod random;

#[path = "."]
mod v0_31 {
    use avoidance_parry::v0_31 as version;

    mod scenes;
}

#[cfg(feature = "parry-0-27")]
#[path = "."]
mod v0_27 {
    use avoidance_parry::v0_27 as version;

    // One source serves both versions, so it is meant to be compiled twice.
    #[allow(clippy::duplicate_mod)]
    mod scenes;
}
