//! What the commands share, and how they stay off the interface's thread.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use sage_api::{ErrorCode, Problem, StudySummary};
use sage_engine::{Cancel, Conversation, Engine, Study};
use tauri::{AppHandle, Manager, State};

pub type Reply<T> = Result<T, Problem>;

#[derive(Default)]
pub struct Desk {
    /// Opened by the first command, so that a failure is shown in the window and can be tried again.
    engine: Mutex<Option<Arc<Engine>>>,
    /// The data cut in view. It stays put even if `sage-cli` imports a newer one meanwhile.
    study: Mutex<Option<Arc<Study>>>,
    /// The study last used, which opens while the window does.
    first_study: Mutex<Option<JoinHandle<Reply<Arc<Study>>>>>,
    conversation: Mutex<Option<Conversation>>,
    tasks: Mutex<HashMap<u32, Cancel>>,
}

impl Desk {
    pub fn opening_last_study() -> Self {
        let opening = thread::spawn(|| {
            let study = Engine::open(&sage_engine::default_home()?)?.open_study(None)?;
            // This builds the reader, and leaves the study's counts in its cache.
            study.summary();
            Ok(study)
        });
        Self { first_study: Mutex::new(Some(opening)), ..Self::default() }
    }

    /// Given once. `None` also after a failure, which opening the study again will report.
    pub fn take_first_study(&self) -> Option<Arc<Study>> {
        lock(&self.first_study).take()?.join().ok()?.ok()
    }

    fn engine(&self) -> Reply<Arc<Engine>> {
        let mut slot = lock(&self.engine);
        match &*slot {
            Some(engine) => Ok(engine.clone()),
            None => Ok(slot.insert(Arc::new(Engine::open(&sage_engine::default_home()?)?)).clone()),
        }
    }

    /// Lets go of the home while `work` replaces it. The next command opens it again.
    pub fn closed<T>(&self, work: impl FnOnce() -> T) -> T {
        self.take_first_study();
        let (mut conversation, mut engine) = (self.conversation(), lock(&self.engine));
        (*conversation, *engine, *lock(&self.study)) = (None, None, None);
        work()
    }

    pub fn study(&self) -> Reply<Arc<Study>> {
        lock(&self.study).clone().ok_or_else(|| Problem::new(ErrorCode::UnknownStudy, "Open a study first."))
    }

    /// Held for a whole turn, so that turns never overlap.
    pub fn conversation(&self) -> MutexGuard<'_, Option<Conversation>> {
        lock(&self.conversation)
    }

    pub fn show(&self, study: Arc<Study>) -> StudySummary {
        *lock(&self.study) = Some(study.clone());
        study.summary()
    }

    /// Runs work that the window can stop by naming `task` to [`cancel`].
    pub fn cancellable<T>(&self, task: u32, work: impl FnOnce(Cancel) -> T) -> T {
        let switch = self.switch(task);
        let result = work(switch);
        lock(&self.tasks).remove(&task);
        result
    }

    /// Made by whichever comes first, the task or its cancellation.
    fn switch(&self, task: u32) -> Cancel {
        lock(&self.tasks).entry(task).or_default().clone()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs blocking engine work on tokio's pool for it.
pub async fn work<T: Send + 'static>(
    app: AppHandle,
    job: impl FnOnce(&Engine, &Desk) -> Reply<T> + Send + 'static,
) -> Reply<T> {
    apart(app, |desk| job(&*desk.engine()?, desk)).await
}

/// The same for work that needs no engine, since the home may not open.
pub async fn apart<T: Send + 'static>(
    app: AppHandle,
    job: impl FnOnce(&Desk) -> Reply<T> + Send + 'static,
) -> Reply<T> {
    let running = tauri::async_runtime::spawn_blocking(move || job(&app.state::<Desk>()));
    running
        .await
        .map_err(|fault| Problem::new(ErrorCode::QueryFailed, format!("SAGE hit a fault of its own: {fault}")))?
}

#[tauri::command]
pub fn cancel(desk: State<Desk>, task: u32) {
    desk.switch(task).cancel();
}
