use super::{CharacterState, GroundFeature, Input};

impl Input {
    /// The same input, but with its snap if `state` stands in a crease. That is no crest, and without
    /// the snap a walk would creep up its side and fall back, for ever.
    #[inline]
    pub(crate) fn with_snap_in_crease(mut self, state: &CharacterState) -> Self {
        self.snaps |= (state.ground).is_some_and(|it| it.feature == GroundFeature::Crease);
        self
    }
}
