//! Converts between Bevy's vectors and the core's, which may come from different versions of glam.

use avoidance_core::glam;

use super::bevy::math::{Quat, Vec3};

/// Converts one of Bevy's values into the core's, bit for bit.
pub trait ToCore {
    /// The core's type.
    type Core;

    /// The same value in the core's type.
    fn to_core(self) -> Self::Core;
}

/// Converts one of the core's values into Bevy's, bit for bit.
pub trait ToBevy {
    /// Bevy's type.
    type Bevy;

    /// The same value in Bevy's type.
    fn to_bevy(self) -> Self::Bevy;
}

macro_rules! convert_by_array {
    ($($name:ident),*) => {$(
        impl ToCore for $name {
            type Core = glam::$name;

            #[inline]
            fn to_core(self) -> glam::$name {
                glam::$name::from_array(self.to_array())
            }
        }

        impl ToBevy for glam::$name {
            type Bevy = $name;

            #[inline]
            fn to_bevy(self) -> $name {
                $name::from_array(self.to_array())
            }
        }
    )*};
}

convert_by_array!(Vec3, Quat);
