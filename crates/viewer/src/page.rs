//! The page, as one document that needs no other file.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use crate::markup::escaped;
use crate::{Map, svg};

/// The script's modules, each after those that it imports. No two may declare one name at their top level.
const MODULES: &[&str] = &[
    include_str!("../page/dom.js"),
    include_str!("../page/address.js"),
    include_str!("../page/server.js"),
    include_str!("../page/parts.js"),
    include_str!("../page/canvas.js"),
    include_str!("../page/estate.js"),
    include_str!("../page/search.js"),
    include_str!("../page/symbol.js"),
    include_str!("../page/trace.js"),
    include_str!("../page/main.js"),
];

pub struct Page {
    pub html: String,
    /// The content security policy that the document declares: its own script and style, and nothing else.
    pub policy: String,
}

impl Page {
    /// It asks the server that it came from.
    pub fn served(project: &str) -> Self {
        Self::new(project, "'self'", "")
    }

    /// It holds the reply of `map`, and asks nobody.
    pub fn standalone(project: &str, reply: &str) -> serde_json::Result<Self> {
        // In JSON, `<` occurs only within strings. Without it, no text can end the element.
        let data = Self::drawing(reply, &Map::from_reply(reply)?).replace('<', "\\u003c");
        Ok(Self::new(project, "'none'", &format!(r#"<script type="application/json" id="drawing">{data}</script>"#)))
    }

    /// The JSON that the page shows a map from: its reply, with one more key.
    pub fn drawing(reply: &str, map: &Map) -> String {
        let keys = reply.trim_end().strip_suffix('}').unwrap_or(reply);
        format!(r#"{keys},"svg":{}}}"#, serde_json::Value::from(map.to_bare_svg()))
    }

    fn new(project: &str, may_ask: &str, data: &str) -> Self {
        // A browser hashes the text with its line ends as LF, whatever git has made of them.
        let style = [svg::STYLE, include_str!("../page/page.css")].concat().replace("\r\n", "\n");
        let script = MODULES.iter().map(|module| without_imports(module)).collect::<String>();
        let policy = format!(
            "default-src 'none'; script-src {}; style-src {}; connect-src {may_ask}; img-src data:; base-uri 'none'; \
             form-action 'none'",
            hash(&script),
            hash(&style),
        );
        // In one pass, so that no value is searched for slots.
        let fill = |(at, part): (usize, &str)| match part {
            _ if at % 2 == 0 => part.to_owned(),
            "policy" => policy.clone(),
            "project" => escaped(project),
            "style" => format!("<style>{style}</style>"),
            "legend" => svg::legend_svg(),
            "script" => format!(r#"{data}<script type="module">{script}</script>"#),
            _ => unreachable!("index.html has no other slot"),
        };
        Self { html: include_str!("../page/index.html").split("%%").enumerate().map(fill).collect(), policy }
    }
}

/// Each import is one line.
fn without_imports(module: &str) -> String {
    module.lines().filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}

fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
