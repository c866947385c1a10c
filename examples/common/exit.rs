//! How a run ends: with its whole output, or with one message and none of it.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use statesearch::ErrorKind;
use statesearch::spaces::InputError;

/// Why there is no answer.
pub enum Failure {
    /// Exit status 2, which clap also gives to bad arguments.
    BadInput(String),
    /// Exit status 3.
    Limit(String),
    /// Exit status 1.
    Other(String),
}

impl Failure {
    pub fn out_of_time() -> Self {
        Self::Limit("the search reached the time limit; raise --time".into())
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<statesearch::Error> for Failure {
    fn from(error: statesearch::Error) -> Self {
        Self::from(&error)
    }
}

impl From<&statesearch::Error> for Failure {
    fn from(error: &statesearch::Error) -> Self {
        match error.kind() {
            ErrorKind::MemoryLimit => Self::Limit(format!("{error}; raise --memory")),
            // The library's message gives the time that was left for the last of a run's searches.
            ErrorKind::TimeLimit => Self::out_of_time(),
            ErrorKind::StateLimit | ErrorKind::Cancelled | ErrorKind::Exhausted => {
                Self::Limit(format!("{error:#}"))
            }
            _ => Self::Other(format!("{error:#}")),
        }
    }
}

/// Tells the user, on standard error, something that the answer alone would hide.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "note: {message}");
}

/// Prints the lines of output or the failure, and gives the exit status.
pub fn finish(outcome: Result<Vec<String>, Failure>) -> ExitCode {
    let (status, message) = match outcome.and_then(print) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Other(message)) => (1, message),
        Err(Failure::BadInput(message)) => (2, message),
        Err(Failure::Limit(message)) => (3, message),
    };
    // `eprintln!` would panic on a closed pipe.
    let _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(status)
}

fn print(lines: Vec<String>) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{}", lines.join("\n")) {
        // A reader such as `head` may leave once it has what it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot write the answer: {error}")))
        }
        _ => Ok(()),
    }
}
