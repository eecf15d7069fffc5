# A long chain of one kind of operator is flat, and becomes one call.
options: --defer later
output: any = true
output: all = false
output: total = 169
output: text = "az"
output: scaled = 54.5
output: size = {"value": 130, "unit": "B"}
expect: /outputs/open/expr/call = "sum"
expect: /outputs/open/expr/args/109 = {"literal": 1}
-- main.yaml --
tosca_definitions_version: scarpia_1_0
data_types:
  Size: { derived_from: scalar, data_type: integer, units: { B: 1 } }
service_template:
  inputs:
    n: { type: integer, default: 109 }
    disk: { type: Size, default: 10 B }
    later: { type: integer }
  node_templates: {}
  outputs:
    any:
      value: >-
        $(inputs.n == 0 or inputs.n == 1 or inputs.n == 2 or inputs.n == 3 or inputs.n == 4 or inputs.n == 5 or
        inputs.n == 6 or inputs.n == 7 or inputs.n == 8 or inputs.n == 9 or inputs.n == 10 or inputs.n == 11 or
        inputs.n == 12 or inputs.n == 13 or inputs.n == 14 or inputs.n == 15 or inputs.n == 16 or inputs.n == 17 or
        inputs.n == 18 or inputs.n == 19 or inputs.n == 20 or inputs.n == 21 or inputs.n == 22 or inputs.n == 23 or
        inputs.n == 24 or inputs.n == 25 or inputs.n == 26 or inputs.n == 27 or inputs.n == 28 or inputs.n == 29 or
        inputs.n == 30 or inputs.n == 31 or inputs.n == 32 or inputs.n == 33 or inputs.n == 34 or inputs.n == 35 or
        inputs.n == 36 or inputs.n == 37 or inputs.n == 38 or inputs.n == 39 or inputs.n == 40 or inputs.n == 41 or
        inputs.n == 42 or inputs.n == 43 or inputs.n == 44 or inputs.n == 45 or inputs.n == 46 or inputs.n == 47 or
        inputs.n == 48 or inputs.n == 49 or inputs.n == 50 or inputs.n == 51 or inputs.n == 52 or inputs.n == 53 or
        inputs.n == 54 or inputs.n == 55 or inputs.n == 56 or inputs.n == 57 or inputs.n == 58 or inputs.n == 59 or
        inputs.n == 60 or inputs.n == 61 or inputs.n == 62 or inputs.n == 63 or inputs.n == 64 or inputs.n == 65 or
        inputs.n == 66 or inputs.n == 67 or inputs.n == 68 or inputs.n == 69 or inputs.n == 70 or inputs.n == 71 or
        inputs.n == 72 or inputs.n == 73 or inputs.n == 74 or inputs.n == 75 or inputs.n == 76 or inputs.n == 77 or
        inputs.n == 78 or inputs.n == 79 or inputs.n == 80 or inputs.n == 81 or inputs.n == 82 or inputs.n == 83 or
        inputs.n == 84 or inputs.n == 85 or inputs.n == 86 or inputs.n == 87 or inputs.n == 88 or inputs.n == 89 or
        inputs.n == 90 or inputs.n == 91 or inputs.n == 92 or inputs.n == 93 or inputs.n == 94 or inputs.n == 95 or
        inputs.n == 96 or inputs.n == 97 or inputs.n == 98 or inputs.n == 99 or inputs.n == 100 or inputs.n == 101
        or inputs.n == 102 or inputs.n == 103 or inputs.n == 104 or inputs.n == 105 or inputs.n == 106 or inputs.n
        == 107 or inputs.n == 108 or inputs.n == 109)
    all:
      value: >-
        $(true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and true and true and true and true and true and true and true and true and true
        and true and true and true and inputs.n < 0)
    total:
      value: >-
        $(inputs.n + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 +
        3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 -
        2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 +
        3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 -
        2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2 + 3 - 2)
    size:
      value: >-
        $(inputs.disk + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1
        B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1
        B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1
        B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1
        B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1
        B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1
        B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B + 3 B - 1 B)
    text:
      value: >-
        $("a" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" +
        "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + ""
        + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" +
        "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + ""
        + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" + "" +
        "" + "" + "" + "" + "z")
    scaled:
      value: >-
        $(inputs.n * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 *
        1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 *
        1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 *
        1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 * 1 *
        1 * 1 * 1 * 1 * 1 * 2 / 4)
    open:
      value: >-
        $(inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 -
        inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later
        + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 -
        inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later
        + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 -
        inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later
        + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 -
        inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later
        + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 -
        inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later + 1 - inputs.later
        + 1 - inputs.later)
