//! The backends that `--backend` names.

use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends;
use clap::ValueEnum;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Backend {
    #[default]
    Parry,
    Rapier,
    Avian,
}

impl Backend {
    pub fn engine(self) -> Result<Engine, &'static str> {
        match self {
            Self::Parry => Ok(Engine::of::<backends::Parry>()),
            Self::Rapier => Ok(Engine::of::<backends::Rapier>()),
            #[cfg(feature = "avian")]
            Self::Avian => Ok(Engine::of::<backends::Avian>()),
            #[cfg(not(feature = "avian"))]
            Self::Avian => {
                Err("the avian backend is not compiled in: build with `--features avian`")
            }
        }
    }

    pub fn compiled_in() -> impl Iterator<Item = Engine> {
        (Self::value_variants().iter()).filter_map(|backend| backend.engine().ok())
    }
}
