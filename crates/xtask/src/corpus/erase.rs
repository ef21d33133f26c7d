//! Erases the annotations of Java source.

use crate::java_text;

/// These stand for code that the rest of the program calls, so they stay.
const LOMBOK: &str = "Accessors AllArgsConstructor Builder CommonsLog Data EqualsAndHashCode FieldDefaults Getter Log \
    Log4j Log4j2 NoArgsConstructor NonNull RequiredArgsConstructor Setter Singular Slf4j SuperBuilder ToString \
    UtilityClass Value With";

/// Each goes with its arguments.
pub(super) fn annotations(source: &str) -> String {
    let (mut code, mut rest) = (String::new(), source);
    while let Some(at) = rest.find(|c| c == '@' || java_text::OPENERS.contains(&c)) {
        code.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = if let Some(after) = rest.strip_prefix('@') {
            let name = after.split(|c: char| !c.is_alphanumeric() && !"._$".contains(c)).next().unwrap_or_default();
            if name != "interface" && !is_lombok(name, source) {
                rest = skip_arguments(&after[name.len()..]);
                code.push(' ');
                continue;
            }
            1
        } else {
            java_text::opaque(rest).0
        };
        code.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    code + rest
}

fn is_lombok(name: &str, source: &str) -> bool {
    let is_imported_from_elsewhere = || {
        let mut imports = source.lines().filter_map(|line| line.strip_prefix("import "));
        imports.any(|path| path.contains(&format!(".{name};")) && !path.starts_with("lombok."))
    };
    name.starts_with("lombok.") || (LOMBOK.split(' ').any(|it| it == name) && !is_imported_from_elsewhere())
}

fn skip_arguments(text: &str) -> &str {
    let Some(mut rest) = text.trim_start().strip_prefix('(') else { return text };
    let mut depth = 1;
    while let Some(at) = rest.find(|c| "()".contains(c) || java_text::OPENERS.contains(&c)).filter(|_| depth > 0) {
        rest = &rest[at..];
        let (length, change) = match rest.as_bytes()[0] {
            b'(' => (1, 1),
            b')' => (1, -1),
            _ => (java_text::opaque(rest).0, 0),
        };
        (rest, depth) = (&rest[length..], depth + change);
    }
    rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lombok_and_what_is_no_annotation_stay() {
        let source = r#"import a.b.Value;
            @Data @a.Entity @Table (name = ")", on = @Index("x")) class A { // @Kept
                @Value("${a}") String a = "@Kept"; @interface B {}
            }"#;
        let words = super::annotations(source).split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(words, r#"import a.b.Value; @Data class A { // @Kept String a = "@Kept"; @interface B {} }"#);
    }
}
