"""The extensions that come with the suite, in the order in which reports show them."""

from conformance.extensions.built_in import (
    agent_session,
    contact_center,
    lawful_basis,
    lifecycle,
    provenance,
    sip_signaling,
    tags,
    transcription,
)

BUILT_IN = (
    lawful_basis.DRAFT,
    transcription.DRAFT,
    contact_center.DRAFT,
    sip_signaling.DRAFT,
    agent_session.DRAFT,
    provenance.DRAFT,
    lifecycle.DRAFT,
    tags.DRAFT,
)
