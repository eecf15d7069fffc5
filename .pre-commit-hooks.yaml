- id: scarpia-check
  name: scarpia check
  description: Check TOSCA files and CSARs.
  language: python
  entry: scarpia check
  # A change to one file can break those that import it, so the whole folder is checked.
  args: [.]
  pass_filenames: false
  files: '\.(ya?ml|tosca|csar)$|(^|/)(TOSCA\.meta|scarpia\.(toml|lock))$'

- id: scarpia-fmt
  name: scarpia fmt
  description: Format TOSCA files, and pass over other YAML.
  language: python
  entry: scarpia fmt
  files: '\.(ya?ml|tosca)$'
