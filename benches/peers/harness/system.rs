//! The memory of this process. Only Linux tells; elsewhere figures are NaN.

use std::fs;
use std::hint::black_box;

/// Makes the allocator keep what a search frees, as in a program that has run
/// for a while. Otherwise every search would fault its pages in again.
///
/// glibc maps large blocks one by one, and unmaps them when they are freed.
/// Once it has freed such a block, of at most 32 MiB, it serves all smaller
/// ones from its heap, and lets twice that size lie free there.
pub fn warm_allocator() {
    let block = Vec::<u8>::with_capacity(31 << 20);
    drop(black_box(block));
}

pub fn reset_peak() {
    _ = fs::write("/proc/self/clear_refs", "5");
}

pub fn resident_bytes() -> f64 {
    status_bytes("VmRSS:").unwrap_or(f64::NAN)
}

pub fn peak_bytes() -> f64 {
    status_bytes("VmHWM:").unwrap_or(f64::NAN)
}

pub fn page_faults() -> f64 {
    minor_faults().unwrap_or(f64::NAN)
}

fn status_bytes(field: &str) -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    let kibibytes: f64 = value.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0)
}

fn minor_faults() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    // The program's name is in brackets, and may hold spaces.
    let (_, after_name) = stat.rsplit_once(')')?;
    after_name.split_whitespace().nth(7)?.parse().ok()
}
