//! A report as JUnit XML: one test case for each file.

use std::io;

use quick_xml::events::{BytesDecl, BytesText, Event};
use sov_savefmt::Finding;

use super::report::{Checked, Report};
use crate::print::escape::plain;

type Xml = quick_xml::Writer<Vec<u8>>;

pub fn document(report: &Report) -> anyhow::Result<String> {
    let errors = report.files.iter().filter(|file| file.failure.is_some()).count();
    let failures = report.files.iter().filter(|file| !report.passes(file)).count() - errors;
    let [tests, failures, errors] = [report.files.len(), failures, errors].map(|n| n.to_string());
    let totals =
        [("name", "sov validate"), ("tests", &tests), ("failures", &failures), ("errors", &errors)];

    let mut xml = Xml::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let cases = |xml: &mut Xml| report.files.iter().try_for_each(|it| case(xml, report, it));
        xml.create_element("testsuite").with_attributes(totals).write_inner_content(cases).map(drop)
    })?;
    Ok(String::from_utf8(xml.into_inner())?)
}

fn case(xml: &mut Xml, report: &Report, file: &Checked) -> io::Result<()> {
    let name = text(file.name());
    let attributes = [("classname", "sov.validate"), ("name", &name), ("file", &name)];
    let case = xml.create_element("testcase").with_attributes(attributes);
    if file.findings.is_empty() && file.failure.is_none() {
        return case.write_empty().map(drop);
    }
    let line = |finding: &Finding| text(format!("{}: {finding}", finding.severity));
    let lines = file.findings.iter().map(line).collect::<Vec<_>>().join("\n");
    let contents = |xml: &mut Xml| {
        // Most readers show only a case's first failure, so that one lists every finding.
        let element = match (&file.failure, file.findings.iter().find(|it| report.fails(it))) {
            (Some(failure), _) => {
                xml.create_element("error").with_attribute(("message", &*text(failure)))
            }
            (None, Some(first)) => xml
                .create_element("failure")
                .with_attributes([("type", first.code.key()), ("message", &text(first))]),
            (None, None) => xml.create_element("system-out"),
        };
        element.write_text_content(BytesText::new(&lines)).map(drop)
    };
    case.write_inner_content(contents).map(drop)
}

/// XML has no spelling for control characters, which [`plain`] spells out, nor for these two.
fn text(text: impl std::fmt::Display) -> String {
    plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
