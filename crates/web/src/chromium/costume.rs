//! Costumes: browsers whose profile lasts. Scenarios use the profile's own context, each in a new tab.
//!
//! A profile forgets its session cookies when it closes, and writes the others only now and then. So all of them are
//! kept in a file beside it, which has the last word when the browser starts.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use candor_core::{
    fault::Fault,
    ports::{Capability, Costumes, Fitting, Provision, async_trait},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Chromium, ChromiumPage,
    browser::{Browser, Launch},
    cookies::Jar,
    executable,
    navigation::BLANK,
    targets::{self, Target},
};
use crate::options::{Isolation, Options};

const PROFILE: &str = "chromium";
const COOKIES: &str = "cookies.json";

/// Nothing announces a new cookie, and once the person has closed the browser it is too late to ask.
const FITTING_POLL: Duration = Duration::from_millis(100);
const CLOSING_POLL: Duration = Duration::from_millis(10);

/// What a costume's browser has beyond any other.
pub struct Costume {
    /// The id of the profile's own context.
    pub context: String,
    folder: PathBuf,
    /// A blank tab. The session ends with the last window, so this one stays open.
    anchor: String,
}

#[async_trait]
impl Costumes for Chromium {
    async fn fit(&self, Fitting { folder, root, options, url, mut done }: Fitting) -> Result<(), Fault> {
        let mut launch = launch(&Options::read(&options)?, &root, true)?;
        // A person drives this browser, and sign-in pages turn away one that says otherwise.
        launch.args.push("--disable-blink-features=AutomationControlled".to_owned());
        let browser = start(launch, &root, &folder).await?;
        let costume = browser.costume.get().expect("it was started as a costume");
        browser.session.send("Target.createTarget", json!({ "url": url })).await?;
        browser.session.send("Target.closeTarget", json!({ "targetId": costume.anchor })).await?;
        let (mut kept, mut is_done) = (None, false);
        while let Ok(Some(jar)) = costume.cookies(&browser).await {
            if kept.as_ref() != Some(&jar) {
                costume.keep(&jar)?;
                kept = Some(jar);
            }
            if is_done {
                break;
            }
            is_done = tokio::time::timeout(FITTING_POLL, &mut done).await.is_ok();
        }
        if browser.close().await {
            Ok(())
        } else {
            Err(Fault::no_answer("the browser died before it had saved the costume"))
        }
    }

    async fn wear(&self, folder: &Path, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let options = Options::read(&request.need.interface.options)?.trusting(request.base_url())?;
        let options = Options { isolation: Isolation::Fresh, ..options };
        let run = &request.scenario.run;
        let launch = launch(&options, &run.root, run.headed)?;
        let mut worn = self.worn.lock().await;
        let open = async |browser: &Arc<Browser>| {
            tidy(browser).await?;
            let page = ChromiumPage::open(browser.clone(), options.clone(), run.clone()).await?;
            // The app may have been rebuilt since the profile last saw it.
            page.devtools("Network.clearBrowserCache", json!({})).await?;
            Ok::<_, Fault>(super::session(page, &options, &request, false))
        };
        if let Some(browser) = worn.get(folder) {
            match if browser.launch == launch { Some(open(browser).await) } else { None } {
                Some(opened) if browser.is_alive() => return opened,
                // If it has died, this scenario has done nothing with it yet.
                _ => drop(browser.close().await),
            }
        }
        let browser = Arc::new(start(launch, &run.root, folder).await?);
        worn.insert(folder.to_owned(), browser.clone());
        open(&browser).await
    }
}

/// Closes what a scenario has opened in a costume's browser, and keeps the cookies. Does nothing to another browser.
pub async fn tidy(browser: &Browser) -> Result<(), Fault> {
    let Some(costume) = browser.costume.get() else { return Ok(()) };
    loop {
        let mut open = pages(browser).await?;
        // Under --headed someone may have closed the anchor.
        let has_anchor = open.contains(&costume.anchor);
        open.retain(|page| *page != costume.anchor);
        if !has_anchor {
            browser.close().await;
            return Err(Fault::no_answer("the costume's browser was closed"));
        }
        if open.is_empty() {
            return costume.cookies(browser).await?.map_or(Ok(()), |jar| costume.keep(&jar));
        }
        for page in open {
            let _ = browser.session.send("Target.closeTarget", json!({ "targetId": page })).await;
        }
        tokio::time::sleep(CLOSING_POLL).await;
    }
}

impl Costume {
    /// None once the last window has closed, and has taken the session's cookies with it.
    async fn cookies(&self, browser: &Browser) -> Result<Option<Jar>, Fault> {
        let jar = Jar::read(&browser.session, &self.context).await?;
        Ok((!pages(browser).await?.is_empty()).then_some(jar))
    }

    fn keep(&self, jar: &Jar) -> Result<(), Fault> {
        let file = self.folder.join(COOKIES);
        candor_sys::write_private_file(&file, &serde_json::to_vec(jar)?)
            .map_err(|error| Fault::no_answer(format!("cannot write {}: {error}", file.display())))
    }
}

/// Always a full browser: the headless shell keeps its profile in another form.
fn launch(options: &Options, root: &Path, headed: bool) -> Result<Launch, Fault> {
    let executable = executable::find(options.executable.as_deref(), root, true).map_err(|mut fault| {
        fault.message = fault.message.replace("--headed", "a costume");
        fault
    })?;
    Ok(Launch { executable: Some(std::path::absolute(executable)?), args: options.args.clone(), headed })
}

async fn start(launch: Launch, root: &Path, folder: &Path) -> Result<Browser, Fault> {
    let jar = read_jar(&folder.join(COOKIES))?;
    let profile = folder.join(PROFILE);
    // The caller holds the costume's lock, so the browser's own is that of one which was killed.
    let _ = fs::remove_file(profile.join("SingletonLock"));
    let browser = Browser::start(launch, root, Some(&profile)).await?;
    let session = &browser.session;
    let created: Value = session.send("Target.createTarget", json!({ "url": BLANK })).read().await?;
    let anchor = created["targetId"].as_str().unwrap_or_default().to_owned();
    let context = targets::context_of(session, &anchor).await?;
    session.name_default_context(&context);
    if let Some(jar) = jar {
        session.tell("Storage.clearCookies").await?;
        jar.write(session, &context).await?;
    }
    browser.costume.get_or_init(|| Costume { context, folder: folder.to_owned(), anchor });
    Ok(browser)
}

fn read_jar(file: &Path) -> Result<Option<Jar>, Fault> {
    // The parser's message could quote a cookie.
    match fs::read(file).and_then(|bytes| serde_json::from_slice(&bytes).map_err(|_| io::ErrorKind::InvalidData.into()))
    {
        Ok(jar) => Ok(Some(jar)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Fault::no_answer(format!("cannot read {}: {error}", file.display()))
            .remedy("Make the costume anew, with `candor costume destroy` and `candor costume init`.")),
    }
}

async fn pages(browser: &Browser) -> Result<Vec<String>, Fault> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Listed {
        target_infos: Vec<Target>,
    }
    let Listed { target_infos } = browser.session.tell("Target.getTargets").read().await?;
    Ok(target_infos.into_iter().filter(|target| target.kind == "page").map(|target| target.target_id).collect())
}
