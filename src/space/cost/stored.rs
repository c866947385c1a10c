//! How costs are written to files.

#[doc(hidden)]
pub trait Stored: Sized {
    /// `None` for a cost that files cannot hold.
    const FILE_FORM: Option<FileForm<Self>>;
}

#[derive(Debug)]
pub struct FileForm<C> {
    pub to_bits: fn(C) -> u128,
    pub from_bits: fn(u128) -> C,
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Stored for $integer {
            const FILE_FORM: Option<FileForm<Self>> = Some(FileForm {
                to_bits: |cost| cost as u128,
                from_bits: |bits| bits as Self,
            });
        }
    )*};
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Stored for $float {
            const FILE_FORM: Option<FileForm<Self>> = Some(FileForm {
                to_bits: |cost| cost.to_bits().into(),
                from_bits: |bits| Self::from_bits(bits as _),
            });
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
floats!(f32 f64);
