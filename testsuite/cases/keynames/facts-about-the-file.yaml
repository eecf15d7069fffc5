# Simple Profile 1.0, 3.9.1: what a file says of itself joins its metadata, and needs no later version of the IR.
expect: /metadata = {"template_name": "Bakery", "template_version": "1.10", "owner": "Ada"}
expect: /ir_version = "1.0"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_0
template_name: Bakery
template_version: "1.10"
metadata: { owner: Ada }
