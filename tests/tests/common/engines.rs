//! Our backends, as far as this build has them.

use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends;

pub const ENGINES: &[Engine] = &[
    Engine::of::<backends::Parry>(),
    Engine::of::<backends::Rapier>(),
    #[cfg(feature = "avian")]
    Engine::of::<backends::Avian>(),
];
