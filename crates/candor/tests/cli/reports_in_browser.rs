//! Candor tests its own HTML report, and Cucumber's rendering of its messages, in a real browser.

use crate::{
    reports::{project, read_reports, reporting},
    support::Project,
};

#[test]
fn the_reports_work_in_a_browser() {
    let shop = project();
    let group = "[[group]]\nlabel = 'shop'\nfeatures = ['features', 'film']\nserve = 'site'\n";
    shop.write("candor.toml", shop.read("candor.toml") + group);
    shop.run(&reporting(&["--seed", "7", "--capture", "screenshot=every-step"])).exits(4).says("2 passed");
    read_reports(&shop);

    let reader = Project::fixture("report-in-browser");
    for report in ["report.html", "cucumber.html"] {
        reader.write(&format!("site/{report}"), shop.read(report));
    }
    reader.run(&["run"]).exits(0).says("Passed: 8 passed");
}
