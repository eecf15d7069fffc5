# The parser stops a line late, so the help names the cause.
-- main.yaml --
tosca_definitions_version: tosca_2_0
metadata:
  mode:prod
  owner: shop
  #    ^ error: yaml-syntax "needs a space after its colon"
