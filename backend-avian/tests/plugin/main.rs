//! The plugin in headless apps, on each avian version that is switched on.

// `cases/` is one source, compiled once for each avian version.
#![allow(clippy::duplicate_mod)]

#[cfg(feature = "avian-0-7")]
#[path = "."]
mod v0_7 {
    use avoidance_avian::v0_7 as version;
    mod cases;
}

#[cfg(feature = "avian-0-8")]
#[path = "."]
mod v0_8 {
    use avoidance_avian::v0_8 as version;
    mod cases;
}
