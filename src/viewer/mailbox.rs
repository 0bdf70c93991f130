//! Messages from other threads to the window's.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// Makes the window draw again. Any thread may call it.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The sending end of a channel, which wakes the window with each message.
pub struct Mailbox<T>(Sender<T>, Wake);

impl<T> Mailbox<T> {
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

impl<T> Clone for Mailbox<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), Arc::clone(&self.1))
    }
}
