//! A Selenium Grid on loopback, with two nodes of one slot each. `fixtures/grid/grid.mjs` runs it.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use crate::support::{App, Project};

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_a_grid_runs_scenarios_in_parallel_and_loses_only_those_of_a_dead_node() {
    let project = Project::fixture("grid").with_node_modules();
    let mut grid = project.program("node", &["grid.mjs"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut orders, mut answers) = (grid.stdin.take().unwrap(), BufReader::new(grid.stdout.take().unwrap()).lines());
    let mut ask = |order: &str| {
        writeln!(orders, "{order}").unwrap();
        answers.next().expect("the Grid answers").unwrap()
    };
    let config = format!(
        "[run]\nmax-parallel = 2\nstep-timeout-ms = 200000\n[interfaces.web]\nadapter = 'webdriver'\nurl = '{}'",
        ask("address")
    );
    let app = App::start();
    let page = "<body><script>fetch('/tell', { method: 'POST', body: '1' })
        setInterval(async () => (await fetch('/go')).ok && document.body.append('Go'), 600)</script>";
    app.project.write("pages/wait.html", page);
    let waits = "Scenario: Waits\n* I open the browser to '/wait'\n* I should see 'Go' within 190 seconds\n";

    let mut running = app.spawn(&config, &waits.repeat(2));
    running.wait_until("both nodes show a page", || app.told().len() == 2);
    assert_eq!(ask("sessions"), "2");
    running.signal("INT");
    running.finish().exits(130);
    assert_eq!(ask("sessions"), "0");

    let mut running = app.spawn(&config, &waits.repeat(4));
    running.wait_until("both nodes show a page", || app.told().len() == 4);
    ask("kill");
    app.project.write("pages/go.html", "");
    let ran = running.finish().exits(4).says("the browser is lost");
    let mut statuses = ran.statuses();
    statuses[..2].sort();
    assert_eq!(statuses, ["error", "passed", "passed", "passed"], "{ran}");
    assert_eq!(ask("sessions"), "0");

    drop(orders);
    grid.wait().unwrap();
}
