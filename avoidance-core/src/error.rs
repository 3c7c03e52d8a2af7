use glam::Vec3;

/// Input that the library refuses. Each names the value at fault, and nothing has moved.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[error("{name} must be finite, but holds {value}")]
    #[non_exhaustive]
    NotFinite {
        /// The argument or setting.
        name: &'static str,
        /// The number, or the vector's component.
        value: f32,
    },
    /// A number is outside what its setting allows.
    #[error("{name} is {value}, but must be {expected}")]
    #[non_exhaustive]
    OutOfRange {
        /// The argument or setting.
        name: &'static str,
        /// The number, or the vector's length.
        value: f32,
        /// What is allowed, in words.
        expected: &'static str,
    },
    /// The thin capsule that is cast would have no radius left.
    #[error("radius is {radius}, but must be above the padding, {padding}")]
    #[non_exhaustive]
    RadiusNotAbovePadding {
        /// The capsule's radius.
        radius: f32,
        /// The configured padding.
        padding: f32,
    },
    /// The height, from tip to tip, leaves no room for the two round ends.
    #[error("height is {height}, but must be at least twice the radius, {radius}")]
    #[non_exhaustive]
    HeightUnderDiameter {
        /// The capsule's height.
        height: f32,
        /// The capsule's radius.
        radius: f32,
    },
    /// A coordinate is so large that neighbouring `f32` values are over half the padding apart.
    #[error("{name} reaches {value}, but f32 is too coarse for the padding from ±{limit} on")]
    #[non_exhaustive]
    TooFar {
        /// The argument, or the point that follows from it.
        name: &'static str,
        /// The magnitude of its largest coordinate.
        value: f32,
        /// The first magnitude that is refused.
        limit: f32,
    },
    /// A character was given classic settings, whose slip cannot follow a floor.
    #[error("a character's mover settings must not be classic")]
    ClassicCharacter,
    /// The crowd has no member with this id, as after it was removed. An id does not know its crowd,
    /// so one from another crowd may name a member of this one.
    #[error("the crowd has no such member")]
    UnknownMember,
    /// The engine no longer has the character's own collider, or that is not of the kind that it needs.
    #[error(
        "the character needs an upright capsule or a ball on a kinematic body that is moved by position"
    )]
    BadCharacterBody,
    /// The bytes are not a whole packed state of a version that this release knows.
    #[error("the bytes are no packed state")]
    BadPackedState,
    /// A shift of the origin would leave a collider's position not finite.
    #[error("the origin is too far from a collider")]
    BadOrigin,
}

#[inline]
pub(crate) fn finite(name: &'static str, value: f32) -> Result<(), Error> {
    if value.is_finite() {
        Ok(())
    } else {
        Err(Error::NotFinite { name, value })
    }
}

#[inline]
pub(crate) fn finite_vector(name: &'static str, vector: Vec3) -> Result<(), Error> {
    // One test for the usual case. A sum that only overflows passes the second.
    if vector.element_sum().is_finite() {
        return Ok(());
    }
    finite_parts(name, vector)
}

#[cold]
fn finite_parts(name: &'static str, vector: Vec3) -> Result<(), Error> {
    (vector.to_array().into_iter()).try_for_each(|value| finite(name, value))
}

/// Checks a finite `value` of which `holds` says whether it is as `expected`.
#[inline]
pub(crate) fn require(
    name: &'static str,
    value: f32,
    holds: bool,
    expected: &'static str,
) -> Result<(), Error> {
    finite(name, value)?;
    if holds {
        return Ok(());
    }
    Err(Error::OutOfRange {
        name,
        value,
        expected,
    })
}

#[inline]
pub(crate) fn positive(name: &'static str, value: f32) -> Result<(), Error> {
    require(name, value, value > 0.0, "above 0")
}

#[inline]
pub(crate) fn not_negative(name: &'static str, value: f32) -> Result<(), Error> {
    require(name, value, value >= 0.0, "0 or more")
}

/// The unit vector along `vector`.
pub(crate) fn direction(name: &'static str, vector: Vec3) -> Result<Vec3, Error> {
    finite_vector(name, vector)?;
    let unit = vector.as_dvec3().try_normalize();
    unit.map(|unit| unit.as_vec3()).ok_or(Error::OutOfRange {
        name,
        value: 0.0,
        expected: "a vector with a length",
    })
}

#[inline]
pub(crate) fn unit(name: &'static str, vector: Vec3) -> Result<(), Error> {
    if vector.is_normalized() {
        return Ok(());
    }
    direction(name, vector)?;
    require(name, vector.length(), false, "of length 1")
}
