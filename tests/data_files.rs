//! Files as people save them, and as statscript saves them.

mod support;

use std::fs;

use proptest::prelude::*;
use serde_json::{Value, json};
use support::{last_in, run_in};

fn loaded(text: impl AsRef<[u8]>, options: &str, then: &str) -> (Vec<Value>, Option<Box<statscript::Failure>>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f.csv"), text).unwrap();
    run_in(folder.path(), &format!("load \"f.csv\" {options}\n{then}"))
}

#[test]
fn untidy_files_give_the_clean_files_values() {
    let utf16: Vec<u8> = "\u{feff}id\tx\tday\na\t1200.5\t2024-01-31\nb\t-3\t2024-02-01\nc\t\t2024-03-05\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [&[u8]; 10] = [
        b"id,x,day\ra,1200.5,2024-01-31\rb,-3,2024-02-01\rc,NA,2024-03-05",
        b"id;x;day\r\na;1.200,5;31.01.2024\r\nb;-3;01.02.2024\r\n\r\nc;#N/A;05.03.2024\r\n;;\r\n",
        b"id    x       day\na     1200.5  1/31/2024\nb     -3      2/1/2024\nc     .       3/5/2024\n",
        b"Survey\nExported,2024-05-01\n\nid,x,day\n,(kg),\na,\"1,200.5\",31 Jan 2024\nb,(3),1 Feb 2024\nc,,5 Mar 2024\nTotal,1197.5,\n\nSource: us\n",
        b",Measures,\nID,X,Day\na,1200.5,2024/01/31\nb,-3,2024/02/01\nc,n/a,2024/03/05\n",
        b"x day\n\"a\" 1200.5 2024-01-31\n\"b\" -3 2024-02-01\n\"c\" NA 2024-03-05\n",
        b"| id | x | day |\n|---|---|---|\n| a | 1200.5 | 2024-01-31 |\n| b | -3 | 2024-02-01 |\n| c | | 2024-03-05 |\n",
        b"id,x,day\nWho,How much?,When?\n{\"ImportId\":1},{\"ImportId\":2},{\"ImportId\":3}\na,1200.5,2024-01-31\nb,-3,2024-02-01\nc,,2024-03-05\n",
        b"id,x,day,\n5'10\",$1200.50,31/01/2024,\nZo\xe9,-$3,01/02/2024,\nc,,05/03/2024,\n",
        &utf16,
    ];
    for file in files {
        let (results, failure) = loaded(file, "", "print x, day");
        let expected = json!([[1200.5, -3, null], ["2024-01-31", "2024-02-01", "2024-03-05"]]);
        assert_eq!(
            results.last().map(|last| &last["values"]),
            Some(&expected),
            "{}\n{failure:?}",
            String::from_utf8_lossy(file)
        );
    }
}

#[test]
fn an_ambiguous_column_holds_up_only_the_work_that_uses_it() {
    let file = "x,day,amount\n1,03/04/2025,\"1,234\"\n2,05/06/2025,\"2,500\"\n";
    assert!(loaded(file, "", "print mean(x)").1.is_none());
    assert!(loaded(file, "", "print month(day)").1.unwrap().help.unwrap().contains("dates=dmy"));
    assert!(loaded(file, "", "print number(amount)").1.unwrap().help.unwrap().contains("decimal="));
    assert_eq!(
        loaded(file, "dates=mdy decimal=\".\"", "print month(day), amount").0[1]["values"],
        json!([[3, 5], [1234, 2500]])
    );
    assert_eq!(loaded("x\n1,5\n2,25\n", "", "").1.unwrap().code, "ambiguous_file");
    assert_eq!(loaded("x\n1,5\n1,25\n", "", "print x").0[1]["values"], json!([[1.5, 1.25]]));
}

#[test]
fn ticked_boxes_are_held_up_without_any_decimal_point() {
    let failure = loaded("age,pets\n23,\"1,2\"\n31,\"1,10\"\n44,3\n", "", "print mean(pets)").1.unwrap();
    assert_eq!(failure.code, "ambiguous_number");
    for file in ["id;x\na;1,2\nb;3\n", "id,x,y\na,\"1,2\",\"7,25\"\nb,3,1\n"] {
        assert_eq!(loaded(file, "", "print x").0[1]["values"], json!([[1.2, 3]]), "{file}");
    }
}

#[test]
fn a_first_case_with_words_for_numbers_is_kept() {
    for first in ["Ann,<5,<0.1", "Ann,thirty,refused", "P01,lost,spilt"] {
        let (results, _) = loaded(format!("id,a,b\n{first}\nP02,2,3\nP03,4,5\nP04,6,7\n"), "", "print count()");
        assert_eq!(results[1]["values"], json!([4]), "{first}");
    }
}

#[test]
fn a_heading_over_several_columns_is_joined_to_their_names() {
    let (results, _) = loaded("id,Pre,,Post,\n,a,b,a,b\n1,2,3,4,5\n2,6,7,8,9\n", "", "print id, Pre_b, Post_a");
    assert_eq!(results[1]["values"], json!([[1, 2], [3, 7], [4, 8]]));
    let survey = "ID,Age?,Pets?,\n,Response,Cat,Dog\n11,23,Cat,\n12,33,,Dog\n13,43,Cat,Dog\n";
    assert_eq!(loaded(survey, "", "print mean(`Age?`), count(`Pets? Dog`)").0[1]["values"], json!([33, 2]));
}

#[test]
fn a_second_row_is_header_or_data_by_what_it_holds() {
    for (top, options, name) in [
        ("id,a,\nP1,absent,was ill", "", "a"),
        ("Pupil,Days,\nid,present,absent\nP1,1,2", "", "absent"),
        ("id,a,b\n,degC,none\nP1,1,2", "", "a"),
        ("id,a,b\n,<2mm,>2mm\nP1,1,2", "", "a"),
        ("id,a,b\nP,How old?,How happy?\nP1,1,2", "", "a"),
        ("id,Score,\n,T1,T2\nP1,1,2", "", "Score_T2"),
        (",Score,\nid,T1,T2\nP1,1,2", "header=2", "Score_T2"),
    ] {
        let (results, failure) =
            loaded(format!("{top}\nP2,3,4\nP3,5,6\nP4,7,8\n"), options, &format!("print id, count({name})"));
        assert_eq!(
            results.last().map(|last| &last["values"]),
            Some(&json!([["P1", "P2", "P3", "P4"], 4])),
            "{top} {failure:?}"
        );
    }
}

#[test]
fn subtotals_are_pointed_out() {
    let (results, _) = loaded("area,n\nN,3\nS,4\nTotal,7\nN,5\nS,6\nTotal,11\n", "", "show");
    assert_eq!(results[0]["notes"][0]["code"], "possible_total");
}

#[test]
fn damage_is_reported_with_its_line() {
    let long = "a,b\n".to_string() + &"1,2\r\n".repeat(400_000);
    for (file, line) in [
        ("a,b,c\n1,2,3\n4,5,6\n7,8".into(), "Line 4"),
        ("a,b\n1,x\n2,\"y\n3,z\n".into(), "Line 3"),
        (long + "3\n4,5\n", "Line 400,002"),
    ] {
        let failure = loaded(String::as_bytes(&file), "", "").1.unwrap();
        assert!(failure.message.starts_with(line), "{failure:?}");
    }
}

#[test]
fn a_damaged_binary_file_is_an_error_and_never_fewer_rows() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["p.sav", "p.xlsx", "p.parquet"] {
        last_in(folder.path(), &format!("example penguins\nsave \"{name}\""));
        let whole = fs::read(folder.path().join(name)).unwrap();
        for tenths in 1..10 {
            fs::write(folder.path().join(name), &whole[..whole.len() * tenths / 10]).unwrap();
            assert_eq!(
                run_in(folder.path(), &format!("load \"{name}\"")).1.map(|failure| failure.code),
                Some("bad_file"),
                "{name} {tenths}"
            );
        }
    }
}

#[test]
fn saving_never_changes_a_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["v.csv", "v.tsv", "v.xlsx", "v.sav", "v.parquet"] {
        let save = |then: &str| {
            run_in(folder.path(), &format!("example voice\nsave \"{name}\"\n{then}")).1.map(|failure| failure.code)
        };
        assert_eq!(save(&format!("save \"{name}\"")), None);
        let before = fs::read(folder.path().join(name)).unwrap();
        assert_eq!(save(&format!("save \"{name}\" where height > 50")), Some("file_exists"));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), before);
        assert_eq!(save(&format!("save \"{name}\" where height > 50 replace=true")), None);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 5, "no draft is left behind");
}

#[test]
fn labels_survive_where_the_format_has_them() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["l.sav", "l.parquet"] {
        let script = format!(
            "example mtcars\nlabel cyl \"Cylindrée\" values=[4, 6, 8] labels=[\"few\", \"some\", \"many\"]\nsave \"{name}\"\nload \"{name}\"\n"
        );
        let listed = &last_in(folder.path(), &format!("{script}columns cyl"))["tables"]["columns"][0];
        assert_eq!([&listed["label"], &listed["values"]], ["Cylindrée", "4 = few, 6 = some, 8 = many"]);
        assert_eq!(run_in(folder.path(), &format!("{script}regress mpg ~ cyl")).1.unwrap().code, "ambiguous_codes");
    }
}

const TEXTS: [&str; 14] = [
    "a",
    "=1+1",
    "-x",
    "@b",
    "007",
    "1,5",
    "NA",
    "true",
    "2024-01-31",
    "café, \"bis\"",
    "'=q",
    "x;y|z",
    "N/A",
    "Total",
];

proptest! {
    #![proptest_config(support::seeded(40))]

    #[test]
    fn save_then_load_is_the_identity(
        rows in proptest::collection::vec((proptest::option::of(any::<f64>()), proptest::option::of(0..TEXTS.len()), -40_000..40_000, 0..2), 1..7),
        ending in proptest::sample::select(&["csv", "tsv", "xlsx", "sav", "parquet"][..]),
    ) {
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        let numbers = list(rows.iter().map(|row| row.0.filter(|value| value.abs() < 1e300).map_or("missing".into(), |value| format!("{value:e}"))).collect());
        let texts = list(rows.iter().map(|row| row.1.map_or("missing".into(), |at| format!("\"{}\"", TEXTS[at].replace('"', "\"\"")))).collect());
        let days = list(rows.iter().map(|row| format!("{} + {} / 4", row.2, row.3)).collect());
        let made = format!("simulate n={}\ncompute x = {numbers}, t = {texts}, d = date(1970, 1, 1) + {days}\n", rows.len());
        let folder = tempfile::tempdir().unwrap();
        let [before, after] = [String::new(), format!("save \"o.{ending}\"\nload \"o.{ending}\"\n")].map(|trip| last_in(folder.path(), &format!("{made}{trip}show"))["tables"].clone());
        prop_assert_eq!(before, after);
    }
}

#[test]
fn several_summary_rows_are_not_data() {
    let folder = tempfile::tempdir().unwrap();
    for end in ["Mean,4,6\nSD,2,3.61\n", "Total,12,18\nAverage,4,6\n"] {
        std::fs::write(folder.path().join("a.csv"), format!("name,a,b\nAl,2,3\nBo,4,5\nCy,6,10\n{end}")).unwrap();
        assert_eq!(support::last_in(folder.path(), "load \"a.csv\"\nprint sum(a)")["values"][0], 12.0);
    }
}

#[test]
fn identifiers_that_differ_by_leading_zeros_stay_apart() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.csv"), "id,x\n007,1\n7,2\n").unwrap();
    let printed = support::last_in(folder.path(), "load \"a.csv\"\ncategory id\nprint id");
    assert_eq!(printed["values"][0], serde_json::json!(["007", "7"]));
}

#[test]
fn a_merged_cell_holds_for_each_of_its_rows() {
    let (folder, mut book) = (tempfile::tempdir().unwrap(), rust_xlsxwriter::Workbook::new());
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["group", "x"]).unwrap().write_column(1, 1, [1, 2, 3]).unwrap().write(3, 0, "B").unwrap();
    sheet.merge_range(1, 0, 2, 0, "A", &rust_xlsxwriter::Format::new()).unwrap();
    book.save(folder.path().join("a.xlsx")).unwrap();
    let printed = support::last_in(folder.path(), "load \"a.xlsx\"\nprint group");
    assert_eq!(printed["values"][0], serde_json::json!(["A", "A", "B"]));
}

fn values(text: &str, options: &str, printed: &str) -> Value {
    let (results, failure) = loaded(text, options, &format!("print {printed}"));
    assert!(failure.is_none(), "{failure:?}");
    results[1]["values"].clone()
}

#[test]
fn a_padded_identifier_is_noticed_anywhere_in_a_large_file() {
    let file = format!("id,x\n{}007,2\n", "7,1\n".repeat(300_000));
    assert_eq!(loaded(&file, "", "print mean(id)").1.unwrap().code, "mixed_column");
}

#[test]
fn options_overrule_a_columns_type_and_the_century() {
    let file = "zip,born\n01234,3 Jan 45\n20095,4 Feb 01\n";
    assert_eq!(values(file, "", "zip, year(born)"), json!([[1234, 20095], [2045, 2001]]));
    assert_eq!(
        values(file, "text=[ZIP] first_year=1925", "zip, year(born)"),
        json!([["01234", "20095"], [1945, 2001]])
    );
    assert_eq!(loaded(file, "text=zap", "").1.unwrap().code, "unknown_column");
}

#[test]
fn ticked_boxes_are_not_taken_for_decimals() {
    let file = "score,ticked\n1.5,\"1,2\"\n2.5,3\n3.5,\"2,4\"\n";
    assert_eq!(loaded(file, "", "print mean(ticked)").1.unwrap().code, "ambiguous_number");
    assert_eq!(values(file, "", "number(ticked)"), json!([[1.2, 3, 2.4]]));
    assert_eq!(values(file, "text=ticked", "ticked"), json!([["1,2", "3", "2,4"]]));
}

#[test]
fn a_gap_in_lined_up_columns_is_missing() {
    let file = "name   age  score\nAl      21    3.5\nBo           12.0\nCy       9\nDi      30    4.0\n";
    assert_eq!(values(file, "", "age, score"), json!([[21, null, 9, 30], [3.5, 12, null, 4]]));
    assert_eq!(loaded("a b c\n1 2 3\n10 20\n400 5 6\n7 8 9\n", "", "").1.unwrap().code, "bad_file");
}

#[test]
fn one_column_says_what_became_of_its_empty_lines() {
    assert_eq!(values("x\n1\n\"\"\n3\n", "", "x"), json!([[1, null, 3]]));
    assert!(loaded("x\n1\n\n3\n", "", "").0[0]["notes"].to_string().contains("empty lines"));
    assert_eq!(loaded("x\n1\n3\n\n\n", "", "").0[0]["notes"], json!([]));
}

#[test]
fn groups_above_repeated_names_become_labels() {
    let (results, _) = loaded(",Before,,After,\nid,mean,sd,mean,sd\n1,2,3,4,5\n2,3,4,5,6\n", "", "columns");
    assert_eq!(results[1]["tables"]["columns"][4]["label"], "After sd");
}

#[test]
fn early_dates_survive_a_spreadsheet() {
    let script = "data d\nday\n1850-03-01\n2001-02-03\nend\nsave \"d.xlsx\"\nload \"d.xlsx\"\nprint year(day)";
    assert_eq!(last_in(tempfile::tempdir().unwrap().path(), script)["values"], json!([[1850, 2001]]));
}

#[test]
fn a_stray_cell_far_from_the_table_is_refused_by_name() {
    let (folder, mut book) = (tempfile::tempdir().unwrap(), rust_xlsxwriter::Workbook::new());
    book.add_worksheet().write(0, 0, "x").unwrap().write(1_000_000, 16_000, 1).unwrap();
    book.save(folder.path().join("a.xlsx")).unwrap();
    assert_eq!(run_in(folder.path(), "load \"a.xlsx\"").1.unwrap().code, "too_large");
}

/// `files/README.md` says how other programs made these.
#[test]
fn files_from_other_programs_lose_nothing_in_silence() {
    let (folder, files) = (tempfile::tempdir().unwrap(), support::root().join("tests/files"));
    assert_eq!(last_in(&files, "load \"merged.ods\"\nprint group")["values"], json!([["A", "A", "B"]]));
    assert_eq!(last_in(&files, "load \"uncomputed.xlsx\"")["notes"][0]["code"], "uncomputed_formulas");
    assert_eq!(last_in(&files, "load \"uncomputed.xlsx\"\nprint sum(a)")["values"], json!([3]));
    let awkward = last_in(&files, "load \"awkward.parquet\"\nprint id, x == .1, word");
    assert_eq!(
        awkward["values"],
        json!([["1000000000000000000", "1000000000000000001"], [true, false], ["café crème", "tea"]])
    );
    fs::copy(files.join("text-labels.sav"), folder.path().join("a.sav")).unwrap();
    last_in(folder.path(), "load \"a.sav\"\nsave \"b.parquet\"\nload \"b.parquet\"\nsave \"c.sav\"");
    let saved = ambers::scan_sav(folder.path().join("c.sav")).unwrap();
    assert!(saved.metadata().value_labels("sex").unwrap().values().eq(["Female", "Male"]));
}

#[test]
fn formulas_that_were_never_worked_out_are_not_zeros() {
    let (folder, mut book) = (tempfile::tempdir().unwrap(), rust_xlsxwriter::Workbook::new());
    let sheet = book.add_worksheet().write_row(0, 0, ["a", "b"]).unwrap();
    sheet
        .write_column(1, 0, [1, 2])
        .unwrap()
        .write_formula(1, 1, "=A2*2")
        .unwrap()
        .write_formula(2, 1, "=A3*2")
        .unwrap();
    book.save(folder.path().join("a.xlsx")).unwrap();
    assert_eq!(run_in(folder.path(), "load \"a.xlsx\"\nprint mean(b)").1.unwrap().code, "wrong_type");
}

#[test]
fn a_stata_file_with_an_impossible_length_is_refused_unread() {
    let (folder, whole) =
        (tempfile::tempdir().unwrap(), fs::read(support::root().join("tests/files/labelled.dta")).unwrap());
    for (tag, gap) in [("<lbl>", 0), ("GSO", 13)] {
        let (mut damaged, at) =
            (whole.clone(), memchr::memmem::find(&whole, tag.as_bytes()).unwrap() + tag.len() + gap);
        damaged[at..at + 4].fill(0xf0);
        fs::write(folder.path().join("a.dta"), damaged).unwrap();
        assert!(run_in(folder.path(), "load \"a.dta\"").1.unwrap().message.contains("longer than the whole"));
    }
}
