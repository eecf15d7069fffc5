- id: scarpia-check
  name: scarpia check
  description: Check TOSCA files and CSARs. The scarpia program must be on PATH.
  # pre-commit's `rust` language cannot install from the root of a Cargo workspace.
  language: system
  entry: scarpia check
  # A change to one file can break those that import it, so the whole folder is checked.
  args: [.]
  pass_filenames: false
  files: '\.(ya?ml|tosca|csar)$|(^|/)(TOSCA\.meta|scarpia\.(toml|lock))$'
