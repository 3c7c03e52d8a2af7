//! What the rapier and avian backends rely on in their engines, with the engines really stepping.

// `avian/` is one source, compiled once for each avian version.
#![allow(clippy::duplicate_mod)]

#[macro_use]
mod stepping;
#[macro_use]
mod meeting;
mod probe;
mod rapier;

#[cfg(feature = "avian")]
#[path = "."]
mod avian_0_7 {
    use avoidance_avian::v0_7 as version;
    mod avian;
}

#[cfg(feature = "avian-0-8")]
#[path = "."]
mod avian_0_8 {
    use avoidance_avian::v0_8 as version;
    mod avian;
}
