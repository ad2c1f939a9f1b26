//! Readings, plans, the clinical defaults between them, and SQL and English from a plan.
