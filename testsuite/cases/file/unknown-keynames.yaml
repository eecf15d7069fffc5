# TOSCA 2.0, 6.1: the keynames of each definition are a closed set.
-- main.yaml --
tosca_definitions_version: tosca_2_0
vendor_notes: text
#< error: unknown-keyname
node_types:
  Shop:
    propertys:
   #^^^^^^^^^ error: unknown-keyname "properties"
      name: { type: string }
