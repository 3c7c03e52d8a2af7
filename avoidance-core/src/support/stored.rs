//! Stored forms that can grow.
//!
//! A type's first form names no version, and formats such as postcard go by position. So a later form
//! starts with a mark where the first has its first field, and then names its version as an enum's
//! variant. A new version is a new variant at the end, and the layout before it moves to the type's
//! migrations.

use core::fmt;
use core::marker::PhantomData;

use glam::Vec3;
use serde::de::value::{BytesDeserializer, MapAccessDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// No valid setting is negative, and no position or velocity comes near this.
pub(crate) const MARK: f32 = -1e38;

/// The field that follows the mark, and holds the value under the name of its version.
const VERSIONED: &str = "versioned";

/// The first field of a first form, in whose place a later form has the mark.
pub(crate) trait Mark: Serialize + DeserializeOwned {
    fn mark() -> Self;
    fn is_mark(&self) -> bool;
}

impl Mark for f32 {
    fn mark() -> Self {
        MARK
    }

    fn is_mark(&self) -> bool {
        *self == MARK
    }
}

impl Mark for Vec3 {
    fn mark() -> Self {
        Self::splat(MARK)
    }

    fn is_mark(&self) -> bool {
        self.x.is_mark()
    }
}

/// A type whose stored form has versions.
pub(crate) trait Stored: Sized {
    const NAME: &str;
    /// The names that it reads. A format that goes by position reads at most as many fields.
    const FIELDS: &[&str];
    type First: Mark;
    /// An enum of the versions after the first.
    type Versions: Serialize + DeserializeOwned;

    fn to_latest(&self) -> Self::Versions;

    fn from_version(version: Self::Versions) -> Self;

    /// Reads the rest of the first form, by position.
    fn unmarked_by_position<'de, A: SeqAccess<'de>>(
        first: Self::First,
        rest: Rest<A>,
    ) -> Result<Self, A::Error>;

    /// Reads a form without a mark, by name. It must ignore the names that it does not know.
    fn unmarked_by_name<'de, D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error>;
}

/// Implements serde's traits for a [`Stored`] type. Settings pass the layout that is their text:
/// people edit that, and names with defaults need no version.
macro_rules! impl_serde {
    ($type:ty $(, text = $text:ty)?) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $(if serializer.is_human_readable() {
                    return <$text>::serialize(self, serializer);
                })?
                $crate::support::stored::write(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::support::stored::read(deserializer)
            }
        }
    };
}

/// Declares a struct, and the names of its fields as its `FIELDS`.
macro_rules! layout {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$own:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        $vis struct $name { $($(#[$own])* $field: $type,)* }

        impl $name {
            $vis const FIELDS: &[&str] = &[$(stringify!($field),)* "mark", "versioned"];
        }
    };
}

pub(crate) use {impl_serde, layout};

pub(crate) fn write<T: Stored, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    let mut form = serializer.serialize_struct(T::NAME, 2)?;
    form.serialize_field("mark", &T::First::mark())?;
    form.serialize_field(VERSIONED, &value.to_latest())?;
    form.end()
}

pub(crate) fn read<'de, T: Stored, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_struct(T::NAME, T::FIELDS, AnyVersion(PhantomData))
}

/// The fields that are still to be read, by position.
pub(crate) struct Rest<A>(A);

impl<'de, A: SeqAccess<'de>> Rest<A> {
    pub fn field<T: Deserialize<'de>>(&mut self) -> Result<T, A::Error> {
        (self.0.next_element()?).ok_or_else(|| de::Error::custom("too few fields"))
    }
}

struct AnyVersion<T>(PhantomData<T>);

impl<'de, T: Stored> Visitor<'de> for AnyVersion<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "struct {}", T::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        let mut rest = Rest(fields);
        let first: T::First = rest.field()?;
        match first.is_mark() {
            true => rest.field().map(T::from_version),
            false => T::unmarked_by_position(first, rest),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        let mut sieve = Sieve {
            fields,
            is_at_versioned: false,
            versioned: None,
        };
        let unmarked = T::unmarked_by_name(MapAccessDeserializer::new(&mut sieve));
        (sieve.versioned).map_or(unmarked, |it| Ok(T::from_version(it)))
    }
}

/// Passes on fields by name, in any order, but keeps the value of [`VERSIONED`].
struct Sieve<A, Versions> {
    fields: A,
    is_at_versioned: bool,
    versioned: Option<Versions>,
}

impl<'de, A: MapAccess<'de>, Versions: DeserializeOwned> MapAccess<'de> for Sieve<A, Versions> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        (self.fields).next_key_seed(Name(seed, &mut self.is_at_versioned))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        if !self.is_at_versioned {
            return self.fields.next_value_seed(seed);
        }
        self.versioned = Some(self.fields.next_value()?);
        seed.deserialize(().into_deserializer())
    }
}

/// Reads a field's name for a seed, and notes whether it is [`VERSIONED`].
struct Name<'a, K>(K, &'a mut bool);

impl<'de, K: DeserializeSeed<'de>> DeserializeSeed<'de> for Name<'_, K> {
    type Value = K::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<K::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl<'de, K: DeserializeSeed<'de>> Visitor<'de> for Name<'_, K> {
    type Value = K::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a field's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<K::Value, E> {
        self.visit_bytes(name.as_bytes())
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<K::Value, E> {
        *self.1 = name == VERSIONED.as_bytes();
        self.0.deserialize(BytesDeserializer::new(name))
    }
}
