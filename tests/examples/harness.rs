//! Building and running the examples, and the cases to run them on.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs, thread};

use tempfile::TempDir;

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// `cargo test --test examples` does not build the examples, so the first test to need one does.
static BINARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let is_release = env::current_exe()
        .unwrap()
        .starts_with(target.join("release"));
    let (profile, directory) = if is_release {
        ("release", "release")
    } else {
        ("dev", "debug")
    };
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--examples", "--profile", profile, "--target-dir"])
        .arg(target);
    let build = cargo.current_dir(CHECKOUT).output().unwrap();
    assert!(
        build.status.success(),
        "{}",
        String::from_utf8_lossy(&build.stderr)
    );
    target.join(directory).join("examples")
});

/// Starts the example that is the first of `words`, with the others and then `more` as its arguments.
pub fn spawn(words: &str, more: &[&str]) -> Child {
    let mut words = words.split_whitespace();
    let mut command = Command::new(BINARIES.join(words.next().unwrap()));
    command.args(words).args(more).current_dir(CHECKOUT);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub fn run(words: &str, more: &[&str]) -> Outcome {
    Outcome::of(spawn(words, more))
}

/// Runs an example with `input` on its standard input.
pub fn feed(words: &str, input: impl AsRef<[u8]>) -> Outcome {
    let (mut child, input) = (spawn(words, &[]), input.as_ref());
    let mut stdin = child.stdin.take().unwrap();
    thread::scope(|scope| {
        // An example that refuses its arguments reads nothing.
        scope.spawn(move || stdin.write_all(input).ok());
        Outcome::of(child)
    })
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(child: Child) -> Self {
        let (output, text) = (child.wait_with_output().unwrap(), |bytes| {
            String::from_utf8(bytes).unwrap()
        });
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn answer(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.stdout.strip_suffix('\n').unwrap()
    }

    /// Requires this status, no output, and a message that contains `cause`.
    #[track_caller]
    pub fn fails(&self, status: i32, cause: &str) {
        assert!(
            self.status == Some(status) && self.stdout.is_empty(),
            "{self:?}"
        );
        assert!(self.stderr.contains(cause), "no {cause:?} in {self:?}");
    }

    /// Requires the status for bad input, and one message with this place and `cause`.
    #[track_caller]
    pub fn is_refused_at(&self, line: usize, column: usize, cause: &str) {
        self.fails(2, cause);
        self.fails(2, &format!("line {line}, column {column}: "));
        assert_eq!(self.stderr.lines().count(), 1, "{self:?}");
    }
}

/// A directory that lasts as long as a test.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

/// The picture that an example draws when it is given `--svg`.
pub fn picture(words: &str, more: &[&str]) -> String {
    let scratch = Scratch::new();
    let file = scratch.path("picture.svg");
    assert_eq!(
        run(words, &[more, &["--svg", &file]].concat()).answer(),
        run(words, more).answer()
    );
    fs::read_to_string(file).unwrap()
}

/// `text` as other editors and other people would save it, each form with its name.
pub fn forgiven_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let each_line =
        |edit: fn(&str) -> String| text.lines().map(edit).collect::<String>().into_bytes();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        ("clean", text.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("BOM", format!("\u{feff}{text}").into()),
        (
            "UTF-16 LE",
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "UTF-16 BE",
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ),
        ("no final newline", text.trim_end().into()),
        ("blank lines", each_line(|line| format!("\n{line}\n \t\n"))),
        ("indentation", each_line(|line| format!(" \t {line}\n"))),
        ("trailing spaces", each_line(|line| format!("{line}  \n"))),
    ]
}

/// `grid` with a space after each cell.
pub fn spaced(grid: &str) -> String {
    grid.chars().flat_map(|cell| [cell, ' ']).collect()
}

/// A file or folder of public cases, which are kept outside the project.
pub fn shared(name: &str) -> Option<String> {
    let path = format!("{CHECKOUT}/../shared/cases/{name}");
    if !Path::new(&path).exists() {
        // Not `eprintln!`, which the test harness hides.
        let _ = writeln!(
            io::stderr(),
            "skipped: the public cases in {path} are absent"
        );
        return None;
    }
    Some(path)
}

pub fn shared_text(name: &str) -> Option<String> {
    shared(name).map(|path| fs::read_to_string(path).unwrap())
}

/// Requires each `.in` file of a folder of public cases to give its `.out` file, on both stores.
pub fn passes_shared_cases(words: &str, folder: &str) {
    let Some(folder) = shared(folder) else { return };
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = files
        .filter(|file| file.extension().is_some_and(|extension| extension == "in"))
        .collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let expected = fs::read_to_string(input.with_extension("out")).unwrap();
        for engine in ["hashed", "dense"] {
            let outcome = run(words, &[input.to_str().unwrap(), "--engine", engine]);
            assert_eq!(outcome.answer(), expected.trim(), "{input:?}, {engine}");
        }
    }
}
