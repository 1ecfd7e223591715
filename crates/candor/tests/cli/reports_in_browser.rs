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

#[test]
fn of_2000_screenshots_the_report_loads_only_those_in_view() {
    let steps = "import { step } from 'candor'
        step('scene {int} is filmed', (ctx, scene) => {
          for (let frame = 0; frame < 20; frame++) {
            const picture = `<svg xmlns='http://www.w3.org/2000/svg' width='800' height='600'><text>${scene} ${frame}</text></svg>`
            ctx.attach('screenshot', picture, { mediaType: 'image/svg+xml', extension: 'svg' })
          }
        })";
    let rows: String = (0..100).map(|scene| format!("| {scene} |\n")).collect();
    let feature = format!("Feature: Film\nScenario Outline: Scene\n* scene <n> is filmed\nExamples:\n| n |\n{rows}");
    let film = Project::new(&[("features/a.feature", &feature), ("features/steps.mjs", steps)]);
    film.run(&["run", "--html", "report.html"]).exits(0);
    let report = film.read("report.html");
    assert_eq!(report.matches("<img ").count(), 2000);

    let reading = r##"Feature: A long report
        Scenario: Pictures wait until their scenario is opened
          * I open the browser to '/report.html'
          * I should see 100 {css ".scenario"} elements
          * I should see 0 {css "body:has(img)"} elements
          * I click {css "#s99 > summary"}
          * I should see the first {css "#s99 img[src^='data:image/']"}
          * I should see 1 {css ".scenario:has(img)"} elements"##;
    let reader = Project::fixture("report-in-browser").with("features/long.feature", reading);
    reader.with("site/report.html", report).run(&["run", "features/long.feature"]).exits(0);
}
