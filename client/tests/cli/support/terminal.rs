//! `purser` on a pseudo-terminal, as a person runs it.

use super::Machine;
use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};
use std::process::Command;

/// It only keeps a broken test from hanging.
const PATIENCE_MILLISECONDS: u64 = 120_000;

pub struct Terminal(PtySession);

impl Machine {
    pub fn at_terminal(&self, line: &str) -> Terminal {
        // A fresh command, because a pipe that was set for a stream would replace the terminal.
        let piped = self.command(line);
        let mut command = Command::new(piped.get_program());
        let variables = piped.get_envs().filter_map(|(name, value)| Some((name, value?)));
        command.args(piped.get_args()).current_dir(self.path("")).env_clear().envs(variables);
        Terminal(spawn_command(command, Some(PATIENCE_MILLISECONDS)).unwrap())
    }
}

impl Terminal {
    #[track_caller]
    pub fn sees(&mut self, words: &str) -> &mut Self {
        self.0.exp_string(words).unwrap();
        self
    }

    pub fn answers(&mut self, line: &str) -> &mut Self {
        self.0.send_line(line).unwrap();
        self
    }

    /// Gives all that it printed after what was last seen.
    #[track_caller]
    pub fn exits(&mut self, code: i32) -> String {
        let rest = self.0.exp_eof().unwrap();
        let status = self.0.process().wait().unwrap();
        assert!(matches!(status, WaitStatus::Exited(_, own) if own == code), "{status:?}: {rest}");
        rest
    }
}
