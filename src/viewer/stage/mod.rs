//! The thread that owns the planets and the camera, and draws them. The window only sends it orders
//! and shows what comes back, so no slow frame, search or file holds the panel up.

mod director;
mod governor;
mod messages;
mod panes;
mod pilot;
mod sharpener;

pub use messages::{Drag, Frame, Gesture, News, Order, Picture, Pointer, Rider, Spot, Wish};

use super::post::{Post, Wake, Worker};
use super::studio::Studio;
use crate::camera::Viewpoint;
use crate::{Error, Gpu, Result, Scene};
use director::Director;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// What the stage begins with.
#[derive(Clone)]
pub struct Opening {
    pub gpu: Gpu,
    /// Whether that is another device than the window's.
    pub is_apart: bool,
    pub scene: Scene,
    pub viewpoint: Viewpoint,
    pub fov_deg: Option<f64>,
    pub studio: Arc<Studio>,
}

impl Opening {
    /// On the window's device, or with none on another.
    pub fn new(
        gpu: Option<&Gpu>,
        scene: Scene,
        viewpoint: Viewpoint,
        fov_deg: Option<f64>,
    ) -> Result<Self> {
        let is_apart = gpu.is_none();
        let (gpu, studio) =
            (gpu.cloned().map_or_else(Gpu::new, Ok)?, Arc::new(Studio::new(is_apart)));
        Ok(Self { gpu, is_apart, scene, viewpoint, fov_deg, studio })
    }
}

pub struct Stage {
    news: Receiver<News>,
    worker: Worker<Order>,
}

impl Stage {
    /// It draws nothing before the first wish.
    pub fn start(opening: Opening, wake: &Wake) -> Self {
        let (post, news) = Post::new(wake);
        let work = move |orders| {
            if let Err(error) =
                Director::open(opening, post.clone()).and_then(|director| director.serve(&orders))
            {
                post.send(News::Failed(error));
            }
        };
        Self { news, worker: Worker::start(work) }
    }

    pub fn order(&self, order: Order) {
        self.worker.send(order);
    }

    pub fn steer(&self, gesture: Gesture) {
        self.order(Order::Gesture(gesture));
    }

    pub fn next_news(&self, patience: Duration) -> Option<News> {
        let has_ended = self.worker.has_ended();
        let silence = || News::Failed(Error::Window("drawing stopped unexpectedly".to_owned()));
        self.news.recv_timeout(patience).ok().or_else(|| has_ended.then(silence))
    }
}
