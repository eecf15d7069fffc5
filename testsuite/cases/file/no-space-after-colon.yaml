# The parser stops a line late, and the error is on the line of the cause.
-- main.yaml --
tosca_definitions_version: tosca_2_0
metadata:
  mode:prod
# ^^^^^ error: yaml-syntax "needs a space after its colon"
  owner: shop
