"""The grammars of URIs, as expressions for a whole string of ASCII.

Each takes linear time even without its possessive marks, which JSON Schema does not have. Only single characters are
repeated possessively, since Python before 3.11.5 matches a possessive group wrongly.
"""

import re
from urllib.parse import unquote

# A percent sign counts as a plain character in the rest, once this has seen that two hex digits follow each one.
_ESCAPES = r"(?!.*%(?![0-9A-Fa-f]{2}))"
_SCHEME = "[A-Za-z][A-Za-z0-9+.-]*+"

# RFC 3986, appendix A.
_NAME = r"\w.~!$&'()*+,;=%"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_IPV4 = rf"(?:{_OCTET}\.){{3}}{_OCTET}"
_H16 = "[0-9A-Fa-f]{1,4}"
_BEFORE_GAP = ["", *(f"(?:(?:{_H16}:){{0,{count}}}{_H16})?" for count in range(7))]
_BEFORE_LAST_32_BITS = "|".join(
    [f"(?:{_H16}:){{6}}", *(f"{_BEFORE_GAP[count]}::(?:{_H16}:){{{5 - count}}}" for count in range(6))]
)
_IPV6 = f"(?:(?:{_BEFORE_LAST_32_BITS})(?:{_H16}:{_H16}|{_IPV4})|{_BEFORE_GAP[6]}::{_H16}|{_BEFORE_GAP[7]}::)"
_HOST = rf"(?:\[(?:{_IPV6}|[Vv][0-9A-Fa-f]++\.[\w.~!$&'()*+,;=:-]++)\]|[{_NAME}-]++)"
_AFTER_AUTHORITY = rf"(?:[/?][{_NAME}:@/?-]*+)?(?:#[{_NAME}:@/?-]*+)?"

# RFC 9110, section 4.2.2, which demands a host. A fragment can follow, as in any URL.
HTTPS = rf"{_ESCAPES}(?i:https)://(?:[{_NAME}:-]*+@)?{_HOST}(?::\d*+)?{_AFTER_AUTHORITY}"

# RFC 3966, section 3. Its rule for local numbers has "#", which a URI can also spell as an escape.
_DOMAIN = r"(?:[A-Za-z0-9]++(?:-++[A-Za-z0-9]++)*\.)*[A-Za-z][A-Za-z0-9]*+(?:-++[A-Za-z0-9]++)*\.?"
_GLOBAL_DIGITS = r"\+[().-]*+\d[\d().-]*+"
_LOCAL_DIGITS = r"(?=.*;(?i:phone-context)=)(?![().-]*+;)(?:[\dA-Fa-f*#().-]|%2[3Aa])+"
_PARAMETER_VALUE = r"[\w.!~*'()%\[\]/:&+$-]++"
_TEL_PARAMETER = (
    rf";(?:(?i:ext)=[\d().-]++|(?i:isub)=[\w.!~*'()%/?:@&=+$,-]++|(?i:phone-context)=(?:{_GLOBAL_DIGITS}|{_DOMAIN})"
    rf"|(?!(?:(?i:ext)|(?i:isub)|(?i:phone-context))(?:[=;]|$))[A-Za-z0-9-]++(?:={_PARAMETER_VALUE})?)"
)
_SUBSCRIBER = f"(?:{_GLOBAL_DIGITS}|{_LOCAL_DIGITS})(?:{_TEL_PARAMETER})*"
# The vCon drafts let the scheme be left out.
TEL = f"{_ESCAPES}(?i:tel:)?{_SUBSCRIBER}"

# RFC 3261, section 25.1, with the IP addresses of RFC 3986 as RFC 5954 corrects it.
_SIP_USER = r"[\w.!~*'()%&=+$,;?/-]++(?::[\w.!~*'()%&=+$,-]*+)?@"
_SIP_HEADER = r"[\w.!~*'()%\[\]/?:+$-]++=[\w.!~*'()%\[\]/?:+$-]*+"
_SIP = (
    rf"(?i:sip)[Ss]?:(?:{_SIP_USER})?(?:{_DOMAIN}|{_IPV4}|\[{_IPV6}\])(?::\d++)?"
    rf"(?:;{_PARAMETER_VALUE}(?:={_PARAMETER_VALUE})?)*(?:\?{_SIP_HEADER}(?:&{_SIP_HEADER})*)?"
)
# Any other scheme will do, but a host with a port only looks like one.
_OTHER = (
    rf"(?!(?i:sip)[Ss]?:|(?i:tel:)|{_SCHEME}:\d{{1,5}}(?:;|$))"
    rf"{_SCHEME}:(?://(?:[{_NAME}:-]*+@)?\[{_IPV6}\](?::\d*+)?(?:[/?][{_NAME}:@/?-]*+)?|[{_NAME}:@/?-]++)"
)
ADDR_SPEC = f"{_ESCAPES}(?:{_SIP}|(?i:tel:){_SUBSCRIBER}|{_OTHER})"

# A DID URL of the W3C's DID Core, sections 3.1 and 3.2.
DID = rf"{_ESCAPES}did:[a-z0-9]++:[\w.%:-]*[\w.-]{_AFTER_AUTHORITY}"

# RFC 5322, section 3.4.1, with the letters beyond ASCII of RFC 6532, where it stands apart from the text around it.
_ATOM = r"[^\x00-\x20\x7f()<>\[\]:;@\\,.\"]++"
_LABEL = r"[^\x00-,./:-@\[-^`{-\x7f]++"
_EMAIL_ADDRESS = (
    rf'(?<![^\s<(,;:])(?:{_ATOM}(?:\.{_ATOM})*|"[^"\\]*+(?:\\.[^"\\]*+)*")'
    rf"@(?:(?!-){_LABEL}(?:\.{_LABEL})*|\[(?:{_IPV4}|(?i:IPv6:){_IPV6})\])(?![^\s>(),;?])"
)
# RFC 6068, section 2. Letters beyond ASCII are let through, since a bare address can have them.
_QCHAR = r"[^\x00-\x20\x7f\"#&<=>?\[\\\]^`{|}]"
_MAILTO = rf"{_ESCAPES}(?:{_QCHAR}|[&=\[\]])*(?:\?{_QCHAR}*+={_QCHAR}*+(?:&{_QCHAR}*+={_QCHAR}*+)*)?"


def holds_email_address(text: str) -> bool:
    """Whether the text is a mailto URL with an address, or has an address in any other usual form."""
    if text[:7].lower() == "mailto:":
        text = text[7:]
        if not re.fullmatch(_MAILTO, text):
            return False
    elif re.search(_EMAIL_ADDRESS, text, re.ASCII):
        return True
    to, _, fields = text.partition("?")
    places = [to, *(field[3:] for field in fields.split("&") if field[:3].lower() == "to=")]
    return any(re.search(_EMAIL_ADDRESS, unquote(place), re.ASCII) for place in places)
