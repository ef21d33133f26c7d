//! Ranked search.

use seamline_model::Language;
use seamline_store::{FileRecord, Result};

use crate::fixture::{Index, empty};

fn sql(path: &str, text: &str) -> FileRecord {
    let mut file = empty(path, Language::Sql);
    file.chunks = seamline_text::chunks(Language::Sql, path, text, &file.code);
    file
}

fn search(index: &Index, terms: &[String]) -> Result<String> {
    let snapshot = index.store.snapshot()?;
    let mut hits = Vec::new();
    for (file, matches) in snapshot.search(terms)?.files {
        let places = snapshot.chunks(&file)?;
        hits.extend(matches.iter().map(|it| (it.score, format!("{}:{}", file.path, places[it.chunk as usize].0.line))));
    }
    hits.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(hits.into_iter().map(|(_, place)| place).collect::<Vec<_>>().join(" "))
}

#[test]
fn names_outrank_bodies_and_ties_go_by_path() -> Result<()> {
    let pets = "CREATE TABLE pets (owner INT);\nCREATE TABLE vets (name TEXT);\nCREATE TABLE types (name TEXT);";
    let index = Index::of(&[sql("b.sql", pets), sql("a.sql", pets), sql("c.sql", "CREATE TABLE owners (id INT);")])?;
    assert_eq!(search(&index, &seamline_text::query_terms("the owner"))?, "c.sql:1 a.sql:1 b.sql:1");
    Ok(())
}

#[test]
fn an_update_replaces_the_text() -> Result<()> {
    let index = Index::of(&[sql("a.sql", "DROP TABLE pets;"), sql("b.sql", "DROP TABLE pets;")])?;
    index.amend(&["b.sql"], &[sql("a.sql", "DROP TABLE vets;")])?;
    assert_eq!(search(&index, &["pet".into()])?, "");
    assert_eq!(search(&index, &["vet".into()])?, "a.sql:1");
    Ok(())
}

#[test]
fn terms_are_only_ever_words() -> Result<()> {
    let index = Index::of(&[sql("a.sql", "DROP TABLE pets;")])?;
    assert_eq!(search(&index, &[])?, "");
    assert_eq!(search(&index, &["\"", "pe*", "name:", "NOT", "(", "\0", "pet"].map(String::from))?, "a.sql:1");
    Ok(())
}
