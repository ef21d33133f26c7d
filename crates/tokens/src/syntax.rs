//! How each language writes comments and strings.

use seamline_model::Language;

pub(crate) struct Syntax {
    /// The first that fits is taken, so a longer opener comes before its own start.
    pub(crate) enclosures: &'static [Enclosure],
    pub(crate) has_annotations: bool,
    pub(crate) has_regex_literals: bool,
    pub(crate) has_docstrings: bool,
}

/// A comment or a string.
pub(crate) struct Enclosure {
    pub(crate) opener: &'static str,
    pub(crate) closer: &'static str,
    pub(crate) is_comment: bool,
    pub(crate) has_escapes: bool,
    /// If not, one that is left open ends with its line.
    pub(crate) spans_lines: bool,
}

const fn line_comment(opener: &'static str) -> Enclosure {
    Enclosure { opener, closer: "\n", is_comment: true, has_escapes: false, spans_lines: false }
}

const fn string(quote: &'static str) -> Enclosure {
    Enclosure { opener: quote, closer: quote, is_comment: false, has_escapes: true, spans_lines: false }
}

const fn long_string(quote: &'static str) -> Enclosure {
    Enclosure { spans_lines: true, ..string(quote) }
}

const fn raw_string(quote: &'static str) -> Enclosure {
    Enclosure { has_escapes: false, ..long_string(quote) }
}

pub(crate) const REGEX: Enclosure = string("/");
const LINE: Enclosure = line_comment("//");
const BLOCK: Enclosure = Enclosure { closer: "*/", spans_lines: true, ..line_comment("/*") };
const DOUBLE: Enclosure = string("\"");
const SINGLE: Enclosure = string("'");
const TRIPLE: &str = "\"\"\"";

const PLAIN: Syntax =
    Syntax { enclosures: &[], has_annotations: false, has_regex_literals: false, has_docstrings: false };
const JAVA: Syntax =
    Syntax { enclosures: &[LINE, BLOCK, long_string(TRIPLE), DOUBLE, SINGLE], has_annotations: true, ..PLAIN };
const KOTLIN: Syntax = Syntax { enclosures: &[LINE, BLOCK, raw_string(TRIPLE), DOUBLE, SINGLE], ..JAVA };
const GROOVY: Syntax =
    Syntax { enclosures: &[LINE, BLOCK, long_string(TRIPLE), long_string("'''"), DOUBLE, SINGLE], ..JAVA };
const SCRIPT: Syntax =
    Syntax { enclosures: &[LINE, BLOCK, long_string("`"), DOUBLE, SINGLE], has_regex_literals: true, ..JAVA };
const PYTHON: Syntax = Syntax {
    enclosures: &[line_comment("#"), long_string(TRIPLE), long_string("'''"), DOUBLE, SINGLE],
    has_docstrings: true,
    ..JAVA
};
const GO: Syntax = Syntax { enclosures: &[LINE, BLOCK, raw_string("`"), DOUBLE, SINGLE], ..PLAIN };
const SQL: Syntax = Syntax { enclosures: &[line_comment("--"), BLOCK, SINGLE], ..PLAIN };

impl Syntax {
    pub(crate) fn of(language: Language) -> &'static Self {
        match language {
            Language::Java => &JAVA,
            Language::Kotlin | Language::Scala => &KOTLIN,
            Language::Groovy => &GROOVY,
            Language::TypeScript | Language::JavaScript => &SCRIPT,
            Language::Python => &PYTHON,
            Language::Go => &GO,
            Language::Sql => &SQL,
            Language::Yaml | Language::Properties | Language::Settings | Language::Other => &PLAIN,
        }
    }
}
