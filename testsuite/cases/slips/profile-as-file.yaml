# A profile that is imported as a file.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- scarpia.core:1.0
# ^^^^^^^^^^^^^^^^ error: import-not-found "imported with `profile:`"
