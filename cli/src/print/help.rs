//! The front page of the help, which lists the commands under headings.

/// Makes `root` list its commands in these groups, each a heading and the commands' names.
pub fn grouped(root: clap::Command, groups: &[(&str, &[&str])]) -> clap::Command {
    let (heading, literal) = (root.get_styles().get_header(), root.get_styles().get_literal());
    let width = root.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or(0);
    let mut page = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (title, names) in groups {
        page += &format!("\n{heading}{title}:{heading:#}\n");
        for name in *names {
            let about = root.find_subcommand(name).and_then(clap::Command::get_about);
            let about = about.expect("every command has a doc comment");
            page += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    page += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    root.help_template(page)
}
