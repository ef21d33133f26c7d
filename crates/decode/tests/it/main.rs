//! Files as people have them give the text of the clean file, or a reason.

#![expect(clippy::unwrap_used, reason = "a fixture that cannot be set up fails its test")]

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use seamline_decode::{MAX_FILE_SIZE, ReadError, decode, read};

const FRENCH: &str = "// Crée la facture du café à Noël\nclass Reçu {}\n";
const CHINESE: &str = "// 根据订单编号查询用户的订单信息\nclass Order {}\n";
const JAPANESE: &str = "// 注文番号からユーザーの注文を検索する\nclass Order {}\n";

#[track_caller]
fn check(bytes: impl Into<Vec<u8>>, declared: Option<&str>, expected: &str) {
    assert_eq!(decode(bytes.into(), declared).unwrap(), expected);
}

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn every_line_end_becomes_a_line_feed() {
    check("a\r\nb\rc\n\r\r\nd\r", None, "a\nb\nc\n\n\nd\n");
    check("", None, "");
}

#[test]
fn unicode_is_read_with_or_without_a_byte_order_mark() {
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}{}", FRENCH.replace('\n', "\r\n"));
        check(text.as_str(), Some("GBK").filter(|_| !mark.is_empty()), FRENCH);
        check(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), None, FRENCH);
        check(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), None, FRENCH);
    }
}

#[test]
fn legacy_encodings_are_detected_even_if_utf8_is_declared() {
    for (text, encoding) in [(FRENCH, WINDOWS_1252), (CHINESE, GBK), (JAPANESE, SHIFT_JIS)] {
        check(encoded(text, encoding), None, text);
        check(encoded(text, encoding), Some("UTF-8"), text);
    }
}

#[test]
fn a_declared_encoding_beats_a_guess() {
    check(encoded("int я;", WINDOWS_1251), Some("Cp1251"), "int я;");
    check(encoded("int 値;", SHIFT_JIS), Some("MS932"), "int 値;");
    let pom = "<?xml version='1.0' encoding='windows-1251'?><a>я</a>";
    check(encoded(pom, WINDOWS_1251), None, pom);
    // These GBK bytes happen to be valid UTF-8.
    check(encoded("int 写;", GBK), Some("GBK"), "int 写;");
}

#[test]
fn utf8_is_recognised_despite_a_stale_declaration_or_a_damaged_byte() {
    check(FRENCH, Some("ISO-8859-1"), FRENCH);
    check(CHINESE, Some("GBK"), CHINESE);
    check([CHINESE.as_bytes(), b"\xff"].concat(), None, &format!("{CHINESE}\u{fffd}"));
}

#[test]
fn binary_data_is_refused_but_a_stray_nul_is_not() {
    let class_file =
        b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x0d\x0a\0\x02\0\x03\x07\0\x04\x0c\0\x05\0\x06\x01\0\x10java/lang/Object";
    assert!(matches!(decode(class_file.into(), None), Err(ReadError::Binary)));
    assert!(matches!(decode(vec![0; 4096], None), Err(ReadError::Binary)));
    check("char c = '\0';", None, "char c = '\0';");
}

#[test]
fn large_files_are_read_up_to_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Big.java");
    std::fs::write(&path, "int a;\r\n".repeat(500_000)).unwrap();
    assert_eq!(read(&path, None).unwrap(), "int a;\n".repeat(500_000));

    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_SIZE + 1).unwrap();
    assert!(read(&path, None).unwrap_err().to_string().contains("over the limit of 64 MiB"));
    assert!(matches!(read(folder.path(), None), Err(ReadError::NotRegular)));
}
