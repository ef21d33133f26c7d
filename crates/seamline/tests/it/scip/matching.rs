//! Which files an index is taken to describe, and which indexes are refused.

use expect_test::expect;
use protobuf::Message;
use scip::types::PositionEncoding;

use super::{PAYMENT, SHOP, SHOP_INDEX, Width, covered, edit, graph, import, import_as, index_of, utf16};
use crate::project::{Project, sections};

#[test]
fn counts_columns_in_any_encoding_whether_stated_or_not() {
    let widths: [(Width, _); 3] = [
        (str::len, PositionEncoding::UTF8CodeUnitOffsetFromLineStart),
        (utf16, PositionEncoding::UTF16CodeUnitOffsetFromLineStart),
        (|text| text.chars().count(), PositionEncoding::UTF32CodeUnitOffsetFromLineStart),
    ];
    for (width, stated) in widths {
        for encoding in [stated, PositionEncoding::UnspecifiedPositionEncoding] {
            let project = Project::new(SHOP);
            edit(&project, "src/Till.cs", "\n", "\r\n");
            let mut index = index_of(&project, "", SHOP_INDEX, width);
            index.documents[1].position_encoding = encoding.into();
            import(&project, &index);
            assert!(graph(&project).contains(PAYMENT), "{stated:?} as {encoding:?}");
        }
    }
}

#[test]
fn drops_a_file_that_changed_before_the_import() {
    for (old, new) in [("class", "\nclass"), ("Total", "Count"), ("Pay", "Buy"), ("return", "return   ")] {
        let project = Project::new(SHOP);
        let index = index_of(&project, "", SHOP_INDEX, utf16);
        edit(&project, "src/Till.cs", old, new);
        assert!(import(&project, &index).contains("1 file covered, 1 dropped out"), "{new}");
        assert!(!graph(&project).contains("Till::"));
    }
}

#[test]
fn allows_for_the_blanks_around_an_operator() {
    for (with_operator, said) in [(true, "2 files covered"), (false, "1 dropped out")] {
        let project = Project::new(&SHOP.replace("return 1", "return 1 + 2"));
        let mut index =
            index_of(&project, "", &SHOP_INDEX.replace("Total().\n//-", "Total().\nlib + Int#add().\n//-"), utf16);
        let occurrences = &mut index.documents[0].occurrences;
        let operator = occurrences.pop().unwrap();
        for shift in [-1, 0, 1].into_iter().filter(|shift| *shift != 0 || with_operator) {
            occurrences.push(operator.clone());
            occurrences.last_mut().unwrap().range[1..].iter_mut().for_each(|column| *column += shift);
        }
        assert!(import(&project, &index).contains(said), "{said}");
    }
}

#[test]
fn waits_for_the_text_that_a_document_carries() {
    let project = Project::new(SHOP);
    let mut index = index_of(&project, "", SHOP_INDEX, utf16);
    index.documents[0].text = sections(SHOP)[0].1.replace('\n', "\r\n");
    edit(&project, "src/Cart.cs", "return 1", "return 2");
    assert!(import(&project, &index).contains("1 file covered, 1 dropped out"));
    edit(&project, "src/Cart.cs", "return 2", "return 1");
    assert!(graph(&project).contains(PAYMENT));
}

#[test]
fn finds_the_folder_of_an_index() {
    let twins = || Project::new(&["a b/", "c/"].map(|to| SHOP.replace("//- ", &format!("//- {to}"))).concat());
    let is_in =
        |project: &Project, folder: &str| graph(project).contains(&format!("CALLS {folder}/src/Cart.cs::Cart::Total"));
    let mut index = index_of(&twins(), "c", SHOP_INDEX, utf16);
    assert!(import(&twins(), &index).contains("fits both a b/ and c/"));

    let project = twins();
    import_as(&project, "c/index.scip", &index);
    assert!(is_in(&project, "c") && !is_in(&project, "a b"));

    let project = twins();
    edit(&project, "c/src/Cart.cs", "Total", "Sum");
    import(&project, &index);
    assert!(is_in(&project, "a b"));

    for is_local in [true, false] {
        let project = twins();
        let root = if is_local { project.root().display().to_string() } else { "/elsewhere".to_owned() };
        index.metadata.mut_or_insert_default().project_root = format!("file://{root}/a%20b");
        import(&project, &index);
        assert!(is_in(&project, "a b") && !is_in(&project, "c"));
    }
}

#[test]
fn refuses_a_damaged_or_foreign_file_and_loses_nothing() {
    let project = covered(SHOP, SHOP_INDEX);
    let (before, index) = (graph(&project), index_of(&project, "", SHOP_INDEX, utf16));
    let whole = index.write_to_bytes().unwrap();
    let (mut foreign, mut outdated) = (index.clone(), index);
    for (foreign, outdated) in foreign.documents.iter_mut().zip(&mut outdated.documents) {
        foreign.relative_path.insert_str(0, "../other/");
        outdated.occurrences[0].range[0] = 99;
    }
    let [foreign, outdated] = [foreign, outdated].map(|it| it.write_to_bytes().unwrap());
    let (root, mut said) = (project.root().display().to_string(), String::new());
    for bytes in [&whole[..whole.len() - 9], b"{\"a\": 1}", b"", &foreign, &outdated] {
        project.write("bad.scip", bytes);
        said += &project.text(&["index", "--no-scip", "--scip", &format!("{root}/bad.scip")]).replace(&root, "ROOT");
    }
    expect![[r#"
        error: the SCIP index ROOT/bad.scip is damaged, or in another format (Unexpected EOF). Run its indexer again, and give the file as it was written
        error: the SCIP index ROOT/bad.scip is damaged, or in another format (Unexpected EOF). Run its indexer again, and give the file as it was written
        error: the SCIP index ROOT/bad.scip is damaged, or in another format (it has no metadata). Run its indexer again, and give the file as it was written
        error: the SCIP index ROOT/bad.scip is of another project: none of its files, such as ../other/src/Cart.cs, is a source file under this root
        error: the SCIP index ROOT/bad.scip matches none of the files that it names, such as src/Cart.cs. Run its indexer again on this tree
    "#]].assert_eq(&said);
    assert_eq!(project.run(&["index", "--scip", &root]).status.code(), Some(1));
    assert_eq!(graph(&project), before);
}

#[test]
fn survives_any_ranges_and_symbols() {
    let (project, mut random) = (Project::new(SHOP), fastrand::Rng::with_seed(8));
    let symbols =
        ["", "local 1", "a b", "t . p 1 A#A#", "t . p 1 A#", "t . p 1 `", "t . p 1 impl#[A][B]c().", "t . p 1 a/"];
    for _ in 0..30 {
        let mut index = index_of(&project, "", SHOP_INDEX, utf16);
        for (document, (_, text)) in index.documents.iter_mut().zip(sections(SHOP)) {
            document.text = text;
            for occurrence in &mut document.occurrences {
                let range = [7, 30, 7, 30].map(|end| random.i32(-1..end))[..random.usize(3..5)].to_vec();
                match random.u8(..4) {
                    0 => occurrence.range = range,
                    1 => occurrence.enclosing_range = range,
                    2 => symbols[random.usize(..symbols.len())].clone_into(&mut occurrence.symbol),
                    _ => occurrence.symbol_roles = random.i32(0..128),
                }
            }
        }
        assert!(import(&project, &index).contains("2 files covered"));
        assert!(graph(&project).contains("src/Cart.cs file"));
    }
}
