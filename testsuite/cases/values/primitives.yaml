# TOSCA 2.0, 9.1.1 and 9.1.2: each built-in type, in the IR's form.
value: a.text = "0.1"
value: a.empty = ""
value: a.hex = 255
value: a.octal = 8
value: a.large = "9007199254740993"
value: a.whole = 2
value: a.small = 0.0015
value: a.endless = "-Infinity"
value: a.flag = false
value: a.data = "YQ=="
value: a.nothing = null
value: a.day = "2024-02-29"
value: a.instant = "2024-02-29T12:00:00+01:00"
value: a.release = "1.2.0.beta-3"
value: a.price = "$5"
absent: /nodes/a[0]/properties/unset/value
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  All:
    properties:
      text: { type: string, default: "0.1" }
      empty: { type: string, default: "" }
      hex: { type: integer, default: 0xFF }
      octal: { type: integer, default: 0o10 }
      large: { type: integer, default: 9007199254740993 }
      whole: { type: float, default: 2 }
      small: { type: float, default: 1.5e-3 }
      endless: { type: float, default: -.inf }
      flag: { type: boolean, default: false }
      data: { type: bytes, default: YQ== }
      nothing: { type: nil }
      day: { type: timestamp, default: "2024-02-29" }
      instant: { type: timestamp, default: "2024-02-29T12:00:00+01:00" }
      release: { type: version, default: 1.2.0.beta-3 }
      price: { type: string, default: $$5 }
      unset: { type: string, required: false }
service_template:
  node_templates:
    a: { type: All, properties: { nothing: null } }
