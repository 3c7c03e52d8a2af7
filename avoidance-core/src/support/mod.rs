//! Small tools that know nothing of capsules.

mod builders;
mod list;
pub(crate) mod math;
#[cfg(feature = "alloc")]
mod sort;
#[cfg(feature = "serde")]
pub(crate) mod stored;

pub(crate) use builders::builders;
pub(crate) use list::List;
#[cfg(feature = "alloc")]
pub(crate) use sort::sort_few;
