//! Where a backend keeps what lies near one character, from tick to tick.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt::{self, Debug};

/// A backend's own cache for one character. It is never state: no answer depends on it, and a clone is empty.
///
/// The controller keeps one for each character, and passes it to
/// [`focus_with`](super::PhysicsQuery::focus_with).
#[derive(Default)]
pub struct Patch(Option<Box<dyn Any + Send + Sync>>);

impl Patch {
    /// What the backend has kept. It is the default at first, and after a backend that keeps another type.
    #[inline]
    pub fn contents<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        self.0.take_if(|it| !it.is::<T>());
        let kept = self.0.get_or_insert_with(|| Box::<T>::default());
        kept.downcast_mut().expect("any other type was dropped")
    }
}

impl Clone for Patch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Patch")
    }
}
