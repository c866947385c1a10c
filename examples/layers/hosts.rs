//! The list of a cluster's processes, as text.

use crate::common::{self, at_end};

/// One `host:port` a line. A `#` starts a comment.
pub fn parse(text: &str) -> Result<Vec<String>, String> {
    let mut hosts = Vec::new();
    for mut line in common::lines(text) {
        line.text = line
            .text
            .split_once('#')
            .map_or(line.text, |(before, _)| before);
        let mut words = line.words();
        let Some(word) = words.next() else { continue };
        let (host, port) = word.text.rsplit_once(':').unwrap_or_default();
        if host.is_empty() || !matches!(port.parse::<u16>(), Ok(1..)) {
            return Err(word.fault(
                "this is not host:port, with a port from 1 to 65535; a comment starts with #",
            ));
        }
        if let Some(extra) = words.next() {
            return Err(extra.fault("there is more after the port; write one host:port a line"));
        }
        if hosts.iter().any(|earlier| earlier == word.text) {
            return Err(word.fault(format!(
                "{} is listed twice; each process needs a port of its own",
                word.text
            )));
        }
        hosts.push(word.text.to_owned());
    }
    if hosts.is_empty() {
        return Err(at_end(text, "there is no host; write one host:port a line"));
    }
    Ok(hosts)
}
