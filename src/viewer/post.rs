//! Messages from other threads to the window's.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// Makes the window draw again. Any thread may call it.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

pub struct Post<T>(Sender<T>, Wake);

impl<T> Post<T> {
    pub fn new(wake: &Wake) -> (Self, Receiver<T>) {
        let (sender, receiver) = channel();
        (Self(sender, Arc::clone(wake)), receiver)
    }

    /// Once the window has closed, it goes nowhere.
    pub fn send(&self, message: T) {
        if self.0.send(message).is_ok() {
            (self.1)();
        }
    }
}

impl<T> Clone for Post<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), Arc::clone(&self.1))
    }
}

/// A thread that takes messages. Dropping it closes the channel and waits for the thread, since a
/// driver may crash if the program ends in the middle of its work.
pub struct Worker<T> {
    sender: Option<Sender<T>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl<T: Send + 'static> Worker<T> {
    pub fn start(work: impl FnOnce(Receiver<T>) + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        Self { sender: Some(sender), thread: Some(std::thread::spawn(move || work(receiver))) }
    }

    pub fn send(&self, message: T) {
        self.sender.as_ref().map(|sender| sender.send(message));
    }

    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(|thread| thread.is_finished())
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.sender = None;
        self.thread.take().map(|thread| thread.join());
    }
}
