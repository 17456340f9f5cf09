//! A folder that stands for one computer, and what `purser` says when it is run there.

use super::{Cluster, SOL};
use purser_client::home::{Home, keys};
use purser_client::{Keypair, Pubkey, Signer};
use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

/// Commands run in its folder, with `home` in it as `PURSER_HOME` and nothing of the real user's.
pub struct Machine {
    folder: TempDir,
    url: String,
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Null unless stdout is JSON.
    pub json: Value,
}

impl Machine {
    pub fn new(url: &str) -> Self {
        Self { folder: TempDir::new().unwrap(), url: url.into() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// The same profile, for the library.
    pub fn home(&self) -> Home {
        Home::at(self.path("home"))
    }

    /// Makes a key file whose wallet holds 1,000 SOL.
    pub fn funded_key(&self, cluster: &Cluster, name: &str) -> Pubkey {
        let address = keys::create(&self.path(name)).unwrap().pubkey();
        cluster.set_lamports(&address, 1000 * SOL);
        address
    }

    pub fn key(&self, name: &str) -> Keypair {
        keys::read(&self.path(name)).unwrap()
    }

    /// A command line, split as a shell would, with this machine's `--url` unless it has its own.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_purser"));
        if !line.contains("--url") {
            command.args(["--url", &self.url]);
        }
        command.args(shlex::split(line).unwrap()).current_dir(self.folder.path());
        command.env_clear().env("HOME", self.folder.path()).env("PURSER_HOME", self.path("home"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a command with `--yes --output json`.
    pub fn run(&self, line: &str) -> Run {
        self.run_plain(&format!("--yes --output json {line}"))
    }

    /// Runs a command just as it is written.
    pub fn run_plain(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self {
            code: output.status.code(),
            json: serde_json::from_str(&stdout).unwrap_or_default(),
            stdout,
            stderr,
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Checks a payment's status and the exit code that goes with it.
    #[track_caller]
    pub fn is(self, status: &str) -> Self {
        assert_eq!(self.json["status"], status, "{self:#?}");
        self.exits(match status {
            "error" => 1,
            "refused" | "declined" => 3,
            "needs_approval" => 4,
            "pending" => 5,
            _ => 0,
        })
    }

    #[track_caller]
    pub fn refused(self, code: &str) -> Self {
        self.has("code", code).is("refused")
    }

    #[track_caller]
    pub fn fails(self, code: &str) -> Self {
        self.has("code", code).is("error")
    }

    #[track_caller]
    pub fn has(self, field: &str, value: impl Into<Value>) -> Self {
        assert_eq!(self.json[field], value.into(), "{field} of {self:#?}");
        self
    }

    /// Checks that either stream holds these words.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no \"{words}\" in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn text(&self, field: &str) -> &str {
        self.json[field].as_str().unwrap_or_else(|| panic!("no {field} in {self:#?}"))
    }

    #[track_caller]
    pub fn address(&self, field: &str) -> Pubkey {
        self.text(field).parse().unwrap()
    }
}
