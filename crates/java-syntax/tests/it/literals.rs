//! The values of literals.

use seamline_java_syntax::literal;

#[test]
fn strings() {
    assert_eq!(literal::string(r#""a\t\"\\u0041\u0041\101\477\s""#), "a\t\"\\u0041AA'7 ");
    assert_eq!(literal::string(r#""\ud83d\ude00\ud83d""#), "😀\u{fffd}");
}

#[test]
fn text_blocks() {
    assert_eq!(literal::string("\"\"\" \r\n    a  \r\n\r\n      b\\\n    c\\s\n  \"\"\""), "  a\n\n    b  c \n");
    assert_eq!(literal::string("\"\"\"\n    a\\n\n    b\"\"\""), "a\n\nb");
}

#[test]
fn characters() {
    let values = ["'a'", r"'\''", r"'\0'", r"'\ud800'", "'ab'", "''"].map(literal::char);
    assert_eq!(values, [Some(97), Some(39), Some(0), Some(0xd800), None, None]);
}

#[test]
fn integers() {
    let values = ["0", "1_000L", "017", "0b101", "0xFFFFFFFF", "0xFFFFFFFFL", "2147483648"].map(literal::integer);
    assert_eq!(values, [0, 1000, 15, 5, -1, 0xffff_ffff, 1 << 31].map(Some));
    assert_eq!(["2147483649", "09", "0x", "1.5"].map(literal::integer), [None; 4]);
}
