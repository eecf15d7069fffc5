# One fix mends every line with a tab, and leaves the tab in a text alone.
-- main.yaml --
tosca_definitions_version: tosca_2_0
description: |
  Prices:
  	tea
node_types:
	Kiosk:
#< error: yaml-syntax "indented with a tab"
		derived_from: Stall
	Stall: {}
