use purser_client::text::{decode, fold, look_alike_key, printable};

#[test]
fn nothing_that_a_terminal_obeys_is_printed() {
    assert_eq!(
        printable("a\n\u{1b}[2J\u{9b}\u{202e}\u{200b}"),
        r"a\n\u{1b}[2J\u{9b}\u{202e}\u{200b}"
    );
    assert_eq!(printable("José's \"午饭\" 🍕"), "José's \"午饭\" 🍕");
}

#[test]
fn a_name_is_found_in_any_case_width_or_spacing() {
    assert_eq!(fold(" ＡＤＡ \t Straße "), "ada strasse");
    assert_eq!(fold("Jose\u{301}"), fold("JOSÉ"));
}

#[test]
fn names_that_look_alike_share_a_key() {
    for (one, other) in [
        ("ada", "аdа"),
        ("Bob", "Вob"),
        ("BOB", "B0B"),
        ("Bill", "BiII"),
        ("modern", "rnodern"),
        ("ada", "a\u{200b}da"),
    ] {
        assert_eq!(look_alike_key(one), look_alike_key(other), "{one}");
    }
    for (one, other) in [("ada", "adam"), ("Shop 1", "Shop 2"), ("小明", "小红")] {
        assert_ne!(look_alike_key(one), look_alike_key(other), "{one}");
    }
}

#[test]
fn a_byte_order_mark_is_honoured_and_bad_bytes_are_refused() {
    assert_eq!(decode(b"\xef\xbb\xbfada").unwrap(), "ada");
    assert_eq!(decode(b"\xff\xfea\0d\0a\0").unwrap(), "ada");
    assert!(decode(b"Jos\xe9").is_err());
}
