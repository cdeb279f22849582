use std::fs;
use std::path::Path;

use grundy::{Client, ClientBuilder, ClientErrorKind, Compression, Query};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tonic::Code;

use crate::support::process::{Server, grundy};
use crate::support::raw::{self, framed};
use crate::{connected, status_of};

/// Writes an authority to `ca.pem`, and `server` and `client` certificates that it signed.
pub fn write_certificates(folder: &Path) -> impl Fn(&str) -> String {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
        .distinguished_name
        .push(rcgen::DnType::CommonName, "test authority");
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    fs::write(folder.join("ca.pem"), authority.pem()).unwrap();
    fs::write(folder.join("ca.key"), authority.key().serialize_pem()).unwrap();
    for role in ["server", "client"] {
        let key = KeyPair::generate().unwrap();
        let params = CertificateParams::new(["localhost".to_owned(), "127.0.0.1".to_owned()]);
        let certificate = params.unwrap().signed_by(&key, &authority).unwrap();
        fs::write(folder.join(format!("{role}.pem")), certificate.pem()).unwrap();
        fs::write(folder.join(format!("{role}.key")), key.serialize_pem()).unwrap();
    }
    |name| folder.join(name).to_str().unwrap().to_owned()
}

async fn ask(builder: ClientBuilder) -> Result<u64, ClientErrorKind> {
    let client = builder.connect().await.map_err(|error| error.kind())?;
    let answer = client.evaluate([Query::multiply(8, 8)]).next().await;
    Ok(answer.unwrap().unwrap().value().unwrap())
}

fn read(path: String) -> Vec<u8> {
    fs::read(path).unwrap()
}

#[tokio::test]
async fn tls_serves_clients_that_trust_it_and_renews_on_reload() {
    let folder = tempfile::tempdir().unwrap();
    let file = write_certificates(folder.path());
    let server = Server::start(&[
        "--tls-cert",
        &file("server.pem"),
        "--tls-key",
        &file("server.key"),
    ]);
    let _no_handshake = std::net::TcpStream::connect(&server.address).unwrap();
    let trusting = Client::builder(&server.address).tls_ca(read(file("ca.pem")));
    assert_eq!(ask(trusting.clone()).await, Ok(13));
    assert_eq!(ask(trusting.clone().tls_name("localhost")).await, Ok(13));
    assert_eq!(
        ask(trusting.clone().tls_name("other.example")).await,
        Err(ClientErrorKind::Unreachable)
    );
    assert_eq!(
        ask(Client::builder(&server.address)).await,
        Err(ClientErrorKind::Unreachable)
    );

    let file = write_certificates(folder.path());
    server.process.signal("HUP");
    server.logged("reloaded");
    assert_eq!(
        ask(trusting.clone()).await,
        Err(ClientErrorKind::Unreachable)
    );
    assert_eq!(ask(trusting.tls_ca(read(file("ca.pem")))).await, Ok(13));
}

#[tokio::test]
async fn mutual_tls_admits_only_certificates_of_its_authority() {
    let (ours, theirs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (file, foreign) = (
        write_certificates(ours.path()),
        write_certificates(theirs.path()),
    );
    let server = Server::start(&[
        "--tls-cert",
        &file("server.pem"),
        "--tls-key",
        &file("server.key"),
        "--tls-client-ca",
        &file("ca.pem"),
    ]);
    let anonymous =
        Client::builder(&format!("https://{}", server.address)).tls_ca(read(file("ca.pem")));
    let with = |file: &dyn Fn(&str) -> String| {
        anonymous
            .clone()
            .tls_identity(read(file("client.pem")), read(file("client.key")))
    };
    assert_eq!(ask(with(&file)).await, Ok(13));
    assert_eq!(ask(with(&foreign)).await, Err(ClientErrorKind::Unreachable));
    assert_eq!(ask(anonymous).await, Err(ClientErrorKind::Unreachable));
}

#[tokio::test]
async fn tokens_guard_all_but_health_and_are_never_logged() {
    let folder = tempfile::tempdir().unwrap();
    let tokens = folder.path().join("tokens");
    fs::write(
        &tokens,
        "\u{feff}# staff\r\nfirst-secret\r\n\r\n  second-secret",
    )
    .unwrap();
    let (server, raw) = connected(&[
        "--token-file",
        tokens.to_str().unwrap(),
        "--log-level",
        "trace",
    ])
    .await;
    let code = async |method, header| {
        status_of(&raw, method, &[("authorization", header)], framed(&()))
            .await
            .code()
    };

    let reflection = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
    for method in [
        raw::EVALUATE,
        raw::STREAM,
        raw::COLUMNS,
        raw::INFO,
        reflection,
    ] {
        for wrong in [
            "",
            "Bearer ",
            "Bearer first-secre",
            "Bearer first-secrets",
            "Basic first-secret",
            "Bearer # staff",
        ] {
            assert_eq!(
                code(method, wrong).await,
                Code::Unauthenticated,
                "{method} with {wrong:?}"
            );
        }
    }
    assert_eq!(code(raw::EVALUATE, "Bearer first-secret").await, Code::Ok);
    assert_eq!(code(raw::EVALUATE, "bearer second-secret").await, Code::Ok);
    assert_eq!(code(raw::HEALTH, "").await, Code::Ok);
    assert_eq!(
        ask(Client::builder(&server.address)).await,
        Err(ClientErrorKind::Unauthenticated)
    );

    fs::write(&tokens, "third-secret\n").unwrap();
    server.process.signal("HUP");
    server.logged("reloaded");
    assert_eq!(
        code(raw::EVALUATE, "Bearer first-secret").await,
        Code::Unauthenticated
    );

    fs::write(&tokens, "fourth secret\n").unwrap();
    server.process.signal("HUP");
    server.logged("reload failed; keeping the old tokens");
    let builder = Client::builder(&server.address).token("third-secret");
    assert!(!format!("{builder:?} {:?}", server.log()).contains("secre"));
    assert_eq!(ask(builder).await, Ok(13));
}

#[tokio::test]
async fn a_unix_socket_is_taken_over_only_when_stale_and_removed_at_exit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket");
    let address = format!("unix:{}", path.display());
    let refused = || {
        grundy(&["serve", "--listen", &address])
            .output()
            .unwrap()
            .status
            .code()
    };

    fs::write(&path, "precious").unwrap();
    assert_eq!(
        (refused(), fs::read(&path).unwrap()),
        (Some(5), b"precious".to_vec())
    );
    fs::remove_file(&path).unwrap();

    drop(Server::start(&["--listen", &address]));
    assert!(path.exists());
    let mut server = Server::start(&["--listen", &address]);
    assert_eq!(refused(), Some(5));
    for compression in [Compression::Gzip, Compression::Zstd] {
        assert_eq!(
            ask(Client::builder(&address).compression(compression)).await,
            Ok(13)
        );
    }
    fs::remove_file(&path).unwrap();
    let mut successor = Server::start(&["--listen", &address]);
    server.process.signal("TERM");
    assert!(server.process.exit().success());
    assert_eq!(ask(Client::builder(&address)).await, Ok(13));
    successor.process.signal("TERM");
    assert!(successor.process.exit().success() && !path.exists());
}

#[tokio::test]
async fn the_command_line_passes_every_protection_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let file = write_certificates(folder.path());
    fs::write(file("tokens"), "secret\n").unwrap();
    fs::write(file("input"), "1\n8 8\n").unwrap();
    for listen in ["127.0.0.1:0".to_owned(), format!("unix:{}", file("socket"))] {
        let server = Server::start(&[
            "--listen",
            &listen,
            "--token-file",
            &file("tokens"),
            "--compress-replies",
            "--tls-cert",
            &file("server.pem"),
            "--tls-key",
            &file("server.key"),
            "--tls-client-ca",
            &file("ca.pem"),
        ]);
        let output = grundy(&[
            "solve",
            "nim-product",
            &file("input"),
            "--server",
            &server.address,
            "--compress",
            "zstd",
            "--token-file",
            &file("tokens"),
            "--tls-cert",
            &file("client.pem"),
            "--tls-key",
            &file("client.key"),
            "--tls-ca",
            &file("ca.pem"),
        ])
        .output()
        .unwrap();
        assert_eq!(output.stdout, b"13\n", "{output:?}");
    }
}

#[tokio::test]
async fn unusable_credentials_stop_the_server_from_starting() {
    let folder = tempfile::tempdir().unwrap();
    let file = write_certificates(folder.path());
    fs::write(file("empty"), "# nothing\n").unwrap();
    let cases: [(&[&str], _); 4] = [
        (&["--token-file", &file("empty")], "holds no token"),
        (&["--token-file", &file("absent")], "absent"),
        (
            &[
                "--tls-cert",
                &file("empty"),
                "--tls-key",
                &file("server.key"),
            ],
            "holds none in PEM form",
        ),
        (
            &[
                "--tls-cert",
                &file("server.pem"),
                "--tls-key",
                &file("client.key"),
            ],
            "does not go with",
        ),
    ];
    for (flags, cause) in cases {
        let output = grundy(&["serve", "--listen", "127.0.0.1:0"])
            .args(flags)
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(5));
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[tokio::test]
async fn a_token_is_revoked_even_if_the_key_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let file = write_certificates(folder.path());
    let [cert, key, tokens] = ["server.pem", "server.key", "tokens"].map(&file);
    fs::write(&tokens, "old").unwrap();
    let server = Server::start(&[
        "--tls-cert",
        &cert,
        "--tls-key",
        &key,
        "--token-file",
        &tokens,
    ]);
    fs::write(&tokens, "new").unwrap();
    fs::remove_file(&key).unwrap();
    server.process.signal("HUP");
    server.logged("reload failed; keeping the old certificates");
    let with = |token| {
        ask(Client::builder(&server.address)
            .tls_ca(read(file("ca.pem")))
            .token(token))
    };
    assert_eq!(
        (with("old").await, with("new").await),
        (Err(ClientErrorKind::Unauthenticated), Ok(13))
    );
}

#[tokio::test]
async fn probes_pass_quietly() {
    let folder = tempfile::tempdir().unwrap();
    let file = write_certificates(folder.path());
    let mut tls = Server::start(&[
        "--tls-cert",
        &file("server.pem"),
        "--tls-key",
        &file("server.key"),
    ]);
    drop(std::net::TcpStream::connect(&tls.address).unwrap());
    assert!(tls.scrape("/healthz").starts_with("HTTP/1.1 200"));
    assert_eq!(
        ask(Client::builder(&tls.address).tls_ca(read(file("ca.pem")))).await,
        Ok(13)
    );

    fs::write(file("tokens"), "secret").unwrap();
    let (mut guarded, raw) = connected(&["--token-file", &file("tokens")]).await;
    assert_eq!(
        status_of(&raw, "/AWS.ALB/healthcheck", &[], framed(&()))
            .await
            .code(),
        Code::Unimplemented
    );
    drop(raw);
    for server in [&mut tls, &mut guarded] {
        server.process.signal("TERM");
        server.logged("stopped");
        assert!(
            server.log().iter().all(|line| line["level"] == "INFO"),
            "{:?}",
            server.log()
        );
    }
}
