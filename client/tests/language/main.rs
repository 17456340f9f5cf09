//! Text, JSON and files to payment intents. Nothing here touches a cluster.

mod amounts;
mod fuzz;
mod grammar;
mod json;
mod model;
mod notes;
mod numbers;
mod server;
mod sheets;
mod suggestions;
mod text;

use proptest::test_runner::{Config, RngSeed};
use purser_client::intent::{Intent, IntentError, Reader, Vocabulary};

/// Seeded, and quick unless `PROPTEST_CASES` asks for a long run.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn vocabulary() -> Vocabulary {
    let names = "ada,bob,Will,May,Sol,Bill,Shop 24,Acme,Acme Hosting Ltd,小明,张三";
    Vocabulary { names: names.split(',').map(str::to_owned).collect(), assets: Vec::new() }
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
}

fn read_with(reader: &Reader, text: &str, vocabulary: &Vocabulary) -> Result<Intent, IntentError> {
    block_on(reader.read(text, vocabulary))
}

fn read(text: &str) -> Result<Intent, IntentError> {
    read_with(&Reader::Grammar, text, &vocabulary())
}

/// Each sentence that must be refused, with words that its refusal must contain.
fn refused_sentences() -> Vec<(&'static str, &'static str)> {
    let groups = include_str!("refused.txt").split("\n= ").skip(1);
    groups
        .flat_map(|group| {
            let (cause, sentences) = group.split_once('\n').unwrap();
            sentences.lines().map(move |sentence| (sentence, cause))
        })
        .collect()
}

#[track_caller]
fn assert_says(error: impl ToString, words: &str) {
    let message = error.to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
