# TOSCA 2.0, 9.11: the clauses of the type, of its parents and of the property all hold, also for computed values.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Positive: { derived_from: integer, validation: { $greater_than: [ $value, 0 ] } }
  Digit: { derived_from: Positive, validation: { $less_than: [ $value, 10 ] } }
  Span:
    properties:
      low: { type: integer }
      high: { type: integer }
    validation: { $less_or_equal: [ { $value: [ low ] }, { $value: [ high ] } ] }
node_types:
  Dial:
    properties:
      at: { type: Digit, default: 1, validation: { $not: [ { $equal: [ $value, 7 ] } ] } }
      span: { type: Span, default: { low: 1, high: 1 } }
      odd: { type: string, required: false, validation: { $length: [ $value ] } }
      #                                                 ^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
service_template:
  node_templates:
    fine: { type: Dial, properties: { at: 9 } }
    low: { type: Dial, properties: { at: 0 } }
    #                                    ^ error: validation-failed
    high: { type: Dial, properties: { at: 10 } }
    #                                     ^^ error: validation-failed
    seven: { type: Dial, properties: { at: { $sum: [ 3, 4 ] } } }
    #                                      ^^^^^^^^^^^^^^^^^^ error: validation-failed
    turned: { type: Dial, properties: { span: { low: 2, high: 1 } } }
    #                                         ^^^^^^^^^^^^^^^^^^^ error: validation-failed
