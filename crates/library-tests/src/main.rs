//! A suite with something of everything. `MODE` says how it runs: as the command line (the default), as a test harness,
//! or as a list of steps. What it does is noted in the file `trace`.

mod outside;
mod scripts;
mod tally;
mod watch_action;

use std::{
    env,
    fs::{self, File},
    io::Write,
    net::Ipv4Addr,
    path::Path,
    process::ExitCode,
    rc::Rc,
    sync::Mutex,
    time::Duration,
};

use candor::{Adapter, Ctx, Evidence, Fault, Group, Hook, Locator, Parsed, Step, Steps, Suite, System, Table};

#[derive(Default)]
struct Counter(u32);

impl Drop for Counter {
    fn drop(&mut self) {
        trace(format!("dropped {}", self.0));
    }
}

#[derive(Default)]
struct Mock;

impl Drop for Mock {
    fn drop(&mut self) {
        panic!("an expected call never came");
    }
}

fn trace(line: impl std::fmt::Display) {
    let mut file = File::options().create(true).append(true).open("trace").unwrap();
    file.write_all(format!("{line}\n").as_bytes()).unwrap();
}

fn main() -> ExitCode {
    let mut suite = web(chat(hooks(faults(steps(Suite::new()))))).register(watch_action::register);
    // The first web adapter would be the default, so only a project that names it gets it.
    if fs::read_to_string("candor.toml").is_ok_and(|config| config.contains("'outside'")) {
        suite = suite.register(outside::register);
    }
    suite = tally::register(suite).register(scripts::register);
    if let Ok(kind) = env::var("GROUP") {
        suite = suite.group(group(kind));
    }
    match env::var("MODE").as_deref() {
        Ok("test") => suite.test(),
        Ok("steps") => match suite.run_steps(Steps::new(env::args().skip(1)).tag("@hook=token")) {
            Ok(_) => ExitCode::SUCCESS,
            Err(failure) => {
                println!("{failure}");
                failure.0.exit_code.into()
            }
        },
        _ => suite.cli(),
    }
}

fn steps(suite: Suite) -> Suite {
    suite
        .parameter_type("address", r"\d+\.\d+\.\d+\.\d+")
        .step("it passes", async |_: Ctx| Ok(()))
        .step("note {value}", async |_: Ctx, text: String| {
            trace(text);
            Ok(())
        })
        .step(
            "take {int} {float} {word} {address} {duration}",
            async |_: Ctx, a: u8, b: f64, c: bool, d: Parsed<Ipv4Addr>, e: Duration, table: Table| {
                trace(format!("{a} {b} {c} {} {e:?} {:?}", d.0, table.records()));
                Ok(())
            },
        )
        .step(Step::regex(r"^maybe(?: (\d+))?$"), async |_: Ctx, number: Option<i32>, doc: String| {
            trace(format!("{number:?} {doc}"));
            Ok(())
        })
        .step("count", async |ctx: Ctx| {
            let not_send = Rc::new(1);
            tokio::task::yield_now().await;
            ctx.state::<Counter>().0 += *not_send;
            Ok(())
        })
        .step("store {value}", async |ctx: Ctx, text: String| ctx.set("stored", text))
        .step("note the context", async |ctx: Ctx| {
            trace(format!("{:?} {} {}", ctx.get::<Option<String>>("stored")?, ctx.get::<String>("token")?, ctx.seed()));
            Ok(())
        })
        .step(Step::new("read {value}").provides(&["id"]), async |ctx: Ctx, text: String| {
            ctx.log("reading");
            ctx.attach("receipt", Evidence::text(&text));
            ctx.capture(r"#(?<id>\d+)", &text)
        })
        .step("run {value}", async |ctx: Ctx, text: String| ctx.run(text).await)
        .step("the third look succeeds", async |ctx: Ctx| {
            let mut looks = 0;
            let look = async || {
                looks += 1;
                if looks == 3 { Ok(()) } else { Err(Fault::wrong("not yet")) }
            };
            ctx.within(Duration::from_secs(60)).every(Duration::from_millis(1)).poll_until(look).await
        })
        .step("{word} meets {word}", async |ctx: Ctx, own: String, other: String| {
            fs::write(own, "")?;
            let look = async || Ok(fs::metadata(&other).map(drop)?);
            ctx.within(Duration::from_secs(120)).poll_until(look).await
        })
        .step("{word} lingers", async |_: Ctx, name: String| {
            trace(format!("+{name}"));
            // Only gives an overlap the time to show.
            tokio::time::sleep(Duration::from_millis(100)).await;
            trace(format!("-{name}"));
            Ok(())
        })
}

fn faults(suite: Suite) -> Suite {
    suite
        .step("it panics with {value}", async |_: Ctx, text: String| panic!("{text}"))
        .step("it fails", async |_: Ctx| Ok("x".parse::<u8>().map(drop)?))
        .step("it is pending", async |ctx: Ctx| ctx.pending())
        .step("it skips", async |ctx: Ctx| ctx.skip())
        .step("it has no answer", async |ctx: Ctx| ctx.poll_until(async || Err(Fault::no_answer("it died"))).await)
        .step("it never holds", async |ctx: Ctx| ctx.poll_until(async || Err(Fault::wrong("no").actual("7"))).await)
        .step(Step::new("it blocks").timeout(Duration::from_millis(20)), async |_: Ctx| {
            loop {
                std::thread::park();
            }
        })
        .step("it waits for ever", async |_: Ctx| {
            trace("waiting");
            std::future::pending().await
        })
        .step("it borrows twice", async |ctx: Ctx| {
            let _both = (ctx.state::<u8>(), ctx.state::<u8>());
            Ok(())
        })
        .step("it leaves a mock unsatisfied", async |ctx: Ctx| {
            ctx.state::<Mock>();
            Ok(())
        })
        .step("it takes too much", async |_: Ctx, _: String| Ok(()))
}

fn hooks(suite: Suite) -> Suite {
    let traced = Hook::new("traced").tagged("@traced").after(async |ctx, outcome| {
        trace(format!("after {} with {}", outcome.status.name(), ctx.sessions::<Chatter>().len()));
        Ok(())
    });
    suite
        .hook(traced)
        .hook(Hook::new("token").provides(&["token"]).before(async |ctx| ctx.set("token", "t-1")))
        .hook(Hook::new("broken").before(async |_| panic!("no database")))
        .hook(Hook::new("alone").requires_serial().before(async |_| Ok(())))
}

struct Chatter {
    name: String,
    said: Mutex<Vec<String>>,
}

fn chat(suite: Suite) -> Suite {
    let adapter = Adapter::new("memory", "chat", async |request| {
        let name = request.need.subject.unwrap();
        assert_ne!(name, "mallory");
        Ok(Chatter { name, said: Mutex::default() })
    })
    .draining_capture("message-log", async |chatter| {
        let said = std::mem::take(&mut *chatter.said.lock().unwrap());
        Ok((!said.is_empty()).then(|| Evidence::text(said.join("\n"))))
    })
    .release(async |chatter| {
        trace(format!("released {}", chatter.name));
        Ok(())
    });
    let says = async |ctx: Ctx, _: String, text: String| {
        ctx.session::<Chatter>()?.said.lock().unwrap().push(text);
        Ok(())
    };
    suite
        .adapter(adapter)
        .step(Step::new("{subject} says {value}").interface("chat"), says)
        .step(Step::new("{subject} sings {value}").interface("chat").needs(&["music"]), says)
}

fn web(suite: Suite) -> Suite {
    let step = Step::new("{subject} submit(s) {value} through {element}").interface("web");
    suite.step(step, async |ctx: Ctx, _: String, text: String, field: Locator| {
        let web = ctx.web();
        web.open("/").await?;
        web.fill(&field, &text).await?;
        web.select("the 'Size' field", "Large").await?;
        web.check("the checkbox").await?;
        web.not_see("the status").await?;
        web.click("the 'Send' button").await?;
        web.press("Escape").await?;
        web.see_text(&text).await?;
        trace(web.text("the status").await?);
        trace(web.attribute("the status", "title").await?);
        assert!(web.url().await?.starts_with("http://"));
        Ok(())
    })
}

fn group(kind: String) -> Group {
    let adapter = Adapter::new("own", "chat", async |request| {
        trace(format!("joined {}", request.base_url().unwrap()));
        Ok(Chatter { name: String::new(), said: Mutex::default() })
    });
    Group::new("shop").adapter(adapter).start(async move |call| {
        assert!(kind != "broken", "the port is taken");
        assert!(Path::new(&call.run.root).is_absolute());
        trace("start");
        Ok(System::at("http://shop.test").on_stop(async || {
            trace("stop");
            Ok(())
        }))
    })
}
