"""Turns secrets into request headers. No message here quotes one."""

import base64
import hashlib
from collections.abc import Callable

from rootdex.indexer.cluster.errors import ClusterError

# From a request's method, URL and body to the headers that authenticate it.
Signer = Callable[[str, str, bytes | None], dict[str, str]]


def basic_signer(username: str, password: str | None) -> Signer:
    if password is None:
        raise ClusterError("A user is given without a password. Set ROOTDEX_PASSWORD.")
    return _fixed(f"Basic {_base64(f'{username}:{password}')}")


def api_key_signer(key: str) -> Signer:
    """Takes the encoded key, or `id:key`."""
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise ClusterError("The API key has a line break or a foreign letter. Copy it again.")
    return _fixed(f"ApiKey {_base64(key) if ':' in key else key}")


def aws_signer(region: str) -> Signer:
    """opensearch-py's own signer rewrites a space in a query as +, which spoils the signature."""
    try:
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.session import Session
    except ImportError:
        raise ClusterError(
            "Signing for AWS needs botocore. Install it, or rootdex with its `aws` extra."
        ) from None

    remedy = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
    session = Session()

    def sign(method: str, url: str, body: bytes | None) -> dict[str, str]:
        try:
            credentials = session.get_credentials()
            if credentials is None:
                raise ClusterError(f"No AWS credentials were found. {remedy}")
            digest = {"x-amz-content-sha256": hashlib.sha256(body or b"").hexdigest()}
            request = AWSRequest(method, url, headers=digest)
            SigV4Auth(credentials.get_frozen_credentials(), "es", region).add_auth(request)
            return dict(request.headers)
        except (BotoCoreError, ClientError) as error:
            cause = type(error).__name__
            raise ClusterError(f"The AWS credentials do not load ({cause}). {remedy}") from None

    return sign


def _fixed(authorization: str) -> Signer:
    return lambda method, url, body: {"authorization": authorization}


def _base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()
