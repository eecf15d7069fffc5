# A read is never equal to a value that its own validation forbids.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Light:
    attributes:
      colour: { type: string, validation: '$(value in ["green", "amber", "red"] and value != "blue")' }
      level: { type: integer, validation: $(value < 10) }
      alarm: { type: boolean }
    handlers:
      watch:
        event: { changed: self.colour }
        condition: $(event.new == "gren")
        #                         ^^^^^^ warning: impossible-comparison "did you mean `green`"
        action:
        - set: { alarm: $(self.colour != "ambre") }
        #                                ^^^^^^^ warning: impossible-comparison "did you mean `amber`"
        - set: { alarm: '$(self.colour in ["red", "greem"])' }
        #                                         ^^^^^^^ warning: impossible-comparison
        - set: { alarm: $(12 == self.level) }
        #                 ^^ warning: impossible-comparison
        - set: { alarm: $(self.level + 5 == 12 or self.colour == null or self.colour == "red") }
  # What the parent compares with stays sound, though this type rules it out.
  WalkLight:
    derived_from: Light
    attributes:
      colour: { validation: $(value != "red") }
service_template:
  node_templates:
    light: { type: WalkLight }
