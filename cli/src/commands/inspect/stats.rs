//! A world's figures as text, in columns of fixed widths.

use sov_inspect::describe::{Block, LayerStats, NationShare, Share, Stats};

use super::heading;
use crate::print::console::Console;
use crate::print::escape::plain;

pub fn print(console: &Console, stats: &Stats) {
    heading(console, "Layers");
    console.line(format_args!("  {:<16} {:>10} {:>10} {:>10}  digest", "", "min", "max", "mean"));
    stats.layers.iter().for_each(|layer| console.line(layer_line(layer)));

    let sections =
        [("Ground", &stats.ground), ("Biomes", &stats.biomes), ("Resources", &stats.resources)];
    for (title, shares) in sections {
        let line = |Share { key, tiles, share }: &Share| share_line(key, *tiles, *share);
        section(console, title, shares.iter().map(line));
    }
    let points = stats.points.iter().map(|(kind, count)| format!("  {kind:<16} {count:>10}"));
    section(console, "Strategic points", points);
    section(console, "Nations", stats.nations.iter().map(nation_line));
    section(console, "Blocks", stats.blocks.iter().map(block_line));
}

fn section(console: &Console, title: &str, lines: impl ExactSizeIterator<Item = String>) {
    if lines.len() > 0 {
        heading(console, title);
    }
    lines.for_each(|line| console.line(line));
}

fn layer_line(stats: &LayerStats) -> String {
    let LayerStats { layer, min, max, mean, invalid, lost, digest } = stats;
    let [range, average] = if layer.is_float() { [6, 6] } else { [0, 2] };
    let number =
        |value: Option<f64>, places| value.map_or("-".into(), |it| format!("{it:.places$}"));
    let [min, max] = [min, max].map(|end| number(end.map(f64::from), range));
    let faults =
        [(invalid, "invalid"), (lost, "lost")].into_iter().filter(|(tiles, _)| **tiles > 0);
    let faults: String = faults.map(|(tiles, what)| format!("  {tiles} {what}")).collect();
    format!("  {layer:<16} {min:>10} {max:>10} {:>10}  {digest}{faults}", number(*mean, average))
}

fn share_line(label: &str, tiles: usize, share: f64) -> String {
    format!("  {label:<16} {tiles:>10} {:>9.2}%", 100.0 * share)
}

/// Each line stands by itself, since a diff shows few of those around it.
fn block_line(Block { area, relief, climate, resources, owners, .. }: &Block) -> String {
    let place = format!("x {:?}, y {:?}", area.columns(), area.rows());
    format!(
        "  {place:<27} relief {relief}  climate {climate}  resources {resources}  owners {owners}"
    )
}

fn nation_line(nation: &NationShare) -> String {
    let details = [
        nation.name.as_ref().map(|name| sov_savefmt::json::excerpt(name)),
        nation.government.map(|government| government.to_string()),
        nation.capital.map(|capital| format!("capital at {capital}")),
    ];
    let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let share = share_line(&format!("nation {}", nation.number), nation.tiles, nation.share);
    plain(format!("{share}  {details}").trim_end())
}
