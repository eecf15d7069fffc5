# Evaluates each case. The test adds the last two variables.
- hosts: localhost
  gather_facts: false
  tasks:
  - ansible.builtin.set_fact:
      scarpia_cells: "{{ cells | from_json }}"
  - ansible.builtin.debug:
      msg: "{{ [cases[item]] }}"
    loop: "{{ range(cases | length) | list }}"
    register: evaluated
    ignore_errors: true
    no_log: true
  - ansible.builtin.copy:
      dest: "{{ playbook_dir }}/results.json"
      content: >-
        [{% for it in evaluated.results -%}
        {{ ({'fault': it.msg} if it.failed else {'value': it.msg[0]}) | to_json }}{{ '' if loop.last else ',' }}
        {%- endfor %}]
  vars:
