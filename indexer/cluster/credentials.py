"""Turns secrets into settings of opensearch-py's connections. No message here quotes one."""

import base64
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from opensearchpy.helpers.signer import AWSV4Signer

from rootdex.indexer.cluster.errors import ClusterError

Login = dict[str, Any]

_AWS_REMEDY = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
_ECHOED = re.compile(
    r"\b((?:Basic|ApiKey|Bearer) |Signature=|(?i:x-amz-security-token)\W{1,4})[\w+/=.%-]{12,}"
)


def basic_login(username: str, password: str | None) -> Login:
    if password is None:
        raise ClusterError("A user is given without a password. Set ROOTDEX_PASSWORD.")
    # opensearch-py's `http_auth` writes Latin-1, which has no ş or ğ.
    return {"headers": {"authorization": f"Basic {_base64(f'{username}:{password}')}"}}


def api_key_login(key: str) -> Login:
    """Takes the encoded key, or `id:key`."""
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise ClusterError("The API key has a line break or a foreign letter. Copy it again.")
    return {"headers": {"authorization": f"ApiKey {_base64(key) if ':' in key else key}"}}


def aws_login(region: str) -> Login:
    try:
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.session import Session
    except ImportError:
        raise ClusterError(
            "Signing for AWS needs botocore. Install it, or rootdex with its `aws` extra."
        ) from None

    session = Session()

    def sign(method: str, url: str, body: bytes | None) -> dict[str, str]:
        try:
            credentials = session.get_credentials()
            if credentials is None:
                raise ClusterError(f"No AWS credentials were found. {_AWS_REMEDY}")
            return _VerbatimSigner(credentials, region).sign(method, url, body)
        except (BotoCoreError, ClientError) as error:
            raise ClusterError(
                f"The AWS credentials do not load ({type(error).__name__}). {_AWS_REMEDY}"
            ) from None

    return {"http_auth": sign}


class _VerbatimSigner(AWSV4Signer):
    """The library would sign a space in a query as +, where AWS expects %20."""

    @staticmethod
    def _fetch_url(url: str, headers: dict[str, str] | None) -> str:
        return url


def without_secrets(text: str, headers: Mapping[str, str]) -> str:
    """A gateway may echo the request's credentials, as they were sent or decoded."""
    token = headers.get("authorization", "").partition(" ")[2]
    secrets = [token]
    with suppress(ValueError):
        secrets.append(base64.b64decode(token, validate=True).decode().partition(":")[2])
    for secret in filter(None, secrets):
        text = text.replace(secret, "***")
    return _ECHOED.sub(r"\1***", text)


def _base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()
