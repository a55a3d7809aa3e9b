"""What the clients share for TLS: two options, the context that they ask for, and its failures."""

import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_WRONG_NAME = 62, 64  # OpenSSL's X509_V_ERR_HOSTNAME_MISMATCH and _IP_ADDRESS_MISMATCH


def tls_options(*, with_single_dash: bool = False) -> Decorator:
    """Gives a command the parameters `tls` and `ca_file`."""

    def option(name: str, **attributes: Any) -> Decorator:
        return click.option(f"--{name}", *([f"-{name}"] if with_single_dash else []), **attributes)

    tls = option("tls", is_flag=True, help="Connect under TLS, and verify the certificate.")
    ca_file = option(
        "ca-file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Trust this certificate, such as the server's tls/cert.pem. Implies --tls.",
    )
    return lambda command: tls(ca_file(command))


def tls_context(tls: bool, ca_file: Path | None) -> ssl.SSLContext | None:
    """None for a plain connection. The certificate and the server's name are always verified."""
    try:
        return ssl.create_default_context(cafile=ca_file) if tls or ca_file else None
    except OSError:
        raise click.ClickException(f"{ca_file} holds no certificate in PEM form.") from None


def explain_tls_error(error: ssl.SSLError) -> str:
    """Ends the sentence "Cannot connect to ADDRESS: …"."""
    if not isinstance(error, ssl.SSLCertVerificationError):
        return "it does not speak TLS."
    if error.verify_code in _WRONG_NAME:
        return "its certificate is for another name. Connect by the server's TAWERNA_DOMAIN."
    why = error.verify_message.rstrip(".")
    return f"its certificate is not trusted ({why}). Name its cert.pem with --ca-file."
