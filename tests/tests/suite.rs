//! The whole suite on this project's backends.

use avoidance_conformance::backends;

avoidance_conformance::suite!(
    backends::Parry,
    backends::Rapier,
    #[cfg(feature = "avian")]
    backends::Avian,
    #[cfg(feature = "avian-0-8")]
    backends::avian_0_8::Avian,
);
