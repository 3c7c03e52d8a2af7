//! Scene builders for this project's own backends, each behind the feature of its name: `parry`,
//! `rapier`, `avian` or `avian-0-8`. `shape` needs `parry`.

#[cfg(feature = "avian")]
pub mod avian;
#[cfg(feature = "avian-0-8")]
pub mod avian_0_8;
#[cfg(feature = "parry")]
pub mod parry;
#[cfg(feature = "rapier")]
pub mod rapier;
#[cfg(feature = "parry")]
pub mod shape;

#[cfg(feature = "avian")]
pub use avian::Avian;
#[cfg(feature = "parry")]
use avoidance_parry::parry3d;
#[cfg(feature = "parry")]
pub use parry::Parry;
#[cfg(feature = "rapier")]
pub use rapier::Rapier;
