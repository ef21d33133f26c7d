//! Keeps passwords, tokens and keys out of what is read.

use crate::key;

const SECRETS: &[&str] = &["password", "passwd", "pwd", "passphrase", "token", "credential"];
/// Before `key`, these leave no doubt.
const KEY_KINDS: &[&str] = &["api", "access", "private", "signing", "encryption", "license", "master", "auth"];
/// As the last word, these name a place: `token-uri`.
const ADDRESSES: &[&str] = &["url", "uri", "host", "port", "path", "endpoint", "service", "name", "prefix"];
/// Anywhere in a key, these name a channel: `topics.password-reset`, `routing-key`.
const CHANNELS: &[&str] = &["topic", "queue", "exchange", "destination", "routing", "binding", "partition"];
const BROKERS: &[&str] = &["rabbit", "rabbitmq", "amqp", "mq"];

/// Whether the value of a key so named is likely to be a secret.
pub fn is_secret(key: &str) -> bool {
    let Some(name) = key::parts(key).filter(|part| part.parse::<u32>().is_err() && *part != "value").last() else {
        return false;
    };
    let (name, whole) = (words(name), words(key));
    let Some(last) = name.last().map(String::as_str) else { return false };
    let has = |known: &[&str]| whole.iter().any(|word| known.contains(&word.trim_end_matches('s')));
    let is_secret_word =
        |word: &str| word == "pass" || SECRETS.iter().any(|secret| word.trim_end_matches('s').ends_with(secret));

    if name.iter().any(|word| word.contains("secret")) || is_secret_word(last) {
        return true;
    }
    if let Some(start) = last.trim_end_matches('s').strip_suffix("key") {
        let before = if start.is_empty() { whole.iter().rev().nth(1).map_or("", String::as_str) } else { start };
        return KEY_KINDS.contains(&before) || !(CHANNELS.contains(&before) || has(CHANNELS) || has(BROKERS));
    }
    let is_suspect = name.iter().any(|word| is_secret_word(word)) || has(&["secret", "credential"]);
    is_suspect && !ADDRESSES.contains(&last) && !has(CHANNELS)
}

/// In lower case; `apiKey`, `api-key` and `API_KEY` have the same two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(c.to_ascii_lowercase());
        after_lower = c.is_lowercase();
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Drops the `user:password@` of each URL in `value`, and the value of each parameter with a secret's name.
pub(crate) fn without_credentials(value: &str) -> String {
    let mut pieces = value.split("://");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let authority = piece.split(['/', ' ']).next().unwrap_or_default();
        let is_whole = |user: &&str| user.matches('{').count() == user.matches('}').count();
        let user = authority.rsplit_once('@').map(|(user, _)| user).filter(is_whole);
        kept.push_str("://");
        kept.push_str(user.map_or(piece, |user| &piece[user.len() + 1..]));
    }
    let Some((address, query)) = kept.split_once('?') else { return kept };
    let parameters = query.split('&').map(|parameter| match parameter.split_once('=') {
        Some((name, value)) if is_secret(name) && !value.contains('{') => {
            // The braces close the placeholders of which this URL is the default.
            format!("{name}=${{{name}}}{}", &value[value.trim_end_matches('}').len()..])
        }
        _ => parameter.to_owned(),
    });
    format!("{address}?{}", parameters.collect::<Vec<_>>().join("&"))
}
