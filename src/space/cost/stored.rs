//! How costs are written to files.

#[doc(hidden)]
pub trait Stored: Sized {
    fn to_stored(self) -> u128;
    fn from_stored(bits: u128) -> Self;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Stored for $integer {
            fn to_stored(self) -> u128 {
                self as u128
            }

            fn from_stored(bits: u128) -> Self {
                bits as Self
            }
        }
    )*};
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Stored for $float {
            fn to_stored(self) -> u128 {
                self.to_bits().into()
            }

            fn from_stored(bits: u128) -> Self {
                Self::from_bits(bits as _)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
floats!(f32 f64);
