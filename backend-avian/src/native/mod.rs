//! The core's types under the same names, but taking and giving Bevy's own vectors, which in Bevy 0.19 are of
//! another version of glam.
//!
//! Each wraps the core's value and dereferences to it, so only what has a vector is restated.

/// Declares a wrapper of a core type, with the conversions both ways.
macro_rules! wrapper {
    ($(#[$attribute:meta])* $name:ident $(<$id:ident>)? ($core:ty)) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name $(<$id = super::super::bevy::ecs::entity::Entity>)? ($core);

        impl $(<$id>)? std::ops::Deref for $name $(<$id>)? {
            type Target = $core;

            #[inline]
            fn deref(&self) -> &$core {
                &self.0
            }
        }

        impl $(<$id>)? From<$core> for $name $(<$id>)? {
            #[inline]
            fn from(core: $core) -> Self {
                Self(core)
            }
        }

        impl $(<$id>)? From<$name $(<$id>)?> for $core {
            #[inline]
            fn from(wrapper: $name $(<$id>)?) -> Self {
                wrapper.0
            }
        }
    };
}

mod character;
mod mover;

pub use character::{Character, CharacterState, Gravity, Input, Stepped};
pub use mover::{CapsuleShape, Moved, Mover};
