//! Peers prove a shared secret, and strangers learn nothing. All sockets are on loopback.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use statesearch::{Cluster, ErrorKind};

use crate::cluster::{hosts, layers, members};
use crate::models::{assert_error, reference, wheel};

const VARIABLE: &str = "STATESEARCH_CLUSTER_SECRET";
const SECRET: &str = "correct horse";
const HELLO: &[u8] = b"statesearch peer\n";
const CHALLENGE: [u8; 32] = [7; 32];
/// Long enough for a handshake on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(2);

/// Whether the variable has this value. If not, the present test is run again in a process where it has.
fn runs_with_variable(value: &str) -> bool {
    if env::var(VARIABLE).is_ok_and(|now| now == value) {
        return true;
    }
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env(VARIABLE, value)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
    false
}

fn assert_runs(cluster: Cluster) {
    assert_eq!(
        layers(wheel(7), cluster).unwrap(),
        reference(&wheel(7), 1).0
    );
}

/// Runs two processes. `visit` gets the host of process 0, and process 1 starts after it.
fn run_after<R>(secret: &str, visit: impl Fn(&str) -> R + Sync) {
    let hosts = hosts(2);
    members(&hosts, |process, cluster| {
        let _kept_open = (process == 1).then(|| visit(&hosts[0]));
        assert_runs(cluster.secret(secret));
    });
}

fn dial(host: &str) -> TcpStream {
    loop {
        match TcpStream::connect(host) {
            Ok(socket) => return socket,
            Err(_) => thread::sleep(Duration::from_millis(5)),
        }
    }
}

fn receive(socket: &mut TcpStream, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    socket.read_exact(&mut bytes).unwrap();
    bytes
}

/// All that arrives until the other end hangs up.
fn rest(mut socket: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = socket.read_to_end(&mut bytes);
    bytes
}

/// Dials, and gives the listener's challenge.
fn greet(host: &str) -> (TcpStream, Vec<u8>) {
    let mut socket = dial(host);
    socket.write_all(&[HELLO, &CHALLENGE].concat()).unwrap();
    assert_eq!(receive(&mut socket, HELLO.len()), HELLO);
    let challenge = receive(&mut socket, 32);
    (socket, challenge)
}

fn route(dialler: u64, listener: u64, channel: u64) -> Vec<u8> {
    [dialler, listener, channel].map(u64::to_le_bytes).concat()
}

fn proof(secret: &str, role: &[u8], challenge: &[u8], route: &[u8]) -> Vec<u8> {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).unwrap();
    let mac = mac.chain_update([role, &CHALLENGE, challenge, route].concat());
    mac.finalize().into_bytes().to_vec()
}

#[test]
fn peers_with_one_secret_join() {
    members(&hosts(3), |_, cluster| assert_runs(cluster.secret(SECRET)));
}

#[test]
fn the_variable_serves_unless_a_secret_is_given() {
    if !runs_with_variable(SECRET) {
        return;
    }
    members(&hosts(3), |process, cluster| match process {
        0 => assert_runs(cluster),
        1 => assert_runs(cluster.secret("")),
        _ => assert_runs(cluster.secret(SECRET)),
    });
    members(&hosts(2), |process, cluster| {
        let cluster = cluster.timeout(TIMEOUT).secret(["", "another"][process]);
        assert_error(
            layers(wheel(7), cluster),
            ErrorKind::Network,
            "wrong secret",
        );
    });
}

#[test]
fn a_host_that_is_not_loopback_needs_a_secret() {
    if !runs_with_variable("") {
        return;
    }
    // Process 0 dials nobody, and an attempt to listen on this port would be another error.
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let own = taken.local_addr().unwrap().to_string();
    let run = |other| layers(wheel(7), Cluster::new([own.as_str(), other], 0).secret(""));
    for other in [
        "192.0.2.1:1",
        "[2001:db8::1]:1",
        "0.0.0.0:1",
        "localhost.invalid:1",
    ] {
        assert_error(run(other), ErrorKind::InvalidInput, other);
        assert_error(run(other), ErrorKind::InvalidInput, VARIABLE);
    }
    for other in [
        "127.0.0.2:1",
        "[::1]:1",
        "[::ffff:127.0.0.1]:1",
        "localhost:1",
    ] {
        assert_error(run(other), ErrorKind::Network, "could not listen");
    }
}

#[test]
fn both_ends_report_a_wrong_secret_and_neither_shows_its_own() {
    for secrets in [[SECRET, "other horse"], [SECRET, ""], ["", SECRET]] {
        members(&hosts(2), |process, cluster| {
            let cluster = cluster.timeout(TIMEOUT).secret(secrets[process]);
            let outcome = layers(wheel(7), cluster);
            assert!(!format!("{outcome:?}").contains("horse"));
            assert_error(outcome, ErrorKind::Network, "wrong secret");
        });
    }
}

#[test]
fn a_peer_that_never_starts_is_not_blamed_on_the_secret() {
    let cluster = Cluster::new(hosts(2), 0).timeout(Duration::ZERO);
    let outcome = layers(wheel(7), cluster.secret(SECRET));
    assert_error(outcome, ErrorKind::Network, "no connection failed");
}

#[test]
fn debug_output_does_not_depend_on_the_secret() {
    let shown = |secret| format!("{:?}", Cluster::local().secret(secret));
    assert_eq!(shown(SECRET), shown("x"));
}

#[test]
fn a_stranger_s_greeting_gets_no_answer_and_the_run_goes_on() {
    if !runs_with_variable("") {
        return;
    }
    for secret in ["", SECRET] {
        run_after(secret, |host| {
            let mut socket = dial(host);
            let greeting = b"statesearch 7 0\nspace: another, as release 0.1.0 greets\n\n";
            socket.write_all(greeting).unwrap();
            assert_eq!(rest(socket), b"");

            for route in [
                route(7, 0, 0),
                route(0, 0, 0),
                route(1, 1, 0),
                route(1, 0, 2),
            ] {
                let (mut socket, challenge) = greet(host);
                let proof = proof(secret, b"D", &challenge, &route);
                socket
                    .write_all(&[&route, &proof, &b"space: another\n\n"[..]].concat())
                    .unwrap();
                assert_eq!(rest(socket), b"");
            }
            // These stay open, and silent.
            (dial(host), greet(host))
        });
    }
}

#[test]
fn a_proof_serves_only_its_own_secret_role_challenge_process_and_socket() {
    run_after(SECRET, |host| {
        let claimed = route(1, 0, 0);
        let (mut socket, earlier) = greet(host);
        let right = proof(SECRET, b"D", &earlier, &claimed);
        socket.write_all(&[&claimed[..], &right].concat()).unwrap();
        assert_eq!(
            receive(&mut socket, 32),
            proof(SECRET, b"L", &earlier, &claimed)
        );

        let is_refused = |make_proof: &dyn Fn(&[u8]) -> Vec<u8>| {
            let (mut socket, challenge) = greet(host);
            socket
                .write_all(&[claimed.clone(), make_proof(&challenge)].concat())
                .unwrap();
            rest(socket) == [0; 32]
        };
        assert!(is_refused(&|_| right.clone()));
        assert!(is_refused(&|challenge| proof(
            "", b"D", challenge, &claimed
        )));
        assert!(is_refused(&|challenge| proof(
            SECRET, b"L", challenge, &claimed
        )));
        for other in [route(2, 0, 0), route(1, 2, 0), route(1, 0, 1)] {
            assert!(is_refused(&|challenge| proof(
                SECRET, b"D", challenge, &other
            )));
        }
    });
}

#[test]
fn a_listener_that_reflects_or_is_silent_learns_nothing_and_the_real_one_is_joined() {
    let hosts = hosts(2);
    members(&hosts, |process, cluster| {
        let _kept_open = (process == 0).then(|| {
            let impostor = TcpListener::bind(&hosts[0]).unwrap();
            let (silent, _) = impostor.accept().unwrap();
            let (mut echo, _) = impostor.accept().unwrap();
            let hello = receive(&mut echo, HELLO.len() + 32);
            echo.write_all(&hello).unwrap();
            let route_and_proof = receive(&mut echo, 24 + 32);
            echo.write_all(&route_and_proof[24..]).unwrap();
            assert_eq!(rest(echo), b"");
            silent
        });
        assert_runs(cluster.secret(SECRET));
    });
}
