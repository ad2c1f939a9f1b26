//! Importing data cuts and learning their catalogs.
