/// Placeholder.
#[derive(Debug)]
pub struct OnDisk;
