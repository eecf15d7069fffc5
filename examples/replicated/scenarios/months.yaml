description: Each night has a backup, and the certificate is renewed 30 days before it expires, or as soon after as it can be.
template: ../service.yaml
start: 2030-01-01T02:00:00Z
operations:
- { operation: Issuer.renew, fail: true }
steps:
- wait: 59 d
- expect_calls: { operation: Dump.run, count: 59 }
- expect_calls: { operation: Issuer.renew, count: 0 }

- wait: 2 d                                  # the issuer is down on the first day, and on the next
- expect_calls: { operation: Issuer.renew, count: 2 }

- operations:
  - { operation: Issuer.renew }
- wait: 1 d
- expect: $(nodes.pool.valid_until == "2030-06-02T02:00:00Z")
