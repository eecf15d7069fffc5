# The fix drops no text: the second side becomes comments.
-- main.yaml --
tosca_definitions_version: tosca_2_0
metadata:
<<<<<<< ours
#< error: yaml-syntax "merge conflict"
  owner: town
=======
  owner: county
>>>>>>> theirs
