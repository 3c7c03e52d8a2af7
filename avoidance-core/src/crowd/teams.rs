//! What two characters are to each other.

/// One character's side of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Teams {
    pub own: u32,
    pub collides_with: u32,
    pub yields_to: u32,
    pub is_immovable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pair {
    Passes,
    Blocks,
    Yields,
}

impl Teams {
    pub const YIELDING: Self = Self {
        own: 1,
        collides_with: u32::MAX,
        yields_to: u32::MAX,
        is_immovable: false,
    };

    #[inline]
    pub const fn meet(&self, other: &Self) -> Pair {
        let yields = self.yields_to & other.own != 0 && other.yields_to & self.own != 0;
        if self.collides_with & other.own == 0 || other.collides_with & self.own == 0 {
            Pair::Passes
        } else if yields && !(self.is_immovable && other.is_immovable) {
            Pair::Yields
        } else {
            Pair::Blocks
        }
    }
}
