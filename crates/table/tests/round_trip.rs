//! What is written is read back.

use std::io::Write;

use seamline_table::{Column, Error, Reader, Result, Writer};

#[test]
fn scalars_lists_and_nulls_survive_across_row_groups() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(7);
    let rows = 70_000;
    let texts: Vec<_> = (0..rows).map(|row| random.bool().then(|| format!("é,\"{row}\n"))).collect();
    let mut list = |_| random.bool().then(|| (0..random.u8(..3)).map(|_| random.u32(..)).collect::<Vec<_>>());
    let lists: Vec<_> = (0..rows).map(&mut list).collect();
    let file = tempfile::tempfile().unwrap();
    let mut writer = Writer::new(&file, vec![Column::of::<String>("text"), Column::of::<Vec<u32>>("list")])?;
    for (text, list) in texts.iter().zip(&lists) {
        writer.row(|columns| columns[0].push(text.as_ref()).and_then(|()| columns[1].push(list.as_ref())))?;
    }
    writer.finish()?;

    let reader = Reader::new(file)?;
    assert!(reader.column::<String>("text")? == texts && reader.column::<Vec<u32>>("list")? == lists);
    assert!(matches!(reader.column::<String>("other"), Err(Error::NoColumn(_))));
    assert!(matches!(reader.column::<f64>("text"), Err(Error::WrongType(_))));
    assert!(matches!(reader.column::<u32>("list"), Err(Error::WrongType(_))));
    Ok(())
}

#[test]
fn a_cell_of_another_type_and_a_file_of_another_format_are_errors() {
    assert!(Column::of::<String>("text").push(Some(&1_i64)).is_err());
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(b"PAR1, but nothing else of the kind").unwrap();
    assert!(Reader::new(file).is_err());
}
