"""Workbooks as openpyxl, XlsxWriter and LibreOffice save them, and as pannier writes them."""

import datetime
import json
import re
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

COMMAND = Path(__file__).parents[2] / "build" / "pannier"
SAMPLES = Path(__file__).parents[1] / "samples"
ROWS = [["Project", "Cost", "Benefit"], ["a", 5, 9], ["b", 4, 5], ["c", 6, 7]]


def run(path, *flags):
    arguments = [COMMAND, "solve", path, "--json", "--capacity", "10", *flags]
    return subprocess.run(arguments, capture_output=True, text=True, check=False)


def value(path, *flags):
    done = run(path, *flags)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["value"]


def refusal(path, *flags):
    done = run(path, *flags)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def book_of(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Plan {number}")
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def save(tmp_path):
    def saved(book):
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return saved


def convert(path, kind):
    folder = path.parent / "converted"
    profile = f"-env:UserInstallation=file://{path.parent.parent}/office"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, path],
        check=True,
    )
    return folder / f"{path.stem}.{kind}"


def rewrite(path, change):
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in parts.items():
            new.writestr(name, change(data) if name.endswith("sheet1.xml") else data)
    return path


def cells(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.iter_rows(values_only=True)]


def test_a_title_an_offset_and_remarks(save):
    rows = [["Plan for 2027"], [], *([None, *row] for row in ROWS)]
    rows[3] += [None, "ask about this"]
    assert value(save(book_of(rows))) == 14


def test_totals_and_stated_columns(save):
    path = save(book_of([*ROWS, ["Total", 15, 21]]))
    assert "--totals" in refusal(path)
    assert value(path, "--totals", "skip") == 14
    path = save(book_of(ROWS[1:]))
    assert "--columns" in refusal(path)
    assert value(path, "--columns", "name,weight,value") == 14


def test_sheets(save):
    other = [["value", "weight"], [1, 1]]
    book = book_of([["Read me", "first"]], other, ROWS, other)
    book["Plan 1"].sheet_state = "hidden"
    path = save(book)
    assert value(path) == 14
    assert "'Plan 3', say --sheet" in run(path).stderr
    assert value(path, "--sheet", "plan 1") == 1
    assert "no such sheet among 'Plan 0', 'Plan 1'" in refusal(path, "--sheet", "x")


def test_formats(save):
    book = book_of([["name", "cost", "profit"], ["a", 4, 0.3], ["b", 6, 0.125]])
    for row in (2, 3):
        book.active.cell(row, 2).number_format = '#,##0.00\\ [$€-407];[Red]-0" days"'
        book.active.cell(row, 3).number_format = "0%"
    assert "--percent" in refusal(save(book))
    assert value(save(book), "--percent", "of-weight") == 1.95
    assert value(save(book), "--percent", "plain") == 42.5
    book.active["B3"].number_format = '"$"#,##0'
    assert "mixes € and $" in refusal(save(book), "--percent", "plain")


def test_numbers_are_those_that_people_see(save):
    rows = [["value", "weight"], [1.234, 0.1 + 0.2], ["1,000.5", 9.7]]
    assert value(save(book_of(rows))) == 1001.734


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (datetime.date(2027, 1, 5), "'2027-01-05' under 'Benefit' is a date"),
        (True, "'TRUE' under 'Benefit' is not a number"),
        ("#DIV/0!", "'#DIV/0!' under 'Benefit' is not a number"),
        ("=B2*2", "has no stored value"),
        (None, "is empty"),
    ],
)
def test_cells_that_are_no_amounts(save, cell, cause):
    message = refusal(save(book_of([*ROWS, ["d", 1, cell]])))
    assert "book.xlsx:5: " in message
    assert cause in message


def test_hidden_rows_and_merged_groups(save):
    book = book_of(
        [[*row, label] for row, label in zip(ROWS, ["team", "x", None, "y"], strict=True)]
    )
    book.active.row_dimensions[4].hidden = True
    book.active.merge_cells("D2:D3")
    assert "1 of the items are in hidden rows" in run(save(book)).stderr
    assert "are merged" in refusal(save(book), "--group", "team")


@pytest.mark.parametrize("inline", [False, True])
def test_rich_text_and_stored_values(tmp_path, inline):
    def written(*stored):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"constant_memory": inline}) as book:
            sheet = book.add_worksheet()
            sheet.write_rich_string(0, 0, "va", book.add_format({"bold": True}), "lue")
            sheet.write(0, 1, "weight")
            sheet.write_formula(1, 0, "=B2*7", None, *stored)
            sheet.write(1, 1, 2)
        return tmp_path / "book.xlsx"

    assert value(written(14)) == 14
    assert "recalculate" in refusal(written())


@pytest.mark.large
def test_libreoffice(save):
    book = book_of(
        [["Plan"], ROWS[0], *([name, cost, f"={gain}/100"] for name, cost, gain in ROWS[1:])]
    )
    for row in (3, 4, 5):
        book.active.cell(row, 2).number_format = "[$£-809]#,##0.00"
        book.active.cell(row, 3).number_format = "0.0%"
    path = convert(save(book), "xlsx")
    assert value(path, "--percent", "plain", "--output", path.with_name("out.xlsx")) == 14
    assert cells(convert(path.with_name("out.xlsx"), "xlsx"))[2] == ["a", 5, 0.09, 1]
    for kind in ("ods", "xls"):
        assert f"(.{kind})" in refusal(convert(path, kind))


def test_prefixes_and_missing_references(save):
    def change(xml):
        xml = re.sub(rb' r="\w+"', b"", xml).replace(b"xmlns=", b"xmlns:x=")
        return re.sub(rb"<(/?)(\w)", rb"<\1x:\2", xml)

    assert value(rewrite(save(book_of(ROWS)), change)) == 14


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda xml: xml + b" " * 50_000_000, "expands to more than the limit"),
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "document type"),
        (lambda xml: b"<a>" * 1000 + xml, "nested too deeply"),
        (lambda xml: xml.replace(b"<v>9", b"<v>" + b"9" * 2_000_000), "longer than the limit"),
        (lambda xml: xml.replace(b'r="C2"', b'r="ZZZZ2"'), "limit of 16384 columns"),
        (lambda xml: xml[: xml.index(b'<row r="4"')], "cut short"),
    ],
)
def test_damage_and_expansion(save, change, cause):
    assert cause in refusal(rewrite(save(book_of(ROWS)), change))


def test_writing_a_sheet_of_text(tmp_path):
    names = ["=1+1", "007", "<r>x</r>", "12", "é\U0001f600"]
    notes = ["-5%", "007", "12,5", "+49 30 123", "12345678901234567"]
    lines = [f"{name};1.234,5 €;3;{note}" for name, note in zip(names, notes, strict=True)]
    (tmp_path / "in.csv").write_text("\n".join(["name;value;weight;note", *lines]))
    assert value(tmp_path / "in.csv", "--output", tmp_path / "out.XLSX") == 3703.5
    header, *rows = cells(tmp_path / "out.XLSX")
    assert header == ["name", "value", "weight", "note", "chosen"]
    assert [openpyxl.utils.escape.unescape(row[0]) for row in rows] == names
    assert [row[1:3] for row in rows] == [[1234.5, 3]] * 5
    assert [row[3] for row in rows] == [-0.05, "007", 12.5, *notes[3:]]
    assert sorted(row[4] for row in rows) == [0, 0, 1, 1, 1]
    assert openpyxl.load_workbook(tmp_path / "out.XLSX").active["A2"].data_type == "s"
    assert value(tmp_path / "out.XLSX") == 3703.5


def test_writing_a_workbook_back(save, tmp_path):
    day = datetime.datetime(2027, 1, 5, 12, tzinfo=None)
    rows = [
        ["Plan"],
        [],
        ["name", "cost", "value", "due"],
        [" a_x0041_", 5, 9, day, "remark"],
        [7, 6, 1, True],
    ]
    path = save(book_of(rows))
    assert value(path, "--output", tmp_path / "out.xlsx") == 9
    assert cells(tmp_path / "out.xlsx")[2:] == [
        ["name", "cost", "value", "due", "chosen", None],
        [" aA", 5, 9, day, 1, "remark"],
        [7, 6, 1, True, 0, None],
    ]
    assert value(path, "--output", tmp_path / "out.csv") == 9
    assert '" aA",5,9,2027-01-05 12:00:00,1,remark\n' in (tmp_path / "out.csv").read_text()
    assert "would replace the workbook" in refusal(path, "--output", path)


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("inline-with-v", 15),
        ("alternate-content-xf", 11),
        ("backslash", 11),
        ("last-row-and-button", 11),
    ],
)
def test_what_other_programs_write(name, best):
    assert value(SAMPLES / f"{name}.xlsx") == best


@pytest.mark.parametrize("code", ["[h]", "[mm]", "[s]", "[h]:mm", '[Red][hh]" h"'])
@pytest.mark.parametrize("days", [1.25, -1.25])
def test_a_duration_is_not_read_in_days(save, code, days):
    book = book_of([*ROWS, ["d", days, 1]])
    book.active["B5"].number_format = code
    assert f"a duration in the format {code}" in refusal(save(book), "--allow-negative")
    assert "[h]" in refusal(SAMPLES / "hours-format.xlsx")


def summing(tmp_path, *formulas, table=False):
    """ROWS and a row for each formula, with stored values that are no sums of them."""
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(ROWS):
            sheet.write_row(line, 0, row)
        for line, formula in enumerate(formulas, len(ROWS)):
            sheet.write_row(line, 0, ["Kaikki", 1])
            sheet.write_formula(line, 2, formula, None, 100)
        if table:
            titles = [{"header": title} for title in ROWS[0]]
            sheet.add_table("A1:C5", {"columns": titles, "total_row": True})
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize(
    "formula",
    [
        "=SUM(C2:C3)",
        "=SUM($C$2:$C$3, C4)",
        "=SUBTOTAL(109,C2:C4)",
        "=+C2+C4",
        "=ROUND(SUM(C2:C4),0)",
        "=SUBTOTAL(109,Plan[Benefit])",
    ],
)
def test_a_sum_over_the_column_is_a_total(tmp_path, formula):
    assert "--totals" in refusal(summing(tmp_path, formula))
    assert value(summing(tmp_path, formula), "--totals", "skip") == 14
    assert value(summing(tmp_path, formula), "--totals", "keep") == 114


@pytest.mark.parametrize(
    "formula", ["=SUM(D5:F5)", "=C2", "=C2/SUM(C2:C4)", "=SUM(B2:B4)", "=SUM(Other!C2:C4)", "=C4+5"]
)
def test_other_formulas_belong_to_items(tmp_path, formula):
    assert value(summing(tmp_path, formula)) == 114


def test_a_tables_totals_row_and_shared_sums(tmp_path):
    assert value(summing(tmp_path, "=50*2", table=True), "--totals", "skip") == 14

    def share(xml):
        xml = xml.replace(b"<f>SUM(C2:C4)", b'<f t="shared" ref="C5:C6" si="0">SUM(C2:C4)')
        return xml.replace(b"<f>SHARED</f>", b'<f t="shared" si="0"/>')

    assert (
        value(rewrite(summing(tmp_path, "=SUM(C2:C4)", "=SHARED"), share), "--totals", "skip") == 14
    )


def test_weights_that_are_shown_in_thousands():
    path = SAMPLES / "thousands-format.xlsx"
    assert "stored as 120000 but shown as 120;" in refusal(path)
    command = [COMMAND, "solve", path, "--json", "--capacity", "200000"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["value"] == 11
    assert "stored as 120000 but shown as 120;" in done.stderr
    assert "taken as written" not in done.stderr


def test_error_cells_are_no_labels(save):
    labels = ["team", "#N/A", "#N/A", 0]
    book = book_of([[*row, label] for row, label in zip(ROWS, labels, strict=True)])
    assert value(save(book), "--group", "team") == 14


def test_another_workbook_is_not_replaced(save, tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("value,weight\n3,2\n")
    with xlsxwriter.Workbook(tmp_path / "exported.xlsx", {"constant_memory": True}) as book:
        book.add_worksheet().write_row(0, 0, ["chosen", "=1+1"])
    assert value(source, "--output", tmp_path / "edited.xlsx") == 3
    edited = openpyxl.load_workbook(tmp_path / "edited.xlsx")
    edited.active["E2"] = "a remark"
    edited.save(tmp_path / "edited.xlsx")
    for path in (save(book_of(ROWS, ROWS)), tmp_path / "exported.xlsx", tmp_path / "edited.xlsx"):
        before = path.read_bytes()
        assert "would replace the workbook" in refusal(source, "--output", path)
        plot = [COMMAND, "frontier", path, "--svg", path]
        assert subprocess.run(plot, capture_output=True, check=False).returncode == 1
        assert path.read_bytes() == before


def test_an_earlier_output_is_replaced(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    out.write_bytes((SAMPLES / "output-of-0.2.0.xlsx").read_bytes())
    for best in (3, 4):
        source.write_text(f"{best},2\n")
        assert value(source, "--columns", "value,weight", "--output", out) == best
        assert cells(out) == [[best, 2, 1]]
    source.write_text("value,weight\n3,2\n")
    assert value(source, "--output", out) == value(out, "--output", out) == 3
    assert cells(out) == [["value", "weight", "chosen"], [3, 2, 1]]


def test_other_columns_pass_through(save, tmp_path):
    long = datetime.timedelta(hours=30)
    day = datetime.datetime(2027, 1, 5, 12, 30, tzinfo=None)
    titles = ["value", "weight", "spent", "due", "secret", "mood", "later"]
    book = book_of([titles, [3, 2, long, day, "s", "_xD83D__xDE00_", "=1+1"]])
    book.iso_dates = True
    book.active["C2"] = 1.25
    book.active["C2"].number_format = "[h]:mm"
    book.active.column_dimensions["E"].hidden = True
    path = save(book)
    assert "formulas with no stored value" in run(path, "--output", tmp_path / "out.xlsx").stderr
    assert cells(tmp_path / "out.xlsx")[1] == [3, 2, long, day, "s", "\U0001f600", None, 1]
    columns = openpyxl.load_workbook(tmp_path / "out.xlsx").active.column_dimensions
    assert [name for name, column in columns.items() if column.hidden] == ["E"]
    assert value(path, "--output", tmp_path / "out.csv") == 3
    written = (tmp_path / "out.csv").read_text()
    assert "\n3,2,30:00:00,2027-01-05 12:30:00,s,\U0001f600,,1\n" in written


def test_labels_stay_text_in_either_direction(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    source.write_text("site,1.10,1.1\nvalue,3,4\nweight,2,2\n")
    assert value(source, "--transpose", "--group", "site", "--output", out) == 7
    expected = [["site", "1.10", "1.1"], ["value", 3, 4], ["weight", 2, 2], ["chosen", 1, 1]]
    assert cells(out) == expected


@pytest.mark.parametrize(("rows", "length"), [(1000, 30000), (130_000, 1)])
def test_a_large_output_reads_back(tmp_path, rows, length):
    source = tmp_path / "in.csv"
    source.write_text("value,weight,note\n" + f"1,1,{'x' * length}\n" * rows)
    assert value(source, "--output", tmp_path / "out.xlsx") == 10
    assert value(tmp_path / "out.xlsx") == 10


def test_rules_read_stored_numbers_in_their_formats(save):
    book = book_of(
        [
            ["Project", "Cost", "Benefit", "Margin", "Capex", "Year"],
            ["a", 5, 9, 0.1, 1.234, 2027],
            ["b", 4, 5, 0.125, 300, 2027],
            ["c", 6, 7, 0.3, 2, 2028],
        ]
    )
    sheet = book.worksheets[0]
    for line in (2, 3, 4):
        sheet[f"D{line}"].number_format = "0.0%"
        sheet[f"E{line}"].number_format = '"$"#,##0.00'
    assert value(save(book), "--rule", "average Margin >= 11.25%") == 14
    assert value(save(book), "--rule", "average Margin >= 11.26%") == 12
    assert value(save(book), "--rule", "sum Capex where Year is 2027 <= $2") == 9
    sheet["E4"].number_format = '"€"#,##0.00'
    assert "mixes $ and €" in refusal(save(book), "--rule", "sum Capex <= 2")
    sheet["F3"] = "=F2"
    assert "no stored value" in refusal(save(book), "--rule", "count per Year <= 1")


def filled(sheet, column="A"):
    """The lines whose cell in that column has a colour."""
    return [cell.row for cell in sheet[column] if cell.fill.fill_type]


def test_the_written_sheet_is_laid_out(save, tmp_path):
    out = tmp_path / "out.xlsx"
    path = save(book_of([["Plan"], [], *ROWS, ["Total", 15, 21]]))
    assert value(path, "--totals", "skip", "--output", out) == 14
    sheet = openpyxl.load_workbook(out).active
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A4", "A3:D6")
    assert filled(sheet) == filled(sheet, "D") == [3, 4, 5]
    assert sheet.print_title_rows == "$3:$3"
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert sheet.page_setup.fitToHeight == 0


def test_amounts_line_up_and_other_numbers_stay_plain(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    source.write_text("value,weight,year,account\n1200.25,2,2027,123456789012\n3,4,2028,1\n")
    assert value(source, "--output", out) == 1203.25
    sheet = openpyxl.load_workbook(out).active
    assert [cell.number_format for cell in sheet[2][:3]] == ["#,##0.00", "#,##0", "General"]
    assert sheet["A3"].number_format == "#,##0.00"


def test_a_row_is_as_high_as_its_wrapped_text(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    source.write_text(f"value,weight,note\n1,1,short\n1,1,{'word ' * 20}\n1,1,{'word ' * 900}\n")
    assert value(source, "--output", out) == 3
    sheet = openpyxl.load_workbook(out).active
    assert [sheet.row_dimensions[line].height for line in (2, 3, 4)] == [None, 45, None]
    assert [bool(cell.alignment.wrap_text) for cell in sheet["C"][1:]] == [False, True, False]


def wide_sheet(path, remarks, rows=3):
    titles = ["name", "value", "weight", *(f"remark {k}" for k in range(remarks))]
    lines = [f"item {i},{i + 1},4" + ",some twenty letters" * remarks for i in range(rows)]
    path.write_text("\n".join([",".join(titles), *lines]))
    return titles


def test_chosen_comes_first_where_no_page_could_hold_the_columns(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    titles = wide_sheet(source, 8)
    assert value(source, "--output", out) == 5
    assert cells(out)[0] == [*titles, "chosen"]
    titles = wide_sheet(source, 20)
    assert value(source, "--output", out) == value(out, "--output", out) == 5
    assert cells(out)[0] == ["chosen", *titles]
    assert [row[:2] for row in cells(out)[1:]] == [[0, "item 0"], [1, "item 1"], [1, "item 2"]]
    sheet = openpyxl.load_workbook(out).active
    assert (sheet.freeze_panes, sheet.print_title_cols) == ("C2", "$A:$B")


def test_chosen_items_are_marked_across_the_columns_too(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    source.write_text("name,a,b\nvalue,3,4\nweight,9,2\n")
    assert value(source, "--transpose", "--output", out) == 4
    sheet = openpyxl.load_workbook(out).active
    assert (filled(sheet, "B"), filled(sheet, "C"), sheet.freeze_panes) == ([], [1, 2, 3, 4], "B1")


def summary(path):
    """The summary's rows without their empty cells, under each heading."""
    tables, table = {}, None
    for row in openpyxl.load_workbook(path).worksheets[-1].iter_rows(values_only=True):
        row = [cell for cell in row if cell is not None]
        if row and table is None:
            table = tables[row[0]] = []
        elif row:
            table.append(row)
        else:
            table = None
    return tables


PLAN = "name,cost,value,kind,after\n=1+1,5,9,x,\nb,4,5,y,=1+1\nc,6,7,y,\n"


def test_the_summary(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    source.write_text(PLAN)
    rules = ["--needs", "after", "--group", "kind", "--rule", "count where kind is y <= 50%"]
    assert value(source, *rules, "--best", "2", "--explain", "--output", out) == 14
    tables = summary(out)
    assert ["status", "optimal"] in tables["Solved by pannier"]
    assert ["input", "in.csv"] in tables["Solved by pannier"]
    assert tables["Totals"][1:] == [["items", 2, 1, 3], ["value", 14, 7, 21], ["cost", 9, 6, 15]]
    assert tables["Budgets"][1:] == [["cost", 10, 9, 1]]
    assert tables["Rules"][1:] == [
        ["count where kind is y", 0.5, 0.5, "binds"],
        ["group kind: x", 1, 1, "=1+1"],
        ["group kind: y", 1, 1, "b"],
        ["b needs =1+1", "both are chosen"],
    ]
    assert tables["Runners-up"][1:] == [["chosen_2", 9, 5, "without b"]]
    assert tables["What more budget buys"][3] == ["cost, 10% more", 11, 16, 2, "drop b; add c"]
    assert tables["Closest calls"][2:] == [
        ["b", "left out", 9, 5, "nothing else changes"],
        ["=1+1", "left out", 0, 14, "drop b"],
        ["c", "taken", "impossible"],
    ]
    with zipfile.ZipFile(out) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("title", ["Plan", "summary"])
def test_the_summary_is_not_taken_for_items(save, tmp_path, title):
    out = tmp_path / "out.xlsx"
    book = book_of(ROWS)
    book.active.title = title
    assert value(save(book), "--explain", "--best", "2", "--output", out) == 14
    again = run(out, "--output", out)
    assert (json.loads(again.stdout)["value"], again.stderr) == (14, "")
    assert cells(out)[0] == [*ROWS[0], "chosen"]
    edited = openpyxl.load_workbook(out)
    assert len(edited.sheetnames) == 2
    edited.move_sheet(edited.sheetnames[1], -1)
    assert value(save(edited)) == 14


def test_an_infeasible_plan_writes_no_workbook_and_replaces_none(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    source.write_text(PLAN)
    clash = ["--require", "kind=y", "--needs", "after", "--output", out]
    assert run(source, *clash).returncode == 4
    assert not out.exists()
    assert value(source, "--output", out) == 14
    before = out.read_bytes()
    assert "is not written" in run(source, *clash).stderr
    assert out.read_bytes() == before


def test_a_frontier_by_point_and_by_item(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.xlsx"
    source.write_text(PLAN)
    command = [COMMAND, "frontier", source, "--capacity", "9", "--output", out]
    for _ in range(2):
        subprocess.run(command, capture_output=True, check=True)
    book = openpyxl.load_workbook(out)
    assert book.sheetnames == ["Frontier", "Selections", "Summary"]
    assert cells(out)[3] == [5, 9, 1, 4, 4, 1, "=1+1", "b"]
    assert list(book["Selections"].values) == [
        ("name", "value", "cost", "times chosen", "at 0", "at 4", "at 5", "at 9"),
        ("=1+1", 9, 5, 2, 0, 0, 1, 1),
        ("b", 5, 4, 2, 0, 1, 0, 1),
    ]
    assert filled(book["Selections"], "F") == [1, 3]
    assert book["Selections"]["A2"].data_type == book["Frontier"]["G4"].data_type == "s"
    assert summary(out)["Budgets"][1:] == [["cost", 9]]
