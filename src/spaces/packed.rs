//! The codes of the ready-made spaces.

/// Makes a `Ranked` space `Packed`, with the rank as the code.
macro_rules! packed_by_rank {
    ($space:ty, $code:ty, |$this:ident| $identity:expr) => {
        impl $crate::space::Packed for $space {
            type Code = $code;

            fn identity(&self) -> String {
                let $this = self;
                $identity
            }

            #[inline]
            fn pack(&self, state: &Self::State) -> $code {
                self.rank(state) as $code
            }

            #[inline]
            fn unpack(&self, code: $code) -> Self::State {
                self.unrank(code.into())
            }
        }
    };
}

pub(super) use packed_by_rank;
