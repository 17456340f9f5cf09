//! A real local cluster inside this process: Surfpool, offline, with the program loaded.

use crate::chain::{ClusterUrl, Node};
use crate::{Error, Result};
use crossbeam_channel::Sender;
use std::net::{Ipv4Addr, TcpListener};
use surfpool_core::runloops::start_local_surfnet_runloop;
use surfpool_core::surfnet::{
    locker::SurfnetSvmLocker,
    svm::{SurfnetSvm, SurfnetSvmConfig},
};
use surfpool_types::{
    BlockProductionMode, RpcConfig, SimnetCommand, SimnetConfig, SimnetEvent, SurfpoolConfig,
};

/// The program as sBPF, built from this release's source.
pub const PROGRAM: &[u8] = include_bytes!("../purser.so");

/// A running cluster on 127.0.0.1. It stops, and forgets everything, when dropped.
pub struct Localnet {
    url: ClusterUrl,
    commands: Sender<SimnetCommand>,
}

impl Localnet {
    /// Starts a cluster that makes a block every `slot_ms` milliseconds. Port 0 takes a free one.
    /// Otherwise WebSocket is served on the next port up, as Solana's tools expect.
    pub fn start(port: u16, slot_ms: u64) -> Result<Self> {
        let ws_port = if port == 0 { 0 } else { port.wrapping_add(1) };
        let (rpc, ws) = (listen(port)?, listen(ws_port)?);
        let [bind_port, ws_port] =
            [rpc, ws].map(|listener| listener.local_addr().map_or(0, |address| address.port()));
        let config = SurfpoolConfig {
            simnets: vec![SimnetConfig {
                offline_mode: true,
                remote_rpc_url: None,
                slot_time: slot_ms,
                block_production_mode: BlockProductionMode::Clock,
                instruction_profiling_enabled: false,
                ..Default::default()
            }],
            rpc: RpcConfig {
                bind_host: Ipv4Addr::LOCALHOST.to_string(),
                bind_port,
                ws_port,
                ..Default::default()
            },
            ..Default::default()
        };

        let svm_config = SurfnetSvmConfig {
            slot_time: slot_ms,
            instruction_profiling_enabled: false,
            ..Default::default()
        };
        let (mut svm, events, geyser_events) = SurfnetSvm::new(svm_config).map_err(failure)?;
        // Surfpool's own depends only on the second at which it starts, and a journal must be able
        // to tell any two clusters apart.
        svm.cached_genesis_hash = Some(rand::random::<[u8; 32]>().into());
        let svm = SurfnetSvmLocker::new(svm);

        let (commands, inbox) = crossbeam_channel::unbounded();
        let (started, startup) = std::sync::mpsc::channel();
        let (outbox, stopped) = (commands.clone(), started.clone());
        let run = move || async move {
            svm.write_program(purser::ID, None, 0, PROGRAM, &None).await.map_err(failure)?;
            start_local_surfnet_runloop(svm, config, outbox, inbox, geyser_events)
                .await
                .map_err(failure)
        };
        // Surfpool blocks in place, which only a multi-threaded runtime allows.
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(failure)?;
        std::thread::spawn(move || stopped.send(runtime.block_on(run())));
        // Surfpool stalls unless its events are read.
        std::thread::spawn(move || {
            for _ in events.iter().filter(|event| matches!(event, SimnetEvent::CoreStarted(_))) {
                started.send(Ok(())).ok();
            }
        });
        startup.recv().map_err(failure)??;
        Ok(Self { url: format!("http://{}:{bind_port}", Ipv4Addr::LOCALHOST).parse()?, commands })
    }

    pub fn node(&self) -> Node {
        Node::new(self.url.clone())
    }
}

impl Drop for Localnet {
    fn drop(&mut self) {
        self.commands.send(SimnetCommand::Terminate(None)).ok();
    }
}

fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Error::failed("LOCALNET", format!("Could not listen on port {port}: {error}"))
            .hint("stop what is using it, or pass another --port")
    })
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::failed("LOCALNET", format!("The local cluster could not start: {cause}"))
}
