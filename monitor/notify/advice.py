"""A server's refusal in words, with what to ask IT for when it is Microsoft's or Google's."""

import re

_NEW_SECRET = "Ask IT for a new client secret, and enter its Value under Settings, Mail server"
_ADVICE = {
    r"AADSTS7000222\b": f"The client secret has expired. {_NEW_SECRET}",
    r"AADSTS7000215\b": f"The client secret is wrong. {_NEW_SECRET}",
    r"AADSTS700016\b": "Ask IT to check the Application (client) ID, and that the app is registered in this tenant",
    r"AADSTS(90002|900023)\b": "Ask IT to check the Directory (tenant) ID",
    r"AADSTS7000112\b": "Ask IT to enable the app again, under Enterprise applications",
    r"AADSTS(900382|900432|90038|1002012|500011|70011)\b": (
        "Ask IT which of Microsoft's clouds the city is in, and check the addresses under Settings, Mail server"
    ),
    r"AADSTS53003\b": "Ask IT to let the app past Conditional Access from this machine",
    r"ErrorSendAsDenied|SendAsDenied": "Ask IT to let this sign-in send as the From address, or use the mailbox's own",
    r"ErrorQuotaExceeded|MapiExceptionShutoffQuotaExceeded": "The sending mailbox is full. Ask IT to make room in it",
    r"ErrorMessageSubmissionBlocked|\b5\.1\.8 Access denied": (
        "Microsoft has stopped this mailbox from sending. Ask IT to release it, under Restricted entities"
    ),
    r"Graph answered 403": "Ask IT to give the app Mail.Send for the From address's mailbox. That can take two hours",
    r"Graph answered 404": "Ask IT to check that the From address is the main address of a mailbox in Exchange Online",
    r"Graph answered 401": "Ask IT to check that the app has Mail.Send, and that the From address has a mailbox",
    r"SmtpClientAuthentication is disabled": "Ask IT to turn on SMTP AUTH for the mailbox, or send through Graph",
    r"\b5\.7\.30\b|\b5\.7\.139\b": (
        "Microsoft 365 does not take this password for sending. Choose Microsoft 365 under Settings, Mail server, "
        "and hand IT the guide on that page"
    ),
    r"\b535 5\.7\.3\b": "Ask IT to check that the app has SMTP.SendAsApp, a service principal and the mailbox",
    r"no token: unauthorized_client": (
        "Ask IT to give the service account domain-wide delegation for https://mail.google.com/"
    ),
    r"invalid_grant Invalid email": "Ask IT to check that the From address is a user in Google Workspace",
    r"invalid_grant Invalid JWT Signature": "The key is no longer valid. Ask IT for a new one",
    r"invalid_grant Invalid JWT:": "Ask IT to set this machine's clock right",
    r"\b534[ -]5\.7\.9\b": "Google does not take this password. Choose Google Workspace under Settings, Mail server",
    r"cannot reach .*certificate": "If a proxy inspects HTTPS, ask IT to name its authority in REQUESTS_CA_BUNDLE",
    r"cannot reach ": "If that lasts, ask IT to let this machine reach it on port 443",
}


def with_advice(cause: str) -> str:
    advice = next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, cause)), None)
    return f"{cause.rstrip('.')}. {advice}" if advice else cause


def in_one_line(text: object) -> str:
    """What a server said, fit to store and show."""
    return " ".join(str(text).replace("\0", "").split())[:300]
