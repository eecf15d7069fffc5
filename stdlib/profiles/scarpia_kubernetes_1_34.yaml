tosca_definitions_version: scarpia_1_1
profile: scarpia.kubernetes:1.34

