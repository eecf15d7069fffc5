# The error is at the bracket, and not where the parser gives up.
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Picture:
    file_ext: [ png, jpg,
    #         ^ error: yaml-syntax "this bracket is never closed"
      gif
    description: For the menu.
