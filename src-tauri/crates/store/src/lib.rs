//! Conversations, settings, saved words and the audit trail.
