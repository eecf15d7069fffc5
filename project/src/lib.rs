//! Internal to Scarpia: files, archives, downloads and settings.
