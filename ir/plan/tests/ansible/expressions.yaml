tosca_definitions_version: scarpia_1_0
description: Each call, to be worked out once by the compiler and once by Ansible, which must agree.

interface_types:
  Lifecycle:
    operations:
      create: {}

node_types:
  Dump:
    interfaces:
      Lifecycle:
        type: Lifecycle
        operations:
          create:
            implementation: dump.sh
            inputs:
              out: { type: string, value: $(inputs.out) }
              x_concat: { type: string, value: '$("<" + inputs.text + ">")' }
              x_join: { type: string, value: '$(join(inputs.words, "+"))' }
              x_token: { type: string, value: '$(token("a.b:c", ".:", inputs.two))' }
              x_token_of: { type: string, value: '$(token(inputs.text, " ", 1))' }
              x_length: { type: integer, value: '$(length(inputs.text))' }
              x_get: { type: string, value: '$(inputs.words[1])' }
              x_get_key: { type: integer, value: '$(inputs.sizes["a b"])' }
              x_sum: { type: integer, value: '$(inputs.two + inputs.minus)' }
              x_difference: { type: integer, value: '$(inputs.two - inputs.minus)' }
              x_product: { type: float, value: '$(inputs.two * inputs.half)' }
              x_quotient: { type: float, value: '$(inputs.minus / inputs.two)' }
              x_remainder: { type: integer, value: '$(inputs.minus % inputs.two)' }
              x_round: { type: integer, value: '$(round(inputs.half))' }
              x_floor: { type: integer, value: '$(floor(0 - inputs.half))' }
              x_ceil: { type: integer, value: '$(ceil(inputs.half))' }
              x_if: { type: integer, value: '$(if inputs.two == 2 then 1 else inputs.two % (inputs.two - 2))' }
              x_and: { type: boolean, value: '$(inputs.two > 1 and inputs.minus >= 0)' }
              x_or: { type: boolean, value: '$(inputs.two < 1 or not (inputs.minus <= -8))' }
              x_xor: { type: boolean, value: '$(xor(inputs.two > 1, inputs.half > 1))' }
              x_in: { type: boolean, value: '$("B" in inputs.words)' }
              x_matches: { type: boolean, value: '$(matches(inputs.text, "[{]{2} 7"))' }
              x_prefix: { type: boolean, value: '$(has_prefix(inputs.text, "it"))' }
              x_suffix: { type: boolean, value: '$(has_suffix(inputs.words, ["b"]))' }
              x_contains: { type: boolean, value: '$(contains(inputs.text, "HOME"))' }
              x_has_key: { type: boolean, value: '$(has_key(inputs.sizes, "c"))' }
              x_has_entry: { type: boolean, value: '$(has_entry(inputs.sizes, 3))' }
              x_all_keys: { type: boolean, value: '$(has_all_keys(inputs.sizes, ["c", "d"]))' }
              x_any_key: { type: boolean, value: '$(has_any_key(inputs.sizes, ["c", "d"]))' }
              x_all_entries: { type: boolean, value: '$(has_all_entries(inputs.words, ["a", "b"]))' }
              x_any_entry: { type: boolean, value: '$(has_any_entry(inputs.words, ["z"]))' }
              x_union: { type: list, value: '$(union(inputs.words, ["A", "a"]))' }
              x_intersection: { type: list, value: '$(intersection(inputs.words, ["b", "z"]))' }
              x_lists: { type: list, value: '$(concat(inputs.words, inputs.words))' }
              x_list: { type: list, value: '$([inputs.two, 3])' }
              x_map: { type: map, value: { k: $(inputs.two), "{{ j }}": 1 } }

service_template:
  inputs:
    out: { type: string }
    text: { type: string }
    words: { type: list, entry_schema: string }
    sizes: { type: map, entry_schema: integer }
    two: { type: integer }
    minus: { type: integer }
    half: { type: float }
  node_templates:
    dump: { type: Dump }
