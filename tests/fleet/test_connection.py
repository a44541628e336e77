"""Credentials, TLS, and what is said when a server cannot be used."""

import base64
import json
import secrets
import subprocess
from dataclasses import replace
from pathlib import Path

import nkeys
import pytest

from terminal.cli.settings import load_settings
from terminal.fleet import once
from terminal.scan import InputError
from tests.fleet.servers import Server, free_ports


def refusal(site, **changes):
    with pytest.raises(InputError) as raised:
        once.probe(replace(site, **changes))
    return str(raised.value)


def test_a_dead_server_is_passed_over_and_named_without_its_password(site):
    (port,) = free_ports(1)
    dead = f"nats://door:hunter2@127.0.0.1:{port}"
    once.probe(replace(site, servers=(dead, dead, *site.servers)))
    assert refusal(site, servers=(dead,)).endswith(f" 127.0.0.1:{port}: nothing is listening there")


def test_a_server_without_jetstream_is_named_as_such(site, tmp_path):
    with Server(tmp_path / "bare", jetstream=False) as bare:
        assert "JetStream is off" in refusal(site, servers=(bare.url,))


@pytest.mark.parametrize(
    ("section", "right", "wrong"),
    [
        ("user: door, password: good", {"username": "door", "password": "good"}, "password"),
        ("token: good", {"token": "good"}, "token"),
    ],
)
def test_passwords_and_tokens(door, tmp_path, section, right, wrong):
    with Server(tmp_path / "guarded", f"authorization {{{section}}}") as guarded:
        front = door("front", servers=(guarded.url,), **right)
        front.sync()
        assert "refused the credentials" in refusal(front.site, **{wrong: "bad"})


def key_pair(prefix):
    return nkeys.from_seed(nkeys.encode_seed(secrets.token_bytes(32), prefix))


def jwt(issuer, subject, **claims):
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    names = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode()}
    parts = {"typ": "JWT", "alg": "ed25519-nkey"}, names | {"nats": claims | {"version": 2}}
    signed = b".".join(encoded(json.dumps(part).encode()) for part in parts)
    return (signed + b"." + encoded(issuer.sign(signed))).decode()


def test_a_credentials_file_even_as_windows_saves_it(door, tmp_path):
    kinds = nkeys.PREFIX_BYTE_OPERATOR, *[nkeys.PREFIX_BYTE_ACCOUNT] * 2, nkeys.PREFIX_BYTE_USER
    operator, system, account, user = map(key_pair, kinds)
    free = dict.fromkeys(["subs", "data", "payload"], -1)
    limits = free | dict.fromkeys(["conn", "mem_storage", "disk_storage", "streams"], -1)
    accounts = {
        system.public_key.decode(): jwt(operator, system, type="account"),
        account.public_key.decode(): jwt(operator, account, type="account", limits=limits),
    }
    settings = f"""
        operator: "{jwt(operator, operator, type="operator")}"
        system_account: {system.public_key.decode()}
        resolver: MEMORY
        resolver_preload: {json.dumps(accounts)}
    """
    text = (
        f"-----BEGIN NATS USER JWT-----\n{jwt(account, user, type='user', **free)}\n"
        "------END NATS USER JWT------\n\n"
        f"-----BEGIN USER NKEY SEED-----\n{user.seed.decode()}\n------END USER NKEY SEED------\n"
    )
    file = Path("door.creds")
    file.write_text(text, "utf-8-sig", newline="\r\n")
    with Server(tmp_path / "guarded", settings) as guarded:
        front = door("front", servers=(guarded.url,), credentials_file=file)
        front.sync()
        assert "refused the credentials" in refusal(front.site, credentials_file=None)
        file.write_text(text[:100])
        assert "door.creds holds no user JWT" in refusal(front.site)


def certificate(name):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj"
    options = f"/CN={name} -addext subjectAltName=IP:127.0.0.1 -out {name}.pem -keyout {name}.key"
    subprocess.run([*make.split(), *options.split()], check=True, capture_output=True)
    return Path(f"{name}.pem"), Path(f"{name}.key")


def test_tls_checks_both_ends_and_never_falls_back(door, site, tmp_path):
    (ca, key), (cert, cert_key) = certificate("server"), certificate("door")
    keys = {"cert_file": str(ca), "key_file": str(key), "ca_file": str(cert), "verify": True}
    with Server(tmp_path / "secure", f"tls {json.dumps(keys)}") as secure:
        files = {"ca_file": ca, "cert_file": cert, "cert_key_file": cert_key}
        front = door("front", servers=(secure.url,), **files)
        front.sync()
        assert "not trusted" in refusal(front.site, ca_file=cert)
        assert "cannot reach" in refusal(front.site, cert_file=None, cert_key_file=None)
    assert "does not fit" in refusal(front.site, cert_key_file=key)
    assert "TLS failed" in refusal(site, servers=(site.servers[0].replace("nats:", "TLS:"),))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("servers = []", "servers is empty"),
        ("servers = ['http://door:hunter2@host']", "looks like"),
        ("servers = ['host:42222222']", "looks like"),
        ("servers = ['nats://one:4222, nats://two:4222']", "looks like"),
        ("servers = ['host']\nbucket = 'a.>'", "letters, digits"),
        ("servers = ['host']\npassword = 'hunter2'", "go together"),
        ("servers = ['host']\noffline_days = 0", "offline_days"),
        ("servers = ['host']\noffline_days = nan", "offline_days"),
    ],
)
def test_mistakes_in_the_settings_are_named(lines, cause):
    Path("faceterm.toml").write_text(f"[fleet]\nkey_file = 'site.key'\n{lines}")
    with pytest.raises(InputError, match=cause) as raised:
        load_settings()
    assert "hunter2" not in str(raised.value)
