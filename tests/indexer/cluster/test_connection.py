"""TLS, credentials and the choice of cluster."""

import base64
import logging
import ssl
import traceback
from urllib.parse import quote

import pytest
import trustme
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from opensearchpy import OpenSearch, RequestsHttpConnection, Urllib3HttpConnection

from rootdex.cli.options.cluster import ClusterOptions
from rootdex.indexer.cluster import Cluster, ClusterError, Denied, Unreachable, connect
from support.proxy import Answer, FaultyProxy, once

SECRET = "gizli/Şifre,@#:42"
BASIC = "Basic " + base64.b64encode(f"editor:{SECRET}".encode()).decode()


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def ca_file(authority, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return tmp_path / "ca.pem"


def tls_proxy(cluster_url, authority, host="127.0.0.1"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(context)
    return FaultyProxy(cluster_url, tls=context)


@pytest.fixture
def secure(cluster_url, authority):
    with tls_proxy(cluster_url, authority) as proxy:
        yield proxy


def authorization(proxy, cluster):
    assert "version" in cluster.request("GET")
    return proxy.requests[-1].headers.get("authorization")


def test_an_unknown_authority_gets_no_request(secure):
    with pytest.raises(ClusterError, match=r"not trusted.*--ca-file"):
        Cluster([secure.url], api_key="key").request("GET")
    assert secure.requests == []


def test_a_certificate_for_another_host_is_refused(cluster_url, authority, ca_file):
    with (
        tls_proxy(cluster_url, authority, "search.example.org") as proxy,
        pytest.raises(ClusterError, match="mismatch"),
    ):
        Cluster([proxy.url], ca_file=ca_file).request("GET")


def test_an_authority_with_no_key_usage_is_trusted(cluster_url, authority, tmp_path):
    """Python refuses it by default from 3.13 on."""
    usual = x509.load_pem_x509_certificate(authority.cert_pem.bytes())
    builder = x509.CertificateBuilder(
        usual.issuer,
        usual.subject,
        usual.public_key(),
        usual.serial_number,
        usual.not_valid_before_utc.replace(tzinfo=None),
        usual.not_valid_after_utc.replace(tzinfo=None),
        [each for each in usual.extensions if not isinstance(each.value, x509.KeyUsage)],
    )
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    bare = builder.sign(key, hashes.SHA256())
    (tmp_path / "ca.pem").write_bytes(bare.public_bytes(serialization.Encoding.PEM))
    with tls_proxy(cluster_url, authority) as proxy:
        assert "version" in Cluster([proxy.url], ca_file=tmp_path / "ca.pem").request("GET")


@pytest.mark.parametrize("kind", [Urllib3HttpConnection, RequestsHttpConnection])
def test_a_configured_client_is_used_as_it_is(secure, ca_file, monkeypatch, kind):
    for overriding in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(overriding, raising=False)

    def client(**settings):
        return OpenSearch(secure.url, connection_class=kind, http_auth=("a", "b"), **settings)

    secure.rule = once(Answer(429))
    cluster = connect(client(ca_certs=str(ca_file)))
    assert (cluster.urls, authorization(secure, cluster)) == ([secure.url], "Basic YTpi")
    with pytest.raises(ClusterError, match="not trusted"):
        connect(client()).request("GET")
    with pytest.raises(ClusterError, match="on the OpenSearch client"):
        connect(client(), api_key="key")


def test_something_that_is_no_client_is_named():
    with pytest.raises(ClusterError, match=r"this dict.*opensearchpy\.OpenSearch"):
        connect({"host": "127.0.0.1"})


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ({"Message": "User: anonymous may not es:ESHttpGet"}, "anonymous may not es:ESHttpGet"),
        ({"error": {"message": "Your address is not listed"}}, "Your address is not listed"),
        (b"<html><head><title>403</title></head><h1>Use the\nVPN</h1></html>", "(Use the VPN)"),
        ({"message": f"Bad password {SECRET}"}, "Bad password ***"),
        ({"message": "Signed x-amz-security-token:gizli/0123456789+= host"}, "token:*** host"),
    ],
)
def test_a_gateways_refusal_keeps_its_explanation_and_no_secret(cluster_url, body, shown):
    with FaultyProxy(cluster_url, once(Answer(403, body))) as proxy, pytest.raises(Denied) as error:
        Cluster([proxy.url], username="editor", password=SECRET).request("GET")
    assert shown in str(error.value)
    assert "gizli" not in str(error.value)


@pytest.mark.parametrize(
    ("reason", "right"),
    [
        ("no permissions for [indices:admin/get] and User [name=a]", "indices:admin/get"),
        (
            f"action [indices:admin/get] is unauthorized for user [a] with roles [{'r,' * 200}], "
            "this action is granted by the index privileges [view_index_metadata,manage,all]",
            "the index privilege view_index_metadata",
        ),
    ],
    ids=["opensearch", "elasticsearch"],
)
def test_a_403_names_the_missing_right_even_for_a_head_request(cluster_url, reason, right):
    refusal = Answer(403, {"error": {"type": "security_exception", "reason": reason}})
    with (
        FaultyProxy(cluster_url, lambda request: refusal) as proxy,
        pytest.raises(Denied, match=f"Add {right} to the role"),
    ):
        Cluster([proxy.url]).exists("news")


def test_the_wrong_scheme_is_named(secure, cluster_url):
    with pytest.raises(Unreachable, match="https://"):
        Cluster([secure.url.replace("https", "http")], patience=0.2).request("GET")
    with pytest.raises(ClusterError, match="http://"):
        Cluster([cluster_url.replace("http", "https")], patience=0.2).request("GET")


@pytest.mark.parametrize("content", [None, "not a certificate"])
def test_a_bad_ca_file_is_named(secure, tmp_path, content):
    if content:
        (tmp_path / "bad.pem").write_text(content)
    with pytest.raises(ClusterError, match=r"bad\.pem"):
        Cluster([secure.url], ca_file=tmp_path / "bad.pem")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, None),
        ({"USER": "editor", "PASSWORD": SECRET}, BASIC),
        ({"API_KEY": "aWQ6a2V5\n"}, "ApiKey aWQ6a2V5"),
        ({"API_KEY": "id:key"}, "ApiKey aWQ6a2V5"),
    ],
)
def test_everything_can_come_from_the_environment(
    secure, ca_file, monkeypatch, variables, expected
):
    for name, value in {"URL": secure.url, "CA_FILE": str(ca_file), **variables}.items():
        monkeypatch.setenv(f"ROOTDEX_{name}", value)
    assert authorization(secure, connect()) == expected


def test_a_login_given_wins_over_the_environment(secure, ca_file, monkeypatch):
    monkeypatch.setenv("ROOTDEX_API_KEY", "other")
    monkeypatch.setenv("ROOTDEX_PASSWORD", SECRET)
    options = ClusterOptions(url=secure.url, ca_file=ca_file, user="editor")
    assert authorization(secure, options.connect()) == BASIC


def test_the_password_is_asked_for_only_on_a_terminal(secure, ca_file, monkeypatch):
    options = ClusterOptions(url=secure.url, ca_file=ca_file, user="editor")
    with pytest.raises(ClusterError, match="ROOTDEX_PASSWORD"):
        options.connect()
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: SECRET)
    assert authorization(secure, options.connect()) == BASIC


@pytest.mark.parametrize("password", [SECRET, quote(SECRET, safe="")])
def test_a_login_inside_several_urls(secure, ca_file, password):
    url = secure.url.replace("://", f"://editor:{password}@")
    cluster = connect(f"{url}, {url}/", ca_file=ca_file)
    assert cluster.urls == [secure.url, secure.url]
    assert authorization(secure, cluster) == BASIC


def test_a_path_in_the_url_is_kept(cluster_url):
    with FaultyProxy(cluster_url, lambda request: Answer(200, {})) as proxy:
        Cluster([f"{proxy.url}/search/"]).request("GET", "news", "_mapping")
    assert proxy.requests[0].target == "/search/news/_mapping"


def test_aws_signatures_cover_the_request_as_it_arrives(secure, ca_file, monkeypatch, index_name):
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    monkeypatch.setenv("AWS_SESSION_TOKEN", "token")
    cluster = Cluster([secure.url], ca_file=ca_file, aws_region="eu-south-2")
    cluster.request("PUT", index_name, "_doc", "a/ğ", body={"title": "İzmir"}, routing="a b,c")

    (sent,) = secure.requests
    signed = {name: value for name, value in sent.headers.items() if name.startswith("x-amz-")}
    arrived = AWSRequest(
        "PUT", f"https://{sent.headers['host']}{sent.target}", headers=signed, data=sent.body
    )
    arrived.context["timestamp"] = signed["x-amz-date"]
    checker = SigV4Auth(Credentials("AKIDEXAMPLE", "secret", "token"), "es", "eu-south-2")
    text = checker.string_to_sign(arrived, checker.canonical_request(arrived))
    assert sent.headers["authorization"].endswith(f"Signature={checker.signature(text, arrived)}")
    assert signed["x-amz-content-sha256"] == checker.payload(arrived)


@pytest.mark.parametrize("status", [401, 403])
def test_wrong_credentials_fail_at_once_and_stay_secret(secure, ca_file, caplog, status):
    caplog.set_level(logging.DEBUG)
    secure.rule = lambda request: Answer(status, {"error": request.headers["authorization"]})
    url = secure.url.replace("://", f"://editor:{SECRET}@")
    cluster = Cluster([url], ca_file=ca_file)
    with pytest.raises(ClusterError, match="credentials") as refused:
        cluster.request("GET")
    assert len(secure.requests) == 1
    shown = [*traceback.format_exception(refused.value), caplog.text, cluster, ClusterOptions(url)]
    assert "gizli" not in str(shown)
    assert BASIC not in str(shown)


@pytest.mark.parametrize(
    ("url", "settings"),
    [
        ("editor:gizli@127.0.0.1:1", {}),
        ("ftp://editor:gizli@127.0.0.1:1", {}),
        ("http://editor:gizli", {}),
        ("http://gizli@127.0.0.1:1", {}),
        ("http://127.0.0.1:1?key=gizli", {}),
        ("http://127.0.0.1:1,127.0.0.1:2", {}),
        ("http://editor:gizli@[::1", {}),
        ("http://127.0.0.1:1", {"api_key": "gizli\nkey"}),
        ("http://127.0.0.1:1", {"api_key": "gizli", "username": "editor"}),
    ],
)
def test_a_mistyped_address_is_refused_without_being_repeated(url, settings):
    with pytest.raises(ClusterError) as refused:
        connect(url, **settings)
    assert "gizli" not in "".join(traceback.format_exception(refused.value))
