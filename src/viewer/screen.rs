//! The window and its surface, onto which egui paints the planet's picture and the panel.

use super::pane_textures::PaneTextures;
use super::workspace::Workspace;
use crate::{Error, Gpu, Result};
use egui::{Key, Modifiers, ViewportId};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::Duration;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// How soon to try again when the surface has no texture to give.
const RETRY: Duration = Duration::from_millis(50);
/// The panels have no fill of their own, which a software adapter would be slow to paint.
const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.106, g: 0.106, b: 0.106, a: 1.0 };

pub struct Screen {
    pub gpu: Gpu,
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    title: String,
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Window(format!("cannot open a window: {cause}"))
}

/// On a lost device, wgpu lets go of a surface's texture only while a thread unwinds. If it kept it, it
/// would panic when the surface is dropped.
fn abandon(target: wgpu::SurfaceTexture) {
    let _ = catch_unwind(AssertUnwindSafe(move || {
        let _dropped_in_unwinding = target;
        resume_unwind(Box::new(()))
    }));
}

impl Screen {
    pub fn new(event_loop: &ActiveEventLoop, [width, height]: [u32; 2]) -> Result<Self> {
        let size = winit::dpi::LogicalSize::new(width.min(16_384), height.min(16_384));
        let attributes = Window::default_attributes().with_title("Overhang").with_inner_size(size);
        Self::on(Arc::new(event_loop.create_window(attributes).map_err(failure)?))
    }

    /// The same window and panel, on a new device.
    pub fn renewed(self) -> Result<Self> {
        let (window, memory) =
            (Arc::clone(&self.window), self.input.egui_ctx().memory(Clone::clone));
        // A window can have only one surface.
        drop(self);
        let new = Self::on(window)?;
        new.input.egui_ctx().memory_mut(|own| *own = memory);
        new.window.request_redraw();
        Ok(new)
    }

    fn on(window: Arc<Window>) -> Result<Self> {
        let instance = Gpu::instance();
        let surface = instance.create_surface(Arc::clone(&window));
        // Without a driver there is no surface either, and the adapter's error says what to install.
        let gpu = Gpu::open(&instance, surface.as_ref().ok(), wgpu::Features::all())?;
        let surface = surface.map_err(failure)?;

        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut config = config.ok_or_else(|| failure("the adapter cannot draw to it"))?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format = egui_wgpu::preferred_framebuffer_format(&formats).map_err(failure)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        super::workspace::set_style(&context);
        let longest = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let input = egui_winit::State::new(context, ViewportId::ROOT, &window, None, None, longest);
        let mut painter = egui_wgpu::Renderer::new(&gpu.device, config.format, Default::default());
        painter.callback_resources.insert(PaneTextures::new(&gpu, config.format)?);
        let title = String::new();
        Ok(Self {
            gpu,
            window,
            instance,
            surface,
            config,
            configured: false,
            input,
            painter,
            title,
        })
    }

    pub fn handle(&mut self, event: &winit::event::WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Draws one frame, and returns how long until the next is due.
    pub fn redraw(&mut self, workspace: &mut Workspace) -> Result<Duration> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(Duration::MAX);
        }
        let Some(target) = self.acquire(size.into())? else { return Ok(RETRY) };
        let outcome = self.draw_into(&target, workspace);
        if outcome.is_ok() && self.gpu.check().is_ok() {
            self.window.pre_present_notify();
            self.gpu.queue.present(target);
        } else {
            abandon(target);
        }
        outcome
    }

    fn draw_into(
        &mut self,
        target: &wgpu::SurfaceTexture,
        workspace: &mut Workspace,
    ) -> Result<Duration> {
        let device = &self.gpu.device;
        let context = self.input.egui_ctx().clone();
        let mut output =
            context.run_ui(self.input.take_egui_input(&self.window), |ui| workspace.show(ui));
        self.input.handle_platform_output(&self.window, output.platform_output);
        if context
            .input_mut(|input| input.consume_key(Modifiers::COMMAND | Modifiers::SHIFT, Key::G))
        {
            self.gpu.destroy();
            workspace.planet.iter().for_each(|session| session.renderer.setup.gpu.destroy());
        }
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas
                .iter()
                .for_each(|delta| self.painter.update_texture(device, &self.gpu.queue, id, delta));
        }
        let unused: Vec<_> = output.textures_delta.free.drain().collect();
        self.gpu.check()?;

        self.take_pictures(workspace)?;
        self.paint(
            target,
            &context.tessellate(output.shapes, output.pixels_per_point),
            output.pixels_per_point,
        )?;
        unused.iter().for_each(|id| self.painter.free_texture(id));

        if self.title != workspace.title() {
            self.title = workspace.title();
            self.window.set_title(&self.title);
        }
        let panel_delay =
            output.viewport_output.get(&ViewportId::ROOT).map(|root| root.repaint_delay);
        Ok(panel_delay.unwrap_or(Duration::MAX))
    }

    fn take_pictures(&mut self, workspace: &mut Workspace) -> Result<()> {
        let pictures = workspace
            .planet
            .as_mut()
            .map(|session| std::mem::take(&mut session.renderer.output.pictures));
        match (pictures, self.painter.callback_resources.get_mut::<PaneTextures>()) {
            (Some(pictures), Some(textures)) if !pictures.is_empty() => {
                textures.set(&self.gpu, pictures)
            }
            _ => Ok(()),
        }
    }

    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        let [width, height] =
            size.map(|side| side.min(self.gpu.device.limits().max_texture_dimension_2d));
        if !self.configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height, self.configured) = (width, height, true);
            self.gpu.configure(&self.surface, &self.config)?;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Ok(Some(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.configured = false;
                return Ok(Some(texture));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.configured = false,
            CurrentSurfaceTexture::Lost => {
                self.surface =
                    self.instance.create_surface(Arc::clone(&self.window)).map_err(failure)?;
                self.configured = false;
            }
            CurrentSurfaceTexture::Validation => self.gpu.check()?,
        }
        Ok(None)
    }

    fn paint(
        &mut self,
        target: &wgpu::SurfaceTexture,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
    ) -> Result<()> {
        let Gpu { device, queue, .. } = &self.gpu;
        let size_in_pixels = [self.config.width, self.config.height];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let mut encoder = self.gpu.encoder();
        self.painter.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let view = target.texture.create_view(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(BACKGROUND), ..Default::default() },
        };
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        self.painter.render(
            &mut encoder.begin_render_pass(&descriptor).forget_lifetime(),
            shapes,
            &screen,
        );
        self.gpu.submit(encoder)
    }
}
