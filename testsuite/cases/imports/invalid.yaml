# TOSCA 2.0, 6.8.1 and 6.8.2: an import has a URL or a profile, and a repository only with a relative URL.
-- types.yaml --
tosca_definitions_version: tosca_2_0
-- main.yaml --
tosca_definitions_version: tosca_2_0
repositories:
  store: { url: "https://example.org/" }
imports:
- absent.yaml
# ^^^^^^^^^^^ error: import-not-found
- { url: types.yaml, profile: org.oasis-open.simple:2.0 }
#                             ^^^^^^^^^^^^^^^^^^^^^^^^^ error: invalid-import
- { url: "https://example.org/a.yaml", repository: store }
#                                                  ^^^^^ error: invalid-import
- { url: types.yaml, repository: stor }
#                                ^^^^ error: unknown-repository
- { profile: org.example.absent }
#            ^^^^^^^^^^^^^^^^^^ error: unknown-profile
- { namespace: lost }
# ^^^^^^^^^^^^^^^^^^^ error: missing-keyname
