use std::{
    collections::HashMap,
    process::ExitCode,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use candor::{Adapter, Ctx, Evidence, Fault, Provision, Result, Step, StepClass, Suite};
use rust_chat::Room;

/// One subject's session.
struct Member {
    name: String,
    room: Arc<Room>,
    /// How many messages have gone into a `message-log`.
    logged: AtomicUsize,
}

fn main() -> ExitCode {
    let chat = |pattern| Step::new(pattern).interface("chat");
    Suite::new()
        .adapter(adapter())
        .step(chat("{subject} says {value}"), says)
        .step(chat("{subject} hears {value}").class(StepClass::Assertion), hears)
        .step(chat("{subject} has heard {int} message(s)").class(StepClass::Assertion), has_heard)
        .test()
}

/// Gives each scenario a room of its own, and puts each of its subjects in it.
fn adapter() -> Adapter<Member> {
    let rooms = Mutex::new(HashMap::<usize, Arc<Room>>::new());
    let join = async move |request: Provision| {
        let room = rooms.lock().unwrap().entry(request.scenario.id).or_default().clone();
        let name = request.need.subject.unwrap_or_default();
        room.join(&name);
        Ok(Member { name, room, logged: AtomicUsize::new(0) })
    };
    Adapter::new("memory-chat", "chat", join).draining_capture("message-log", async |member| {
        let inbox = member.room.inbox(&member.name);
        let new = &inbox[member.logged.swap(inbox.len(), Ordering::Relaxed)..];
        Ok((!new.is_empty()).then(|| Evidence::text(new.join("\n"))))
    })
}

async fn says(ctx: Ctx, _subject: String, text: String) -> Result {
    let member = ctx.session::<Member>()?;
    member.room.say(&member.name, &text);
    Ok(())
}

async fn hears(ctx: Ctx, subject: String, text: String) -> Result {
    let member = ctx.session::<Member>()?;
    ctx.poll_until(async || match member.room.inbox(&member.name) {
        inbox if inbox.contains(&text) => Ok(()),
        inbox => Err(Fault::wrong(format!("{subject} has not heard it")).expected(&text).actual(inbox.join("\n"))),
    })
    .await
}

async fn has_heard(ctx: Ctx, _subject: String, count: usize) -> Result {
    let member = ctx.session::<Member>()?;
    assert_eq!(member.room.inbox(&member.name).len(), count);
    Ok(())
}
